-- Makes the differences between two matched heap graphs in the running game. This is a three-way
-- merge: where the new load equals the base, the game's value stays; elsewhere the new one goes in.
-- conflicts.lua decides the fields that both have changed, and items.lua merges lists.
local collections = require "reload.collections"
local conflicts = require "reload.conflicts"
local heap_graph = require "reload.heap_graph"
local host = require "host"
local items = require "reload.items"
local lists = require "reload.lists"
local stand_ins = require "reload.stand_ins"

local differences, identical, physics = host.differences, host.identical, host.physics

local apply = {}

local NONE = {}
local PLACE = { x = true, y = true, angle = true }

---A base value that stands for "whatever the new load gives".
apply.UNKNOWN = {}

---@alias Problem
---| "overwritten" # The game had changed the value too, and the source has won.
---| "kept" # The game had put a value there, which stays.
---| "rewritten" # The game had made something else of the loaded value, which stays.
---| "slot_taken" # The item went in another slot.
---| "index_lost" # The game held the index of an item that is deleted.
---| "leaves_hole" # A deleted item stays, because of its id.
---| "in_coroutine" # The value is a local of a coroutine that has started.
---| "not_filled" # A new collection lacks what play would have put in it.
---| "not_seen" # A field was added or removed after its holder had been sorted into lists.

---@class Edit
---@field node Node The new node whose object in the game was edited.
---@field holder any That object: a table, a cell, a body or a world.
---@field key? any
---@field base? any
---@field new? any
---@field live? any What the game had there.
---@field is_state? boolean The holder is part of the game's state. See data_edits.lua.
---@field problem? Problem Why it did not apply cleanly.
---@field restored? boolean It took back an earlier edit, and `new` is the game's value again.
---@field added? integer Items, or bodies, as with the next three.
---@field deleted? integer
---@field replaced? integer
---@field reordered? boolean
---@field noun? "body"|"part"|"joint" What those are, if they are members of a world.
---@field missed? any[] Deleted items that the game had already taken out of the list.
---@field slot? integer Where an item went whose own slot was taken.
---@field index? { name: string, from: integer, to: integer } A stored index that followed its item.
---@field moved? Move
---@field stands_for? integer It only says that this many more tables took new plain values.
---@field renamed? string Says that a field was renamed throughout the game.
---@field field? string The field that a problem is about, if the edit itself changed nothing.

---A matched object whose fields differ between the two loads.
---@class Change
---@field old Node
---@field new Node
---@field fields table The new fields, in terms of the game's objects.
---@field keys any[] Those that differ.
---@field target any The game's object that takes the change.
---@field done table<any, true> The keys that have been dealt with.
---@field is_state? boolean
---@field is_list? boolean
---@field items_done? boolean All the whole-number keys have been dealt with.
---@field has_places? boolean It maps the items of a list to their places.
---@field silent? boolean It repeats another change, for a second target.

---@class Applier
---@field base HeapGraph
---@field new HeapGraph
---@field changes Change[]
---@field change_of table<any, Change> By the game's object.
---@field edits Edit[]
---@field resizes Resize[]
---@field play? PlayChanges
---@field written_out table<string, any> The names on the lines that the save changed.
local Applier = {}
Applier.__index = Applier

---A value of the new load, as the running game knows it.
---@param value any
---@return any
function Applier:translate(value) return self.new.live[value] or value end

