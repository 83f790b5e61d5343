-- The base is what the last load made, in terms of the objects that the running game holds. This
-- module compares it with a new load, and turns the result of the merge into the next base.
--
-- The base also remembers the variables that edits have removed, so that they get their values
-- back if they return.
local conflicts = require "reload.conflicts"
local definitions = require "reload.definitions"
local heap_graph = require "reload.heap_graph"
local host = require "host"
local recording = require "reload.recording"

local base = {}

local GLOBAL = "(global) "
local MOST_RETUNED_SHOWN = 1000
local MOST_LINKS = 1000
local NONE = {}

---@class Base
---@field loaded Recording
---@field remembered HeapGraph The removed variables and objects, and all that only they hold.
---@field deleted Deleted[]

---Two heap graphs with just the objects in which a new load may differ from the base. The others
---are "settled": they are outside both graphs, where the game's own object stands for them.
---@class Difference
---@field old HeapGraph
---@field new HeapGraph
---@field known { [1]: Node, [2]: Node }[] The matches that are beyond doubt.
---@field base Base
---@field loaded Recording Of the new load.
---@field package comparison host.Comparison
---@field package swaps table The settled objects that new, unmatched ones refer to.

---@class Node
---@field number? integer Its number in the recording that it was made from.
---@field is_numbered? boolean Some table holds it under a whole number.

---@return HeapGraph
local function empty_graph()
  return { nodes = {}, list = {}, variables = {}, worlds = {}, functions = {} }
end

---@param environment Environment
---@return Base
function base.first(environment)
  return { loaded = recording.make(environment), remembered = empty_graph(), deleted = {} }
end

---@param loaded Recording
---@return integer count Of the environment and its parts, which are numbered first.
local function count_roots(loaded) return 1 + select(2, host.scan(loaded.objects[1])) end

