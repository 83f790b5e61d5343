-- Tells what play has done to the game since the last load. Finding that out takes a pass over the
-- whole game, so each answer is worked out only when it is first asked for.
local host = require "host"
local recording = require "reload.recording"

local play_changes = {}

---A whole number that play has stored.
---@class StoredNumber
---@field node { object: any, kind: Kind } Its holder, as heap_graph.write takes it.
---@field key any
---@field name any The key, or the name of the variable.
---@field value integer
---@field moved? boolean A merge has changed it, to follow an item.

---@class PlayChanges
---@field package environment Environment
---@field package loaded Recording
---@field package resized table<Node, boolean>
---@field package seen? Seen
---@field package numbers? StoredNumber[]
local PlayChanges = {}
PlayChanges.__index = PlayChanges

---@param environment Environment
---@param loaded Recording The base.
---@return PlayChanges
function play_changes.new(environment, loaded)
  return setmetatable({ environment = environment, loaded = loaded, resized = {} }, PlayChanges)
end

---Whether the last load made this object.
---@param object any
---@return boolean
function PlayChanges:is_loaded(object) return self.loaded.data:number(object) ~= nil end

---@param holder any
---@param key any
---@return any value What the last load put there.
function PlayChanges:loaded_value(holder, key)
  local node = recording.find(self.loaded, holder)
  return node and node.fields[key]
end

---Whether play has changed the number of a table's entries.
---@param old Node Of the base.
---@return boolean
function PlayChanges:has_resized(old)
  if self.resized[old] == nil then
    self.resized[old] = old.kind == "table"
      and old.number ~= nil
      and self.loaded.data:size(old.number) ~= select(2, host.scan(old.object))
  end
  return self.resized[old]
end

---@return Seen
function PlayChanges:walk()
  self.seen = self.seen or host.walk(self.environment)
  return self.seen
end

---@param loaded Recording
---@param only_collections boolean
---@return Node[]
local function changed_tables(loaded, only_collections)
  local nodes = {}
  for i, number in ipairs(loaded.data:changed_tables(only_collections)) do
    nodes[i] = recording.node(loaded, number, loaded.data:fields(number))
  end
  return nodes
end

---The lists and sets of the last load that play has changed, as that load left them.
---@return Node[]
function PlayChanges:collections() return changed_tables(self.loaded, true) end

---@return StoredNumber[]
function PlayChanges:stored_numbers()
  if self.numbers then return self.numbers end
  local numbers = {}
  local function add(object, kind, key, name, value)
    if math.type(value) ~= "integer" then return end
    local node = { object = object, kind = kind }
    numbers[#numbers + 1] = { node = node, key = key, name = name, value = value }
  end
  for variable, number in pairs(self.loaded.variables) do
    local cell = self.loaded.objects[number]
    if not host.identical(cell(), self.loaded.data:fields(number).value) then
      add(cell, "cell", "value", string.match(variable, "[^:]*$"), cell())
    end
  end
  for _, node in ipairs(changed_tables(self.loaded, false)) do
    for _, key in ipairs(host.differences(node.fields, node.object) or {}) do
      add(node.object, "table", key, key, rawget(node.object, key))
    end
  end
  for _, object in ipairs(self:walk():objects()) do
    if type(object) == "table" and not self:is_loaded(object) then
      for key, value in next, object do
        add(object, "table", key, key, value)
      end
    end
  end
  self.numbers = numbers
  return numbers
end

return play_changes
