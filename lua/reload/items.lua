-- Merges the items of a table: the values under its whole-number keys.
--
-- In a list, an edit may move items to other places. Whatever the game keeps about their places is
-- then brought up to date: a table from item to place, a field in each item, or a stored index.
-- In a table of numbered slots nothing moves, unless both sides want the same slot.
local collections = require "reload.collections"
local heap_graph = require "reload.heap_graph"
local host = require "host"
local lists = require "reload.lists"
local source_text = require "reload.source_text"

local identical = host.identical

local items = {}

local NONE = {}
local LOOP_NAMES = { i = true, j = true, k = true, x = true, y = true }
local PLACE_WORDS = { "[iI]ndex$", "[iI]dx$", "[sS]lot$", "^pos$", "^position$", "^i$" }

---@param fields table
---@param length integer
---@return any[]
local function items_of(fields, length) return table.move(fields, 1, length, 1, {}) end

---@param list any[]
---@param places table
---@return boolean
local function maps_to_places(list, places)
  for index = 1, #list do
    if places[list[index]] ~= index then return false end
  end
  return true
end

---Updates the tables that map each item of the list to its place.
---@param job Applier
---@param versions ListVersions
local function update_place_tables(job, versions)
  local base, new, live = versions.base, versions.new, versions.live
  for _, change in ipairs(job.changes) do
    local is_table = change.old.kind == "table" and (change.old.links or change.new.links)
    if
      is_table
      and not change.has_places
      and maps_to_places(new, change.fields)
      and maps_to_places(base, change.old.fields)
      and maps_to_places(live, host.copy(change.target))
      and (rawequal(change.target, versions.target) or not change.is_list)
    then
      change.has_places = true
      for _, list in ipairs { base, new } do
        for _, item in ipairs(list) do
          change.done[item] = true
        end
      end
      for _, item in ipairs(live) do
        rawset(change.target, item, nil)
      end
      for index, item in ipairs(versions.merged) do
        rawset(change.target, item, index)
      end
      return
    end
  end
end

---Whether a field of this name is likely to hold its item's place in a list.
---@param name any
---@return boolean
function items.names_a_place(name)
  for _, word in ipairs(type(name) == "string" and PLACE_WORDS or NONE) do
    if string.find(name, word) then return true end
  end
  return false
end

---Updates the field in which each item of the list keeps its own place.
---@param job Applier
---@param versions ListVersions
---@return string? field
local function update_place_fields(job, versions)
  local live, merged = versions.live, versions.merged
  local sample, field = live[1] or merged[1], nil
  for name, value in next, type(sample) == "table" and sample or NONE do
    if value == 1 and items.names_a_place(name) then field = name end
  end
  for index, item in ipairs(field and live or NONE) do
    if type(item) ~= "table" or rawget(item, field) ~= index then return nil end
  end
  for index, item in ipairs(field and merged or NONE) do
    if type(item) == "table" and rawget(item, field) then rawset(item, field, index) end
  end
  for _, item in ipairs(field and versions.base or NONE) do
    local change = job.change_of[item]
    if change and field then change.done[field] = true end
  end
  return field
end

---Whether a number that play has stored under one of the list's index names is an index into this
---very list, and not into another of the same name.
---@param stored StoredNumber
---@param change Change
---@return boolean
local function indexes(stored, change)
  local name, parent = collections.name_of(change.new), change.old.parent
  local own = stored.node.kind == "table" and rawget(stored.node.object, name)
  if own then return rawequal(own, change.target) end
  return not (parent and math.type(parent.key))
end

