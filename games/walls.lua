-- Walk with WASD or the arrows. Change anything here and save: you stay where you are.
local SPEED = 240

rt.config{ title = "Walls", width = 800, height = 500 }

local world = rt.physics.world{ bounds = { 0, 0, 800, 500 } }

local walls = {
  world:box{ x = 180, y = 120, w = 140, h = 100, color = "#64748b" },
  world:box{ x = 450, y = 180, w = 180, h = 80, color = "#64748b" },
  world:box{ x = 260, y = 320, w = 200, h = 60, color = "#64748b" },
}

local player = world:box{ type = "kinematic", x = 80, y = 80, w = 40, h = 40, color = "#6b88a6" }

---@param dt number
function rt.update(dt)
  local dx, dy = rt.input.direction()
  player:move(dx * SPEED * dt, dy * SPEED * dt)
end

function rt.draw()
  rt.gfx.clear("#f8fafc")
  world:draw()
  for _, wall in ipairs(walls) do
    rt.gfx.rect(wall.x, wall.y, wall.w, wall.h, "#475569", 2)
  end
  local x, y = player:draw_position()
  rt.gfx.rect(x + 10, y + 10, 6, 6, "#ffffff")
  rt.gfx.rect(x + 24, y + 10, 6, 6, "#ffffff")
end
