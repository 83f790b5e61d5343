-- Decides which item of a list in the new load is which item of the same list in the base.
-- It tries, in this order: equal content in the same place, equal content anywhere, a unique `name`
-- or `id`, and similar content in a similar place. What is left over was added or deleted.
local align = {}

local LEAST_SCORE = 0.3
local LEAST_SCORE_IF_DROPPED = 0.5
local LEAST_SCORE_IF_MOVED = 0.7
local MOST_PAIRS_TRIED = 2500
local LOOK_AHEAD = 32
local MOST_WALLS_COMPARED = 500

---@class Alignment
---@field scorer Scorer
---@field olds Node[]
---@field news Node[]
---@field pair fun(old: Node, new: Node): boolean False if it refuses.
---@field dropped fun(old: Node): boolean Whether the game has taken it out of the list.

---@param list Node[]
---@return Node[]
local function unmatched(list)
  local result = {}
  for i = 1, #list do
    if not list[i].match then result[#result + 1] = list[i] end
  end
  return result
end

---Matches equal items at the same distance from either end, and narrows the job to the items in
---between. It goes first because place is the only way to tell equal items apart.
---@param job Alignment
local function by_place(job)
  local olds, news, signature, pair = job.olds, job.news, job.scorer.signature, job.pair
  local function try(old, new)
    if old.match or new.match then return old.match == new end
    return signature(old) == signature(new) and pair(old, new)
  end
  local shorter, first, back = math.min(#olds, #news), 1, 0
  while first <= shorter and try(olds[first], news[first]) do
    first = first + 1
  end
  while first + back <= shorter and try(olds[#olds - back], news[#news - back]) do
    back = back + 1
  end
  for index = first + 1, #olds == #news and shorter - back or 0 do
    try(olds[index], news[index])
  end
  job.olds = table.move(olds, first, #olds - back, 1, {})
  job.news = table.move(news, first, #news - back, 1, {})
end

---@param job Alignment
local function by_content(job)
  local olds, news, signature = job.olds, job.news, job.scorer.signature
  local waiting = {}
  for i = #olds, 1, -1 do
    if not olds[i].match then
      local key = signature(olds[i])
      waiting[key] = waiting[key] or {}
      table.insert(waiting[key], olds[i])
    end
  end
  for _, new in ipairs(unmatched(news)) do
    local equals = waiting[signature(new)]
    if equals and equals[1] then job.pair(table.remove(equals), new) end
  end
end

---@param list Node[]
---@param field string
---@return table<string, Node|false>
local function by_unique(list, field)
  local found = {}
  for _, node in ipairs(list) do
    local name = node.fields[field]
    if type(name) == "string" then found[name] = found[name] == nil and node end
  end
  return found
end

---@param job Alignment
local function by_name(job)
  for _, field in ipairs { "name", "id" } do
    local olds, news = by_unique(job.olds, field), by_unique(job.news, field)
    for _, new in ipairs(job.news) do
      local name = new.fields[field]
      if news[name] and olds[name] then
        job.pair(olds[name] --[[@as Node]], new)
      end
    end
  end
end

---Tries every pair, the most alike first, and of those the nearest in order.
---@param job Alignment
---@param olds Node[]
---@param news Node[]
---@param least fun(old: Node, new: Node): number
local function best_first(job, olds, news, least)
  local tried = {}
  for i, old in ipairs(olds) do
    for j, new in ipairs(news) do
      local score = job.scorer.compatible(old, new) and job.scorer.score(old, new) or -1
      if score >= least(old, new) then
        tried[#tried + 1] = { old = old, new = new, rank = score - math.abs(i - j) * 1e-6 }
      end
    end
  end
  table.sort(tried, function(a, b) return a.rank > b.rank end)
  for _, each in ipairs(tried) do
    job.pair(each.old, each.new)
  end
end

---For an edit to a great many items at once. It goes along both lists, and looks ahead in each
---only where the similarity drops, as it does at an item that was added or deleted.
---@param job Alignment
---@param olds Node[]
---@param news Node[]
local function in_step(job, olds, news)
  local function score(i, j)
    local old, new = olds[i], news[j]
    return old and new and job.scorer.compatible(old, new) and job.scorer.score(old, new) or 0
  end
  local i, j, usual = 1, 1, math.huge
  while olds[i] and news[j] do
    local best, skip_old, skip_new = score(i, j), 0, 0
    for ahead = 1, (best < usual or best < LEAST_SCORE) and LOOK_AHEAD or 0 do
      local if_deleted, if_added = score(i + ahead, j), score(i, j + ahead)
      if if_deleted > best then
        best, skip_old, skip_new = if_deleted, ahead, 0
      end
      if if_added > best then
        best, skip_old, skip_new = if_added, 0, ahead
      end
    end
    i, j, usual = i + skip_old, j + skip_new, best
    if best >= LEAST_SCORE then job.pair(olds[i], news[j]) end
    i, j = i + 1, j + 1
  end
end

---Groups the unmatched items of both lists by the matched item that comes before them.
---@param job Alignment
---@return { [1]: Node[], [2]: Node[] }[]
local function find_gaps(job)
  local gaps, after = {}, {}
  for side, list in ipairs { job.olds, job.news } do
    local anchor = 0
    for _, node in ipairs(list) do
      if node.match then
        anchor = node.match_number
      else
        if not after[anchor] then
          after[anchor] = { {}, {} }
          gaps[#gaps + 1] = after[anchor]
        end
        table.insert(after[anchor][side], node)
      end
    end
  end
  return gaps
end

---@param node Node
---@return boolean
local function is_wall_of_made_map(node)
  local data = node.kind == "body" and node.fields.data
  return type(data) == "table" and rawget(data, "_kind") and type(rawget(data, "map")) == "table"
end

---A generator that has been edited gives a map other walls, and it is slow and pointless to work
---out which old one each resembles.
---@param list Node[]
---@return Node[]
local function without_many_walls(list)
  local rest = {}
  for _, node in ipairs(list) do
    if node.match or not is_wall_of_made_map(node) then rest[#rest + 1] = node end
  end
  return #list - #rest > MOST_WALLS_COMPARED and rest or list
end

---@param job Alignment
local function by_similarity(job)
  job.olds, job.news = without_many_walls(job.olds), without_many_walls(job.news)
  for _, gap in ipairs(find_gaps(job)) do
    local olds, news = gap[1], gap[2]
    if #olds * #news > MOST_PAIRS_TRIED then
      in_step(job, olds, news)
    else
      -- A wall typed over a collected coin must appear, not become an edit to the coin. Where
      -- many items in a row have changed, it is their common definition that was edited.
      best_first(job, olds, news, function(old, new)
        if #olds > 2 or not job.dropped(old) then return LEAST_SCORE end
        return job.scorer.differ_in_kind(old, new) and math.huge or LEAST_SCORE_IF_DROPPED
      end)
    end
  end
  local olds, news = unmatched(job.olds), unmatched(job.news)
  if #olds * #news > MOST_PAIRS_TRIED then return end
  best_first(
    job,
    olds,
    news,
    function(old) return job.dropped(old) and math.huge or LEAST_SCORE_IF_MOVED end
  )
end

---@param job Alignment
function align.run(job)
  by_place(job)
  for _, step in ipairs { by_content, by_name, by_similarity } do
    if not unmatched(job.olds)[1] or not unmatched(job.news)[1] then return end
    step(job)
  end
end

return align
