-- Keeps about COUNT particles alive for a number of frames, in the runtime or in LÖVE. They are
-- 16 px sprites that fall, spin, shrink and change colour, and each frame updates and draws them all.
-- luacheck: globals love
local arguments = rt and rt.args or { arg[2], arg[3] }
local COUNT, FRAMES = tonumber(arguments[1]), tonumber(arguments[2])
local RATE, DT = COUNT / 2, 1 / 60 -- They live for 2 s on average.

local drawn = 0

if rt then
  local emitter = rt.gfx.particles{
    image = rt.gfx.image("sprite.png"), x = 400, y = 200, limit = 2 * COUNT, rate = RATE,
    lifetime = { 1, 3 }, speed = { 20, 120 }, gravity_y = 40, spin = { -2, 2 },
    size = { 16, 8 }, colors = { "#ffffff", "#ff8000", "#ff000000" },
  }
  for _ = 1, 30 do
    emitter:update(0.1)
  end
  function rt.draw()
    drawn = drawn + 1
    emitter:update(DT)
    emitter:draw()
    if drawn > FRAMES then
      print(emitter.count)
      rt.quit()
    end
  end
else
  local emitter = love.graphics.newParticleSystem(love.graphics.newImage("sprite.png"), 2 * COUNT)
  emitter:setPosition(400, 200)
  emitter:setEmissionRate(RATE)
  emitter:setParticleLifetime(1, 3)
  emitter:setSpeed(20, 120)
  emitter:setSpread(2 * math.pi)
  emitter:setLinearAcceleration(0, 40)
  emitter:setSpin(-2, 2)
  emitter:setSizes(1, 0.5)
  emitter:setColors(1, 1, 1, 1, 1, 0.5, 0, 1, 1, 0, 0, 0)
  for _ = 1, 30 do
    emitter:update(0.1)
  end
  function love.draw()
    drawn = drawn + 1
    emitter:update(DT)
    love.graphics.draw(emitter)
    if drawn > FRAMES then
      print(emitter:getCount())
      love.event.quit()
    end
  end
end
