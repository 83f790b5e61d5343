-- rt.build: results that are built again at each reload, and merged like a load.
--
-- The function runs again in the live game, where its arguments and the variables that it reads
-- are. Whatever it changes outside its result is then put back.
local apply = require "reload.apply"
local base = require "reload.base"
local host = require "host"
local image = require "reload.heap_graph"
local match = require "reload.match"

local physics = host.physics

local builds = {}

---@class Build
---@field call table The function that checks the result, the game's function, and its arguments.
---@field run_state string
---@field image Image
---@field guests table<rt.World, Node> The bodies that it made in each world that it did not make.

---By result. A result that the game drops takes its record with it.
---@type table<any, Build>
local records = setmetatable({}, { __mode = "k" })

---Top-level variables belong to the load.
---@return boolean
local function takes_no_variable() return false end

---@param world rt.World
---@param bodies rt.Body[]
---@return Node
local function guest_node(world, bodies)
  return {
    object = world,
    kind = "world",
    fields = {},
    digest = 0,
    bodies = bodies,
  }
end

---@param call table
---@param shared_worlds Node[] The worlds of the load.
---@return any result
---@return Image
---@return table<rt.World, Node> guests
local function run(call, shared_worlds)
  local first_stamp = host.next_stamp()
  local result = call[1](table.unpack(call, 2, call.n))
  local roots, guests = { result = result }, {}
  local function look_in(world)
    if physics.kind(world) ~= "world" or guests[world] or host.stamp(world) >= first_stamp then
      return
    end
    local bodies = {}
    for _, body in ipairs(physics.bodies(world)) do
      if host.stamp(body) >= first_stamp then bodies[#bodies + 1] = body end
    end
    guests[world] = guest_node(world, bodies)
  end
  local function capture()
    roots.bodies = {}
    for _, guest in pairs(guests) do
      table.move(guest.bodies, 1, #guest.bodies, #roots.bodies + 1, roots.bodies)
    end
    return image.capture(roots, { first_stamp = first_stamp, takes_variable = takes_no_variable })
  end
  look_in(result)
  for i = 3, call.n do
    look_in(call[i])
  end
  for _, node in ipairs(shared_worlds) do
    look_in(node.object)
  end
  local built, known = capture(), host.copy(guests)
  for _, node in ipairs(built.list) do
    if node.kind == "body" then look_in(physics.owner(node.object)) end
  end
  return result, host.differences(known, guests) and capture() or built, guests
end

---@param call table
---@param shared_worlds Node[]
---@return any result
function builds.start(call, shared_worlds)
  local run_state = host.run_state()
  local result, built, guests = run(call, shared_worlds)
  records[result] = { call = call, run_state = run_state, image = built, guests = guests }
  return result
end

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

---@param build Build
---@param new Image
---@param guests table<rt.World, Node>
---@param edits Edit[]
---@param swaps table
local function merge(build, new, guests, edits, swaps)
  local old = build.image
  base.refresh(old.functions)
  local before, after = old.root.fields.result, new.root.fields.result
  local known = { { old.nodes[before], new.nodes[after] } }
  if type(before) ~= type(after) or (known[1][1] == nil) ~= (known[1][2] == nil) then
    error("rt.build: the function now returns another kind of value; press F5 to restart", 0)
  end
  for world in pairs(build.guests) do
    guests[world] = guests[world] or guest_node(world, {})
  end
  for world, guest in pairs(guests) do
    known[#known + 1] = { build.guests[world] or guest_node(world, {}), guest }
  end
  match.run(old, new, known)
  local own_worlds = host.copy(new.worlds)
  for _, guest in pairs(guests) do
    table.insert(new.worlds, guest)
  end
  apply.run(old, new, edits, swaps)
  build.image, build.guests = base.succeed(new, false), guests
  new.worlds = own_worlds
  for _, guest in pairs(guests) do
    guest.twin, guest.pair = nil, nil
  end
end

---Builds each again and merges the result.
---@param list Build[]
---@param environment Environment
---@param shared_worlds Node[]
---@param edits Edit[]
---@param swaps table
---@return boolean reached_outside Some build changed the game outside its result.
function builds.reload(list, environment, shared_worlds, edits, swaps)
  local roots = { environment }
  for _, build in ipairs(list) do
    roots[#roots + 1] = build.call
  end
  local game = image.capture(roots)
  local now, muted, results = host.run_state(), host.mute(true), {}
  local function go_to(run_state)
    local stamp = host.next_stamp()
    host.set_run_state(run_state)
    host.next_stamp(stamp)
  end
  collectgarbage("restart")
  for i, build in ipairs(list) do
    go_to(build.run_state)
    host.watch(true)
    results[i] = { run(build.call, shared_worlds) }
    host.watch(false)
  end
  collectgarbage("stop")
  go_to(now)
  host.mute(muted)
  for _, each in ipairs(results) do
    for _, guest in pairs(each[3]) do
      for _, body in ipairs(guest.bodies) do
        body:remove()
      end
    end
  end
  local reached_outside = image.restore(game)
  for i, build in ipairs(list) do
    merge(build, results[i][2], results[i][3], edits, swaps)
  end
  return reached_outside
end

return builds
