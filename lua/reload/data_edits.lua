-- Lists the edits that a merge is going to make to the game's data: the settings, templates and
-- level descriptions from which play makes things. What was made from them has to be updated.
--
-- Edits to the game's state are left out. Those are its counters, and the collections that play
-- adds to or takes from, with all that is in them.
local heap_graph = require "reload.heap_graph"
local host = require "host"
local items = require "reload.items"
local source_text = require "reload.source_text"

local data_edits = {}

local DEEPEST = 8

---Whether an object is an entry of a collection that play has resized, or is inside such an entry.
---@param old Node
---@param play PlayChanges
---@return boolean
local function is_in_state(old, play)
  local node, parent = old, old.parent
  for _ = 1, DEEPEST do
    if not parent or parent.kind ~= "table" then return false end
    local is_entry = type(node.key) ~= "string" or node.key == "(key)"
    if is_entry and play:has_resized(parent) then return true end
    node, parent = parent, parent.parent
  end
  return false
end

---@param change Change
---@param key any
---@return boolean
local function is_counter(change, key)
  local old, node = change.old, change.new
  return math.type(old.fields[key]) == "integer"
    and source_text.new:increments(old.kind == "cell" and node.key or key)
    and (node.is_counter or not host.identical(heap_graph.get(old, key), old.fields[key]))
end

---@param change Change
---@param play PlayChanges
---@param edits Edit[]
local function add_edits(change, play, edits)
  local old, node = change.old, change.new
  local resized = old.length and node.length and old.length ~= node.length
  if resized and not play:has_resized(old) then
    edits[#edits + 1] = { node = node, holder = old.object }
  end
  for _, key in ipairs(change.keys) do
    local base, new = old.fields[key], change.fields[key]
    local is_entry = type(key) ~= "string" and (resized or play:has_resized(old))
    local is_place = math.type(new) == "integer" and new == node.key and items.names_a_place(key)
    if not (is_entry or is_place or is_counter(change, key)) then
      edits[#edits + 1] = { node = node, holder = old.object, key = key, base = base, new = new }
    end
  end
end

---The edits to a list whose length changes are given as one, with no key. This also marks the
---changes that are only to state.
---@param changes Change[]
---@param play PlayChanges
---@return Edit[]
function data_edits.list(changes, play)
  local edits = {}
  for _, change in ipairs(changes) do
    local is_state = change.new.by_id or change.old.imagined or change.new.imagined
    local count = #edits
    if not is_state and not is_in_state(change.old, play) then add_edits(change, play, edits) end
    change.is_state = #edits == count or nil
  end
  return edits
end

return data_edits
