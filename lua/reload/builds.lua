-- rt.build: calls that are made again at each reload, and whose results are merged like a load.
--
-- The function runs again in the running game, because its arguments and the variables that it
-- reads are there. Whatever it changes outside its result is then put back.
local apply = require "reload.apply"
local host = require "host"
local heap_graph = require "reload.heap_graph"
local load_merge = require "reload.load_merge"
local map_changes = require "helpers.map_changes"
local match = require "reload.match"
local recording = require "reload.recording"

local physics = host.physics

local builds = {}

local NONE = {}

---@class Build
---@field call table The function that checks the result, the game's function, and its arguments.
---@field run_state string
---@field first_stamp integer
---@field has_yielded? boolean So play may have made some of what it is recorded as making.
---@field graph HeapGraph
---@field foreign_worlds table<rt.World, Node> The bodies that it added to older worlds.

---The record of each build, by its result. It is forgotten when the game drops the result.
---@type table<any, Build>
local records = setmetatable({}, { __mode = "k" })

---Top-level variables belong to the load, so a build's graph leaves them out.
---@return boolean
local function takes_no_variable() return false end

---@param world rt.World
---@param bodies rt.Body[]
---@return Node
local function foreign_node(world, bodies)
  return {
    object = world,
    kind = "world",
    fields = {},
    digest = 0,
    bodies = bodies,
  }
end