---@param loaded Recording
---@return host.ComparedSide
local function describe_side(loaded)
  local tags, shown = host.copy(loaded.tags), {}
  for number = 1, count_roots(loaded) do
    shown[number] = number
  end
  for number, kind in next, loaded.kinds do
    -- New functions replace the old even when they are equal, and have to share the old variables.
    if kind == "function" or kind == "cell" then shown[#shown + 1] = number end
    local definition = definitions.latest(loaded.definitions[number])
    if definition then tags[number] = host.hash(definition) end
  end
  local worlds = loaded.worlds
  return { recording = loaded.data, tags = tags, shown = shown, sealed = {}, worlds = worlds }
end

---Spares the rest of the merge from going through all that a long list holds.
---@param node Node
---@param nodes table<any, Node>
local function drop_settled_links(node, nodes)
  local links, fields, kept = assert(node.links), node.fields, {}
  for i = 1, #links do
    local key = links[i]
    if nodes[fields[key]] or nodes[key] then kept[#kept + 1] = key end
  end
  node.links = kept
end

---@param graph HeapGraph
local function count_references(graph)
  local nodes = graph.nodes
  local function refer(value)
    local node = nodes[value]
    if node then node.references = (node.references or 0) + 1 end
  end
  for _, node in ipairs(graph.list) do
    if node.meta then refer(node.meta) end
    if node.links and #node.links > MOST_LINKS then drop_settled_links(node, nodes) end
    for _, key in ipairs(node.links or NONE) do
      refer(key)
      refer(node.fields[key])
      local item = math.type(key) and nodes[node.fields[key]]
      if item then item.is_numbered = true end
    end
  end
end

---Fills one of the two graphs.
---@param difference Difference
---@param side "old"|"new"
---@return table<integer, Node> by_number
---@return table<Node, integer> matches The number of each node's match on the other side.
local function fill_graph(difference, side)
  local comparison, graph = difference.comparison, difference[side]
  local loaded = side == "old" and difference.base.loaded or difference.loaded
  local numbers, parents, keys, partners = comparison:shown(side)
  local by_place, by_number, matches = {}, {}, {}
  for place, number in ipairs(numbers) do
    local partner = partners[place]
    local node
    if partner < 0 then
      -- It is settled, and only has a node so that what it leads to can be named.
      local object = difference.base.loaded.objects[side == "old" and number or -partner]
      node = { object = object, kind = loaded.kinds[number] or "table", fields = NONE }
      node.number = number
    else
      if side == "old" then
        node = recording.node(loaded, number, loaded.data:fields(number))
      else
        node = recording.node(loaded, number, comparison:new_fields(number, difference.swaps))
      end
      heap_graph.add(node, graph)
      by_number[number], matches[node] = node, partner
    end
    by_place[place], node.parent, node.key = node, by_place[parents[place]], keys[place]
  end
  for variable, number in next, loaded.variables do
    graph.variables[variable] = by_number[number]
  end
  graph.root = by_place[1]
  count_references(graph)
  return by_number, matches
end

---@param current Base
---@param loaded Recording A new load.
---@param touched any[]|"all" Objects of the base that must have nodes, and must not be trusted to
---match what they hold.
---@param in_bulk boolean Whether a value that is edited in a great many tables may be left to C.
---@return Difference
function base.compare(current, loaded, touched, in_bulk)
  local before, after, known = describe_side(current.loaded), describe_side(loaded), {}
  for number = 1, count_roots(loaded) do
    known[number] = number
  end
  for variable, number in next, loaded.variables do
    local old = current.loaded.variables[variable]
    if old then known[old] = number end
  end
  if touched == "all" then
    for number in next, known do
      table.insert(before.sealed, number)
    end
  else
    for _, object in
      ipairs(touched --[[@as any[] ]])
    do
      before.sealed[#before.sealed + 1] = current.loaded.data:number(object)
    end
  end
  -- Taking an edit back restores the game's value, which only Lua knows.
  for holder in next, conflicts.remembered do
    before.shown[#before.shown + 1] = current.loaded.data:number(holder)
  end
  local difference = {
    old = empty_graph(),
    new = empty_graph(),
    known = {},
    base = current,
    loaded = loaded,
    comparison = host.compare(
      before,
      after,
      known,
      in_bulk and MOST_RETUNED_SHOWN or math.maxinteger
    ),
    swaps = {},
  }
  local old_nodes = fill_graph(difference, "old")
  local _, matches = fill_graph(difference, "new")
  for _, node in ipairs(difference.new.list) do
    local old = old_nodes[matches[node]]
    if old then table.insert(difference.known, { old, node }) end
  end
  for _, node in ipairs(current.remembered.list) do
    node.match, node.match_number = nil, nil
    if not difference.old.nodes[node.object] then heap_graph.add(node, difference.old) end
  end
  for variable, cell in next, current.remembered.variables do
    difference.old.variables[variable] = cell
  end
  return difference
end

---@param graph HeapGraph
---@return Node
local function globals_of(graph) return graph.nodes[graph.root.fields.globals] end

---Before matching: a remembered global that the source has again becomes part of the base again.
---@param old HeapGraph
---@param new HeapGraph
---@return table<string, any> returned The values that those globals had in the game.
function base.recall_globals(old, new)
  local was, returned = globals_of(old), {}
  for name in pairs(globals_of(new).fields) do
    local cell = type(name) == "string"
      and was.fields[name] == nil
      and old.variables[GLOBAL .. name]
    if cell then
      old.variables[GLOBAL .. name], was.fields[name] = nil, cell.fields.value
      if rawget(was.object, name) == nil then returned[name] = cell.object() end
    end
  end
  heap_graph.rescan(was)
  return returned
end

---After matching: a global that is about to disappear becomes a variable, to be remembered.
---@param old HeapGraph
---@param new HeapGraph
function base.remember_globals(old, new)
  local was, now = globals_of(old), globals_of(new)
  for name, value in pairs(was.fields) do
    if type(name) == "string" and now.fields[name] == nil then
      local live = rawget(was.object, name)
      local cell =
        { object = function() return live end, kind = "cell", fields = { value = value } }
      heap_graph.rescan(cell)
      heap_graph.add(cell, old)
      old.variables[GLOBAL .. name] = cell
    end
  end
end

---The swaps that point the objects which join the game at the game's own settled objects.
---@param difference Difference
---@return table
function base.settled_swaps(difference)
  for _, node in ipairs(difference.new.list) do
    -- A coroutine's stack may also hold objects that have no name, and that nothing has recorded.
    if node.kind == "thread" and not node.match then
      difference.comparison:swap_settled(difference.swaps)
      break
    end
  end
  return difference.swaps
end

---The variables that found no match, the deleted objects, and all that only they hold.
---@param old HeapGraph
---@param new HeapGraph
---@param deleted Deleted[]
---@return HeapGraph
local function find_removed(old, new, deleted)
  local kept = empty_graph()
  local function keep(value)
    local node = old.nodes[value]
    if node and not node.match and not kept.nodes[value] then
      node.parent, node.number = nil, nil
      heap_graph.add(node, kept)
    end
  end
  for variable, cell in pairs(old.variables) do
    if not cell.match and not new.variables[variable] then
      kept.variables[variable] = cell
      keep(cell.object)
    end
  end
  for _, each in ipairs(deleted) do
    keep(each.node.object)
  end
  for _, node in ipairs(kept.list) do
    keep(node.meta)
    for _, key in ipairs(node.links or NONE) do
      keep(key)
      keep(node.fields[key])
    end
    for _, body in ipairs(node.bodies or NONE) do
      keep(body)
    end
  end
  return kept
end

---Makes the next base from a merge that has been applied. The game's objects take the places of
---their matches, both in the recording and in the order of creation.
---@param difference Difference
---@param deleted Deleted[]
---@return Base
---@return integer retuned How many settled tables have been given new plain values.
function base.succeed(difference, deleted)
  local loaded = difference.loaded
  local retuned = difference.comparison:adopt_settled()
  for _, node in ipairs(difference.new.list) do
    if node.match and node.number and node.kind ~= "function" then
      host.copy_stamp(node.object, node.match.object)
      loaded.objects[node.number] = node.match.object
    end
  end
  local remembered = find_removed(difference.old, difference.new, deleted)
  return { loaded = loaded, remembered = remembered, deleted = deleted }, retuned
end

---Brings the base up to date after functions have been swapped and definitions revised.
---@param current Base
function base.refresh(current)
  local known = current.loaded.definitions
  for number, definition in next, known do
    known[number] = definitions.latest(definition)
  end
  current.remembered.nodes = {}
  for _, node in ipairs(current.remembered.list) do
    current.remembered.nodes[node.object] = node
  end
end

return base
