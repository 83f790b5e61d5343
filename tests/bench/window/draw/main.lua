-- Draws "circles", "sprites" or "turned" sprites for a number of frames, in the runtime or in LÖVE.
-- luacheck: globals love
local arguments = rt and rt.args or { arg[2], arg[3], arg[4] }
local COUNT, FRAMES, WHAT = tonumber(arguments[1]), tonumber(arguments[2]), arguments[3]

local seed = 12345
local function random()
  seed = (seed * 1664525 + 1013904223) % 2 ^ 32
  return math.floor(seed / 256) / 2 ^ 24
end

local xs, ys, drawn = {}, {}, 0
for i = 1, COUNT do
  xs[i], ys[i] = 800 * random(), 600 * random()
end

if rt then
  local sprite, options = rt.gfx.image("sprite.png"), {}
  function rt.draw()
    drawn = drawn + 1
    if drawn == 1 then print("shown") end -- The runtime holds output until the frame is shown.
    if drawn > FRAMES then rt.quit() end
    if WHAT == "circles" then
      local circle = rt.gfx.circle
      for i = 1, COUNT do
        circle(xs[i], ys[i], 4, "#ffffff")
      end
    elseif WHAT == "sprites" then
      for i = 1, COUNT do
        sprite:draw(xs[i], ys[i])
      end
    else
      for i = 1, COUNT do
        options.angle = i
        sprite:draw(xs[i], ys[i], options)
      end
    end
  end
else
  io.stdout:setvbuf("no")
  local sprite = love.graphics.newImage("sprite.png")
  function love.draw()
    drawn = drawn + 1
    if drawn == 2 then print("shown") end
    if drawn > FRAMES then love.event.quit() end
    local circle, draw = love.graphics.circle, love.graphics.draw
    if WHAT == "circles" then
      for i = 1, COUNT do
        circle("fill", xs[i], ys[i], 4)
      end
    else
      for i = 1, COUNT do
        draw(sprite, xs[i], ys[i], WHAT == "turned" and i or 0)
      end
    end
  end
end
