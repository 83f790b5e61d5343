-- Carries into the game the difference between two runs of one recorded call: one under the old
-- code and one under the new.
--
-- It is a three-way merge in which the game wins. A field takes its new value only while it still
-- has the one that the old code gave it. What the call did to older objects counts only if the call
-- set something up, as a constructor or a scene's `enter` does. A call that was an event, such as a
-- hit, is over, and only what it made follows the edit.
local calls = require "reload.calls"
local closures = require "reload.closures"
local containers = require "reload.containers"
local heap_graph = require "reload.heap_graph"
local host = require "host"
local lists = require "reload.lists"
local match = require "reload.match"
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
---@field swaps table From the new runs' objects to the game's, for the objects that were added.
---@field supplied Supplied
---@field written table<any, table<any, true>> Fields that an earlier merge has added.
---@field updated table<any, true> The game's objects that have changed.
---@field kept table<string, integer> How often each field kept the value that the game gave it.
---@field added integer Bodies and items.
---@field deleted table<any, Definition> The game's objects that the new code does not make.

---A field that the two runs leave with different values, in terms of the game's objects.
---@class FieldChange
---@field kind Kind
---@field holder any
---@field key any
---@field old any
---@field new any
---@field live any
---@field accumulates? boolean
---@field is_untouched? boolean The game has not changed it, whatever `live` is.

---@class CallMerge
---@field job Job
---@field tally Tally
---@field before Outcome
---@field after Outcome
---@field old HeapGraph
---@field new HeapGraph
---@field live_of table The game's object for each of the old run's.
---@field orphans table<any, true> New objects that belong to products which the game has dropped.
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

---The old run saw the game's functions before they got their new code, and the new run after.
function Merge:update_old_functions()
  for _, node in ipairs(self.old.list) do
    for _, key in ipairs(node.links or EMPTY.list) do
      local value = node.fields[key]
      if type(value) == "function" then node.fields[key] = self:from_old(value) end
    end
  end
end

