-- 1,000 balls that never rest, beside a number of small tables. Each frame prints its tick and the
-- processor time so far.
local world = rt.physics.world { bounds = { 0, 0, 800, 600 }, sleep = false }
local player = world:box { type = "kinematic", x = 0, y = 0, w = 8, h = 8 }
for _ = 1, 1000 do
  world:circle {
    type = "dynamic",
    x = math.random(20, 780),
    y = math.random(20, 580),
    r = 4,
    vx = math.random(-200, 200),
    vy = math.random(-200, 200),
    restitution = 1,
  }
end

local ballast = {}

function rt.update(dt)
  -- Built during play, a little at a time, as a large game's state is.
  for _ = 1, math.min(tonumber(rt.args[1]) - #ballast, 10000) do
    ballast[#ballast + 1] = { tick = rt.tick }
  end
  player:move(rt.input.direction())
  world:step(dt)
end

function rt.draw()
  world:draw()
  print(rt.tick, os.clock() * 1000)
end