---Makes the indices that play has stored follow their items.
---@param job Applier
---@param change Change
---@param moves table<integer, integer|false> The new place of each item that has left its place.
---@param place_field string?
local function update_stored_indices(job, change, moves, place_field)
  local names, any = source_text.new:indices_of(collections.name_of(change.new)), false
  for name in next, names do
    any = any or not LOOP_NAMES[name]
  end
  for _, stored in ipairs(any and job.play:stored_numbers() or NONE) do
    local name, to = stored.name, moves[stored.value]
    local own_change = job.change_of[stored.node.object]
    local is_edited = own_change
      and not identical(own_change.old.fields[stored.key], own_change.fields[stored.key])
    local is_index = names[name] and not LOOP_NAMES[name] and name ~= place_field
    if
      to ~= nil
      and is_index
      and not is_edited
      and not stored.moved
      and indexes(stored, change)
    then
      local index = to or math.max(math.min(stored.value, rawlen(change.target)), 1)
      heap_graph.write(stored.node, { stored.key }, { [stored.key] = index })
      stored.moved = true
      job:record(change, {
        index = { name = name, from = stored.value, to = index },
        problem = not to and "index_lost" or nil,
      })
    end
  end
end

---@class ListVersions
---@field base any[]
---@field new any[]
---@field live any[]
---@field merged any[]
---@field target table

---Merges a change to a list, unless it is better merged place by place.
---@param job Applier
---@param change Change
function items.merge_list(job, change)
  local target = change.target
  local versions = {
    base = items_of(change.old.fields, change.old.length),
    new = items_of(change.fields, change.new.length),
    live = items_of(target, rawlen(target)),
    target = target,
  }
  local result = lists.merge(versions.base, versions.new, versions.live, change.old.imagined)
  if not result then return end
  versions.merged, change.items_done = result.merged, true
  lists.write(target, #versions.live, result.merged)
  job:note_resize(#versions.base, #versions.new, #versions.live, #result.merged)
  local edit = job:record(change, { added = result.added, deleted = result.deleted })
  edit.replaced, edit.missed = result.replaced, result.missed
  edit.reordered = result.added + result.deleted + result.replaced == 0
  local place_field
  if result.of_objects then
    update_place_tables(job, versions)
    place_field = update_place_fields(job, versions)
  end
  if job.play and next(result.moves) then
    update_stored_indices(job, change, result.moves, place_field)
  end
end

---Merges the numbered slots that hold objects, and those that both sides have filled.
---@param job Applier
---@param change Change
function items.merge_slots(job, change)
  local base, new, target = change.old.fields, change.fields, change.target
  local keys, base_slot, displaced = {}, {}, {}
  for _, key in ipairs(change.keys) do
    local was, now = base[key], new[key]
    local holds_object = host.stamp(was) > 0 or host.stamp(now) > 0
    local collides = was == nil and type(now) == "string" and not change.old.imagined
    if math.type(key) == "integer" and (holds_object or collides) then
      keys[#keys + 1] = key
      if host.stamp(was) > 0 then base_slot[was] = key end
    end
  end
  if not keys[1] then return end
  table.sort(keys)
  local live, moves = host.copy(target), {}
  for _, key in ipairs(keys) do
    local was, now, from = base[key], new[key], base_slot[new[key]]
    -- The source moves this item, but the game had already taken it out of its slot.
    if from and not rawequal(live[from], now) then now = nil end
    change.done[key] = true
    if live[key] == nil or identical(live[key], was) or identical(live[key], now) then
      rawset(target, key, now)
      if from and now then moves[from] = key end
      job:record(change, { key = key, base = was, new = now, live = was })
    elseif now ~= nil then
      displaced[#displaced + 1] = { key = key, base = was, new = now, live = live[key] }
    end
  end
  -- An item that the source deletes is deleted from whichever slot it has got to.
  for slot, item in next, live do
    local key = math.type(slot) and base_slot[item]
    if key and key ~= slot and job.base.nodes[item] and not job.base.nodes[item].match then
      rawset(target, slot, nil)
      job:record(change, { key = slot, base = item, live = item })
    end
  end
  for _, edit in ipairs(displaced) do
    if change.new.by_id or not collections.has_free_slots(change.new) then
      edit.problem = "kept"
    else
      local slot = 1
      while rawget(target, slot) ~= nil do
        slot = slot + 1
      end
      rawset(target, slot, edit.new)
      edit.problem, edit.slot = "slot_taken", slot
    end
    job:record(change, edit)
  end
  if job.play and next(moves) then update_stored_indices(job, change, moves) end
end

return items
