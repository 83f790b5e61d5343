-- Reads and writes the output of string.dump, which is the only way that Lua offers to reach the
-- functions nested in a chunk, or to change their instructions. The format is that of ldump.c, and
-- is the same in every Lua 5.4. An instruction's place in its function, its "pc", counts from 0.
local bytecode = {}

local byte, char, sub = string.byte, string.char, string.sub
local pack, unpack = string.pack, string.unpack
local HEADER_SIZE = 31
local FALSE, TRUE, INTEGER, FLOAT, SHORT_STRING, LONG_STRING = 1, 17, 3, 19, 4, 20
-- Lines are stored as differences, with an absolute one at least this often.
local ABSOLUTE_LINE, MOST_RELATIVE_LINES = 0x80, 128

---The operation codes of lopcodes.h, by name.
---@type table<string, integer>
local op, operation_count = {}, 0
for name in
  string.gmatch(
    [[MOVE LOADI LOADF LOADK LOADKX LOADFALSE LFALSESKIP LOADTRUE LOADNIL GETUPVAL SETUPVAL GETTABUP
    GETTABLE GETI GETFIELD SETTABUP SETTABLE SETI SETFIELD NEWTABLE SELF ADDI ADDK SUBK MULK MODK
    POWK DIVK IDIVK BANDK BORK BXORK SHRI SHLI ADD SUB MUL MOD POW DIV IDIV BAND BOR BXOR SHL SHR
    MMBIN MMBINI MMBINK UNM BNOT NOT LEN CONCAT CLOSE TBC JMP EQ LT LE EQK EQI LTI LEI GTI GEI TEST
    TESTSET CALL TAILCALL RETURN RETURN0 RETURN1 FORLOOP FORPREP TFORPREP TFORCALL TFORLOOP SETLIST
    CLOSURE VARARG VARARGPREP EXTRAARG]],
    "%S+"
  )
do
  op[name], operation_count = operation_count, operation_count + 1
end
bytecode.op = op

---@class Local
---@field name string
---@field first integer The pc at which its scope begins.
---@field last integer The first pc past its scope.

---@class Upvalue
---@field name string
---@field in_parent boolean It is a local of the parent, not one of the parent's upvalues.
---@field index integer The register or upvalue of the parent, from 0.

---@class Prototype
---@field line integer 0 for a whole file.
---@field last_line integer
---@field parameter_count integer
---@field is_vararg boolean
---@field register_count integer
---@field code string
---@field constant_count integer
---@field constant_bytes string
---@field constants table<integer, any> By their places, from 0.
---@field strings table<string, integer> The places of the string constants.
---@field upvalue_bytes string
---@field upvalues Upvalue[]
---@field line_bytes string
---@field locals Local[]
---@field children Prototype[] In the order of the source.
---@field behaviour string Its parameters, code and constants: no lines, and no names of locals.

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

---@param value integer
---@return string
local function write_size(value)
  local bytes = char(value & 0x7f | 0x80)
  while value > 0x7f do
    value = value >> 7
    bytes = char(value & 0x7f) .. bytes
  end
  return bytes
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

