-- Makes the differences between two matched heap graphs in the running game. This is a three-way
-- merge: where the new load equals the base, the game's value stays; elsewhere the new one goes in.
local host = require "host"
local heap_graph = require "reload.heap_graph"
local lists = require "reload.lists"

local differences, identical, physics = host.differences, host.identical, host.physics

local apply = {}

---A base value that stands for "whatever the new load gives".
apply.UNKNOWN = {}

---@class Edit
---@field node Node The new node whose live object was edited.
---@field holder any That object: a table, a cell, a body or a world.
---@field key? any
---@field base? any
---@field new? any
---@field live? any What it replaced.
---@field added? integer Items, or bodies, as with the next two.
---@field deleted? integer
---@field reordered? boolean
---@field copied? boolean It also went to a list with which the game has replaced this one.
---@field refused? boolean It could not be made.

---@class Applier
---@field base HeapGraph
---@field new HeapGraph
---@field edits Edit[]
---@field list_edits table<Node, Edit>
---@field stand_ins table<table, Node> The game's own lists, and the new node that each stands for.
local Applier = {}
Applier.__index = Applier

---A value of the new load, as the running game knows it.
---@param value any
---@return any
function Applier:translate(value)
  return self.new.live[value] or value
end

---@param list any[]
---@param length integer
---@return any[]
function Applier:translate_all(list, length)
  local result = {}
  for index = 1, length do
    result[index] = self:translate(list[index])
  end
  return result
end

