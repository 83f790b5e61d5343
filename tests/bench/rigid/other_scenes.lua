-- Scenes of kinds that Box2D's benchmarks lack. They show whether a speed-up is general, so do not
-- tune the engine to them.
local ragdoll, shapes = require "rigid.ragdoll", require "rigid.shapes"

local scenes = {}

local function scene(def)
  scenes[#scenes + 1] = def
end

-- Returns a function that gives the same numbers between `low` and `high` in every Lua.
local function generator()
  local state = 2024
  return function(low, high)
    state = (state * 1664525 + 1013904223) % 4294967296
    return low + (high - low) * (state // 256) / 16777216
  end
end

local function stone(between, r)
  local angles, count = {}, math.floor(between(3, 9))
  for i = 1, count do angles[i] = (i + between(-0.3, 0.3)) * 2 * math.pi / count end
  return shapes.polygon(shapes.on_circle(r, angles))
end

local function anything(between, r)
  local choice = between(0, 4)
  if choice < 1 then return shapes.circle(r) end
  if choice < 2 then return shapes.capsule(2 * r, r) end
  if choice < 3 then return shapes.box(1.6 * r, between(0.5, 1.2) * r) end
  return stone(between, r)
end

-- Rolling ground between two high ends. It runs from right to left, so it is solid from above.
local function hills(stage, left, right, base)
  local points = { right, base + 20 }
  for x = right, left, -1 do
    points[#points + 1] = x
    points[#points + 1] = base + 0.8 * math.sin(x / 5) + 0.25 * math.sin(x / 1.3)
  end
  table.move({ left, base + 20 }, 1, 2, #points + 1, points)
  stage:chain { points = points }
end

local function car(stage, x, y)
  local chassis = stage:body { x = x, y = y, shapes.box(3, 0.5), shapes.offset_box(-0.2, 0.5, 1.4, 0.5) }
  for side = -1, 1, 2 do
    local tyre = stage:body { x = x + side, y = y - 0.5, shapes.circle(0.45) }
    stage:wheel {
      a = chassis, b = tyre, x = x + side, y = y - 0.5, hertz = 5, damping = 0.7,
      motor_speed = -10, max_torque = 5,
    }
  end
end

-- 4,000 stones, balls, capsules and boxes of many sizes pour through a funnel.
scene { name = "gravel", steps = 400, region = { -41, -1, 41, 130 }, build = function(stage)
  local between = generator()
  stage:chain { points = { 40, 120, 40, 0, -40, 0, -40, 120 } }
  for side = -1, 1, 2 do
    stage:body { type = "static", x = 22 * side, y = 22, angle = 0.6 * side, shapes.box(42, 1) }
  end
  for i = 0, 3999 do
    local shape = anything(between, 0.15 * 4 ^ between(0, 1))
    stage:body { x = i % 60 * 1.25 - 37, y = 37 + i // 60 * 1.25, angle = between(0, 6), shape }
  end
end }

-- 600 sprung cars drive over ten roads of chain.
scene { name = "traffic", steps = 400, region = { -1, -2, 401, 250 }, build = function(stage)
  for road = 0, 9 do
    hills(stage, 0, 400, 25 * road)
    for i = 1, 60 do car(stage, 6 * i, 25 * road + 2.5) end
  end
end }

-- Loads fall on 60 bridges of 40 hinged planks. Each has a lamp on a rod and a welded post.
scene { name = "bridges", steps = 400, region = { -5, -15, 185, 160 }, build = function(stage)
  local between, plank = generator(), shapes.box(1, 0.25, { density = 4 })
  stage:body { type = "static", x = 90, y = -12, shapes.box(200, 2) }
  for bridge = 0, 59 do
    local left, y, previous = bridge % 4 * 45, bridge // 4 * 10, nil
    for i = 0, 39 do
      local body = stage:body { x = left + i + 0.5, y = y, plank }
      stage:hinge { a = previous, b = body, x = left + i, y = y }
      if i == 10 then
        local lamp = stage:body { x = left + 10.5, y = y - 2, shapes.circle(0.3) }
        stage:rod { a = body, b = lamp, ax = left + 10.5, ay = y, bx = left + 10.5, by = y - 2 }
      elseif i == 30 then
        local post = stage:body { x = left + 30.5, y = y - 0.625, shapes.box(0.2, 1) }
        stage:weld { a = body, b = post, x = left + 30.5, y = y - 0.125 }
      end
      previous = body
    end
    stage:hinge { b = previous, x = left + 40, y = y }
    for i = 1, 25 do stage:body { x = left + 1.5 * i, y = y + between(1, 4), anything(between, 0.5) } end
  end
end }

-- The size of a real game's level: a few cars, ragdolls and stacks, most of them asleep at any time.
scene { name = "level", steps = 3000, region = { -1, -2, 301, 30 }, build = function(stage)
  local between = generator()
  hills(stage, 0, 300, 0)
  for i = 1, 3 do car(stage, 6 * i, 2.5) end
  for i = 1, 5 do ragdoll(stage, 50 * i, 2, i) end
  for i = 0, 149 do stage:body { x = 40 + i // 5 * 8.3, y = 2 + i % 5, anything(between, 0.45) } end
end }

return scenes
