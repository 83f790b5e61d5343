-- Adds objects to the game's lists and takes them out, without changing what any id stands for.
local calls = require "reload.calls"
local host = require "host"
local lists = require "reload.lists"

local containers = {}

---Whether every item is stored under its own id.
---@param list table
---@return boolean
local function is_keyed_by_id(list)
  local any = false
  for key, item in next, list do
    if math.type(key) == "integer" then
      if select(2, calls.id_of(item)) ~= key then return false end
      any = true
    end
  end
  return any
end

---@param list any[]
---@return table<any, true>
local function set_of(list)
  local set = {}
  for _, item in ipairs(list) do
    set[item] = true
  end
  return set
end

---An item in the middle of an unbroken list stays: a hole would end `ipairs` early, and closing it
---would change what the later ids stand for.
---@param target table
---@param olds any[]
---@param news any[]
local function merge_by_id(target, olds, news)
  local was, is, has_holes = set_of(olds), set_of(news), not select(3, host.scan(target))
  for i = #olds, 1, -1 do
    local _, id = calls.id_of(olds[i])
    local may_go = id and not is[olds[i]] and (has_holes or id == rawlen(target))
    if may_go and rawequal(rawget(target, id), olds[i]) then rawset(target, id, nil) end
  end
  for _, item in ipairs(news) do
    local field, id = calls.id_of(item)
    if not was[item] then
      if not id or rawget(target, id) ~= nil then id = #lists.read(target, 0) + 1 end
      if field then rawset(item, field, id) end
      rawset(target, id, item)
    end
  end
end

---Makes to `target` the additions, deletions and reordering that turn `olds` into `news`.
---@param target table
---@param olds any[]
---@param news any[]
function containers.merge(target, olds, news)
  if is_keyed_by_id(target) then return merge_by_id(target, olds, news) end
  local present = lists.read(target, #olds)
  local merged, was, is_present =
    lists.merge_items(olds, news, present), set_of(olds), set_of(present)
  local has_neighbour = false
  for _, item in ipairs(news) do
    has_neighbour = has_neighbour or is_present[item] ~= nil
  end
  if not has_neighbour then
    -- With nothing to stand next to, the new items go last.
    merged = lists.merge_items(olds, {}, present)
    for _, item in ipairs(news) do
      merged[#merged + 1] = not was[item] and item or nil
    end
  end
  lists.write(target, #present, merged)
end

---The items that a list has lost, if it has become shorter.
---@param olds any[]
---@param news any[]
---@return any[]
function containers.lost(olds, news)
  local lost, is = {}, set_of(news)
  for _, item in ipairs(#news < #olds and olds or lost) do
    lost[#lost + 1] = not is[item] and item or nil
  end
  return lost
end

---A whole number that the old code and the new leave at different values.
---@class CounterChange
---@field old integer
---@field new integer
---@field live integer

---Gives the added objects ids that the game has not used, if one of the counters deals them out.
---@param added any[]
---@param deleted_count integer Of objects that had ids.
---@param highest integer The highest id that the new code dealt out.
---@param counters CounterChange[]
---@return CounterChange? dealer
---@return integer? value What it must hold now.
function containers.deal_ids(added, deleted_count, highest, counters)
  for _, counter in ipairs(counters) do
    local ahead = counter.new - highest -- It holds the last id, or the next.
    if counter.new - counter.old == #added - deleted_count and (ahead == 0 or ahead == 1) then
      for i, object in ipairs(added) do
        rawset(object, calls.id_of(object) --[[@as string]], counter.live - ahead + i)
      end
      return counter, counter.live + #added
    end
  end
end

return containers
