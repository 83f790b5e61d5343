-- Reads the output of string.dump, which is the only way that Lua offers to reach the functions
-- nested in a chunk. The format is that of ldump.c, and is the same in every Lua 5.4.
local bytecode = {}

local byte, sub = string.byte, string.sub
local HEADER_SIZE = 31
local LOW_BYTE = string.find(string.pack("=I4", 1), "\1") % 4
local INTEGER, FLOAT, SHORT_STRING, LONG_STRING = 3, 19, 4, 20

---@class Local
---@field name string
---@field first integer The first instruction in its scope, from 0.
---@field last integer The first one past it.

---@class Upvalue
---@field name string
---@field in_parent boolean It is a local of the parent, not one of the parent's upvalues.
---@field index integer The register or upvalue of the parent, from 0.

---@class Prototype
---@field body string Its part of the dump, without the file's name.
---@field line integer 0 for a whole file.
---@field code string
---@field behaviour string Its parameters, code and constants: no lines, and no names of locals.
---@field strings table<string, integer> Its string constants, with their places from 0.
---@field upvalues Upvalue[]
---@field locals Local[]
---@field children Prototype[] In the order of the source.

---@param dump string
---@param at integer
---@return integer value
---@return integer next
local function read_size(dump, at)
  local value = 0
  repeat
    local piece = byte(dump, at)
    value, at = value << 7 | piece & 0x7f, at + 1
  until piece >= 0x80
  return value, at
end

---@param dump string
---@param at integer
---@return string value
---@return integer next
local function read_string(dump, at)
  local size, first = read_size(dump, at)
  local after = first + math.max(size - 1, 0)
  return sub(dump, first, after - 1), after
end

---@param dump string
---@param at integer
---@param strings table<string, integer>
---@return integer next
local function read_constants(dump, at, strings)
  local count
  count, at = read_size(dump, at)
  for place = 0, count - 1 do
    local tag = byte(dump, at)
    at = at + 1
    if tag == INTEGER or tag == FLOAT then
      at = at + 8
    elseif tag == SHORT_STRING or tag == LONG_STRING then
      local value
      value, at = read_string(dump, at)
      strings[value] = place
    end
  end
  return at
end

---@param dump string
---@param at integer
---@param prototype Prototype
---@return integer next
local function read_debug(dump, at, prototype)
  local count
  count, at = read_size(dump, at)
  count, at = read_size(dump, at + count)
  for _ = 1, 2 * count do
    at = select(2, read_size(dump, at))
  end
  count, at = read_size(dump, at)
  for i = 1, count do
    local variable = {}
    variable.name, at = read_string(dump, at)
    variable.first, at = read_size(dump, at)
    variable.last, at = read_size(dump, at)
    prototype.locals[i] = variable
  end
  count, at = read_size(dump, at)
  for i = 1, count do
    prototype.upvalues[i].name, at = read_string(dump, at)
  end
  return at
end

---@param dump string
---@param at integer
---@return Prototype
---@return integer next
local function read_prototype(dump, at)
  local prototype = { strings = {}, upvalues = {}, locals = {}, children = {} }
  local first = select(2, read_string(dump, at))
  prototype.line, at = read_size(dump, first)
  local parameters = select(2, read_size(dump, at))
  local count
  count, at = read_size(dump, parameters + 3)
  prototype.code = sub(dump, at, at + 4 * count - 1)
  at = read_constants(dump, at + 4 * count, prototype.strings)
  prototype.behaviour = sub(dump, parameters, at - 1)

  count, at = read_size(dump, at)
  for i = 1, count do
    prototype.upvalues[i] =
      { name = "", in_parent = byte(dump, at) == 1, index = byte(dump, at + 1) }
    at = at + 3
  end
  count, at = read_size(dump, at)
  for i = 1, count do
    prototype.children[i], at = read_prototype(dump, at)
  end
  at = read_debug(dump, at, prototype)
  prototype.body = sub(dump, first, at - 1)
  return prototype, at
end

bytecode.NEW_TABLE, bytecode.SET_FIELD, bytecode.CLOSURE = 19, 18, 79
local SET_GLOBAL = 15
local HANDS_OUT_A = { [10] = "SETUPVAL", [70] = "RETURN", [72] = "RETURN1" }

---Where a prototype has instructions with this operation code, counted from 0.
---@param prototype Prototype
---@param operation integer
---@return integer[]
function bytecode.find(prototype, operation)
  local places = {}
  local pattern = "()[" .. string.char(operation, operation | 0x80) .. "]"
  for at in string.gmatch(prototype.code, pattern) do
    if at % 4 == LOW_BYTE then places[#places + 1] = (at - 1) // 4 end
  end
  return places
end

---Whether it makes a table and returns it, or stores it in an upvalue or a global.
---@param prototype Prototype
---@return boolean
function bytecode.hands_out_table(prototype)
  local made = {}
  for at = 1, #prototype.code, 4 do
    local instruction = string.unpack("=I4", prototype.code, at)
    local operation, a, c = instruction & 0x7f, instruction >> 7 & 0xff, instruction >> 24
    if operation == bytecode.NEW_TABLE then made[a] = true end
    if HANDS_OUT_A[operation] and made[a] or operation == SET_GLOBAL and made[c] then
      return true
    end
  end
  return false
end

---For each table that it makes, the places in `strings` of the fields that it gives it by name.
---@param prototype Prototype
---@return table<integer, true>[]
function bytecode.constructors(prototype)
  local all, in_register = {}, {}
  for at = 1, #prototype.code, 4 do
    local instruction = string.unpack("=I4", prototype.code, at)
    local operation, a, b = instruction & 0x7f, instruction >> 7 & 0xff, instruction >> 16 & 0xff
    if operation == bytecode.NEW_TABLE then
      in_register[a] = {}
      all[#all + 1] = in_register[a]
    elseif operation == bytecode.SET_FIELD and in_register[a] then
      in_register[a][b] = true
    end
  end
  return all
end

---@param chunk function
---@return Prototype
function bytecode.read(chunk)
  return (read_prototype(string.dump(chunk), HEADER_SIZE + 2))
end

local HEADER = sub(string.dump(function() end), 1, HEADER_SIZE)

---What string.dump gives for any function of this prototype, and what `load` makes one from.
---@param prototype Prototype
---@param source string The chunk's name.
---@return string
function bytecode.dump(prototype, source)
  local size = #source + 1
  local encoded = string.char(size & 0x7f | 0x80)
  while size > 0x7f do
    size = size >> 7
    encoded = string.char(size & 0x7f) .. encoded
  end
  return HEADER .. string.char(#prototype.upvalues) .. encoded .. source .. prototype.body
end

return bytecode