---@param text string
---@return string
local function write_string(text) return write_size(#text + 1) .. text end

---@param dump string
---@param at integer
---@param prototype Prototype
---@return integer next
local function read_constants(dump, at, prototype)
  prototype.constant_count, at = read_size(dump, at)
  local first, constants = at, prototype.constants
  for place = 0, prototype.constant_count - 1 do
    local tag = byte(dump, at)
    at = at + 1
    if tag == INTEGER or tag == FLOAT then
      constants[place], at = unpack(tag == INTEGER and "=j" or "=n", dump, at)
    elseif tag == SHORT_STRING or tag == LONG_STRING then
      constants[place], at = read_string(dump, at)
      prototype.strings[constants[place]] = place
    elseif tag == TRUE or tag == FALSE then
      constants[place] = tag == TRUE
    end
  end
  prototype.constant_bytes = sub(dump, first, at - 1)
  return at
end

---@param dump string
---@param at integer
---@param prototype Prototype
---@return integer next
local function read_debug(dump, at, prototype)
  local first = at
  local count
  count, at = read_size(dump, at)
  count, at = read_size(dump, at + count)
  for _ = 1, 2 * count do
    at = select(2, read_size(dump, at))
  end
  prototype.line_bytes = sub(dump, first, at - 1)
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
  local prototype = { constants = {}, strings = {}, upvalues = {}, locals = {}, children = {} }
  prototype.line, at = read_size(dump, select(2, read_string(dump, at)))
  prototype.last_line, at = read_size(dump, at)
  local start = at
  local count
  prototype.parameter_count, prototype.is_vararg = byte(dump, at), byte(dump, at + 1) ~= 0
  prototype.register_count = byte(dump, at + 2)
  count, at = read_size(dump, at + 3)
  prototype.code = sub(dump, at, at + 4 * count - 1)
  at = read_constants(dump, at + 4 * count, prototype)
  prototype.behaviour = sub(dump, start, at - 1)

  start = at
  count, at = read_size(dump, at)
  for i = 1, count do
    prototype.upvalues[i] =
      { name = "", in_parent = byte(dump, at) == 1, index = byte(dump, at + 1) }
    at = at + 3
  end
  prototype.upvalue_bytes = sub(dump, start, at - 1)
  count, at = read_size(dump, at)
  for i = 1, count do
    prototype.children[i], at = read_prototype(dump, at)
  end
  return prototype, read_debug(dump, at, prototype)
end

---@param chunk function
---@return Prototype
function bytecode.read(chunk) return (read_prototype(string.dump(chunk), HEADER_SIZE + 2)) end

---@param prototype Prototype
---@param parts string[]
local function write_prototype(prototype, parts)
  parts[#parts + 1] = write_size(prototype.line)
    .. write_size(prototype.last_line)
    .. char(prototype.parameter_count, prototype.is_vararg and 1 or 0, prototype.register_count)
    .. write_size(#prototype.code // 4)
    .. prototype.code
    .. write_size(prototype.constant_count)
    .. prototype.constant_bytes
    .. prototype.upvalue_bytes
    .. write_size(#prototype.children)
  for _, child in ipairs(prototype.children) do
    parts[#parts + 1] = write_size(0) -- It has its parent's source.
    write_prototype(child, parts)
  end
  parts[#parts + 1] = prototype.line_bytes .. write_size(#prototype.locals)
  for _, variable in ipairs(prototype.locals) do
    parts[#parts + 1] = write_string(variable.name)
      .. write_size(variable.first)
      .. write_size(variable.last)
  end
  parts[#parts + 1] = write_size(#prototype.upvalues)
  for _, upvalue in ipairs(prototype.upvalues) do
    parts[#parts + 1] = write_string(upvalue.name)
  end
end

local HEADER = sub(string.dump(function() end), 1, HEADER_SIZE)

---What string.dump gives for any function of this prototype, and what `load` makes one from.
---@param prototype Prototype
---@param source string The chunk's name.
---@return string
function bytecode.dump(prototype, source)
  local parts = { HEADER, char(#prototype.upvalues), write_string(source) }
  write_prototype(prototype, parts)
  return table.concat(parts)
end

---@param prototype Prototype
---@return table<integer, integer> instructions By pc.
---@return integer count
function bytecode.instructions(prototype)
  local code, instructions = prototype.code, {}
  for pc = 0, #code // 4 - 1 do
    instructions[pc] = unpack("=I4", code, 4 * pc + 1)
  end
  return instructions, #code // 4
end

---@param prototype Prototype
---@param instructions table<integer, integer> By pc.
function bytecode.set_instructions(prototype, instructions)
  local words = {}
  for pc = 0, #instructions do
    words[pc + 1] = pack("=I4", instructions[pc])
  end
  prototype.code = table.concat(words)
end

---@param prototype Prototype
---@return table<integer, integer> lines By pc.
function bytecode.lines(prototype)
  local bytes, lines, line = prototype.line_bytes, {}, prototype.line
  local count, first = read_size(bytes, 1)
  local _, at = read_size(bytes, first + count)
  for pc = 0, count - 1 do
    local difference = byte(bytes, first + pc)
    if difference == ABSOLUTE_LINE then
      line, at = read_size(bytes, select(2, read_size(bytes, at)))
    else
      line = line + (difference ~ 0x80) - 0x80
    end
    lines[pc] = line
  end
  return lines
end

---@param prototype Prototype
---@param lines table<integer, integer> By pc.
function bytecode.set_lines(prototype, lines)
  local relative, absolute, previous, run = {}, {}, prototype.line, 0
  for pc = 0, #lines do
    local difference = lines[pc] - previous
    if difference <= -0x80 or difference >= 0x80 or run >= MOST_RELATIVE_LINES then
      absolute[#absolute + 1] = write_size(pc) .. write_size(lines[pc])
      difference, run = ABSOLUTE_LINE, 0
    end
    relative[pc + 1], previous, run = char(difference & 0xff), lines[pc], run + 1
  end
  prototype.line_bytes = write_size(#relative)
    .. table.concat(relative)
    .. write_size(#absolute)
    .. table.concat(absolute)
end

---@param instruction integer
---@return integer operation
---@return integer a
---@return integer b
---@return integer c
---@return boolean k
function bytecode.decode(instruction)
  return instruction & 0x7f,
    instruction >> 7 & 0xff,
    instruction >> 16 & 0xff,
    instruction >> 24,
    instruction & 0x8000 ~= 0
end

---@param operation integer
---@param a integer
---@param b integer
---@param c integer
---@param k? boolean
---@return integer
function bytecode.encode(operation, a, b, c, k)
  return operation | a << 7 | (k and 0x8000 or 0) | b << 16 | c << 24
end

-- A jump's target is its pc plus `offset`, plus `sign` times its operand, which starts at bit `at`.
local JUMPS = {
  [op.JMP] = { at = 7, sign = 1, offset = 1 - 0xffffff },
  [op.FORPREP] = { at = 15, sign = 1, offset = 2 },
  [op.TFORPREP] = { at = 15, sign = 1, offset = 1 },
  [op.FORLOOP] = { at = 15, sign = -1, offset = 1 },
  [op.TFORLOOP] = { at = 15, sign = -1, offset = 1 },
}

---@param instruction integer
---@param pc integer
---@return integer? target Nil unless it is a jump.
function bytecode.target(instruction, pc)
  local jump = JUMPS[instruction & 0x7f]
  return jump and pc + jump.offset + jump.sign * (instruction >> jump.at)
end

---@param instruction integer A jump.
---@param pc integer
---@param target integer
---@return integer instruction
function bytecode.retarget(instruction, pc, target)
  local jump = JUMPS[instruction & 0x7f]
  return instruction & (1 << jump.at) - 1 | jump.sign * (target - pc - jump.offset) << jump.at
end

---The locals that are in scope at an instruction. Each is in the register one below its place.
---@param prototype Prototype
---@param pc integer
---@return Local[]
function bytecode.locals_at(prototype, pc)
  local active = {}
  for _, variable in ipairs(prototype.locals) do
    if variable.first > pc then break end
    if pc < variable.last then active[#active + 1] = variable end
  end
  return active
end

---The pc of the instruction that makes each child.
---@param prototype Prototype
---@return integer[]
function bytecode.closure_places(prototype)
  local places, instructions, count = {}, bytecode.instructions(prototype)
  for pc = 0, count - 1 do
    if instructions[pc] & 0x7f == op.CLOSURE then places[(instructions[pc] >> 15) + 1] = pc end
  end
  return places
end

return bytecode
