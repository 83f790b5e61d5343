-- Keeps state through refactoring: renaming a variable or a field, grouping variables in a table or
-- taking them out of one, moving them to another file, and turning a local into a global or back.
--
-- All of these look the same to a merge: one place that held a value has gone, and another has
-- appeared. Such a pair is taken to be a move if both start with the same value, and either have
-- the same name or are used in the same way on the lines that changed.
local definitions = require "reload.definitions"
local heap_graph = require "reload.heap_graph"
local host = require "host"
local renames = require "reload.renames"
local similarity = require "reload.similarity"
local source_text = require "reload.source_text"

local refactoring = {}

local MOST_PLACES = 300
local DEEPEST = 3 -- How far into an added or removed table to look for places.
local ROUNDS = 3 -- A renamed table may have renamed fields.
local NONE = {}

---A variable or a field, in one of the two loads.
---@class Place
---@field holder Node
---@field key string "value" for a variable.
---@field name string
---@field depth integer 0, unless its holder has gone or appeared too.
---@field variable? string

---@class Move
---@field from Place
---@field to Place
---@field score number
---@field carries? boolean The source has not changed the value, so the game's value goes along.

---@param place Place
---@return any
local function value_of(place) return place.holder.fields[place.key] end

---@param places Place[]
---@param graph HeapGraph
local function add_inner_places(places, graph)
  local entered = {}
  for _, place in ipairs(places) do
    local node = graph.nodes[value_of(place)]
    local is_open = node and node.kind == "table" and not node.match and not entered[node]
    if is_open and place.depth < DEEPEST then
      entered[node] = true
      for key in pairs(host.copy(node.fields)) do
        if type(key) == "string" and #places < MOST_PLACES then
          places[#places + 1] = { holder = node, key = key, name = key, depth = place.depth + 1 }
        end
      end
    end
  end
end

---The fields that a matched table has and its match lacks.
---@param node Node
---@return Place[]?
local function own_fields(node)
  local places, other = nil, node.match.fields
  for _, key in ipairs(host.differences(node.fields, other) or NONE) do
    if type(key) == "string" and other[key] == nil then
      places = places or {}
      places[#places + 1] = { holder = node, key = key, name = key, depth = 0 }
    end
  end
  if places and places[2] then table.sort(places, function(a, b) return a.key < b.key end) end
  return places
end

---@class Refactoring
---@field old HeapGraph
---@field new HeapGraph
---@field matcher Matcher
---@field rewording Rewording
---@field scorer Scorer
---@field loaded_value fun(holder: table, key: string): boolean, any
---@field moves Move[]
---@field used table<any, table<string, true>> The places that have moved, by holder and key.
local Refactoring = {}
Refactoring.__index = Refactoring

---The table that a chain of names such as `game.hero` leads to, as the graph's load left it.
---@param graph HeapGraph
---@param names string[]
---@return Node?
local function resolve(graph, names)
  local holder = graph.nodes[graph.root.fields.globals]
  local value = holder.fields[names[1]]
  for _, cell in pairs(graph.variables) do
    if cell.key == names[1] and type(cell.fields.value) == "table" then
      value = cell.fields.value
    end
  end
  for i = 1, #names do
    if type(value) ~= "table" then return nil end
    -- A table with no node is the same in both loads, and the game's own stands for it.
    holder = graph.nodes[value] or { object = value, kind = "table", fields = NONE, settled = true }
    local next_name = names[i + 1]
    value = next_name and (holder.fields[next_name] or holder.settled and rawget(value, next_name))
  end
  return holder
end

---Whether a field that a graph does not show is one that only play could set. One that is to be
---moved to must also be empty in the game.
---@param holder Node
---@param name string
---@param side "old"|"new"
---@return boolean
function Refactoring:is_unset(holder, name, side)
  local object = (side == "new" and holder.match or holder).object
  if holder.fields[name] ~= nil or renames.has_runtime_metatable(object) then return false end
  if side == "new" then return rawget(object, name) == nil end
  return select(2, self.loaded_value(object, name)) == nil
end

---Adds the fields and globals that only play sets, which no load shows. They are found by their
---uses on the changed lines.
---@param places Place[]
---@param side "old"|"new"
function Refactoring:add_unset_places(places, side)
  local graph, code = self[side], source_text[side]
  local other = source_text[side == "old" and "new" or "old"]
  local globals, seen = graph.nodes[graph.root.fields.globals], {}
  for name, uses in pairs(self.rewording[side]) do
    for _, use in ipairs(uses) do
      local last = use.qualifiers and use.qualifiers[#use.qualifiers]
      local id, holder = (last or "") .. "." .. name, nil
      if not seen[id] and last then
        holder = not other:has(name, last .. "%.@") and resolve(graph, use.qualifiers)
      elseif not seen[id] then
        holder = code:sets_global(name) and not other:sets_global(name) and globals
      end
      seen[id] = true
      if holder and self:is_unset(holder, name, side) and #places < MOST_PLACES then
        places[#places + 1] = { holder = holder, key = name, name = name, depth = 0 }
      end
    end
  end
end

---@param place Place
---@return boolean
function Refactoring:is_used(place)
  return (self.used[place.holder.object] or NONE)[place.key] == true
end

---A load shows only the variables that some function captures. One that the source still declares
---has not gone anywhere.
---@param variable string As "file:name".
---@return boolean
local function is_still_declared(variable)
  local file, name = string.match(variable, "^(.*):(.*)$")
  local version = definitions.scripts()[file]
  return version ~= nil and version.declared[name] == true
end

---The places that one load has and the other lacks.
---@param side "old"|"new"
---@return Place[]
function Refactoring:find_places(side)
  local graph, places = self[side], {}
  for variable, cell in pairs(graph.variables) do
    if not cell.match and cell.key then
      places[#places + 1] =
        { holder = cell, key = "value", name = cell.key, depth = 0, variable = variable }
    end
  end
  for _, node in ipairs(graph.list) do
    if #places >= MOST_PLACES then break end
    local fields = node.kind == "table" and node.match and own_fields(node) or NONE
    table.move(fields, 1, #fields, #places + 1, places)
  end
  add_inner_places(places, graph)
  return places
end

---How sure it is that one place has become the other, or nil if it has not.
---@param from Place
---@param to Place
---@return number?
function Refactoring:score(from, to)
  if from.depth > 0 and to.depth > 0 then return nil end
  local before, after = value_of(from), value_of(to)
  local old, new = self.old.nodes[before], self.new.nodes[after]
  local same_name, fit = from.name == to.name, 1
  if from.variable and not same_name and is_still_declared(from.variable) then return nil end
  if old and new and not old.match and not new.match then
    if not self.scorer.compatible(old, new) then return nil end
    fit = self.scorer.score(old, new)
    if fit < (same_name and 0.2 or 0.3) then return nil end
  elseif not host.identical(before, self.new.live[after] or after) then
    return nil
  end
  local use = self.rewording:score(from.name, to.name)
  -- A variable that left in an earlier save has no parent. Only its uses can say where it went.
  if from.variable and not from.holder.parent and use < renames.LEAST_SCORE then return nil end
  -- Data that lists two things with a field of one name is common, and is no move.
  local between_fields = from.holder.kind == "table" and to.holder.kind == "table"
  if use < renames.LEAST_SCORE and (not same_name or between_fields and use == 0) then
    return nil
  end
  return (same_name and 2 or 0) + use + fit / 2 - (from.depth + to.depth) * 1e-3
end

---Records a move, and presents it to the rest of the merge as a value that was always there.
---@param move Move
function Refactoring:accept(move)
  local from, to = move.from, move.to
  local before = value_of(from)
  self.matcher:pair(self.old.nodes[before], self.new.nodes[value_of(to)])
  for _, place in ipairs { from, to } do
    self.used[place.holder.object] = self.used[place.holder.object] or {}
    self.used[place.holder.object][place.key] = true
  end
  self.moves[#self.moves + 1] = move
  if from.variable and to.variable then
    self.matcher:pair(from.holder, to.holder)
    return
  end
  move.carries = true
  if from.variable then self.old.variables[from.variable] = nil end
  if from.holder.match then from.holder.fields[from.key] = nil end
  if to.holder.match then to.holder.match.fields[to.key] = before end
end

---@param froms Place[]
---@param tos Place[]
---@return boolean any
function Refactoring:pair_up(froms, tos)
  local candidates = {}
  for _, from in ipairs(froms) do
    for _, to in ipairs(self:is_used(from) and NONE or tos) do
      local score = not self:is_used(to) and self:score(from, to)
      if score then candidates[#candidates + 1] = { from = from, to = to, score = score } end
    end
  end
  for _, move in ipairs(renames.choose(candidates)) do
    self:accept(move)
  end
  return candidates[1] ~= nil
end

---@return boolean any
function Refactoring:run_round()
  local any = false
  for _, node in ipairs(self.old.list) do
    local gone = node.kind == "table" and node.match and own_fields(node)
    local added = gone and own_fields(node.match)
    if gone and added and #gone * #added <= MOST_PLACES ^ 2 then
      any = self:pair_up(gone, added) or any
    end
  end
  local froms, tos = self:find_places("old"), self:find_places("new")
  self:add_unset_places(froms, "old")
  if not froms[1] then return any end
  self:add_unset_places(tos, "new")
  return self:pair_up(froms, tos) or any
end

---Finds the moves, and matches the objects that they carry. It changes nothing in the game.
---@param old HeapGraph
---@param new HeapGraph
---@param matcher Matcher That has matched them.
---@param rewording Rewording
---@param loaded_value fun(holder: table, key: string): boolean, any
---@return Move[]
function refactoring.find(old, new, matcher, rewording, loaded_value)
  if not next(rewording.old) or not next(rewording.new) then return {} end
  local self = setmetatable({
    old = old,
    new = new,
    matcher = matcher,
    rewording = rewording,
    loaded_value = loaded_value,
    scorer = similarity.scorer(old, new, 0),
    moves = {},
    used = {},
  }, Refactoring)
  for _ = 1, ROUNDS do
    if not self:run_round() then break end
    matcher:finish()
  end
  return self.moves
end

---Moves the game's values to their new places.
---@param moves Move[]
---@param edits Edit[] It gets an edit for each move that matters to the game.
function refactoring.apply(moves, edits)
  local values = {}
  for i, move in ipairs(moves) do
    local from = move.from
    values[i] = heap_graph.get(from.holder, from.key)
    if move.carries and from.holder.kind == "table" then
      rawset(from.holder.object, from.key, nil)
    end
  end
  for i, move in ipairs(moves) do
    local to = move.to
    local holder = to.holder.match or to.holder
    if move.carries then heap_graph.write(holder, { to.key }, { [to.key] = values[i] }) end
    if values[i] ~= nil and type(values[i]) ~= "function" then
      edits[#edits + 1] = { node = to.holder, holder = holder.object, moved = move }
    end
  end
end

return refactoring
