-- Pinball. The flippers are kinematic polygons that `push` turns, and the ball rolls and spins.
-- Light all three lanes at the top, or knock down a bank of targets, to raise the multiplier.
local WIDTH, HEIGHT = 690, 720
local GRAVITY = 950
local BALLS, RADIUS = 3, 9
local FLIPPER_LENGTH, FLIPPER_SWING = 66, 0.5
local FLIPPER_UP, FLIPPER_DOWN = 17, 11 -- Radians a second.
local BUMPER_KICK, SLING_KICK = 380, 330
local SOFTEST_LAUNCH, HARDEST_LAUNCH = 1150, 1650
local MIDDLE, LANE_X, LANE_FLOOR = 210, 420, 670

local STEEL, DIM, TEXT = "#475569", "#312e81", "#e2e8f0"
local PINK, CYAN, GOLD, GREEN = "#f472b6", "#22d3ee", "#fbbf24", "#4ade80"

rt.config{ title = "Pinball", width = WIDTH, height = HEIGHT }
rt.input.bind{
  left_flipper = { "left", "a" },
  right_flipper = { "right", "d" },
  plunger = { "space", "down", "s", "pad_a" },
}

local world = rt.physics.world{ gravity = { 0, GRAVITY } }

---The points of a bar along x with round ends.
---@param length number
---@param r1 number
---@param r2 number
---@return number[]
local function capsule(length, r1, r2)
  local points = {}
  for i = 0, 11 do
    local angle = math.rad(-75 + 30 * i)
    local x, r = i < 6 and length or 0, i < 6 and r2 or r1
    points[2 * i + 1], points[2 * i + 2] = x + r * math.cos(angle), r * math.sin(angle)
  end
  return points
end

---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@return rt.Body
local function rail(x1, y1, x2, y2)
  local dx, dy = x2 - x1, y2 - y1
  return world:polygon{
    x = x1, y = y1, angle = math.atan(dy, dx), points = capsule(math.sqrt(dx * dx + dy * dy), 4, 4),
    color = STEEL,
  }
end

-- The cabinet, with an arch that leads the ball round from the plunger's lane.
world:box{ x = 0, y = 226, w = 20, h = 520, color = STEEL }
world:box{ x = 432, y = 226, w = 20, h = 520, color = STEEL }
world:box{ x = 408, y = LANE_FLOOR, w = 24, h = 60, color = false }
for i = 0, 59 do
  local c, s = math.cos(math.pi / 60), math.sin(math.pi / 60)
  world:polygon{
    x = 226, y = 226, angle = math.pi * (1 + i / 60), color = false,
    points = { 206, 0, 226, 0, 226 * c, 226 * s, 206 * c, 206 * s },
  }
end
rail(17, 230, 34, 288)
rail(404, 240, 387, 288)
rail(404, 240, 404, 740)
rail(404, 240, 432, 222).one_way = true

local flippers, lanes, banks = {}, {}, {}

