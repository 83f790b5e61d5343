-- Keeps the base from one merge to the next, and in it the variables that have disappeared.
local definitions = require "reload.definitions"
local host = require "host"
local image = require "reload.heap_graph"

local base = {}

local GLOBAL = "(global) "
local NONE = {}

---@class Image
---@field remembered? Node[] What belongs only to variables that have disappeared.

---Turns the new image of a finished merge into the base for the next: the same records, of the
---objects that survive.
---@param new Image
---@param take_order boolean Live objects take the places of their twins in creation order.
---@return Image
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
    node.twin, node.pair = nil, nil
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
---any other, and one that has returned gets its value back.
---@param old Image
---@param new Image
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
      image.rescan(cell)
      image.add(cell, old)
      old.variables[GLOBAL .. name] = cell
    end
  end
  for name in pairs(now.fields) do
    local cell = type(name) == "string"
      and was.fields[name] == nil
      and old.variables[GLOBAL .. name]
    if cell then
      old.variables[GLOBAL .. name], was.fields[name] = nil, cell.fields.value
      if rawget(was.object, name) == nil then rawset(was.object, name, cell.object()) end
    end
  end
  image.rescan(was)
end

---Carries the variables that found no match, and all that only they hold, into the next base.
---@param old Image
---@param successor Image
function base.remember(old, successor)
  local kept = {}
  local function keep(value)
    local node = old.nodes[value]
    if node and not node.twin and not successor.nodes[value] then
      node.parent, kept[#kept + 1] = nil, node
      image.add(node, successor)
    end
  end
  for variable, cell in pairs(old.variables) do
    if not cell.twin and not successor.variables[variable] then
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
---@param current Image
function base.reindex(current)
  local remembered = {}
  for _, node in ipairs(current.remembered) do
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
