-- Turns the result of one merge into the base for the next. The base is the heap graph of the last
-- load, in terms of the objects that the running game holds. It also remembers the variables that
-- an edit has removed, so that they get their values back if they return.
local definitions = require "reload.definitions"
local host = require "host"
local heap_graph = require "reload.heap_graph"

local base = {}

local GLOBAL = "(global) "
local NONE = {}

---@class HeapGraph
---@field remembered? Node[] What belongs only to variables that have disappeared.

---Turns the new image of a finished merge into the base for the next: the same records, of the
---objects that survive.
---@param new HeapGraph
---@param take_order boolean Live objects take the places of their matches in creation order.
---@return HeapGraph
function base.succeed(new, take_order)
  local survivors, nodes = assert(new.live), {}
  for _, node in ipairs(new.functions) do
    survivors[node.object] = nil
  end
  for _, node in ipairs(new.worlds) do
    for i, body in ipairs(node.bodies) do
      node.bodies[i] = survivors[body] or body
    end
  end
  for _, node in ipairs(new.list) do
    local fields, links = node.fields, node.links or NONE
    for i = 1, #links do
      local key = links[i]
      local value = fields[key]
      if survivors[key] then
        fields[key], key = nil, survivors[key]
      end
      links[i], fields[key] = key, survivors[value] or value
    end
    if node.meta then node.meta = survivors[node.meta] or node.meta end
    local object = survivors[node.object] or node.object
    if take_order then host.copy_stamp(node.object, object) end
    nodes[object], node.object, node.key = node, object, survivors[node.key] or node.key
    node.match, node.match_number = nil, nil
  end
  new.nodes, new.live = nodes, nil
  return new
end

---Brings the functions of a record that sat out a merge up to date with the source.
---@param nodes Node[]
function base.refresh(nodes)
  for _, node in ipairs(nodes) do
    if node.definition then node.definition = definitions.latest(node.definition) end
  end
end

---Before a merge: a global that is about to disappear becomes a variable, which is remembered like
---any other, and one that has returned becomes a global again.
---@param old HeapGraph
---@param new HeapGraph
---@return table<string, any> returned The values that the returning globals had in the game.
function base.track_globals(old, new)
  local was, now = old.nodes[old.root.fields.globals], new.nodes[new.root.fields.globals]
  for name, value in pairs(was.fields) do
    if type(name) == "string" and now.fields[name] == nil then
      local live = rawget(was.object, name)
      local cell = {
        object = function() return live end,
        kind = "cell",
        fields = { value = value },
      }
      heap_graph.rescan(cell)
      heap_graph.add(cell, old)
      old.variables[GLOBAL .. name] = cell
    end
  end
  local returned = {}
  for name in pairs(now.fields) do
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

---Carries the variables that found no match, and all that only they hold, into the next base.
---@param old HeapGraph
---@param successor HeapGraph
function base.remember(old, successor)
  local kept = {}
  local function keep(value)
    local node = old.nodes[value]
    if node and not node.match and not successor.nodes[value] then
      node.parent, kept[#kept + 1] = nil, node
      heap_graph.add(node, successor)
    end
  end
  for variable, cell in pairs(old.variables) do
    if not cell.match and not successor.variables[variable] then
      successor.variables[variable] = cell
      keep(cell.object)
    end
  end
  for _, node in ipairs(kept) do
    keep(node.meta)
    for _, key in ipairs(node.links or NONE) do
      keep(key)
      keep(node.fields[key])
    end
    for _, body in ipairs(node.bodies or NONE) do
      keep(body)
    end
  end
  successor.remembered = kept
end

---After functions have been swapped in the remembered nodes, files those under their new objects.
---@param current HeapGraph
function base.reindex(current)
  local remembered = {}
  for _, node in ipairs(current.remembered or NONE) do
    remembered[node] = true
  end
  if not next(remembered) then return end
  for object, node in next, current.nodes do
    if remembered[node] and node.object ~= object then current.nodes[object] = nil end
  end
  for node in next, remembered do
    current.nodes[node.object] = current.nodes[node.object] or node
  end
  base.refresh(current.remembered)
end

return base
