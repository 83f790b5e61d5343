-- A level of as many bodies as the first argument says. With a second argument, each body also has
-- a table of its own in a list.
local WALL_X = 180

local world, things = rt.physics.world(), {}
local wall = world:box{ x = WALL_X, y = 120, w = 140, h = 100 }
for i = 1, tonumber(rt.args[1]) - 1 do
  local body = world:box{ x = i % 300 * 40, y = 300 + i // 300 * 40, w = 32, h = 32 }
  things[i] = rt.args[2] and { body = body, hp = 3 } or nil
end

function rt.draw()
  world:draw()
  return wall, things
end
