-- Carries into the game the difference between two runs of one recorded call: one under the old
-- code and one under the new.
--
-- It is a three-way merge in which the game wins. A field takes its new value only while it still
-- has the one that the old code gave it. What the call did to older objects counts only if the call
-- set something up, as a constructor or a scene's `enter` does. A call that was an event, such as a
-- hit, is over, and only what it made follows the edit.
local call_match = require "reload.call_match"
local calls = require "reload.calls"
local closures = require "reload.closures"
local containers = require "reload.containers"
local definitions = require "reload.definitions"
local field_changes = require "reload.field_changes"
local heap_graph = require "reload.heap_graph"
local host = require "host"
local lists = require "reload.lists"
local products = require "reload.products"
local trace = require "reload.trace"

local identical, physics, stamp, unboxed = host.identical, host.physics, host.stamp, trace.unboxed

local call_merge = {}

local EMPTY = { nodes = {}, list = {} }
local NO_DEPOSIT = { items = {}, entries = {} }
local PLACE = { x = true, y = true, angle = true }

---What all the merges of one reload have in common.
---@class Tally
---@field replaced table<function, function> The functions that have new code since the old runs.
---@field moves Edit[] The variables that the edit has moved, as into a table.
---@field disturbed table<any, true> Tables of the game's state that the load's merge has changed.
---@field keeps_order boolean As in Impact.
---@field swaps table From the new runs' objects to the game's, for the objects that were added.
---@field supplied Supplied
---@field written table<any, table<any, true>> The fields that earlier merges have written.
---@field merged table<any, Job> The products that have been merged. One may be in several jobs.
---@field updated table<any, true> The game's objects that have changed.
---@field kept table<string, integer> How often each field kept the value that the game gave it.
---@field added integer Bodies and items.
---@field deleted table<any, Definition> The game's objects that the new code does not make.

---@class CallMerge
---@field job Job
---@field tally Tally
---@field before Outcome
---@field after Outcome
---@field old HeapGraph
---@field new HeapGraph
---@field live_of table The game's object for each of the old run's.
---@field orphans table<any, true> New objects that belong to products which the game has dropped.
---@field revived table The game's objects, which the last edit took away, for those of the new run.
---@field differences FieldChange[]
---@field list_merges { target: table, olds: any[], news: any[] }[]
---@field may_add boolean To older lists and worlds.
---@field has_reshaped boolean Something was added to or taken out of a list, a set or a world.
local Merge = {}
Merge.__index = Merge

---@param value any Of the old run.
---@return any
function Merge:from_old(value)
  if self.old.nodes[value] then return self.live_of[value] or value end
  return self.tally.replaced[value] or value
end

---@param value any Of the new run.
---@return any
function Merge:from_new(value)
  local node = self.new.nodes[value]
  return node and node.match and self:from_old(node.match.object) or self.revived[value] or value
end

---Whether it is a product that the game has dropped, or a new part of one.
---@param value any
---@return boolean
function Merge:is_gone(value) return self.old.nodes[value] ~= nil or self.orphans[value] == true end

---@param list any[]
---@param length integer
---@param translate fun(self: CallMerge, value: any): any
---@return any[]
function Merge:translated(list, length, translate)
  local result = {}
  for i = 1, length do
    result[i] = translate(self, list[i])
  end
  return result
end

---@param fields table
---@param translate fun(self: CallMerge, value: any): any
---@return table
function Merge:translated_fields(fields, translate)
  local result = {}
  for key, value in next, fields do
    result[translate(self, key)] = translate(self, value)
  end
  return result
end