for _, side in ipairs{ -1, 1 } do
  local function at(out) return MIDDLE + side * out end
  rail(at(156), 510, at(156), 588)
  rail(at(156), 588, at(78), 634)
  rail(at(190), 436, at(165), 474)
  world:polygon{
    x = MIDDLE, points = { side * 122, 505, side * 122, 570, side * 84, 592 }, color = DIM,
    data = { score = 10, kick = SLING_KICK, color = GREEN, flash = 0 },
  }
  local bank = {}
  for i = 1, 3 do
    bank[i] = world:box{
      x = at(186) - 4, y = 270 + i * 30, w = 8, h = 26, color = GOLD,
      data = { score = 250, color = GOLD, flash = 0, bank = bank },
    }
  end
  banks[#banks + 1] = bank
  -- The right flipper points the other way, so it turns the other way.
  local rest = side < 0 and FLIPPER_SWING or math.pi - FLIPPER_SWING
  flippers[#flippers + 1] = world:polygon{
    type = "kinematic", x = at(79), y = 640, angle = rest, friction = 0.3, color = PINK,
    points = capsule(FLIPPER_LENGTH, 9, 5),
    data = {
      button = side < 0 and "left_flipper" or "right_flipper",
      rest = rest, raised = rest + side * 2 * FLIPPER_SWING,
    },
  }
end

for i = 0, 3 do rail(MIDDLE - 50 + i * 44, 92, MIDDLE - 50 + i * 44, 124) end
for i = 1, 3 do
  lanes[i] = world:circle{
    x = MIDDLE - 72 + i * 44, y = 112, r = 6, sensor = true, color = DIM,
    data = { score = 100, color = CYAN, flash = 0, lit = false },
  }
end
for _, at in ipairs{ { 160, 210 }, { 274, 200 }, { 220, 296 } } do
  world:circle{
    x = at[1], y = at[2], r = 26, color = DIM,
    data = { score = 50, kick = BUMPER_KICK, color = CYAN, flash = 0 },
  }
end

local ball = world:circle{
  type = "dynamic", x = LANE_X, y = LANE_FLOOR - RADIUS, r = RADIUS, rotates = true,
  restitution = 0.3, friction = 0.08, drag = 0.08, color = "#f1f5f9",
}

local score, best, multiplier, balls_left = 0, 0, 1, BALLS
local pull = 0 -- Of the plunger, from 0 to 1.
local sparks, labels, trail = {}, {}, {}

local function is_on_plunger()
  return ball.x > 408 and ball.y > LANE_FLOOR - RADIUS - 2
end

---@param bank rt.Body[]
local function raise_targets(bank)
  for _, target in ipairs(bank) do target.ignore, target.color = {}, GOLD end
end

---@param text string
---@param x number
---@param y number
local function announce(text, x, y)
  labels[#labels + 1] = { text = text, x = x, y = y, life = 0.8 }
end

local function raise_multiplier()
  multiplier = multiplier + 1
  announce("x" .. multiplier, MIDDLE, 420)
end

---@param lane rt.Body
local function light_lane(lane)
  lane.data.lit = true
  if not (lanes[1].data.lit and lanes[2].data.lit and lanes[3].data.lit) then return end
  for _, each in ipairs(lanes) do each.data.lit = false end
  raise_multiplier()
end

---@param target rt.Body
local function drop_target(target)
  target.ignore, target.color = { "default" }, DIM
  for _, each in ipairs(target.data.bank) do
    if #each.ignore == 0 then return end
  end
  target.data.bank.wait = 1.5
  raise_multiplier()
end

---The ball is the youngest body, so it is always `b`, and the normal points away from it.
---@param event rt.Contact
local function strike(event)
  local part = event.a.data
  -- Only the side of a slingshot that faces up the table kicks.
  if not (part and part.score) or (event.a.shape == "polygon" and event.ny < 0.1) then return end
  score, part.flash = score + part.score * multiplier, 1
  announce(tostring(part.score * multiplier), event.x, event.y - 24)
  for _ = 1, 10 do
    local angle, speed = math.random() * 2 * math.pi, 60 + math.random() * 160
    sparks[#sparks + 1] = {
      x = event.x, y = event.y, vx = speed * math.cos(angle), vy = speed * math.sin(angle),
      life = 0.4, color = part.color,
    }
  end
  if part.kick then
    -- Kicks vary, or the ball would find an orbit between two of them and stay there.
    local kick = part.kick * (0.5 + math.random())
    ball:apply_impulse(-event.nx * kick, -event.ny * kick)
  end
  if part.bank then drop_target(event.a) end
  if part.lit ~= nil then light_lane(event.a) end
end

local function drain()
  balls_left, multiplier, best, trail = balls_left - 1, 1, math.max(best, score), {}
  ball.x, ball.y, ball.vx, ball.vy, ball.spin = LANE_X, LANE_FLOOR - RADIUS, 0, 0, 0
end

local function new_game()
  score, balls_left = 0, BALLS
  for _, bank in ipairs(banks) do raise_targets(bank) end
  for _, lane in ipairs(lanes) do lane.data.lit = false end
end

---@param dt number
local function work_plunger(dt)
  if rt.input.pressed("plunger") and balls_left == 0 then new_game() end
  if rt.input.down("plunger") then
    pull = math.min(pull + dt * 1.2, 1)
  elseif pull > 0 then
    if is_on_plunger() then ball.vy = -SOFTEST_LAUNCH - pull * (HARDEST_LAUNCH - SOFTEST_LAUNCH) end
    pull = 0
  end
end

---@param list { life: number }[]
---@param dt number
local function age(list, dt)
  for i = #list, 1, -1 do
    list[i].life = list[i].life - dt
    if list[i].life <= 0 then table.remove(list, i) end
  end
end

---@param dt number
function rt.update(dt)
  work_plunger(dt)
  for _, flipper in ipairs(flippers) do
    local held = rt.input.down(flipper.data.button)
    local most = (held and FLIPPER_UP or FLIPPER_DOWN) * dt
    local wanted = (held and flipper.data.raised or flipper.data.rest) - flipper.angle
    flipper:push(0, 0, math.max(-most, math.min(wanted, most)))
  end
  world:step(dt)
  for _, event in ipairs(world:contacts()) do
    if event.kind == "begin" and event.b == ball then strike(event) end
  end
  if ball.y > HEIGHT + 40 then drain() end

  for _, bank in ipairs(banks) do
    bank.wait = bank.wait and bank.wait - dt
    if bank.wait and bank.wait < 0 and math.abs(ball.x - bank[1].x) > 30 then
      bank.wait = nil
      raise_targets(bank)
    end
  end
  for _, body in ipairs(world:bodies()) do
    local part = body.data
    if part and part.flash then part.flash = math.max(part.flash - 4 * dt, 0) end
  end
  for _, spark in ipairs(sparks) do
    spark.x, spark.y = spark.x + spark.vx * dt, spark.y + spark.vy * dt
  end
  age(sparks, dt)
  age(labels, dt)
  age(trail, dt)
  trail[#trail + 1] = { x = ball.x, y = ball.y, life = 0.15 }
end

---@param color string "#rrggbb"
---@param alpha number
---@return string
local function faded(color, alpha)
  return ("%s%02x"):format(color, math.floor(255 * math.min(alpha, 1)))
end

---@param body rt.Body
local function draw_lamp(body)
  local part = body.data
  if body.shape == "polygon" then
    local points = body.points
    for i = 1, #points, 2 do points[i] = points[i] + body.x end
    rt.gfx.polygon(points, faded(part.color, part.flash))
    rt.gfx.polygon(points, part.color, 2)
  elseif body.shape == "circle" then
    rt.gfx.circle(body.x, body.y, body.r + 12 * part.flash, faded(part.color, 0.6 * part.flash))
    rt.gfx.circle(body.x, body.y, body.r, part.color, part.kick and 3 or 1)
    if part.kick or part.lit then rt.gfx.circle(body.x, body.y, body.r / 2.4 + 3, part.color) end
  end
end

local function draw_table()
  rt.gfx.circle(226, 226, 226, STEEL)
  rt.gfx.circle(226, 226, 206, "#151236")
  rt.gfx.rect(20, 226, 412, HEIGHT - 226, "#151236")
  rt.gfx.circle(MIDDLE, 450, 46, DIM, 2)
  rt.gfx.text("x" .. multiplier, MIDDLE, 428,
    { size = 34, align = "center", color = multiplier > 1 and GOLD or DIM })
  for i = 2, #trail - 1 do
    local from, to = trail[i - 1], trail[i]
    rt.gfx.line(from.x, from.y, to.x, to.y, faded(CYAN, 2 * to.life), 100 * to.life)
  end
  local top = LANE_FLOOR + 30 * pull
  rt.gfx.rect(LANE_X - 3, top, 6, HEIGHT - top, STEEL)
  rt.gfx.rect(LANE_X - 10, top, 20, 6, PINK)
  world:draw()
  for _, body in ipairs(world:bodies()) do
    if body.data and body.data.flash then draw_lamp(body) end
  end
  for _, flipper in ipairs(flippers) do rt.gfx.circle(flipper.x, flipper.y, 3, "#831843") end
  local x, y = ball:draw_position()
  local angle = ball:draw_angle()
  rt.gfx.circle(x + 5 * math.cos(angle), y + 5 * math.sin(angle), 2, "#94a3b8")
  for _, spark in ipairs(sparks) do
    rt.gfx.circle(spark.x, spark.y, 1 + 4 * spark.life, faded(spark.color, 3 * spark.life))
  end
  for _, label in ipairs(labels) do
    rt.gfx.text(label.text, label.x, label.y + 40 * (label.life - 0.8),
      { align = "center", color = faded(TEXT, 2 * label.life) })
  end
end

local function draw_panel()
  local x = 571
  ---@param text string|number
  ---@param y number
  ---@param size number
  ---@param color string
  local function say(text, y, size, color)
    rt.gfx.text(text, x, y, { size = size, color = color, align = "center" })
  end
  say("PINBALL", 50, 38, PINK)
  say("SCORE", 150, 14, "#94a3b8")
  say(score, 168, 44, TEXT)
  say("BEST", 250, 14, "#94a3b8")
  say(math.max(best, score), 268, 24, GOLD)
  for i = 1, BALLS do
    rt.gfx.circle(x + (i - (BALLS + 1) / 2) * 30, 350, RADIUS, i <= balls_left and TEXT or DIM)
  end
  if balls_left == 0 then
    say("GAME OVER\nSpace plays again", 410, 20, PINK)
  elseif is_on_plunger() then
    say("Hold Space,\nthen let go", 410, 20, CYAN)
  end
  say("Flippers:\nleft and right, or A and D", 640, 15, "#94a3b8")
end

function rt.draw()
  rt.gfx.clear("#090818")
  draw_table()
  draw_panel()
end
