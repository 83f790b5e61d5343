-- Plays a scene of movers with bump.lua, and prints what game.lua does.
-- Arguments: the path of bump.lua, that of scenes.lua, and the scene's name.
local bump, scene = dofile(arg[1]), dofile(arg[2])[arg[3]]()

local world = bump.newWorld()
for _, wall in ipairs(scene.walls) do world:add(wall, wall.x, wall.y, wall.w, wall.h) end
for _, mover in ipairs(scene.movers) do world:add(mover, mover.x, mover.y, mover.w, mover.h) end

local function walls_only(_, other)
  return not other.dx and "slide"
end

local started = os.clock()
for tick = 1, scene.ticks do
  for _, mover in ipairs(scene.movers) do
    mover.x, mover.y = world:move(mover, mover.x + mover.dx, mover.y + mover.dy, walls_only)
    if tick % scene.turn_every == 0 then mover.dx, mover.dy = -mover.dy, mover.dx end
  end
end
print("seconds " .. os.clock() - started)
for _, mover in ipairs(scene.movers) do print(mover.x, mover.y, 0, 0, 0) end
