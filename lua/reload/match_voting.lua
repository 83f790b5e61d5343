-- Decides between rival matches. Each place that holds an object votes for matching it with what
-- the same place holds in the other load. The votes disagree when an edit has pointed a variable at
-- another object, and then the match with the most votes and the most similar content wins.
local host = require "host"
local similarity = require "reload.similarity"

local voting = {}

---@class PossibleMatch
---@field old Node
---@field new Node
---@field votes integer
---@field similarity? number

---@class Voting
---@field base HeapGraph
---@field new HeapGraph
---@field scorer Scorer It ignores matches, so its signatures stay valid for the whole merge.
---@field candidates table<Node, table<Node, PossibleMatch>> By either node, then by the other.
---@field open PossibleMatch[]
---@field doubtful PossibleMatch[]
---@field signature_counts table<string, table<integer, integer[]>>
local Voting = {}
Voting.__index = Voting

---@param node Node
---@return integer
local function holders(node) return node.references or 1 end

---@param base HeapGraph
---@param new HeapGraph
---@return Voting
function voting.new(base, new)
  local scorer = similarity.scorer(base, new, 0)
  return setmetatable({
    base = base,
    new = new,
    scorer = scorer,
    candidates = {},
    open = {},
    doubtful = {},
    signature_counts = {},
  }, Voting)
end

---Returns true if every holder of both objects has now voted for this match.
---@param old Node
---@param new Node
---@return boolean unanimous
function Voting:vote(old, new)
  local candidates = self.candidates
  local candidate = candidates[old] and candidates[old][new]
  local votes = candidate and candidate.votes + 1 or 1
  -- A body is also held by its world, where the script may have found it by name.
  local renamed = old.kind == "body" and old.fields.name ~= new.fields.name
  if votes >= holders(old) and votes >= holders(new) and not renamed then return true end
  if not candidate then
    candidate = { old = old, new = new, votes = 0 }
    candidates[old], candidates[new] = candidates[old] or {}, candidates[new] or {}
    candidates[old][new], candidates[new][old] = candidate, candidate
    table.insert(self.open, candidate)
  end
  candidate.votes = votes
  return false
end

---@param candidate PossibleMatch
---@return number
function Voting:strength(candidate)
  local old, new, votes = candidate.old, candidate.new, candidate.votes
  if old.match or new.match then return -1 end
  if not candidate.similarity then
    local same_place = host.stamp(old.object) == host.stamp(new.object)
    candidate.similarity = self.scorer.score(old, new) + (same_place and 1e-3 or 0)
  end
  return candidate.similarity + (votes / holders(old) + votes / holders(new)) / 4
end

---Whether both graphs have the same number of objects with this node's content.
---@param node Node
---@return boolean
function Voting:is_unedited(node)
  local group = node.kind
  if not self.signature_counts[group] then
    local counts = {}
    for side, each in ipairs { self.base, self.new } do
      for _, other in ipairs(each.list) do
        if other.kind == group then
          local signature = self.scorer.signature(other)
          counts[signature] = counts[signature] or { 0, 0 }
          counts[signature][side] = counts[signature][side] + 1
        end
      end
    end
    self.signature_counts[group] = counts
  end
  local count = self.signature_counts[group][self.scorer.signature(node)]
  return count[1] == count[2]
end

---Whether the candidate joins two different objects that both still exist unedited, as when
---`level = levels[1]` has become `levels[2]`. Their list should get the first chance to match them.
---@param candidate PossibleMatch
---@return boolean
function Voting:is_doubtful(candidate)
  local old, new = candidate.old, candidate.new
  return old.kind ~= "function"
    and self.scorer.signature(old) ~= self.scorer.signature(new)
    and self:is_unedited(old)
    and self:is_unedited(new)
end

---@param candidate PossibleMatch
---@return boolean
function Voting:is_outdone(candidate)
  local strength = self:strength(candidate)
  for _, node in ipairs { candidate.old, candidate.new } do
    for _, rival in next, self.candidates[node] do
      if self:strength(rival) > strength then return true end
    end
  end
  return false
end

---Accepts the strongest of the open candidates. Each acceptance may bring more votes.
---@param accept fun(old: Node, new: Node)
---@param doubts_too boolean
---@return boolean any
function Voting:decide(accept, doubts_too)
  local field = doubts_too and "doubtful" or "open"
  local batch, strengths = self[field], {}
  if not batch[1] then return false end
  self[field] = {}
  for _, candidate in ipairs(batch) do
    strengths[candidate] = self:strength(candidate)
  end
  table.sort(batch, function(a, b)
    if strengths[a] ~= strengths[b] then return strengths[a] > strengths[b] end
    return host.stamp(a.new.object) < host.stamp(b.new.object)
  end)
  for _, candidate in ipairs(batch) do
    local old, new = candidate.old, candidate.new
    if not old.match and not new.match then
      if doubts_too then
        accept(old, new)
      elseif self:is_doubtful(candidate) then
        self.candidates[old][new], self.candidates[new][old] = nil, nil
        table.insert(self.doubtful, candidate)
      elseif self:is_outdone(candidate) then
        table.insert(self.open, candidate)
      else
        accept(old, new)
      end
    end
  end
  return true
end

return voting
