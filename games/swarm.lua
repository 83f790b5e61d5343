-- Steer a plough through 20,000 balls. Change COUNT and save to see what your machine can do.
local WIDTH, HEIGHT = 1280, 720
local COUNT = 20000
local RADIUS = 1.6
local SPEED = 260
local BLAST_RADIUS, BLAST_SPEED = 170, 700

rt.config{ title = "Swarm", width = WIDTH, height = HEIGHT }

local world = rt.physics.world{ bounds = { 0, 0, WIDTH, HEIGHT } }
local player = world:circle{
  type = "kinematic", x = WIDTH / 2, y = HEIGHT / 2, r = 30, color = "#f8fafc",
}

-- The balls start on a sunflower's spiral, which spaces any number of them evenly.
local GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
for i = 1, COUNT do
  local angle, out = i * GOLDEN_ANGLE, math.sqrt(0.01 + 0.99 * i / COUNT)
  local hue = out * 9
  world:circle{
    type = "dynamic", r = RADIUS, restitution = 0.5, drag = 1.2,
    x = WIDTH / 2 + (WIDTH / 2 - 10) * out * math.cos(angle),
    y = HEIGHT / 2 + (HEIGHT / 2 - 10) * out * math.sin(angle),
    color = { 0.6 + 0.4 * math.sin(hue), 0.6 + 0.4 * math.sin(hue + 2), 0.95 },
  }
end

local function blast()
  for _, ball in ipairs(world:query_circle(player.x, player.y, BLAST_RADIUS)) do
    local dx, dy = ball.x - player.x, ball.y - player.y
    local distance = math.sqrt(dx * dx + dy * dy)
    if ball ~= player and distance > 0 then
      ball:apply_impulse(BLAST_SPEED * dx / distance, BLAST_SPEED * dy / distance)
    end
  end
end

---@param dt number
function rt.update(dt)
  local dx, dy = rt.input.direction()
  player:move(dx * SPEED * dt, dy * SPEED * dt)
  if rt.input.pressed("space") then blast() end
  world:step(dt)
end

function rt.draw()
  rt.gfx.clear("#0b1120")
  world:draw()
  local update, physics = rt.timing()
  local tick_ms = (update + physics) * 1000
  rt.gfx.text(("%d balls\n%.2f ms a tick"):format(COUNT, tick_ms), 14, 10, { size = 20 })
  rt.gfx.text("WASD or arrows: steer\nSpace: blast", WIDTH - 14, 12,
    { color = "#94a3b8", size = 16, align = "right" })
end