---@param new Node
---@param edit table
---@return Edit
function Applier:record(new, edit)
  edit.node, edit.holder = new, new.match and new.match.object or new.object
  self.edits[#self.edits + 1] = edit
  return edit
end

---@param new Node
---@param before any[]
---@param after any[]
---@return Edit
function Applier:record_items(new, before, after)
  local gone, added, deleted = {}, 0, #before
  for _, item in ipairs(before) do
    gone[item] = true
  end
  for _, item in ipairs(after) do
    if gone[item] then
      deleted = deleted - 1
    else
      added = added + 1
    end
  end
  return self:record(new, { added = added, deleted = deleted, reordered = added + deleted == 0 })
end

---The new node's fields, in terms of live objects.
---@param new Node
---@return table
function Applier:translate_fields(new)
  if not new.links then return new.fields end
  local fields = host.copy(new.fields)
  for _, key in ipairs(new.links) do
    fields[key] = nil
  end
  for _, key in ipairs(new.links) do
    local value = new.fields[key]
    fields[self:translate(key)] = self:translate(value)
    local list = self.new.nodes[value]
    if
      list
      and list.match
      and list.kind == "table"
      and list.length
      and list.length + (list.match.length or 0) > 0
    then
      self:find_stand_in(new.match, self:translate(key), list)
    end
  end
  return fields
end

---@param holder Node
---@param key any
---@param list Node
function Applier:find_stand_in(holder, key, list)
  if not rawequal(holder.fields[key], list.match.object) then return end
  local live = heap_graph.get(holder, key)
  if
    type(live) == "table"
    and not self.base.nodes[live]
    and (rawlen(live) > 0 or next(live) == nil)
  then
    self.stand_ins[live] = list
  end
end

---@param fields table
---@param length integer?
---@return boolean
local function has_distinct_objects(fields, length)
  local seen = {}
  for index = 1, length or 0 do
    local item = fields[index]
    if host.stamp(item) == 0 or seen[item] then return false end
    seen[item] = true
  end
  return length ~= nil
end

---@param node Node
---@param fields table
---@return any[]
local function items_of(node, fields)
  return table.move(fields, 1, node.length, 1, {})
end

---@param old Node
---@param new Node
---@param fields table
---@param target table
function Applier:merge_list(old, new, fields, target)
  local live = lists.read(target, old.length)
  local merge = self.list_edits[new].added and lists.merge_items or lists.merge_values
  lists.write(target, #live, merge(items_of(old, old.fields), items_of(new, fields), live))
end

---@param old Node
---@param new Node
function Applier:merge_fields(old, new)
  local fields = self:translate_fields(new)
  local keys = differences(old.fields, fields)
  if not keys then return end
  local is_table = old.kind == "table"
  local by_item = is_table
    and has_distinct_objects(old.fields, old.length)
    and has_distinct_objects(fields, new.length)
  local live = is_table and old.object or heap_graph.read(old)
  local resized = is_table and old.length and new.length and old.length ~= new.length
  local live_length = resized and select(3, host.scan(live))

  local written, items_differ = {}, false
  for _, key in ipairs(keys) do
    if by_item and math.type(key) == "integer" then
      items_differ = true
    elseif old.fields[key] ~= apply.UNKNOWN then
      written[#written + 1] = key
      local edit = self:record(
        new,
        { key = key, base = old.fields[key], new = fields[key], live = rawget(live, key) }
      )
      if resized and math.type(key) == "integer" then self.list_edits[new] = edit end
    end
  end
  if written[1] and not (old.kind == "body" and live.removed) then
    heap_graph.write(old, written, fields)
  end
  if items_differ then
    self.list_edits[new] = self:record_items(new, items_of(old, old.fields), items_of(new, fields))
    self:merge_list(old, new, fields, old.object)
  elseif live_length then
    -- The game may have made the list longer or shorter too, and it has to stay a list.
    lists.close_holes(old.object, math.max(live_length, new.length))
  end
end

---@param old Node
---@param new Node
function Applier:merge_meta(old, new)
  local meta = self:translate(new.meta)
  if not rawequal(meta, old.meta) then
    local live = debug.getmetatable(old.object)
    self:record(new, { key = "(metatable)", base = old.meta, new = meta, live = live })
    debug.setmetatable(old.object, meta)
  end
  -- The twin is about to be garbage, and its finalizer would run against the live game.
  if new.meta then debug.setmetatable(new.object, nil) end
end

---@param new Node
function Applier:merge_bodies(new)
  local old, bodies = new.match, self:translate_all(new.bodies, #new.bodies)
  if not old then
    heap_graph.write_bodies(new.object, bodies)
  elseif differences(old.bodies, bodies) then
    self:record_items(new, old.bodies, bodies)
    heap_graph.write_bodies(
      old.object,
      lists.merge_items(old.bodies, bodies, physics.bodies(old.object))
    )
  end
end

---A coroutine that the load started cannot take new values for its locals.
---@param old Node
---@param new Node
function Applier:check_thread(old, new)
  for key, value in pairs(new.fields) do
    local was = old.fields[key]
    if was ~= nil and not identical(was, self:translate(value)) and not self.new.nodes[value] then
      self:record(new, { key = string.match(key, "%S+"), base = was, new = value, refused = true })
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

---@param new Node
function Applier:merge(new)
  local old, kind = new.match, new.kind
  if kind == "body" and old and old.digest == new.digest and not (old.links or new.links) then
    return -- Most of a large level ends here, without a look at its fields.
  elseif kind == "function" then
    self:join_cells(new)
  elseif not old then
    if kind == "body" and new.links then
      heap_graph.write(new, { "data" }, { data = self:translate(new.fields.data) })
    end
  elseif kind == "thread" then
    self:check_thread(old, new)
  elseif kind == "cell" and debug.upvalueid(old.object, 1) == debug.upvalueid(new.object, 1) then
    return -- It belongs to neither load, and both captured it.
  elseif heap_graph.MUTABLE[kind] then
    self:merge_fields(old, new)
    if kind == "table" and (old.meta or new.meta) then self:merge_meta(old, new) end
  end
end

---The fields that `run` is going to edit. It changes nothing.
---@param base HeapGraph
---@param new HeapGraph
---@return Edit[]
function apply.preview(base, new)
  local self = setmetatable({ base = base, new = new, edits = {}, stand_ins = {} }, Applier)
  for _, node in ipairs(new.list) do
    local old = node.match
    if old and heap_graph.MUTABLE[node.kind] then
      local fields = self:translate_fields(node)
      for _, key in ipairs(differences(old.fields, fields) or {}) do
        self:record(node, { key = key, base = old.fields[key], new = fields[key] })
      end
    end
  end
  return self.edits
end

---Afterwards the caller must make the `swaps` throughout the game: of a matched pair the live
---object survives, except that of two functions the new one does.
---@param base HeapGraph
---@param new HeapGraph
---@param edits Edit[] Each edit that is made is added to it.
---@param swaps table
function apply.run(base, new, edits, swaps)
  local self = setmetatable(
    { base = base, new = new, edits = edits, list_edits = {}, stand_ins = {} },
    Applier
  )
  for _, node in ipairs(new.worlds) do
    self:merge_bodies(node)
  end
  for _, node in ipairs(new.list) do
    self:merge(node)
    local old = node.match
    if old and node.kind == "function" then
      swaps[old.object] = node.object
    elseif old and node.kind ~= "cell" then
      swaps[node.object] = old.object
    end
  end
  for stand_in, node in pairs(self.stand_ins) do
    local edit = self.list_edits[node]
    if edit then
      self:merge_list(node.match, node, self:translate_fields(node), stand_in)
      edit.copied = true
    end
  end
end

return apply
