-- The floor, its walls and its pillars.
local light = require "light"

local FLOOR, GRID, EDGE = "#0a0c1e", "#171c42", "#5566ff"
local CELL = 50

local field = { WIDTH = 1400, HEIGHT = 900 }

---@return rt.World
function field.build()
  local world = rt.physics.world{ bounds = { 0, 0, field.WIDTH, field.HEIGHT }, sleep = false }
  world:circle{ x = 400, y = 250, r = 44, layer = "pillar" }
  world:circle{ x = 1000, y = 250, r = 44, layer = "pillar" }
  world:circle{ x = 400, y = 650, r = 44, layer = "pillar" }
  world:circle{ x = 1000, y = 650, r = 44, layer = "pillar" }
  return world
end

---@param world rt.World
function field.draw(world)
  local width, height, glow = field.WIDTH, field.HEIGHT, light.faded(EDGE, 0.2)
  rt.gfx.rect(0, 0, width, height, FLOOR)
  for x = CELL, width - 1, CELL do
    rt.gfx.line(x, 0, x, height, GRID)
  end
  for y = CELL, height - 1, CELL do
    rt.gfx.line(0, y, width, y, GRID)
  end
  rt.gfx.rect(-12, -12, width + 24, height + 24, glow, 12)
  rt.gfx.rect(-3, -3, width + 6, height + 6, EDGE, 3)
  for _, pillar in ipairs(world:query_rect(0, 0, width, height, { layer = "pillar" })) do
    rt.gfx.circle(pillar.x, pillar.y, pillar.r + 8, glow)
    rt.gfx.circle(pillar.x, pillar.y, pillar.r, GRID)
    rt.gfx.circle(pillar.x, pillar.y, pillar.r, EDGE, 3)
  end
end

return field
