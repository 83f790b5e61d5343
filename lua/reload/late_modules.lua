-- Late modules are those that the game first requires during play. The shadow load requires each
-- of them after rt.init, so the base must gain what the module did when it first ran: the objects
-- that it made, and its changes to the objects of the load.
local apply = require "reload.apply"
local host = require "host"
local recording = require "reload.recording"
local heap_graph = require "reload.heap_graph"

local physics = host.physics

local late_modules = {}

---@class Effect
---@field object any
---@field key any
---@field value any
---@field appended? boolean
---@field body? rt.Body With `value`, a body that it added to this world, or removed.

---@class LateModule
---@field name string
---@field run_state string
---@field made? HeapGraph Until it joins the base, as are the effects.
---@field effects? Effect[]

---@param node Node An object as it was before the module ran.
---@param loaded table What the load put in that object.
---@param effects Effect[]
local function find_field_effects(node, loaded, effects)
  local before, after = node.fields, heap_graph.read(node)
  local keys = host.differences(before, after)
  if not keys then return end
  local length = select(3, host.scan(loaded)) and node.length
  table.sort(keys, function(a, b) return (math.type(a) and a or 0) < (math.type(b) and b or 0) end)
  for _, key in ipairs(keys) do
    local effect = { object = node.object, key = key, value = after[key] }
    if length and math.type(key) == "integer" and key > length then
      effect.appended = true
    elseif not host.identical(before[key], loaded[key]) and host.stamp(after[key]) == 0 then
      -- It may have been computed from a value that the shadow load will not see.
      effect.value = apply.UNKNOWN
    end
    effects[#effects + 1] = effect
  end
end

---@param world rt.World
---@param before rt.Body[]
---@param effects Effect[]
local function find_body_effects(world, before, effects)
  local gone = {}
  for _, body in ipairs(before) do
    gone[body] = true
  end
  for _, body in ipairs(physics.bodies(world)) do
    if not gone[body] then effects[#effects + 1] = { object = world, body = body, value = true } end
    gone[body] = nil
  end
  for body in pairs(gone) do
    effects[#effects + 1] = { object = world, body = body, value = false }
  end
end

---Runs a module for the first time, and records what it does.
---@param name string
---@param run fun()
---@param loaded Recording Of the last load.
---@param others HeapGraph[] The rest of the base, and what earlier modules made.
---@param before_capture fun()
---@return LateModule
function late_modules.observe(name, run, loaded, others, before_capture)
  local objects, kinds = host.copy(loaded.objects), host.copy(loaded.kinds)
  local variables, nodes = host.copy(loaded.variables), {}
  for _, graph in ipairs(others) do
    for variable in next, graph.variables do
      variables[variable] = true
    end
    for _, node in ipairs(graph.list) do
      objects[#objects + 1], nodes[node.object] = node.object, node
      if node.kind ~= "table" then kinds[#objects] = node.kind end
    end
  end
  local before = recording.make_shallow(objects, kinds)
  local run_state, first_stamp = host.run_state(), host.next_stamp()
  run()

  local effects, made = {}, {}
  for _, node in ipairs(recording.changed(before)) do
    local as_loaded = nodes[node.object] or assert(recording.find(loaded, node.object))
    find_field_effects(node, as_loaded.fields, effects)
    if node.bodies then find_body_effects(node.object, node.bodies, effects) end
  end
  for _, effect in ipairs(effects) do
    made[#made + 1] = effect.body or effect.value
    made[#made + 1] = effect.key
  end
  before_capture()
  local function takes_variable(variable) return not variables[variable] end
  local options = { first_stamp = first_stamp, takes_variable = takes_variable }
  return {
    name = name,
    run_state = run_state,
    effects = effects,
    made = heap_graph.capture(made, options),
  }
end

---@param node Node
---@param effect Effect
local function take_effect(node, effect)
  if effect.body and effect.value then
    table.insert(node.bodies, effect.body)
  elseif effect.body then
    for i = #node.bodies, 1, -1 do
      if node.bodies[i] == effect.body then table.remove(node.bodies, i) end
    end
  else
    node.fields[effect.appended and rawlen(node.fields) + 1 or effect.key] = effect.value
  end
end

---Adds to the base what a module did, once a shadow load has included it.
---@param module LateModule
---@param base HeapGraph
function late_modules.join(module, base)
  local made, touched = assert(module.made), {}
  for i = 2, #made.list do
    made.list[i].match, made.list[i].match_number = nil, nil
    heap_graph.add(made.list[i], base)
  end
  for variable, cell in next, made.variables do
    base.variables[variable] = cell
  end
  for _, effect in ipairs(module.effects) do
    local node = base.nodes[effect.object]
    if node then
      take_effect(node, effect)
      touched[node] = true
    end
  end
  for node in next, touched do
    heap_graph.rescan(node)
  end
end

return late_modules
