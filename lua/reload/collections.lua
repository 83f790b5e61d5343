-- Tells what kind of collection a table is, from its contents and from how the source uses it.
local host = require "host"
local source_text = require "reload.source_text"

local collections = {}

local COORDINATES = { "x", "y", "col", "column", "row" }

---@class Node
---@field by_id? boolean Its whole-number keys are ids.

---The name of the variable or field through which an object was found, if it has one.
---@param node Node
---@return string?
function collections.name_of(node)
  local parent = node.parent
  local key = parent and parent.kind == "cell" and parent.key or node.key
  return type(key) == "string" and key or nil
end

---The name by which statements set a variable or a field, or nil if none does. A field that only a
---table constructor sets is not the counter that happens to have the same name.
---@param node Node
---@param key any
---@return string?
function collections.assigned_name(node, key)
  if node.kind == "cell" then return node.key end
  local is_global = node.key == "globals" and node.parent and not node.parent.parent
  return type(key) == "string" and (is_global or source_text.new:assigns_field(key)) and key or nil
end

---@param fields table
---@return integer entries
function collections.size(fields) return (select(2, host.scan(fields))) end

---@param fields table
---@return integer? length Nil unless the whole-number keys are exactly 1 to this.
function collections.length(fields) return (select(3, host.scan(fields))) end

---Whether the table keeps its own length in a field, in all three versions.
---@param old Node
---@param new Node
---@param live table
---@return boolean
local function has_size_field(old, new, live)
  for key, value in next, live do
    local is_size = type(key) == "string" and math.type(value) and value == rawlen(live)
    if is_size and old.fields[key] == old.length and new.fields[key] == new.length then
      return true
    end
  end
  return false
end

---Whether each item of a row knows its own place in it as a coordinate.
---@param row table
---@return boolean
local function holds_grid_cells(row)
  for place = 1, rawlen(row) do
    local cell, knows = rawget(row, place), false
    for _, name in ipairs(type(cell) == "table" and COORDINATES or {}) do
      knows = knows or rawget(cell, name) == place
    end
    if not knows then return false end
  end
  return rawlen(row) > 0
end

---Whether the source treats a table's whole-number keys as slots, ids or coordinates.
---@param old Node
---@param new Node
---@param live table
---@return boolean
function collections.is_numbered(old, new, live)
  if not old.length or not new.length or new.by_id or not collections.length(live) then
    return true
  end
  local meta = debug.getmetatable(live)
  if meta and rawget(meta, "__mode") then return true end
  if has_size_field(old, new, live) or rawget(live, rawget(live, 1)) == 1 then return false end
  local code, name = source_text.new, collections.name_of(new)
  if not name then return holds_grid_cells(live) end
  if not code:stores_by_number(name) then return false end
  for index in next, code:indices_of(name) do
    if code:increments(index) then return false end
  end
  -- Adding to the end of both leaves no hole. Anything else may.
  local both_grew = new.length > old.length and rawlen(live) > old.length
  return both_grew or not code:needs_sequence(name)
end

---Whether a table's whole-number keys only give its items an order, so that adding an item may
---move the others.
---@param old Node
---@param new Node
---@param live table
---@return boolean
function collections.is_list(old, new, live)
  -- While the game has not changed the length, there is nothing of its own to move.
  local is_whole = new.length and not new.by_id and collections.length(live) == old.length
  return is_whole and (old.length or 0) > 0 or not collections.is_numbered(old, new, live)
end

---Whether an item may as well go in another slot of this table. It may not if the numbers are
---coordinates, as they are in a table that is itself in a numbered slot.
---@param node Node
---@return boolean
function collections.has_free_slots(node) return collections.name_of(node) ~= nil end

return collections
