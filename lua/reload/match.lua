-- Decides which object of the new load is which object of the base, and sets each node's `match`.
-- It changes nothing in the game.
--
-- Matching starts from the roots and the top-level variables. When two objects match, so do the
-- objects that they hold under equal keys. Cases that keys cannot decide are put off until no more
-- follows from keys, and are then taken in this order: objects with rival matches, the items of
-- lists, the keys of sets, and the bodies of worlds.
local align = require "reload.align"
local voting = require "reload.match_voting"
local definitions = require "reload.definitions"
local host = require "host"
local heap_graph = require "reload.heap_graph"
local similarity = require "reload.similarity"

local match = {}

local NONE = {}

---@class Matcher
---@field base HeapGraph
---@field new HeapGraph
---@field voting Voting
---@field compatible fun(old: Node, new: Node): boolean
---@field play? PlayChanges
---@field pairs_made integer
---@field unspread Node[] New nodes that are matched, and whose fields have yet to be.
---@field lists Node[] New nodes whose items wait to be aligned.
---@field sets Node[] The same, for their keys.
---@field worlds Node[] The same, for their bodies.
---@field keyed table<Node, Node[]> The tables that wait for this key of theirs to be matched.
local Matcher = {}
Matcher.__index = Matcher

---@param old Node?
---@param new Node?
---@return boolean matched
function Matcher:pair(old, new)
  if not old or not new or old.match or new.match or not self.compatible(old, new) then
    return false
  end
  local number = self.pairs_made + 1
  self.pairs_made, old.match_number, new.match_number = number, number, number
  old.match, new.match = new, old
  self.new.live[new.object] = old.object
  if new.links or new.meta or new.bodies or self.keyed[new] then
    self.unspread[#self.unspread + 1] = new
  end
  if new.definition and old.definition and not definitions.latest(old.definition) then
    definitions.link(old.definition, new.definition)
  end
  return true
end

---@param old_value any
---@param new_value any
function Matcher:propose(old_value, new_value)
  local old, new = self.base.nodes[old_value], self.new.nodes[new_value]
  if not old or not new or old.match or new.match or not self.compatible(old, new) then return end
  if old.kind == "cell" or self.voting:vote(old, new) then self:pair(old, new) end
end

---A variable counts as renamed if a function that uses it is unchanged in every other way.
---@param old Node
---@param new Node
function Matcher:follow_renames(old, new)
  local before, after = old.definition, new.definition
  if not (before and after) or before == after or before.behaviour ~= after.behaviour then
    return
  end
  for index, upvalue in ipairs(after.upvalues) do
    local was = before.upvalues[index]
    if was and not after.script.declared[was.name] and not before.script.declared[upvalue.name] then
      self:propose(old.fields[was.name], new.fields[upvalue.name])
    end
  end
end

---Whether whole-number keys stand for an order, in which items may have been added or deleted.
---A row with plain values in it that has kept its length is a grid or a tuple instead.
---@param old Node
---@param new Node
---@return boolean
local function is_list(old, new)
  if not old.length or (new.length or 0) == 0 or new.by_id then return false end
  if new.meta and rawget(new.meta, "__mode") then return false end
  for index = 1, old.length == new.length and old.length or 0 do
    if host.stamp(old.fields[index]) == 0 or host.stamp(new.fields[index]) == 0 then
      return false
    end
  end
  return true
end

---@param new Node
function Matcher:spread(new)
  local old = new.match --[[@as Node]]
  if new.meta then self:propose(old.meta, new.meta) end
  for _, holder in ipairs(self.keyed[new] or NONE) do
    self:propose(holder.match.fields[old.object], holder.fields[new.object])
  end
  if new.bodies then table.insert(self.worlds, new) end
  if not new.links then return end

  local list, set = is_list(old, new), false
  for _, key in ipairs(new.links) do
    local key_node = self.new.nodes[key]
    if key_node and key_node.match then
      self:propose(old.fields[key_node.match.object], new.fields[key])
    elseif key_node then
      self.keyed[key_node] = self.keyed[key_node] or {}
      table.insert(self.keyed[key_node], new)
      set = true
    elseif not (list and math.type(key) == "integer") then
      self:propose(old.fields[key], new.fields[key])
    end
  end
  if list then table.insert(self.lists, new) end
  if set then table.insert(self.sets, new) end
  if new.kind == "function" then self:follow_renames(old, new) end
end

function Matcher:spread_all()
  while self.unspread[1] do
    local batch = self.unspread
    self.unspread = {}
    for _, new in ipairs(batch) do
      self:spread(new)
    end
  end
end

---@param values any[]
---@param count integer
---@param nodes table<any, Node>
---@return Node[]
local function nodes_of(values, count, nodes)
  local result = {}
  for index = 1, count do
    result[#result + 1] = nodes[values[index]]
  end
  return result
end

---The objects that a table has as keys, in creation order. Bodies are left to their worlds, and
---objects that have a numbered place are left to the table in which they have it.
---@param node Node
---@param nodes table<any, Node>
---@return Node[]
local function key_nodes(node, nodes)
  local result = {}
  for _, key in ipairs(node.links or {}) do
    local member = nodes[key]
    if member and member.kind ~= "body" and not member.is_numbered then
      result[#result + 1] = member
    end
  end
  table.sort(result, function(a, b) return host.stamp(a.object) < host.stamp(b.object) end)
  return result
end

---@type table<string, fun(node: Node, nodes: table<any, Node>): Node[]>
local MEMBERS = {
  lists = function(node, nodes) return nodes_of(node.fields, node.length, nodes) end,
  sets = key_nodes,
  worlds = function(node, nodes) return nodes_of(node.bodies, #node.bodies, nodes) end,
}

---Tells which of a table's items, or keys, the game has taken out of it and has no more use for.
---@param holder Node
---@param play PlayChanges?
---@return fun(old: Node): boolean
local function dropped_from(holder, play)
  local held
  return function(old)
    if old.kind == "body" and heap_graph.get(old, "removed") then return true end
    if holder.kind ~= "table" then return false end
    if not held then
      held = {}
      for key, value in next, holder.object do
        held[key] = true
        if host.stamp(value) > 0 then held[value] = true end
      end
    end
    return not held[old.object] and not (play and play:walk()[old.object])
  end
end

---@param queue "lists"|"sets"|"worlds"
---@return boolean any
function Matcher:align_all(queue)
  local batch = self[queue]
  if not batch[1] then return false end
  self[queue] = {}
  local scorer = similarity.scorer(self.base, self.new, self.pairs_made)
  local function pair(old, new)
    -- A table that is new to the game must not arrive holding a body that the game has removed.
    local holder = queue == "worlds" and new.parent
    local in_new_table = holder and holder.kind == "table" and not holder.match
    if in_new_table and heap_graph.get(old, "removed") then return false end
    return self:pair(old, new)
  end
  for _, new in ipairs(batch) do
    local old = new.match --[[@as Node]]
    local olds, news = MEMBERS[queue](old, self.base.nodes), MEMBERS[queue](new, self.new.nodes)
    local dropped = dropped_from(old, self.play)
    align.run { scorer = scorer, olds = olds, news = news, pair = pair, dropped = dropped }
  end
  return true
end

---@param worlds Node[]
---@return Node[]
local function unmatched_by_age(worlds)
  local result = {}
  for _, node in ipairs(worlds) do
    if not node.match then result[#result + 1] = node end
  end
  table.sort(result, function(a, b) return host.stamp(a.object) < host.stamp(b.object) end)
  return result
end

---@return boolean any
function Matcher:pair_spare_worlds()
  local olds, any = unmatched_by_age(self.base.worlds), false
  for i, new in ipairs(unmatched_by_age(self.new.worlds)) do
    any = self:pair(olds[i], new) or any
  end
  return any
end

---Makes all the matches that follow from those made so far.
function Matcher:finish()
  local function accept(old, fresh)
    self:pair(old, fresh)
    self:spread_all()
  end
  repeat
    self:spread_all()
    local more = self.voting:decide(accept, false)
      or self:align_all("lists")
      or self:align_all("sets")
      or self:pair_spare_worlds()
      or self:align_all("worlds")
      or self.voting:decide(accept, true)
  until not more
end

---Undoes all the matches of a graph.
---@param graph HeapGraph
function match.clear(graph)
  for _, node in ipairs(graph.list) do
    node.match, node.match_number = nil, nil
  end
end

---@param base HeapGraph
---@param new HeapGraph
---@param known { [1]: Node?, [2]: Node? }[] Pairs, besides the variables, that are beyond doubt.
---@param play? PlayChanges
---@return Matcher
function match.run(base, new, known, play)
  new.live = {}
  local self = setmetatable({
    base = base,
    new = new,
    voting = voting.new(base, new),
    play = play,
    pairs_made = 0,
    unspread = {},
    lists = {},
    sets = {},
    worlds = {},
    keyed = {},
  }, Matcher)
  self.compatible = self.voting.scorer.compatible
  for _, each in ipairs(known) do
    self:pair(each[1], each[2])
  end
  for variable, cell in pairs(new.variables) do
    self:pair(base.variables[variable], cell)
  end
  self:finish()
  return self
end

return match
