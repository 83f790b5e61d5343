-- Balls drop on a timer and at the mouse. Change the gravity and save: they all feel it.
local WIDTH, HEIGHT = 800, 400
local RESTITUTION = 0.8
local SPAWN_EVERY = 0.6
local MOST_BALLS = 150
local KINDS = {
  { r = 8, mass = 1, color = "#f59e0b" },
  { r = 12, mass = 2, color = "#10b981" },
  { r = 17, mass = 4, color = "#3b82f6" },
  { r = 24, mass = 9, color = "#ef4444" },
}

rt.config{ title = "Balls", width = WIDTH, height = HEIGHT }

local world = rt.physics.world{ gravity = { 0, 980 }, bounds = { 0, 0, WIDTH, HEIGHT } }
local balls = {}
local since_spawn = 0

---@param x number
---@param y number
local function spawn(x, y)
  local kind = KINDS[math.random(#KINDS)]
  balls[#balls + 1] = world:circle{
    type = "dynamic", r = kind.r, mass = kind.mass, color = kind.color, restitution = RESTITUTION,
    x = math.max(kind.r, math.min(x, WIDTH - kind.r)),
    y = math.max(kind.r, math.min(y, HEIGHT - kind.r)),
    vx = math.random(-200, 200),
  }
  if #balls > MOST_BALLS then table.remove(balls, 1):remove() end
end

---@param dt number
function rt.update(dt)
  since_spawn = since_spawn + dt
  if since_spawn >= SPAWN_EVERY then
    since_spawn = 0
    spawn(math.random(WIDTH), 70)
  end
  if rt.input.pressed("mouse_left") or rt.input.down("mouse_right") then spawn(rt.input.mouse()) end
  if rt.input.pressed("c") then
    for _, ball in ipairs(balls) do ball:remove() end
    balls = {}
  end
  world:step(dt)
end

function rt.draw()
  rt.gfx.clear("#f8fafc")
  world:draw()
  rt.gfx.text("Balls: " .. #balls, 12, 10, { color = "#0f172a", size = 18 })
  rt.gfx.text("Click: drop a ball     Right button: pour     C: clear", WIDTH - 12, 13,
    { color = "#475569", size = 14, align = "right" })
end
