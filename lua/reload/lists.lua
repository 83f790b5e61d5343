-- Three-way merges of sequences. They take and return plain arrays.
local diff = require "reload.diff"
local host = require "host"

local lists = {}

local identical = host.identical

local FRONT = {}
local LONG = 100 -- In a list with more items, only the part that an edit touches is looked at.

---@param list any[]
---@return table<any, true>
local function set_of(list)
  local set = {}
  for i = 1, #list do
    if list[i] == list[i] then set[list[i]] = true end -- NaN cannot be a key.
  end
  return set
end

---@param list any[]
---@param a table<any, true>
---@param b table<any, true>
---@return any[]
local function within(list, a, b)
  local result = {}
  for _, item in ipairs(list) do
    if a[item] and b[item] then result[#result + 1] = item end
  end
  return result
end

---Makes to `live` the additions, deletions and reordering that turned `base` into `new`. What else
---it holds keeps its place, and what it has lost stays lost.
---@param base any[] Distinct objects, as is `new`.
---@param new any[]
---@param live any[]
---@return any[]
function lists.merge_items(base, new, live)
  local in_base, in_new, in_live = set_of(base), set_of(new), set_of(live)
  local added_after, anchor, first_kept = {}, FRONT, nil
  for _, item in ipairs(new) do
    if in_live[item] then
      anchor, first_kept = item, first_kept or item
    elseif not in_base[item] then
      added_after[anchor] = added_after[anchor] or {}
      table.insert(added_after[anchor], item)
    end
  end
  local kept, position = within(new, in_base, in_live), 0
  local reordered = host.differences(within(base, in_new, in_live), kept)

  local result = {}
  local function add_after(key)
    local items = added_after[key]
    if items then table.move(items, 1, #items, #result + 1, result) end
    if items then added_after[key] = nil end
  end
  if not first_kept then add_after(FRONT) end
  for i = 1, #live do
    local item = live[i]
    if in_new[item] or not in_base[item] then
      if reordered and in_base[item] then
        position = position + 1
        item = kept[position] or item
      end
      if rawequal(item, first_kept) then add_after(FRONT) end
      result[#result + 1] = item
      add_after(item)
    end
  end
  return result
end

---@class MergedList
---@field merged any[]
---@field moves table<integer, integer|false> The new places of the game's items that have moved.
---@field added integer
---@field deleted integer
---@field replaced integer Plain values that were edited in place.
---@field missed any[] The deleted objects that the game's list no longer had.
---@field of_objects? boolean

---@param list any[]
---@param first integer
---@param last integer
---@return boolean
local function are_distinct_objects(list, first, last)
  local seen = {}
  for index = first, last do
    local item = list[index]
    if host.stamp(item) == 0 or seen[item] then return false end
    seen[item] = true
  end
  return true
end

---@param base any[] Distinct objects, as is `new`.
---@param new any[]
---@param live any[]
---@return MergedList
local function merge_objects(base, new, live)
  local merged, in_new, in_live = lists.merge_items(base, new, live), set_of(new), set_of(live)
  local result = { merged = merged, moves = {}, deleted = 0, replaced = 0, missed = {} }
  for _, item in ipairs(base) do
    if not in_new[item] then
      result.deleted = result.deleted + 1
      if not in_live[item] then table.insert(result.missed, item) end
    end
  end
  result.added = #new - #base + result.deleted
  local places = {}
  for index = #merged, 1, -1 do
    if merged[index] == merged[index] then places[merged[index]] = index end
  end
  for index, item in ipairs(live) do
    if not rawequal(merged[index], item) then result.moves[index] = places[item] or false end
  end
  return result
end

---@param list any[]
---@return integer[]
local function hashes_of(list)
  local hashes = {}
  for index = 1, #list do
    hashes[index] = host.hash(list[index])
  end
  return hashes
end

---Whether the values are things, which keep their identity wherever they are in the list, and not
---measurements or tiles, which belong to their places.
---@param list any[]
---@return boolean
local function are_things(list)
  for _, value in ipairs(list) do
    if type(value) == "number" or type(value) == "boolean" then return false end
  end
  return select(2, host.scan(set_of(list))) == #list
end

---For each of the game's plain values, the place that it had in the base.
---@param base any[]
---@param live any[]
---@return table<integer, integer>
local function trace_values(base, live)
  if #base ~= #live or are_things(base) then
    return diff.pair_equal(hashes_of(base), hashes_of(live))
  end
  local origins = {}
  for index = 1, #base do
    origins[index] = index
  end
  return origins
end

---Merges lists of plain values, by putting each value in a box that gives it an identity.
---@param base any[]
---@param new any[]
---@param live any[]
---@return MergedList
local function merge_values(base, new, live)
  local base_boxes, new_boxes, live_boxes, replaced = {}, {}, {}, 0
  for index, value in ipairs(base) do
    base_boxes[index] = { value }
  end
  local origins = trace_values(base, live)
  for index, value in ipairs(live) do
    live_boxes[index] = base_boxes[origins[index]] or {}
    live_boxes[index][1] = value
  end
  origins = diff.pair_equal(hashes_of(base), hashes_of(new))
  diff.pair_edited(#base, #new, origins)
  for index, value in ipairs(new) do
    new_boxes[index] = base_boxes[origins[index]] or { value }
    if origins[index] and not identical(base[origins[index]], value) then
      replaced = replaced + 1
      local box = new_boxes[index]
      box.edited, box[1] = true, value
    end
  end
  -- A thing typed over one that the game has used up is a new thing.
  local in_live = set_of(live_boxes)
  for index, box in ipairs(new_boxes) do
    if box.edited and not in_live[box] and type(box[1]) ~= "number" then
      new_boxes[index], replaced = { box[1] }, replaced - 1
    end
  end
  local result = merge_objects(base_boxes, new_boxes, live_boxes)
  for index, box in ipairs(result.merged) do
    result.merged[index] = box[1]
  end
  result.replaced, result.missed = replaced, {}
  return result
end

---Whether lists of plain values are rows, such as a position or a line of a map, in which each
---place has a meaning of its own.
---@param base any[]
---@param new any[]
---@param live any[]
---@return boolean
local function are_rows(base, new, live)
  if #base ~= #new then return false end
  local in_place = true
  for _, index in ipairs(host.differences(base, new) or {}) do
    in_place = in_place and identical(base[index], live[index])
  end
  if not are_things(base) then return in_place or #live == #base end
  -- The source has reordered things if it has put one of them in another's place.
  local in_base = set_of(base)
  for _, index in ipairs(host.differences(base, new) or {}) do
    if in_base[new[index]] then return false end
  end
  return in_place
end

---The part of a long list that an edit touches, with one item on each side. It is the whole list
---unless the game has left all up to the end of that part alone.
---@param base any[]
---@param new any[]
---@param live any[]
---@return integer first
---@return integer kept How many items at the end are outside the part.
local function find_edited_part(base, new, live)
  if #base <= LONG then return 1, 0 end
  local first, kept, shorter = 1, 0, math.min(#base, #new)
  while
    first < shorter
    and rawequal(base[first + 1], new[first + 1])
    and rawequal(base[first], new[first])
  do
    first = first + 1
  end
  while
    first + kept + 1 < shorter
    and rawequal(base[#base - kept - 1], new[#new - kept - 1])
    and rawequal(base[#base - kept], new[#new - kept])
  do
    kept = kept + 1
  end
  for index = 1, #base - kept do
    if not rawequal(base[index], live[index]) then return 1, 0 end
  end
  return first, kept
end

---Makes to `live` the edits that turned `base` into `new`.
---@param base any[]
---@param new any[]
---@param live any[]
---@param is_adopted? boolean Play made the list, before the source had it.
---@return MergedList? merged Nil if the lists should be merged place by place instead.
function lists.merge(base, new, live, is_adopted)
  local first, kept = find_edited_part(base, new, live)
  local function part(list) return table.move(list, first, #list - kept, 1, {}) end
  if
    not (
      are_distinct_objects(base, first, #base - kept)
      and are_distinct_objects(new, first, #new - kept)
    )
  then
    if is_adopted and not are_things(new) or are_rows(base, new, live) then return nil end
    -- What play has put in a list of its own making is not put there twice.
    if is_adopted then base = within(new, set_of(live), set_of(live)) end
    return merge_values(base, new, live)
  end
  if first == 1 and kept == 0 then
    local result = merge_objects(base, new, live)
    result.of_objects = true
    return result
  end
  local old_part = part(base)
  local result = merge_objects(old_part, part(new), old_part)
  local merged, moves, shift = table.move(live, 1, first - 1, 1, {}), {}, #new - #base
  table.move(result.merged, 1, #result.merged, first, merged)
  table.move(live, #base - kept + 1, #live, #merged + 1, merged)
  for from, to in next, result.moves do
    moves[from + first - 1] = to and to + first - 1
  end
  for from = #base - kept + 1, shift ~= 0 and #live or 0 do
    moves[from] = from + shift
  end
  result.merged, result.moves, result.of_objects = merged, moves, true
  return result
end

---The same for plain values, giving just the merged list.
---@param base any[]
---@param new any[]
---@param live any[]
---@return any[]
function lists.merge_values(base, new, live) return merge_values(base, new, live).merged end

local HOLE = {}

---A table's items as an array, with a stand-in for each that the game has set to nil.
---@param source table
---@param expected integer A length up to which there may be holes.
---@return any[]
function lists.read(source, expected)
  local last, count = 0, 0
  for _ in next, source do
    count = count + 1
  end
  for key in next, source do
    if math.type(key) == "integer" and key > last and key <= expected + 2 * count then
      last = key
    end
  end
  local items = {}
  for index = 1, last do
    local item = rawget(source, index)
    if item == nil then item = HOLE end
    items[index] = item
  end
  return items
end

---@param target table
---@param old_length integer
---@param items any[]
function lists.write(target, old_length, items)
  for index = 1, math.max(old_length, #items) do
    local item = items[index]
    if rawequal(item, HOLE) then item = nil end
    rawset(target, index, item)
  end
end

return lists