---@param call table
---@param shared_worlds rt.World[] The worlds of the load.
---@return any result
---@return HeapGraph
---@return table<rt.World, Node> foreign_worlds
local function run(call, shared_worlds)
  local first_stamp = host.next_stamp()
  local result = call[1](table.unpack(call, 2, call.n))
  local roots, foreign_worlds = { result = result }, {}
  local function look_in(world)
    if physics.kind(world) ~= "world" or host.stamp(world) >= first_stamp then return end
    if foreign_worlds[world] then return end
    local bodies = {}
    for _, body in ipairs(physics.bodies(world)) do
      if host.stamp(body) >= first_stamp then bodies[#bodies + 1] = body end
    end
    foreign_worlds[world] = foreign_node(world, bodies)
  end
  local function capture()
    roots.bodies = {}
    for _, foreign in pairs(foreign_worlds) do
      table.move(foreign.bodies, 1, #foreign.bodies, #roots.bodies + 1, roots.bodies)
    end
    local options = { first_stamp = first_stamp, takes_variable = takes_no_variable }
    return heap_graph.capture(roots, options)
  end
  look_in(result)
  for i = 3, call.n do
    look_in(call[i])
  end
  for _, world in ipairs(shared_worlds) do
    look_in(world)
  end
  local built, known = capture(), host.copy(foreign_worlds)
  for _, node in ipairs(built.list) do
    if node.kind == "body" then look_in(physics.owner(node.object)) end
  end
  if host.differences(known, foreign_worlds) then built = capture() end
  return result, built, foreign_worlds
end

---The coroutines that are inside a build. One may yield there, while the game goes on.
---@type table<thread, true?>
local building = setmetatable({}, { __mode = "k" })

---Makes a call for rt.build, and records it. A build inside a build or a load is only part of that.
---@param ... any A function and its arguments.
---@return any result
function builds.start(...)
  local thread = coroutine.running()
  if building[thread] or load_merge.is_loading() then return (...)(select(2, ...)) end
  building[thread] = true
  local _ <close> = setmetatable({}, { __close = function() building[thread] = nil end })
  load_merge.learn_played_files()
  local call, run_state, tick = table.pack(...), host.run_state(), host.rt.tick
  local first_stamp = host.next_stamp()
  local result, built, foreign_worlds = run(call, load_merge.worlds())
  records[result] = {
    call = call,
    run_state = run_state,
    first_stamp = first_stamp,
    has_yielded = host.rt.tick ~= tick,
    graph = built,
    foreign_worlds = foreign_worlds,
  }
  return result
end

---@return boolean
function builds.exist() return next(records) ~= nil end

---Forgets the builds whose results are not in `seen`, and returns the rest, oldest first.
---@param seen table<any, boolean>
---@return Build[]
function builds.in_use(seen)
  local list = {}
  for result, build in pairs(records) do
    if seen[result] then
      list[#list + 1] = build
    else
      records[result] = nil
    end
  end
  return list
end

---Turns the new graph of a finished merge into the base for the next, by putting in it the objects
---that the game keeps.
---@param new HeapGraph
---@return HeapGraph
local function take_as_base(new)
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
    nodes[object], node.object, node.key = node, object, survivors[node.key] or node.key
    node.match, node.match_number = nil, nil
  end
  new.nodes, new.live = nodes, nil
  return new
end

---@param build Build
---@param new HeapGraph
---@param foreign_worlds table<rt.World, Node>
---@param edits Edit[]
---@param swaps table
local function merge(build, new, foreign_worlds, edits, swaps)
  local old = build.graph
  heap_graph.refresh(old.functions)
  local before, after = old.root.fields.result, new.root.fields.result
  local known = { { old.nodes[before], new.nodes[after] } }
  if type(before) ~= type(after) or (known[1][1] == nil) ~= (known[1][2] == nil) then
    error("rt.build: the function now returns another kind of value; press F5 to restart", 0)
  end
  for world in pairs(build.foreign_worlds) do
    foreign_worlds[world] = foreign_worlds[world] or foreign_node(world, {})
  end
  for world, foreign in pairs(foreign_worlds) do
    known[#known + 1] = { build.foreign_worlds[world] or foreign_node(world, {}), foreign }
  end
  match.run(old, new, known)
  for _, world in next, build.has_yielded and build.foreign_worlds or {} do
    for i = #world.bodies, 1, -1 do
      if not old.nodes[world.bodies[i]].match then table.remove(world.bodies, i) end
    end
  end
  build.has_yielded = nil
  local own_worlds = host.copy(new.worlds)
  for _, foreign in pairs(foreign_worlds) do
    table.insert(new.worlds, foreign)
  end
  apply.run(old, new, edits, swaps)
  build.graph, build.foreign_worlds = take_as_base(new), foreign_worlds
  new.worlds = own_worlds
  for _, foreign in pairs(foreign_worlds) do
    foreign.match, foreign.match_number = nil, nil
  end
end

---Runs a build again. If it yields, to spread its work over several ticks, it is resumed at once.
---@param call table
---@return any result
---@return HeapGraph
---@return table<rt.World, Node> foreign_worlds
local function run_to_end(call)
  local thread = coroutine.create(run)
  local results = table.pack(coroutine.resume(thread, call, load_merge.worlds()))
  while coroutine.status(thread) == "suspended" do
    results = table.pack(coroutine.resume(thread))
  end
  if not results[1] then error(results[2], 0) end
  return results[2], results[3], results[4]
end

---Builds each again and merges the result.
---@param list Build[]
---@param environment Environment
---@param edits Edit[]
---@param swaps table
---@return boolean reached_outside Some build changed the game outside its result.
function builds.reload(list, environment, edits, swaps)
  local roots = { environment }
  for _, build in ipairs(list) do
    roots[#roots + 1] = build.call
  end
  local game = recording.make(roots)
  local now, muted, results = host.run_state(), host.mute(true), {}
  local function go_to(run_state)
    local stamp = host.next_stamp()
    host.set_run_state(run_state)
    host.next_stamp(stamp)
  end
  collectgarbage("restart")
  for i, build in ipairs(list) do
    go_to(build.run_state)
    local _ <close> = map_changes.load_as_of(build.first_stamp)
    host.watch(true)
    results[i] = { run_to_end(build.call) }
    host.watch(false)
  end
  collectgarbage("stop")
  go_to(now)
  host.mute(muted)
  for _, each in ipairs(results) do
    for _, foreign in pairs(each[3]) do
      for _, body in ipairs(foreign.bodies) do
        body:remove()
      end
    end
  end
  local changed = recording.changed(game)
  heap_graph.restore(changed)
  for i, build in ipairs(list) do
    merge(build, results[i][2], results[i][3], edits, swaps)
  end
  return changed[1] ~= nil
end

return builds
