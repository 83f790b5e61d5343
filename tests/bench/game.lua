-- Plays the scene that its argument names, and prints what every engine's driver does: "seconds"
-- and the processor time of the timed ticks, then "x y vx vy angle" for each body.
-- With a second argument, "empty", the world gets no bodies, to show what the rest costs.
local scene = require("scenes")[rt.args[1]]()

local world = rt.physics.world {
  gravity = { 0, scene.gravity or 0 },
  bounds = scene.w and { 0, 0, scene.w, scene.h },
  sleep = scene.sleep or false,
}
for _, wall in ipairs(scene.walls) do world:box(wall) end

local bodies = {}
for i, body in ipairs(scene.bodies) do
  body.type, body.restitution, body.friction = "dynamic", scene.restitution, scene.friction
  body.rotates = scene.rotates
  bodies[i] = rt.args[2] == "empty" and body or body.r and world:circle(body) or world:box(body)
end
local movers = scene.movers or {}
for i, mover in ipairs(movers) do
  mover.body = world:box {
    type = "kinematic", x = mover.x, y = mover.y, w = mover.w, h = mover.h,
    layer = "mover", ignore = { "mover" },
  }
  bodies[i] = mover.body
end

local first, started = (scene.settle or 0) + 1, 0

local function move_all()
  local turning = rt.tick % scene.turn_every == 0
  for i = 1, #movers do
    local mover = movers[i]
    mover.body:move(mover.dx, mover.dy)
    if turning then mover.dx, mover.dy = -mover.dy, mover.dx end
  end
end

function rt.update(dt)
  if rt.tick == first then started = os.clock() end
  if rt.tick == first + scene.ticks then
    print("seconds " .. os.clock() - started)
    for _, body in ipairs(bodies) do print(body.x, body.y, body.vx, body.vy, body.angle) end
    rt.quit()
  elseif scene.movers then
    move_all()
  else
    world:step(dt)
  end
end
