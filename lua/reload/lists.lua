-- Three-way merges of sequences. They take and return plain arrays.
local host = require "host"

local lists = {}

local FRONT = {}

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

---Appends to `live` the values that `new` has gained, and takes out those that it has lost.
---@param base any[]
---@param new any[]
---@param live any[]
---@return any[]
function lists.merge_values(base, new, live)
  local gain = {}
  for change, list in next, { [-1] = base, [1] = new } do
    for i = 1, #list do
      gain[host.hash(list[i])] = (gain[host.hash(list[i])] or 0) + change
    end
  end
  local result = {}
  for i = 1, #live do
    local key = host.hash(live[i])
    if (gain[key] or 0) < 0 then
      gain[key] = gain[key] + 1
    else
      result[#result + 1] = live[i]
    end
  end
  for i = 1, #new do
    local key = host.hash(new[i])
    if gain[key] > 0 then
      gain[key], result[#result + 1] = gain[key] - 1, new[i]
    end
  end
  return result
end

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

---Closes the holes in the first `length` places of a table.
---@param target table
---@param length integer
function lists.close_holes(target, length)
  local items = {}
  for index = 1, length do
    items[#items + 1] = rawget(target, index)
  end
  lists.write(target, length, items)
end

return lists
