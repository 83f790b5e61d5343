-- rt.save.
--
-- A write goes to the disk, and also to a Lua table. A read looks in that table first, and then at
-- the save as it was when the process started; it never sees later changes on the disk. The table
-- is part of the game's state, so a rewind takes writes back. A reload's shadow load starts with a
-- table of its own, so it reads what the first load read.
local host = require "host"
local sandbox = require "sandbox"

local saves = { api = {} }

local LONGEST_NAME = 200

---@alias SaveWrites table<string, string|false> The text of each save; false once it is deleted.

local inherited = {} ---@type SaveWrites What the game wrote before its last rt.restart.
local at = 1
while at <= #host.inherited_saves do
  local name, text
  name, text, at = string.unpack("zs4", host.inherited_saves, at)
  inherited[name] = text ~= "" and text
end

---The writes of each environment that has used rt.save.
---@type table<Environment, SaveWrites>
local writes = setmetatable({}, { __mode = "k" })

---@param name any
---@return boolean
local function is_name(name)
  return type(name) == "string"
    and #name <= LONGEST_NAME
    and string.find(name, "^[^.]") ~= nil
    and not string.find(name, "[%c/\\]")
end

---@param name any
---@param where string
---@param what string
local function check_name(name, where, what)
  if not is_name(name) then
    local expected = "a name of 1 to 200 bytes, with no slash and no dot at its start"
    host.check.wrong(name, where, what, expected)
  end
end

---@return SaveWrites
---@return string? id
local function open()
  local environment = sandbox.current
  writes[environment] = writes[environment] or host.copy(inherited)
  return writes[environment], environment.config.id
end

---@param name string
---@param where string
---@param text? string
local function store(name, where, text)
  check_name(name, where, "name")
  local written, id = open()
  local problem = host.store_save(id, name, text)
  if problem then error(where .. ": " .. problem, 3) end
  written[name] = text or false
end

---Words the results that host.encode_save gives after nil.
---@param fault string
---@param culprit any
---@param ... any
---@return string
local function explain(fault, culprit, ...)
  if fault == "size" then return "the value takes more than 64 MiB" end
  if fault == "depth" then return "the value is more than 1000 tables deep" end
  local place = "value"
  for _, key in ipairs { ... } do
    local is_word = type(key) == "string" and string.find(key, "^[%a_][%w_]*$")
    local shown = type(key) == "string" and string.format("%q", key) or tostring(key)
    place = place .. (is_word and "." .. key or "[" .. shown .. "]")
  end
  if fault == "key" then return place .. " has a " .. type(culprit) .. " as a key" end
  if fault == "cycle" then
    return place .. " is a table that it is itself inside: a cycle cannot be saved"
  end
  local kind = host.physics.kind(culprit) or type(culprit)
  return place .. " is a " .. kind .. ", which cannot be saved"
end

function saves.api.write(name, value)
  if value == nil then
    error("rt.save.write: the value is nil; rt.save.remove removes a save", 2)
  end
  local results = table.pack(host.encode_save(value))
  if not results[1] then
    error("rt.save.write: " .. explain(table.unpack(results, 2, results.n)), 2)
  end
  store(name, "rt.save.write", results[1])
end

function saves.api.remove(name) store(name, "rt.save.remove") end

function saves.api.delete(name) store(name, "rt.save.delete") end

function saves.api.read(name)
  check_name(name, "rt.save.read", "name")
  local written, id = open()
  local text = written[name] ---@type string|false|nil
  local problem
  if text == nil then
    text, problem = host.first_save(id, name)
  end
  if problem then error("rt.save.read: " .. problem, 2) end
  if not text then return nil end
  local value = host.decode_save(text)
  if value == nil then error("rt.save.read: the save '" .. name .. "' is damaged", 2) end
  return value
end

function saves.api.list()
  local written, id = open()
  local first, problem = host.first_save_names(id)
  if not first then error("rt.save.list: " .. problem, 2) end
  local names = {}
  for name in string.gmatch(first, "([^\0]+)\0") do
    if written[name] == nil and is_name(name) then names[#names + 1] = name end
  end
  for name, text in pairs(written) do
    if text then names[#names + 1] = name end
  end
  table.sort(names)
  return names
end

---Checks the option `id` for rt.config.
---@param id any
function saves.check_id(id)
  check_name(id, "rt.config", "id")
  if writes[sandbox.current] and id ~= sandbox.current.config.id then
    error("rt.config: 'id' names the saves, so set it before the first use of rt.save", 3)
  end
end

---Packs the writes into a string, which rt.restart carries over to the new Lua state.
---@return string writes It becomes host.inherited_saves.
function saves.carry_over()
  local parts = {}
  for name, text in pairs(writes[sandbox.current] or inherited) do
    parts[#parts + 1] = string.pack("zs4", name, text or "")
  end
  return table.concat(parts)
end

return saves
