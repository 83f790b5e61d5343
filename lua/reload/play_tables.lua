-- Keeps what play has put in a table when the source adds that table, or drops it.
--
-- Both are turned into ordinary merges. A table that the source adds where play has made one is
-- matched with play's, whose base is taken to be empty. A table that the source drops after play
-- has added to it is matched with an imagined new version that lacks only the source's entries.
local collections = require "reload.collections"
local heap_graph = require "reload.heap_graph"
local host = require "host"
local source_text = require "reload.source_text"

local play_tables = {}

local NONE = {}

---@class Node
---@field imagined? boolean No load made it. It stands for a table that only the game has.

---@class TableKeeper
---@field old HeapGraph
---@field new HeapGraph
---@field matcher Matcher
---@field play PlayChanges
---@field kept table<table, true> The dropped tables that stay.
local Keeper = {}
Keeper.__index = Keeper

---@param object table
---@param fields table
---@param match Node The node that it is going to match.
---@param graph HeapGraph
---@return Node
local function imagine(object, fields, match, graph)
  local node = { object = object, kind = "table", fields = fields, imagined = true }
  node.parent, node.key = match.parent and match.parent.match or match.parent, match.key
  heap_graph.rescan(node)
  heap_graph.add(node, graph)
  return node
end

---Two records that want the same numbered slot, such as a bow and a potion, are different things.
---Two that both know their own number, as the cells of a grid do, are the same.
---@param node Node
---@param live table
---@param key integer
---@return boolean
local function is_same_slot(node, live, key)
  local is_record = false
  for name, value in next, node.fields do
    if type(name) == "string" then
      if value == key and rawget(live, name) == key and #name <= 3 then return name ~= "id" end
      is_record = true
    end
  end
  return not is_record
end

---Matches a table that the source has added with the one that play had made in its place.
---@param holder Node New, and matched.
---@param key any
function Keeper:adopt(holder, key)
  local node, live_key = self.new.nodes[holder.fields[key]], self.new.live[key] or key
  local old = holder.match --[[@as Node]]
  if not node or node.match or node.kind ~= "table" or old.fields[live_key] then return end
  local live = heap_graph.get(old, live_key)
  if type(live) ~= "table" or self.old.nodes[live] or self.play:is_loaded(live) then return end
  if math.type(key) == "integer" then
    local is_numbered = collections.is_numbered(old, holder, old.object)
    if not is_numbered or not is_same_slot(node, live, key) then return end
  end
  -- A table that a variable also holds is a thing of its own, which the source has put here.
  if node.parent ~= holder and node.parent and node.parent.kind == "cell" then return end
  local meta, live_meta = self.new.live[node.meta] or node.meta, debug.getmetatable(live)
  if meta and live_meta and not rawequal(meta, live_meta) and not self.new.nodes[meta] then
    return
  end
  local base = imagine(live, {}, node, self.old)
  base.meta = live_meta and meta or nil
  old.fields[live_key] = live
  self.matcher:pair(base, node)
  return node
end

---@param key any
---@return boolean
local function is_entry_key(key)
  return type(key) ~= "string" or not source_text.old:assigns_field(key)
end

---What is left of a dropped table without the source's entries, or nil if play has added nothing
---that is worth keeping.
---@param old Node
---@param is_entry boolean Whether it is itself an entry of a collection, and not a named field.
---@param visited table<Node, true>
---@return table? fields
function Keeper:remains(old, is_entry, visited)
  if visited[old] then return nil end
  visited[old] = true
  local gained, gained_names = false, false
  for key, value in next, old.object do
    local was = old.fields[key]
    local is_new = was == nil or math.type(key) == "integer" and not host.identical(was, value)
    if is_new and is_entry_key(key) then
      gained, gained_names = true, gained_names or type(key) == "string"
    end
  end
  local fields, emptied = {}, { [collections.size(old.fields)] = gained or nil }
  emptied[old.length or 0] = gained or nil
  for key, value in pairs(host.copy(old.fields)) do
    local child = self.old.nodes[value]
    local is_inner = child and child.kind == "table" and not child.match
    local named = type(key) == "string" and source_text.old:mentions(key)
    if
      is_inner
      and rawequal(rawget(old.object, key), value)
      and (is_entry or not named or not source_text.old:has(key, "%.@", "@ =[^=]"))
      and (not math.type(key) or collections.is_numbered(old, old, old.object))
      and self:keep(child, not named, visited)
    then
      fields[key], gained, emptied[collections.size(child.fields)] = value, true, true
    elseif type(key) == "string" and not gained_names then
      fields[key] = value
    end
  end
  for key, value in next, fields do
    local counts = math.type(value) == "integer" and emptied[value]
    if counts and source_text.old:increments(key) then fields[key] = 0 end
  end
  return gained and fields or nil
end

---Keeps a table that the source has dropped, if play has added to it.
---@param old Node
---@param is_entry boolean
---@param visited table<Node, true>
---@return boolean kept
function Keeper:keep(old, is_entry, visited)
  local fields = self:remains(old, is_entry, visited)
  if not fields then return false end
  local node = imagine(old.object, fields, old, self.new)
  node.meta, self.kept[old.object] = old.meta, true
  self.matcher:pair(old, node)
  return true
end

---@param old Node Matched.
function Keeper:keep_dropped(old)
  local new = old.match --[[@as Node]]
  for _, key in ipairs(old.links or NONE) do
    local node, key_node = self.old.nodes[old.fields[key]], self.old.nodes[key]
    local new_key = key_node and key_node.match and key_node.match.object or key
    if
      node
      and not node.match
      and node.kind == "table"
      and new.fields[new_key] == nil
      and rawequal(heap_graph.get(old, key), node.object)
      and (not math.type(key) or collections.is_numbered(old, new, old.object))
      and self:keep(node, type(key) ~= "string", {})
    then
      new.fields[new_key] = node.object
      heap_graph.rescan(new)
    end
  end
end

---Sets that have a kept table as a member keep it too.
---@param old Node Matched.
function Keeper:keep_memberships(old)
  for _, key in ipairs(old.links or NONE) do
    if self.kept[key] and host.stamp(old.fields[key]) == 0 then
      old.match.fields[key] = old.fields[key]
      heap_graph.rescan(old.match)
    end
  end
end

---Adds nodes and matches to the graphs. It changes nothing in the game.
---@param old HeapGraph
---@param new HeapGraph
---@param matcher Matcher
---@param play PlayChanges
function play_tables.match(old, new, matcher, play)
  local self =
    setmetatable({ old = old, new = new, matcher = matcher, play = play, kept = {} }, Keeper)
  local globals = old.nodes[old.root.fields.globals]
  local holders = {}
  for _, node in ipairs(new.list) do
    local is_holder = node.kind == "table" or node.kind == "cell"
    if is_holder and node.match and (node.links or node.match.links) then
      holders[#holders + 1] = node
    end
  end
  for _, holder in ipairs(holders) do
    for _, key in ipairs(holder.links or NONE) do
      holders[#holders + 1] = self:adopt(holder, key)
    end
    -- A global that the source drops is remembered instead, like a variable.
    if holder.match ~= globals then self:keep_dropped(holder.match) end
  end
  for _, holder in ipairs(next(self.kept) and holders or NONE) do
    self:keep_memberships(holder.match)
  end
end

return play_tables