---@param kind Kind
---@param holder any
---@param key any
---@param old any
---@param new any
---@return FieldChange?
function Merge:add_difference(kind, holder, key, old, new)
  if identical(old, new) or self:is_gone(new) or self:is_gone(key) then return nil end
  local live = trace.get(kind, holder, key)
  local difference = { kind = kind, holder = holder, key = key, old = old, new = new, live = live }
  self.differences[#self.differences + 1] = difference
  self.has_reshaped = self.has_reshaped or stamp(key) > 0
  return difference
end

---@param target table
---@param olds any[]
---@param news any[]
function Merge:add_list_merge(target, olds, news)
  for i = #news, 1, -1 do
    if self.orphans[news[i]] then table.remove(news, i) end
  end
  if not host.differences(olds, news) then return end
  -- A list of older objects is the game's own choice among them, such as the enemies that are left.
  local lists_products = false
  for _, item in ipairs(table.move(olds, 1, #olds, #news + 1, host.copy(news))) do
    lists_products = lists_products or stamp(item) >= self.job.call.record.first_stamp
  end
  local record = self.job.call.record
  local is_set_up_anew = self.job.has_new_code and (record.sets_up or record.is_fresh)
  if not lists_products and not is_set_up_anew then return end
  self.list_merges[#self.list_merges + 1] = { target = target, olds = olds, news = news }
  self.has_reshaped = true
end

---@param node Node
---@return boolean
local function is_list_of_objects(node)
  local seen = {}
  for i = 1, node.length or 0 do
    local item = node.fields[i]
    if stamp(item) == 0 or seen[item] then return false end
    seen[item] = true
  end
  return node.length ~= nil
end

---@param old Node
---@param new Node
---@param target any
function Merge:compare_fields(old, new, target)
  local before = old.links and self:translated_fields(old.fields, self.from_old) or old.fields
  local after = new.links and self:translated_fields(new.fields, self.from_new) or new.fields
  local keys = host.differences(before, after)
  if not keys or old.kind == "body" and target.removed then return end
  local is_table = old.kind == "table"
  local by_item = is_table and is_list_of_objects(old) and is_list_of_objects(new)
  local by_value = is_table
    and not by_item
    and old.length
    and new.length
    and old.length ~= new.length
    and rawlen(target) ~= old.length
  local is_first = self.tally.merged[target] == self.job
  if by_item and is_first then
    local olds = table.move(before, 1, old.length, 1, {})
    self:add_list_merge(target, olds, table.move(after, 1, new.length, 1, {}))
  elseif by_value and is_first then
    local present = lists.read(target, old.length)
    lists.write(target, #present, lists.merge_values(before, after, present))
    self.tally.updated[target] = true
  end
  local has_moved = false
  for key in next, old.kind == "body" and PLACE or EMPTY.list do
    has_moved = has_moved or not identical(trace.get("body", target, key), before[key])
  end
  for _, key in ipairs(keys) do
    if has_moved and PLACE[key] and is_first then
      self.tally.kept[key] = (self.tally.kept[key] or 0) + 1
    elseif not (has_moved and PLACE[key] or (by_item or by_value) and math.type(key)) then
      self:add_difference(old.kind, target, key, before[key], after[key])
    end
  end
end

---@param world rt.World
---@param olds any[]
---@param news any[]
function Merge:merge_members(world, olds, news)
  olds, news =
    self:translated(olds, #olds, self.from_old), self:translated(news, #news, self.from_new)
  if not host.differences(olds, news) then return end
  local was, is = {}, {}
  for _, member in ipairs(olds) do
    was[member] = true
  end
  for _, member in ipairs(news) do
    is[member] = true
    if not was[member] and not self:is_gone(member) then
      -- A joint or a part must be given the game's own bodies before it can join their world.
      local node = self.new.nodes[member]
      if node and node.links then
        heap_graph.write(node, node.links, self:translated_fields(node.fields, self.from_new))
      end
      if pcall(physics.adopt, world, member) then self.tally.added = self.tally.added + 1 end
    end
  end
  for _, member in ipairs(olds) do
    if not is[member] and not self:is_gone(member) and not member.removed then member:remove() end
  end
  self.has_reshaped, self.tally.updated[world] = true, true
end

---A waiting coroutine's locals, its arguments among them, are merged as an object's fields are.
---@param old Node
---@param new Node
---@param thread thread The game's.
function Merge:merge_locals(old, new, thread)
  local depth = 0
  while coroutine.status(thread) == "suspended" and debug.getinfo(thread, depth, "l") do
    depth = depth + 1
  end
  for level = 0, depth - 1 do
    local suffix = " " .. depth - level
    local here = definitions.of(debug.getinfo(thread, level, "f").func)
    local there = old.fields["function" .. suffix]
      and definitions.of(old.fields["function" .. suffix])
    for index = 1, here and there and here.id == there.id and math.huge or 0 do
      local name, live = debug.getlocal(thread, level, index)
      if not name then break end
      local before, after = old.fields[name .. suffix], new.fields[name .. suffix]
      local is_edited = before ~= nil and after ~= nil and not identical(before, after)
      if is_edited and stamp(before) == 0 and stamp(after) == 0 and identical(live, before) then
        debug.setlocal(thread, level, index, after)
        self.tally.updated[thread] = true
      end
    end
  end
end

function Merge:compare_products()
  for _, new in ipairs(self.new.list) do
    local old = new.match
    local target = old and self.live_of[old.object]
    if old and target and new.kind == "thread" then
      self:merge_locals(old, new, target)
    elseif old and target and heap_graph.MUTABLE[new.kind] then
      local is_first = not self.tally.merged[target]
      if is_first then self.tally.merged[target] = self.job end
      if new.bodies and is_first then self:merge_members(target, old.bodies, new.bodies) end
      self:compare_fields(old, new, target)
      local meta = self:from_new(new.meta)
      if
        new.kind == "table"
        and not rawequal(meta, self:from_old(old.meta))
        and not self:is_gone(meta)
      then
        local is_untouched = rawequal(debug.getmetatable(target), self:from_old(old.meta))
        if is_untouched then debug.setmetatable(target, meta) end
      end
    end
  end
end

---What a field of an older object was before the call, as nearly as that is known.
---@param effect Writes
---@param key any
---@return any value
---@return boolean is_known
function Merge:value_before(effect, key)
  local value = unboxed(effect.before[key])
  if calls.knows_field(self.job.call, effect.holder, key) then return value, true end
  return value, value == nil or calls.is_as_loaded(effect.holder, key, value)
end

---@param old Writes?
---@param new Writes?
---@param key any
function Merge:compare_write(old, new, key)
  local effect = assert(old and old.after[key] ~= nil and old or new)
  -- A coroutine that is still there goes on in the new code, and makes its own changes.
  if old and old.in_coroutine[key] or new and new.in_coroutine[key] then return end
  for _, edit in ipairs(self.tally.moves) do
    local from = edit.moved.from
    local is_from = rawequal(from.holder.object, effect.holder) and from.key == key
    if is_from or rawequal(edit.holder, effect.holder) and edit.moved.to.key == key then return end
  end
  local before, is_known = self:value_before(effect, key)
  local old_value, new_value = before, before
  if effect == old then old_value = self:from_old(unboxed(effect.after[key])) end
  if new and new.after[key] ~= nil then new_value = self:from_new(unboxed(new.after[key])) end
  local difference = self:add_difference(effect.kind, effect.holder, key, old_value, new_value)
  if not difference then return end
  local accumulates = old and old.accumulates[key] or new and new.accumulates[key]
  difference.accumulates = accumulates
    and type(before) == "number"
    and not select(2, calls.knows_field(self.job.call, effect.holder, key))
  if effect ~= old then
    difference.is_untouched = difference.live == nil
      or is_known and identical(difference.live, before)
  end
  if not self.job.sets_up and not difference.accumulates then table.remove(self.differences) end
end

---@param old Writes?
---@param new Writes?
function Merge:compare_effect(old, new)
  local effect = assert(old or new)
  local holder = effect.holder
  local before = self.before.roots.deposits[holder] or NO_DEPOSIT
  local after = self.after.roots.deposits[holder] or NO_DEPOSIT
  local is_list = before.items[1] or after.items[1] or old and old.whole or new and new.whole
  if self.may_add then
    self:add_list_merge(
      holder,
      self:translated(before.items, #before.items, self.from_old),
      self:translated(after.items, #after.items, self.from_new)
    )
    local olds = self:translated_fields(before.entries, self.from_old)
    local news = self:translated_fields(after.entries, self.from_new)
    for _, key in ipairs(host.differences(olds, news) or EMPTY.list) do
      if type(key) ~= "string" then
        self:add_difference(effect.kind, holder, key, olds[key], news[key])
      end
    end
  end
  local done = {}
  for _, each in ipairs { effect, new } do
    for key in pairs(each.after) do
      local is_deposit = before.entries[key] ~= nil or after.entries[key] ~= nil
      local is_own = type(key) == "string" or not (is_deposit or is_list and math.type(key))
      if is_own and not done[key] then self:compare_write(old, new, key) end
      done[key] = true
    end
  end
end

function Merge:compare_effects()
  local news = {}
  for _, effect in ipairs(self.after.effects) do
    news[effect.holder] = effect
  end
  for _, effect in ipairs(self.before.effects) do
    self:compare_effect(effect, news[effect.holder])
    news[effect.holder] = nil
  end
  for _, effect in ipairs(self.after.effects) do
    if news[effect.holder] then self:compare_effect(nil, effect) end
  end
end

---Finds the game's variables for those of the old run's closures.
function Merge:find_cells()
  for _, node in ipairs(self.old.list) do
    local closure = node.kind == "function" and self.live_of[node.object]
    for name, cell in next, closure and node.fields or EMPTY.list do
      self.live_of[cell] = self.live_of[cell]
        or closures.cell_named(closure --[[@as function]], name)
    end
  end
end

---Makes the new run's closures share the game's variables, and offers the game's closures those
---that they lack. The new run's other objects are to be replaced wherever an added one holds them.
function Merge:connect()
  for _, node in ipairs(self.new.list) do
    local target = node.match and self.live_of[node.match.object] or self.revived[node.object]
    if node.kind == "function" then
      local supplied = {}
      for index = 1, debug.getinfo(node.object, "u").nups do
        local name = debug.getupvalue(node.object, index)
        local cell = self:from_new(node.fields[name])
        supplied[name] = self:is_gone(cell) and node.fields[name] or cell
        if supplied[name] then debug.upvaluejoin(node.object, index, supplied[name], 1) end
      end
      if target then self.tally.supplied[target] = supplied end
    end
    if target and node.kind ~= "cell" then self.tally.swaps[node.object] = target end
    -- The copy is about to be garbage, and its finalizer would run against the game.
    if target and node.meta then debug.setmetatable(node.object, nil) end
  end
  for _, node in ipairs(self.old.list) do
    if node.meta then debug.setmetatable(node.object, nil) end
  end
end

---@return Revised
function Merge:revise()
  local stamps, has_moved, first = {}, false, self.job.call.record.first_stamp
  for _, node in ipairs(self.new.list) do
    local offset, object = stamp(node.object) - self.after.first_stamp, self:from_new(node.object)
    if offset < self.after.product_count and node.kind ~= "cell" and not self:is_gone(object) then
      stamps[offset] = stamp(object)
      has_moved = has_moved or stamps[offset] ~= first + offset
    end
  end
  local count, removed = self.after.product_count, products.removed(self.old, self.live_of)
  has_moved = has_moved or count ~= self.job.call.record.end_stamp - first
  return {
    product_count = count,
    removed = removed,
    callees = self.after.callees,
    stamps = has_moved and stamps or nil,
  }
end

---A run that yields is only a part of its call. And one that works on state which the load's merge
---has changed, as by flushing a library's queue, differs from the other run for that reason.
---@param outcome Outcome
---@param tally Tally
---@return boolean
local function can_compare_effects(outcome, tally)
  for _, effect in ipairs(outcome.effects) do
    if tally.disturbed[effect.holder] then return false end
  end
  return not outcome.has_yielded
end

---@param job Job
---@param after Outcome Of the run under the new code.
---@param tally Tally
---@return Revised
function call_merge.run(job, after, tally)
  local before = job.outcome
  local self = setmetatable({
    job = job,
    tally = tally,
    before = before,
    after = after,
    old = before.graph or EMPTY,
    new = after.graph or EMPTY,
    live_of = {},
    orphans = {},
    revived = {},
    differences = {},
    list_merges = {},
    has_reshaped = false,
  }, Merge)
  if before.graph and after.graph then call_match.run(job, after, tally) end
  local has_survivor = false
  for i, node in ipairs(self.old.list) do
    local object = job.live[i]
    self.live_of[node.object] = object or products.successor(node, before, self.live_of)
    has_survivor = has_survivor or object and not (node.kind == "body" and object.removed)
  end
  self.revived = products.revive(job.removed, self.new)
  self.orphans = products.orphans(after, self.live_of)
  -- A call is spent once the game has dropped all that it put there, as at the end of a level.
  local has_deposited = next(before.roots.deposits) or before.members[1]
  self.may_add = job.may_add and (has_survivor or job.sets_up and not has_deposited) or false
  local is_comparable = can_compare_effects(before, tally) and can_compare_effects(after, tally)
  self.may_add = self.may_add and is_comparable
  self:find_cells()
  self:compare_products()
  if self.may_add then
    local worlds = host.copy(before.roots.members)
    for world in pairs(after.roots.members) do
      worlds[world] = worlds[world] or EMPTY.list
    end
    for world, olds in pairs(worlds) do
      self:merge_members(world, olds, after.roots.members[world] or EMPTY.list)
    end
  end
  if is_comparable and not job.is_routine then self:compare_effects() end
  field_changes.follow_renames(self.differences)
  if self.has_reshaped then
    field_changes.settle_numbers(self.differences, self.old, self.new, self.list_merges)
  end
  field_changes.write(self.differences, tally)
  for _, merge in ipairs(self.list_merges) do
    containers.merge(merge.target, merge.olds, merge.news)
    tally.updated[merge.target] = true
    for _, item in ipairs(containers.lost(merge.olds, merge.news)) do
      if type(item) == "table" and not self:is_gone(item) then tally.deleted[item] = job.maker end
    end
  end
  self:connect()
  return self:revise()
end

return call_merge