---@param change { new: Node, target: any, silent: boolean?, is_state: boolean? }
---@param edit table
---@return Edit
function Applier:record(change, edit)
  edit.node, edit.holder, edit.is_state = change.new, change.target, change.is_state
  if not change.silent then self.edits[#self.edits + 1] = edit end
  return edit
end

---Takes note of a collection's sizes, for the numbers that count it.
---@param base integer
---@param new integer
---@param live integer
---@param merged integer
function Applier:note_resize(base, new, live, merged)
  if base == new then return end
  self.resizes[#self.resizes + 1] = { base = base, new = new, live = live, merged = merged }
end

---The fields of a new node, in terms of the game's objects.
---@param new Node
---@param live table Maps each matched object to the game's.
---@return table
local function translate_fields(new, live)
  local fields = new.fields
  for _, key in ipairs(new.links or NONE) do
    local value = new.fields[key]
    if live[key] or live[value] then
      if fields == new.fields then fields = host.copy(fields) end
      fields[key] = nil
      fields[live[key] or key] = live[value] or value
    end
  end
  return fields
end

---The objects that an edit has changed. It changes nothing in the game.
---@param new HeapGraph
---@return Change[]
function apply.find_changes(new)
  local changes = {}
  for _, node in ipairs(new.list) do
    local old = heap_graph.MUTABLE[node.kind] and node.match
    -- A variable that belongs to neither load may have been captured by both.
    local is_shared = old
      and node.kind == "cell"
      and debug.upvalueid(old.object, 1) == debug.upvalueid(node.object, 1)
    local fields = old and not is_shared and translate_fields(node, new.live)
    local keys = old and fields and differences(old.fields, fields)
    if old and keys then
      changes[#changes + 1] =
        { old = old, new = node, fields = fields, keys = keys, target = old.object, done = NONE }
    end
  end
  return changes
end

---Decides which table takes each change, and what kind of collection it is.
function Applier:prepare()
  for index = 1, #self.changes do
    local change = self.changes[index]
    change.done, self.change_of[change.target] = {}, change
    if change.old.kind == "table" then
      local stand_in, instead = stand_ins.find(change, self.base, self.play)
      if stand_in and not instead then
        local original = host.copy(change)
        original.done, original.silent = {}, true
        table.insert(self.changes, original)
      end
      change.target = stand_in or change.target
    end
  end
  for _, change in ipairs(self.changes) do
    for _, key in ipairs(change.old.kind == "table" and change.keys or NONE) do
      if math.type(key) == "integer" then
        change.is_list = collections.is_list(change.old, change.new, change.target)
        break
      end
    end
  end
end

---@param change Change
---@param key any
---@return boolean
local function is_pending(change, key)
  if change.done[key] or rawequal(change.old.fields[key], apply.UNKNOWN) then return false end
  return not (change.items_done and math.type(key) == "integer")
end

---@param change Change
---@param key any
---@return boolean
local function may_be_count(change, key)
  if type(key) ~= "string" or math.type(change.fields[key]) ~= "integer" then return false end
  return math.type(change.old.fields[key]) == "integer" or change.old.imagined == true
end

---Merges the fields of a table or a cell.
---@param change Change
---@param counts boolean Whether to do the numbers that may count things, or all the rest.
function Applier:merge_fields(change, counts)
  local target, is_cell = change.target, change.old.kind == "cell"
  for _, key in ipairs(change.keys) do
    if may_be_count(change, key) == counts and is_pending(change, key) then
      local live
      if is_cell then
        live = target()
      else
        live = rawget(target, key)
      end
      local base, new = change.old.fields[key], change.fields[key]
      local edit =
        { node = change.new, holder = target, key = key, base = base, new = new, live = live }
      local value
      if counts and self.resizes[1] and math.type(live) == "integer" then
        local name = collections.assigned_name(change.new, key)
        value = name
          and conflicts.merge_count(edit, name, self.resizes, self.written_out[name] ~= nil)
      end
      if value then
        edit.base, edit.new = live, value
      else
        value = conflicts.resolve(edit)
      end
      if is_cell then
        debug.setupvalue(target, 1, value)
      else
        rawset(target, key, value)
      end
      -- In a table that play made first, it is no news that play's values stay.
      if not (change.old.imagined and edit.problem) then self:record(change, edit) end
    end
  end
end

---Merges a table, except for the numbers that may count things.
---@param change Change
function Applier:merge_table(change)
  local base_size, new_size = 0, 0
  if not change.is_list then
    base_size, new_size = collections.size(change.old.fields), collections.size(change.fields)
  end
  local live_size = base_size ~= new_size and collections.size(change.target)
  if change.is_list == false then items.merge_slots(self, change) end
  self:merge_fields(change, false)
  if live_size and not change.has_places then
    self:note_resize(base_size, new_size, live_size, collections.size(change.target))
  end
end

---Merges the fields of a body or a world.
---@param change Change
function Applier:merge_physics(change)
  local old, fields, live = change.old, change.fields, heap_graph.read(change.old)
  local keys, values, moved = {}, {}, nil
  for _, key in ipairs(change.keys) do
    if is_pending(change, key) then
      local edit = self:record(change, { key = key, base = old.fields[key], new = fields[key] })
      edit.live, moved = live[key], moved or PLACE[key] and edit
      keys[#keys + 1], values[key] = key, conflicts.resolve(edit)
    end
  end
  -- Where a body has moved to is one value. Half of the source's place and half of the game's
  -- would be a place that neither meant, perhaps inside a wall.
  local can_move = old.kind == "body" and (live.type or "static") ~= "static"
  for key in next, moved and can_move and PLACE or NONE do
    if identical(old.fields[key], fields[key]) then
      keys[#keys + 1], values[key] =
        key, conflicts.go_along(assert(moved), key, fields[key], live[key])
    end
  end
  if keys[1] and not live.removed then heap_graph.write(old, keys, values) end
end

---@param old Node
---@param new Node
function Applier:merge_meta(old, new)
  local meta = self:translate(new.meta)
  if not rawequal(meta, old.meta) then
    local edit = { key = "(metatable)", base = old.meta, new = meta }
    edit.live = debug.getmetatable(old.object)
    local is_clean = rawequal(edit.live, old.meta) or rawequal(edit.live, meta)
    edit.problem = not is_clean and "overwritten" or nil
    self:record({ new = new, target = old.object }, edit)
    debug.setmetatable(old.object, meta)
  end
  -- The new table is about to be garbage, and its finalizer would run against the game.
  if new.meta and not new.imagined then debug.setmetatable(new.object, nil) end
end

---@param new Node
function Applier:merge_bodies(new)
  local old, bodies = new.match, {}
  for index, body in ipairs(new.bodies) do
    bodies[index] = self:translate(body)
  end
  if not old then return heap_graph.write_bodies(new.object, bodies) end
  if not differences(old.bodies, bodies) then return end
  local live = physics.bodies(old.object)
  local result = assert(lists.merge(old.bodies, bodies, live))
  heap_graph.write_bodies(old.object, result.merged)
  self:note_resize(#old.bodies, #bodies, #live, #result.merged)
  local change, by_noun = { new = new, target = old.object }, {}
  local function count(members, graph, verb)
    for _, member in ipairs(members) do
      local node = graph.nodes[member]
      if node and not node.match then
        local noun = node.fields.member or "body"
        by_noun[noun] = by_noun[noun]
          or self:record(change, { added = 0, deleted = 0, noun = noun })
        by_noun[noun][verb] = by_noun[noun][verb] + 1
      end
    end
  end
  count(new.bodies, self.new, "added")
  count(old.bodies, self.base, "deleted")
  if not next(by_noun) then
    local edit = self:record(change, { added = result.added, deleted = result.deleted })
    edit.noun, edit.reordered = "body", result.added + result.deleted == 0
  end
end

---A coroutine that the load started cannot take new values for its locals.
---@param old Node
---@param new Node
function Applier:check_thread(old, new)
  for key, value in pairs(new.fields) do
    local was = old.fields[key]
    if was ~= nil and not identical(was, self:translate(value)) and not self.new.nodes[value] then
      local edit =
        { key = string.match(key, "%S+"), base = was, new = value, problem = "in_coroutine" }
      self:record({ new = new, target = old.object }, edit)
    end
  end
end

---Makes a new function share the game's variables.
---@param new Node
function Applier:join_cells(new)
  for index = 1, debug.getinfo(new.object, "u").nups do
    local cell = self.new.nodes[new.fields[debug.getupvalue(new.object, index)]]
    if cell and cell.match then debug.upvaluejoin(new.object, index, cell.match.object, 1) end
  end
end

---Does what a node needs besides the merging of its fields.
---@param new Node
---@param swaps table
function Applier:connect(new, swaps)
  local old, kind = new.match, new.kind
  if kind == "function" then
    self:join_cells(new)
    if old then swaps[old.object] = new.object end
  elseif old then
    if kind == "thread" then self:check_thread(old, new) end
    if kind == "table" and (old.meta or new.meta) then self:merge_meta(old, new) end
    if kind ~= "cell" and not new.imagined then swaps[new.object] = old.object end
  elseif kind == "body" and new.links then
    -- Its `data`, and the bodies that a part or joint belongs to.
    local values = {}
    for _, key in ipairs(new.links) do
      values[key] = self:translate(new.fields[key])
    end
    heap_graph.write(new, new.links, values)
  end
end

---@class ApplyOptions
---@field changes? Change[] From `find_changes`, if that has been called already.
---@field play? PlayChanges
---@field written_out? table<string, any> The names on the lines that the save changed.

---Afterwards the caller must make the `swaps` throughout the game. Of a matched pair the game's
---object survives, except that of two functions the new one does.
---@param base HeapGraph
---@param new HeapGraph
---@param edits Edit[] Each edit is added to it.
---@param swaps table
---@param options? ApplyOptions
function apply.run(base, new, edits, swaps, options)
  options = options or {}
  local self = setmetatable({
    base = base,
    new = new,
    changes = options.changes or apply.find_changes(new),
    change_of = {},
    edits = edits,
    resizes = {},
    play = options.play,
    written_out = options.written_out or NONE,
  }, Applier)
  self:prepare()
  for _, node in ipairs(new.worlds) do
    self:merge_bodies(node)
  end
  -- Lists go first, since merging one also settles the fields that depend on its order.
  for _, change in ipairs(self.changes) do
    if change.is_list then items.merge_list(self, change) end
  end
  for _, change in ipairs(self.changes) do
    local kind = change.old.kind
    if kind == "table" then
      self:merge_table(change)
    elseif kind == "cell" then
      self:merge_fields(change, false)
    else
      self:merge_physics(change)
    end
  end
  for _, change in ipairs(self.changes) do
    local kind = change.old.kind
    if kind == "table" or kind == "cell" then self:merge_fields(change, true) end
  end
  for _, node in ipairs(new.list) do
    self:connect(node, swaps)
  end
end

return apply