---@param value any Of the new run.
---@return any
function Merge:from_new(value)
  local node = self.new.nodes[value]
  return node and node.match and self:from_old(node.match.object) or value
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
  -- A list of older objects is the game's own choice among them, which new data does not undo.
  local lists_products = false
  for _, item in ipairs(table.move(olds, 1, #olds, #news + 1, host.copy(news))) do
    lists_products = lists_products or stamp(item) >= self.job.call.record.first_stamp
  end
  if not lists_products and not self.job.has_new_code then return end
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
  if by_item then
    local olds = table.move(before, 1, old.length, 1, {})
    self:add_list_merge(target, olds, table.move(after, 1, new.length, 1, {}))
  elseif by_value then
    local present = lists.read(target, old.length)
    lists.write(target, #present, lists.merge_values(before, after, present))
    self.tally.updated[target] = true
  end
  local has_moved = false
  for key in next, old.kind == "body" and PLACE or EMPTY.list do
    has_moved = has_moved or not identical(trace.get("body", target, key), before[key])
  end
  for _, key in ipairs(keys) do
    if has_moved and PLACE[key] then
      self.tally.kept[key] = (self.tally.kept[key] or 0) + 1
    elseif not ((by_item or by_value) and math.type(key) == "integer") then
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
      local node, keys = self.new.nodes[member], {}
      local fields = self:translated_fields(node.fields, self.from_new)
      for _, key in ipairs(node.links or keys) do
        keys[#keys + 1] = key
      end
      if keys[1] then heap_graph.write(node, keys, fields) end
      if pcall(physics.adopt, world, member) then self.tally.added = self.tally.added + 1 end
    end
  end
  for _, member in ipairs(olds) do
    if not is[member] and not self:is_gone(member) and not member.removed then member:remove() end
  end
  self.has_reshaped, self.tally.updated[world] = true, true
end

function Merge:compare_products()
  for _, new in ipairs(self.new.list) do
    local old = new.match
    local target = old and self.live_of[old.object]
    if old and target and heap_graph.MUTABLE[new.kind] then
      if new.bodies then self:merge_members(target, old.bodies, new.bodies) end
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
    local written = self.tally.written[effect.holder]
    difference.is_untouched = difference.live == nil
      or written and written[key]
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

---A field that has only changed its name takes along the value that the game gave it.
function Merge:follow_renames()
  local dropped = {}
  for _, each in ipairs(self.differences) do
    if each.new == nil and type(each.key) == "string" then dropped[#dropped + 1] = each end
  end
  for _, each in ipairs(dropped[1] and #dropped < 20 and self.differences or EMPTY.list) do
    for _, was in ipairs(each.old == nil and each.live == nil and dropped or EMPTY.list) do
      if
        rawequal(was.holder, each.holder)
        and identical(was.old, each.new)
        and not was.is_untouched
      then
        each.new, each.is_untouched, was.is_untouched = was.live, true, true
        break
      end
    end
  end
end

---Ids stay as they are, new objects get unused ones, and counts follow what was added or deleted.
function Merge:settle_numbers()
  local added, deleted, highest, counters, changes = {}, 0, math.mininteger, {}, {}
  for _, node in ipairs(self.new.list) do
    local _, id = calls.id_of(node.object)
    highest = math.max(highest, id or highest)
    if id and not node.match then added[#added + 1] = node.object end
  end
  for _, node in ipairs(self.old.list) do
    if not node.match and calls.id_of(node.object) then deleted = deleted + 1 end
  end
  for _, merge in ipairs(self.list_merges) do
    changes[#merge.news - #merge.olds] = true
  end
  for _, each in ipairs(self.differences) do
    local is_whole = math.type(each.old) == "integer" and math.type(each.new) == "integer"
    if is_whole and each.key == calls.id_of(each.holder) then
      each.new = each.live
    elseif is_whole and math.type(each.live) == "integer" then
      counters[#counters + 1] = each
    end
  end
  local dealer, value = containers.deal_ids(added, deleted, highest, counters)
  for _, each in ipairs(counters) do
    if each == dealer or each.accumulates or changes[each.new - each.old] then
      each.new = each == dealer and value or each.live + each.new - each.old
      each.is_untouched, each.accumulates = true, false
    end
  end
end

function Merge:write()
  local tally = self.tally
  for _, each in ipairs(self.differences) do
    local is_untouched = each.is_untouched
    if is_untouched == nil then is_untouched = identical(each.live, each.old) end
    if each.accumulates or identical(each.live, each.new) then
      each.is_untouched = true -- There is nothing to do.
    elseif is_untouched then
      trace.set(each.kind, each.holder, each.key, each.new)
      tally.updated[each.holder], tally.written[each.holder] =
        true, tally.written[each.holder] or {}
      tally.written[each.holder][each.key] = each.live == nil
        or tally.written[each.holder][each.key]
    elseif type(each.key) == "string" and each.new ~= nil then
      local name = each.kind == "cell" and "a variable" or each.key
      tally.kept[name] = (tally.kept[name] or 0) + 1
    end
  end
  for _, merge in ipairs(self.list_merges) do
    containers.merge(merge.target, merge.olds, merge.news)
    tally.updated[merge.target] = true
  end
end

---Finds the game's variables for those of the old run's closures.
function Merge:find_cells()
  for _, node in ipairs(self.old.list) do
    local closure = node.kind == "function" and self.live_of[node.object]
    for name, cell in next, closure and node.fields or EMPTY.list do
      self.live_of[cell] = self.live_of[cell] or closures.cell_named(closure, name)
    end
  end
end

---Makes the new run's closures share the game's variables, and offers the game's closures those
---that they lack. The new run's other objects are to be replaced wherever an added one holds them.
function Merge:connect()
  for _, node in ipairs(self.new.list) do
    local target = node.match and self.live_of[node.match.object]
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
    local dropped = not node.match and node.kind == "table" and self.live_of[node.object]
    if dropped and self.may_add then self.tally.deleted[dropped] = self.job.maker end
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
  local count = self.after.product_count
  has_moved = has_moved or count ~= self.job.call.record.end_stamp - first
  return {
    product_count = count,
    callees = self.after.callees,
    stamps = has_moved and stamps or nil,
  }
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
    differences = {},
    list_merges = {},
    has_reshaped = false,
  }, Merge)
  if before.graph and after.graph then
    self:update_old_functions()
    match.run(before.graph, after.graph, { { before.graph.root, after.graph.root } })
  end
  local has_survivor = false
  for i, node in ipairs(self.old.list) do
    local object = job.live[i]
    self.live_of[node.object] = object or products.successor(node, before, self.live_of)
    has_survivor = has_survivor or object and not (node.kind == "body" and object.removed)
  end
  self.orphans = products.orphans(after, self.live_of)
  -- A call is spent once the game has dropped all that it put there, as at the end of a level.
  local has_deposited = next(before.roots.deposits) or before.members[1]
  self.may_add = job.may_add and (has_survivor or job.sets_up and not has_deposited) or false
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
  if not job.is_routine then self:compare_effects() end
  self:follow_renames()
  if self.has_reshaped then self:settle_numbers() end
  self:write()
  self:connect()
  return self:revise()
end

return call_merge
