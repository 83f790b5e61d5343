-- Decides, field by field, which of the differences between two runs of a call the game takes.
local calls = require "reload.calls"
local containers = require "reload.containers"
local heap_graph = require "reload.heap_graph"
local host = require "host"

local identical = host.identical

local field_changes = {}

local MOST_RENAMES = 20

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

---A field that has only changed its name takes along the value that the game gave it.
---@param changes FieldChange[]
function field_changes.follow_renames(changes)
  local dropped = {}
  for _, each in ipairs(changes) do
    if each.new == nil and type(each.key) == "string" then dropped[#dropped + 1] = each end
  end
  if not dropped[1] or #dropped > MOST_RENAMES then return end
  for _, each in ipairs(changes) do
    for _, was in ipairs(each.old == nil and each.live == nil and dropped or {}) do
      local is_same = rawequal(was.holder, each.holder) and identical(was.old, each.new)
      if is_same and not was.is_untouched and was.live ~= nil then
        each.new, each.is_untouched, was.is_untouched = was.live, true, true
        break
      end
    end
  end
end

---For a call that now makes more things, or fewer: ids stay as they are, new objects get unused
---ones, and counts follow what was added or deleted.
---@param changes FieldChange[]
---@param old HeapGraph
---@param new HeapGraph
---@param list_merges { olds: any[], news: any[] }[]
function field_changes.settle_numbers(changes, old, new, list_merges)
  local added, deleted, highest, counters, growths = {}, 0, math.mininteger, {}, {}
  for _, node in ipairs(new.list) do
    local _, id = calls.id_of(node.object)
    highest = math.max(highest, id or highest)
    if id and not node.match then added[#added + 1] = node.object end
  end
  for _, node in ipairs(old.list) do
    if not node.match and calls.id_of(node.object) then deleted = deleted + 1 end
  end
  for _, merge in ipairs(list_merges) do
    growths[#merge.news - #merge.olds] = true
  end
  for _, each in ipairs(changes) do
    local is_whole = math.type(each.old) == "integer" and math.type(each.new) == "integer"
    if is_whole and each.key == calls.id_of(each.holder) then
      each.new = each.live
    elseif is_whole and math.type(each.live) == "integer" then
      counters[#counters + 1] = each
    end
  end
  local dealer, value = containers.deal_ids(added, deleted, highest, counters)
  for _, each in ipairs(counters) do
    if each == dealer or each.accumulates or growths[each.new - each.old] then
      each.new = each == dealer and value or each.live + each.new - each.old
      each.is_untouched, each.accumulates = true, false
    end
  end
end

---Makes the changes to fields that the game has left alone, and counts the others.
---@param changes FieldChange[]
---@param tally Tally
function field_changes.write(changes, tally)
  -- A body's fields are written together, since a shape needs its sizes.
  local writes, write_to = {}, {}
  for _, each in ipairs(changes) do
    local holder, key = each.holder, each.key
    local is_due = not each.accumulates and not identical(each.live, each.new)
    local is_untouched = each.is_untouched
      or each.is_untouched == nil and identical(each.live, each.old)
    if tally.written[holder] and tally.written[holder][key] then
      -- A later call, or an inner one with its own arguments, knows a plain value better. But an
      -- object that has been added is by now part of the game.
      is_due, is_untouched =
        is_due and host.stamp(each.live) == 0 and host.stamp(each.new) == 0, true
    end
    if is_due and is_untouched then
      if not write_to[holder] then
        write_to[holder] = { kind = each.kind, object = holder, keys = {}, values = {} }
        writes[#writes + 1] = write_to[holder]
      end
      table.insert(write_to[holder].keys, key)
      write_to[holder].values[key] = each.new
      tally.updated[holder], tally.written[holder] = true, tally.written[holder] or {}
      tally.written[holder][key] = true
    elseif is_due and type(key) == "string" and each.new ~= nil then
      local name = each.kind == "cell" and "a variable" or key
      tally.kept[name] = (tally.kept[name] or 0) + 1
    end
  end
  for _, write in ipairs(writes) do
    heap_graph.write(write, write.keys, write.values)
  end
end

return field_changes
