-- Judges from the lines that a save changed whether one name has taken the place of another.
-- Two names are alike in use if the same tokens stand around them.
local host = require "host"
local source_text = require "reload.source_text"

local renames = {}

renames.LEAST_SCORE = 0.6 -- Below this, two names are taken to be unrelated.

local WEIGHTS = { [-3] = 1, [-2] = 2, [-1] = 3, 3, 2, 1 } -- By distance from the name.
local MOST_USES = 16
local MOST_LINES = 2000
local MOST_NAMES = 50

---One place where a name is used. Names that only qualify another, like `self` in `self.x`, are not
---among the tokens, so that moving a variable into a table does not change its surroundings.
---@class Use
---@field tokens string[] Of its line.
---@field before integer The place of the token before it.
---@field after integer
---@field qualifiers? string[] For `a.b.name`, a and b.
---@field order integer

---@alias Uses table<string, Use[]> By name.

---@param line string
---@param uses Uses
---@param order integer
local function read_line(line, uses, order)
  local tokens, qualifiers = {}, nil
  line = string.gsub(line, "([\"']).-%1", '"')
  for at, word, after in string.gmatch(line, "()([%w_]*)()[^%w_]?") do
    local symbol = string.sub(line, after, after)
    local is_name = string.find(word, "^[%a_]") ~= nil
    local qualifies = is_name and string.find(line, "^[.:][%a_]", after) ~= nil
    if is_name then
      local use = { tokens = tokens, before = #tokens, after = #tokens + (qualifies and 1 or 2) }
      use.qualifiers, use.order = qualifiers and host.copy(qualifiers), order + at / (#line + 1)
      uses[word] = uses[word] or {}
      table.insert(uses[word], use)
    end
    if qualifies then
      qualifiers = qualifiers or {}
      table.insert(qualifiers, word)
    else
      qualifiers = nil
      if word ~= "" and word ~= "local" then tokens[#tokens + 1] = word end
      if string.find(symbol, "%S") then tokens[#tokens + 1] = symbol end
    end
  end
end

---@param lines string[]
---@return Uses
local function read_uses(lines)
  local uses = {}
  for order = 1, math.min(#lines, MOST_LINES) do
    read_line(lines[order], uses, order)
  end
  return uses
end

---The names on the lines that the last save changed.
---@class Rewording
---@field old Uses
---@field new Uses
---@field package scores table<string, number>
local Rewording = {}
Rewording.__index = Rewording

---@return Rewording
function renames.read()
  local removed, added = source_text.changed_lines()
  return setmetatable({ old = read_uses(removed), new = read_uses(added), scores = {} }, Rewording)
end

---@param use Use
---@param distance integer
---@return string?
local function token_at(use, distance)
  return use.tokens[distance < 0 and use.before + distance + 1 or use.after + distance - 1]
end

---@param old Use
---@param new Use
---@return number
function Rewording:compare(old, new)
  local agreed, total = 0, 0
  for distance, weight in next, WEIGHTS do
    local a, b = token_at(old, distance), token_at(new, distance)
    -- A neighbour may have been renamed in the same save.
    local both_renamed = self.old[a] and not self.new[a] and self.new[b] and not self.old[b]
    if a or b then total = total + weight end
    if a and (a == b or both_renamed) then agreed = agreed + weight end
  end
  return total > 0 and agreed / total or 0
end

---How well the uses of a name on the old lines fit those of a name on the new lines.
---@param old_name any
---@param new_name any
---@return number score From 0 to about 1.
function Rewording:score(old_name, new_name)
  local olds, news = self.old[old_name], self.new[new_name]
  if not olds or not news then return 0 end
  local key = old_name .. " " .. new_name
  if self.scores[key] then return self.scores[key] end
  local count, sum = math.min(#olds, MOST_USES), 0
  for i = 1, count do
    local best = 0
    for j = 1, math.min(#news, 4 * MOST_USES) do
      best = math.max(best, self:compare(olds[i], news[j]))
    end
    sum = sum + best
  end
  -- Among names that are used alike, the order of the source decides.
  self.scores[key] = sum / count - math.abs(olds[1].order - news[1].order) * 1e-6
  return self.scores[key]
end

---Takes the best of some scored pairs, using each `from` and each `to` once.
---@generic T
---@param candidates T[] Each has `from`, `to` and `score`.
---@return T[]
function renames.choose(candidates)
  table.sort(candidates, function(a, b) return a.score > b.score end)
  local chosen, from_taken, to_taken = {}, {}, {}
  for _, each in ipairs(candidates) do
    if not from_taken[each.from] and not to_taken[each.to] then
      chosen[#chosen + 1], from_taken[each.from], to_taken[each.to] = each, true, true
    end
  end
  return chosen
end

---@param uses Use[]
---@return boolean
local function is_field(uses)
  for _, use in ipairs(uses) do
    if use.qualifiers then return true end
  end
  return false
end

---@param uses Uses
---@param other Uses
---@return string[] names Those of `uses` that `other` lacks.
local function names_only_in(uses, other)
  local names = {}
  for name in pairs(uses) do
    names[#names + 1] = not other[name] and name or nil
  end
  return #names <= MOST_NAMES and names or {}
end

---The names that the changed lines have replaced by others.
---@return { from: string, to: string }[]
function Rewording:replaced_names()
  local candidates, new_names = {}, names_only_in(self.new, self.old)
  for _, from in ipairs(names_only_in(self.old, self.new)) do
    for _, to in ipairs(new_names) do
      local score = is_field(self.old[from]) == is_field(self.new[to]) and self:score(from, to) or 0
      if score >= renames.LEAST_SCORE then
        candidates[#candidates + 1] = { from = from, to = to, score = score }
      end
    end
  end
  return renames.choose(candidates)
end

---Whether the runtime defines a table's fields, as it does a vector's. No edit renames those.
---@param object table
---@return boolean
function renames.has_runtime_metatable(object)
  local meta = debug.getmetatable(object)
  return meta ~= nil and host.stamp(meta) < host.STAMP_LOAD
end

---The tables in which a name may be a key.
---@param rewording Rewording
---@param rename { from: string, to: string }
---@param environment Environment
---@return any[]
local function possible_holders(rewording, rename, environment)
  local old, new, from = source_text.old, source_text.new, rename.from
  if not is_field(rewording.old[from]) then
    local is_global = rawget(environment.globals, from) ~= nil and not new:sets_global(from)
    return { is_global and new:sets_global(rename.to) and environment.globals or nil }
  end
  if new:mentions(from) or not old:has(from, "@ =[^=]", "@ ,") then return {} end
  return host.walk(environment):objects()
end

---Renames the fields and globals that play has set. That is safe only for a name that the program
---used to set, and no longer has anywhere.
---@param rewording Rewording
---@param environment Environment
---@param loaded_value fun(holder: table, key: string): boolean, any
---@param edits Edit[] It gets an edit for each name that was in use.
function renames.apply(rewording, environment, loaded_value, edits)
  for _, rename in ipairs(rewording:replaced_names()) do
    local from, to, holder = rename.from, rename.to, nil
    for _, object in ipairs(possible_holders(rewording, rename, environment)) do
      if type(object) == "table" and rawget(object, from) ~= nil then
        local is_runtimes = renames.has_runtime_metatable(object)
          or environment.audio.voices[object]
        if not is_runtimes and select(2, loaded_value(object, from)) == nil then
          if rawget(object, to) == nil then rawset(object, to, rawget(object, from)) end
          rawset(object, from, nil)
          holder = object
        end
      end
    end
    if holder then
      local node = { object = holder, kind = "table" }
      edits[#edits + 1] = { node = node, holder = holder, renamed = from .. " is now " .. to }
    end
  end
end

return renames
