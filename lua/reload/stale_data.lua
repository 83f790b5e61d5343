-- Finds edits that were merged without harm, but that are not all that the edit would have done had
-- it been there from the start. Only a redo can do the rest, so the report has to say so.
--
-- Both cases come from libraries that sort things into collections as they arrive, as an entity
-- component system does. A new collection lacks the things that arrived during play, and a thing
-- that gains or loses a field is not sorted again.
local host = require "host"
local source_text = require "reload.source_text"

local stale_data = {}

local DEEPEST = 3
local NONE = {}

---The objects that a table has as items or as keys.
---@param fields table
---@return table<any, true>
local function members_of(fields)
  local members = {}
  for key, value in next, fields do
    if type(key) == "table" then members[key] = true end
    if math.type(key) and type(value) == "table" then members[value] = true end
  end
  return members
end

---What play has done to the collections of the last load.
---@class Traffic
---@field gained table<any, integer> For each object, how many collections have gained it.
---@field consumed table<any, true> The objects of collections that have lost all that they had.
---@field grown table<table, table<any, true>> What each collection that has grown started with.

---@param play PlayChanges
---@return Traffic
local function read_traffic(play)
  local traffic = { gained = {}, consumed = {}, grown = {} }
  for _, node in ipairs(play:collections()) do
    local before, now, any_left = members_of(node.fields), members_of(node.object), false
    for object in next, now do
      if before[object] then
        any_left = true
      else
        traffic.gained[object], traffic.grown[node.object] =
          (traffic.gained[object] or 0) + 1, before
      end
    end
    for object in next, any_left and NONE or before do
      traffic.consumed[object] = true
    end
  end
  return traffic
end

---@class StaleFinder
---@field new HeapGraph
---@field play PlayChanges
---@field known? Traffic
local Finder = {}
Finder.__index = Finder

---@return Traffic
function Finder:traffic()
  self.known = self.known or read_traffic(self.play)
  return self.known
end

---Whether a new collection is a copy of one that play has added to.
---@param node Node
---@return boolean
function Finder:copies_grown_collection(node)
  local members = {}
  for object in next, members_of(node.fields) do
    if self.new.nodes[object] and not self.new.live[object] then return false end
    members[self.new.live[object] or object] = true
  end
  for _, before in next, next(members) and self:traffic().grown or NONE do
    if not host.differences(before, members) then return true end
  end
  return false
end

---Whether play has filled this collection of another item with things that it shares out.
---@param collection any
---@return boolean
function Finder:is_filled_by_play(collection)
  if type(collection) ~= "table" then return false end
  for object in next, members_of(collection) do
    if self:traffic().grown[collection] and (self:traffic().gained[object] or 0) > 1 then
      return true
    end
  end
  return false
end

---A collection inside a new item that play would have filled.
---@param node Node Unmatched.
---@param sibling any The corresponding part of an item that the game already has.
---@param depth integer
---@return Node?
function Finder:find_unfilled(node, sibling, depth)
  if depth > 0 and (self:is_filled_by_play(sibling) or self:copies_grown_collection(node)) then
    return node
  end
  for _, key in ipairs(depth < DEEPEST and node.links or NONE) do
    local child = self.new.nodes[node.fields[key]]
    if child and child.kind == "table" and not child.match and type(key) == "string" then
      local other = type(sibling) == "table" and rawget(sibling, key) or nil
      -- Systems name their collections as they please, so any of the sibling's will do.
      for _, value in next, not other and type(sibling) == "table" and sibling or NONE do
        local same_class = child.meta and rawequal(debug.getmetatable(value), self:live(child.meta))
        if same_class and self:is_filled_by_play(value) then other = value end
      end
      local found = self:find_unfilled(child, other, depth + 1)
      if found then return found end
    end
  end
end

---@param value any
---@return any
function Finder:live(value) return self.new.live[value] or value end

---@param change Change
---@return Node?
function Finder:check_added_items(change)
  for _, key in ipairs(change.keys) do
    local item = math.type(key) and self.new.nodes[change.fields[key]]
    if item and item.kind == "table" and not item.match then
      -- Items that are added together are alike, so one stands for all.
      return self:find_unfilled(item, rawget(change.target, 1), 0)
    end
  end
end

---@param change Change
---@return any key Of a field that is added or removed after a library has sorted its holder.
function Finder:check_added_fields(change)
  for _, key in ipairs(change.keys) do
    local was, now = change.old.fields[key], change.fields[key]
    local value = type(key) == "string" and (was == nil and now or now == nil and was)
    -- A component is a table or a flag, or is named in a filter.
    local is_component = value == true or type(value) == "table"
    if is_component or value and source_text.new:has(key, "[\"']@[\"']") then
      local traffic = self:traffic()
      return traffic.consumed[change.target] and traffic.gained[change.target] and key or nil
    end
  end
end

---It must be called before the changes are applied.
---@param new HeapGraph
---@param changes Change[]
---@param play PlayChanges
---@param edits Edit[] It gets an edit with a problem for each case.
function stale_data.find(new, changes, play, edits)
  local self = setmetatable({ new = new, play = play }, Finder)
  for _, change in ipairs(changes) do
    if change.old.kind == "table" then
      local unfilled, key = self:check_added_items(change), self:check_added_fields(change)
      if unfilled then
        edits[#edits + 1] = { node = unfilled, holder = unfilled.object, problem = "not_filled" }
      end
      if key then
        edits[#edits + 1] =
          { node = change.new, holder = change.target, field = key, problem = "not_seen" }
      end
    end
  end
end

return stale_data
