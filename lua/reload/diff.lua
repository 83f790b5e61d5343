-- Aligns two sequences of plain values, as a diff of two texts aligns their lines.
local diff = {}

local MOST_PAIRS_TRIED = 2500

---Pairs the equal values: first at both ends, and then anywhere, in order.
---@param olds any[] Values that can be table keys, as are `news`.
---@param news any[]
---@param origins? table<integer, integer> Pairs that are already known. It is extended.
---@return table<integer, integer> origins For each new place that has one, its old place.
function diff.pair_equal(olds, news, origins)
  origins = origins or {}
  local taken = {}
  for _, i in next, origins do
    taken[i] = true
  end
  local function try(i, j)
    if origins[j] or taken[i] then return origins[j] == i end
    if olds[i] ~= news[j] then return false end
    origins[j], taken[i] = i, true
    return true
  end
  local first, back, shorter = 1, 0, math.min(#olds, #news)
  while first <= shorter and try(first, first) do
    first = first + 1
  end
  while first + back <= shorter and try(#olds - back, #news - back) do
    back = back + 1
  end
  local waiting = {}
  for i = #olds - back, first, -1 do
    if not taken[i] then
      waiting[olds[i]] = waiting[olds[i]] or {}
      table.insert(waiting[olds[i]], i)
    end
  end
  for j = first, #news - back do
    if not origins[j] and waiting[news[j]] then origins[j] = table.remove(waiting[news[j]]) end
  end
  return origins
end

---@param olds integer[]
---@param news integer[]
---@param origins table<integer, integer>
---@param similarity? fun(i: integer, j: integer): number
local function pair_gap(olds, news, origins, similarity)
  if #olds == #news or not similarity or #olds * #news > MOST_PAIRS_TRIED then
    for k = 1, math.min(#olds, #news) do
      origins[news[k]] = olds[k]
    end
    return
  end
  local tried, taken = {}, {}
  for _, i in ipairs(olds) do
    for _, j in ipairs(news) do
      tried[#tried + 1] = { i = i, j = j, score = similarity(i, j) }
    end
  end
  table.sort(tried, function(a, b) return a.score > b.score end)
  for _, each in ipairs(tried) do
    if not origins[each.j] and not taken[each.i] then
      origins[each.j], taken[each.i] = each.i, true
    end
  end
end

---Pairs what is left between the same two neighbours, taking it to have been edited in place.
---@param old_count integer
---@param new_count integer
---@param origins table<integer, integer> It is extended.
---@param similarity? fun(i: integer, j: integer): number Decides where one side has more.
function diff.pair_edited(old_count, new_count, origins, similarity)
  local taken = {}
  for _, i in next, origins do
    taken[i] = true
  end
  local j = 1
  while j <= new_count do
    local olds, news, i = {}, {}, (origins[j - 1] or 0) + 1
    while j <= new_count and not origins[j] do
      news[#news + 1], j = j, j + 1
    end
    while news[1] and i <= old_count and not taken[i] do
      olds[#olds + 1], taken[i], i = i, true, i + 1
    end
    pair_gap(olds, news, origins, similarity)
    j = j + 1
  end
end

---The share of their entries that two tables have in common.
---@param a table
---@param b table
---@return number
function diff.overlap(a, b)
  local shared, total = 0, 0
  for key, value in next, a do
    total, shared = total + 1, shared + (rawequal(b[key], value) and 2 or 0)
  end
  for _ in next, b do
    total = total + 1
  end
  return total > 0 and shared / total or 0
end

return diff
