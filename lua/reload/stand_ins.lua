-- Finds the table that the game now uses in place of one that the load made.
--
-- Games replace a list with a filtered copy, libraries swap two buffers, and rt.input.bind copies
-- the lists that it is given. An edit to the original must reach the table that stands in for it.
local heap_graph = require "reload.heap_graph"
local host = require "host"

local stand_ins = {}

---Whether `live` has the same keys and the same plain values.
---@param fields table
---@param live table
---@return boolean
local function is_copy(fields, live)
  for _, key in ipairs(host.differences(fields, live) or {}) do
    if type(fields[key]) ~= "table" or type(rawget(live, key)) ~= "table" then return false end
  end
  return next(fields) ~= nil
end

---What is now in the place where the load put a table.
---@param old Node
---@return any value
---@return boolean nested Whether the table that held it has been replaced too.
local function now_in_place(old)
  local parent, key = old.parent, old.key
  if not parent or type(key) ~= "string" or string.find(key, "^%(") then
    return old.object, false
  end
  if parent.kind == "cell" then return heap_graph.get(parent, key), false end
  if parent.kind ~= "table" then return old.object, false end
  local holder, outer = parent.object, parent.parent
  if outer and type(parent.key) == "string" and (outer.kind == "cell" or outer.kind == "table") then
    holder = heap_graph.get(outer, parent.key)
  end
  if type(holder) ~= "table" then return old.object, false end
  return rawget(holder, key), not rawequal(holder, parent.object)
end

---Whether the holder of `old` has exchanged it with `live`, as a double buffer does.
---@param old Node
---@param live table
---@param play PlayChanges
---@return boolean
local function is_swapped(old, live, play)
  local holder = old.parent --[[@as Node]]
  for key, value in next, holder.kind == "table" and holder.object or {} do
    if rawequal(value, old.object) and rawequal(play:loaded_value(holder.object, key), live) then
      return true
    end
  end
  return false
end

---@param change Change To a table.
---@param base HeapGraph
---@param play PlayChanges?
---@return table? stand_in
---@return boolean? instead Whether the original needs no edit.
function stand_ins.find(change, base, play)
  local old, new = change.old, change.new
  local live, nested = now_in_place(old)
  if type(live) ~= "table" or rawequal(live, old.object) then return nil end
  if not rawequal(debug.getmetatable(live), debug.getmetatable(old.object)) then return nil end
  if not rawequal(new.key, old.key) then return nil end
  local has_items = old.length
    and new.length
    and (rawlen(live) > 0 or next(live) == nil or new.links)
  local by_item = has_items and (old.length ~= new.length or host.stamp(new.fields[1]) > 0)
  if base.nodes[live] and not play or play and play:is_loaded(live) then
    if by_item and play and not nested and is_swapped(old, live, play) then return live, true end
    return nil
  end
  local dropped = play ~= nil and not play:walk()[old.object]
  local is_binding = old.parent.key == "actions" and not old.parent.parent.parent
  if by_item and not nested or is_binding or dropped and is_copy(old.fields, live) then
    return live, dropped
  end
end

return stand_ins
