-- Draws circles of radius 4 for a number of frames, in the runtime or in LÖVE, and then quits.
-- luacheck: globals love
local arguments = rt and rt.args or { arg[2], arg[3] }
local COUNT, FRAMES = tonumber(arguments[1]), tonumber(arguments[2])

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
  function rt.draw()
    drawn = drawn + 1
    if drawn == 1 then print("shown") end -- The runtime holds output until the frame is shown.
    if drawn > FRAMES then rt.quit() end
    local circle = rt.gfx.circle
    for i = 1, COUNT do circle(xs[i], ys[i], 4, "#ffffff") end
  end
else
  io.stdout:setvbuf("no")
  function love.draw()
    drawn = drawn + 1
    if drawn == 2 then print("shown") end
    if drawn > FRAMES then love.event.quit() end
    local circle = love.graphics.circle
    for i = 1, COUNT do circle("fill", xs[i], ys[i], 4) end
  end
end
