-- The ten scenes of Box2D's `benchmark` program at commit 617d32ab, with the same measurements,
-- counts and numbers of steps. Comments say where the runtime cannot do exactly the same.
local ragdoll, shapes = require "rigid.ragdoll", require "rigid.shapes"

local PI = math.pi
local DEGREE = PI / 180
local scenes = {}

local function scene(def)
  scenes[#scenes + 1] = def
end

local function wall(stage, x, y, w, h, material)
  stage:body { type = "static", x = x, y = y, shapes.box(w, h, material) }
end

-- A level line that is solid from above.
local function shelf(stage, half_width, y)
  stage:chain { points = { half_width, y, -half_width, y } }
end

-- A floor and two sides, made of overlapping tiles a metre apart.
local function tiled_bin(stage, half_width, height, material)
  for x = -half_width, half_width do wall(stage, x, 0, 1.1, 1, material) end
  for _, x in ipairs { -half_width, half_width } do
    for y = 1, height do wall(stage, x, y, 1, 1.1, material) end
  end
end

-- `left` is the centre of the bottom row's first box.
local function pyramid(stage, base, left, floor)
  local crate = shapes.box(1, 1)
  for row = 0, base - 1 do
    for place = 0, base - 1 - row do
      stage:body { x = left + row / 2 + place, y = floor + row + 0.5, crate }
    end
  end
end

local function lattice(stage, count, left, bottom, pitch, shape)
  for row = 0, count - 1 do
    for column = 0, count - 1 do
      stage:body { x = left + column * pitch, y = bottom + row * pitch, shape }
    end
  end
end

-- 3,000 bodies of two triangles each fall into a bin.
scene { name = "compounds", steps = 500, region = { -100, -81, 100, 350 }, build = function(stage)
  tiled_bin(stage, 40, 100, { mixed_friction = math.sqrt(0.6 * 0.5) })
  shelf(stage, 800, -80)
  local left = shapes.polygon({ -1, 0, 0.5, 1, 0, 2 }, { friction = 0.5 })
  local right = shapes.polygon({ 1, 0, -0.5, 1, 0, 2 }, { friction = 0.5 })
  for column = 0, 19 do
    for row = 0, 149 do
      local stagger = row % 2 == 0 and 0.25 or -0.25
      stage:body { x = 2 * column - 19 + stagger, y = 5.575 + 2.25 * row, left, right }
    end
  end
end }

-- A net of 100 by 100 balls and 19,800 hinges hangs from seven of the balls.
scene { name = "joint_grid", steps = 500, sleep = false, region = { -50, -180, 150, 20 }, build = function(stage)
  local ball, previous = shapes.circle(0.4, { group = 1 }), nil
  for x = 0, 99 do
    local column = {}
    for depth = 0, 99 do
      local pinned = depth == 0 and math.abs(x - 50) <= 3
      local body = stage:body { type = pinned and "static" or "dynamic", x = x, y = -depth, ball }
      if depth > 0 then stage:hinge { a = column[depth - 1], b = body, x = x, y = 0.5 - depth } end
      if previous then stage:hinge { a = previous[depth], b = body, x = x - 0.5, y = -depth } end
      column[depth] = body
    end
    previous = column
  end
end }

-- A kinematic blade ploughs through 8,000 pentagons.
scene { name = "junkyard", steps = 800, region = { -81, 0, 81, 60 }, build = function(stage)
  tiled_bin(stage, 80, 50)
  local angles = {}
  for i = 1, 5 do angles[i] = (i - 1) * PI * (math.sqrt(5) - 1) % (2 * PI) end
  table.sort(angles)
  local scrap = shapes.polygon(shapes.on_circle(0.25, angles))
  for column = 0, 199 do
    for row = 0, 39 do
      stage:body { x = 0.75 * column - 75 + (row % 2 == 0 and -0.1 or 0.1), y = 15 + row, scrap }
    end
  end
  local blade, x = stage:body { type = "kinematic", x = 0, y = 4, shapes.box(4, 8) }, 0
  return function(step)
    local target = 60 * math.sin(0.2 * step / 60)
    stage:set_velocity(blade, (target - x) * 60, 0)
    x = target
  end
end }

scene { name = "large_pyramid", steps = 500, sleep = false, region = { -100, 0, 100, 110 }, build = function(stage)
  wall(stage, 0, -1, 200, 2)
  pyramid(stage, 100, -49.5, 0)
end }

-- 400 pyramids of 55 boxes stand on 20 shelves.
scene { name = "many_pyramids", steps = 200, sleep = false, region = { -110, 0, 110, 220 }, build = function(stage)
  for row = 0, 19 do shelf(stage, 110, 11 * row) end
  for row = 0, 19 do
    for column = 0, 19 do pyramid(stage, 10, 11 * column - 109, 11 * row) end
  end
end }

-- Every eighth step, 25 ragdolls are dropped on five tiled floors. Once there are 1,000, the oldest
-- make way for the new. Feet slide less than in Box2D, since the floor's friction is the larger.
scene { name = "rain", steps = 1000, region = { -130, -1, 130, 225 }, build = function(stage)
  local paving = { mixed_friction = math.sqrt(0.6 * 0.2) }
  for floor = 0, 4 do
    for i = 0, 500 do wall(stage, i / 2 - 125, 45 * floor, 0.5, 0.5, paving) end
  end
  local dropped = {}
  return function(step)
    if step % 8 ~= 0 then return end
    local column = step // 8 % 40
    for floor = 0, 4 do
      local place = 40 * floor + column
      for _, figure in ipairs(dropped[place] or {}) do
        for _, body in ipairs(figure) do stage:remove(body) end
      end
      dropped[place] = {}
      for i = 1, 5 do
        dropped[place][i] = ragdoll(stage, 6.25 * (column + 0.5) - 125 + (i - 1) / 2, 40 + 45 * floor, i)
      end
    end
  end
end }

-- A heavy block flies into 9,600 small boxes. In Box2D they start asleep. Here they start awake,
-- and that time counts.
scene { name = "smash", steps = 300, gravity = 0, region = { -300, -300, 400, 300 }, build = function(stage)
  stage:body { x = -20, y = 0, vx = 40, shapes.box(8, 8, { density = 8 }) }
  local brick = shapes.box(0.4, 0.4)
  for column = 0, 119 do
    for row = -40, 39 do stage:body { x = 30 + 0.4 * column, y = 0.4 * row, brick } end
  end
end }

-- A motor turns a paddle through 6,076 capsules, balls and boxes inside a round chain. Box2D's
-- paddle has rounded corners and no friction. Here they are bevelled, and the grains' 0.1 applies.
scene { name = "spinner", steps = 500, region = { -40, -8, 40, 72 }, build = function(stage)
  local rim = {}
  for i = 0, 359 do
    rim[2 * i + 1], rim[2 * i + 2] = 40 * math.cos(i * DEGREE), 32 - 40 * math.sin(i * DEGREE)
  end
  local ground = stage:chain { points = rim, loop = true, friction = 0.1 }
  local outline = { 0.6, 20, 0.4, 20.2, -0.4, 20.2, -0.6, 20, -0.6, -20, -0.4, -20.2, 0.4, -20.2, 0.6, -20 }
  local paddle = stage:body { x = 0, y = 12, shapes.polygon(outline, { friction = 0 }) }
  -- The paddle reaches just past the rim, so it must be hinged to that, and not to the world.
  stage:hinge { a = ground, b = paddle, x = 0, y = 12, motor_speed = 5, max_torque = 9e8 }
  local light = { friction = 0.1, restitution = 0.1, density = 0.25 }
  local grains = { shapes.capsule(1, 0.5, light), shapes.circle(0.35, light), shapes.box(0.7, 0.7, light) }
  for i = 0, 6075 do stage:body { x = i % 92 / 2 - 23, y = 2 + i // 92 / 2, grains[i % 3 + 1] } end
end }

-- A motor turns a square drum that holds 2,025 boxes.
scene { name = "tumbler", steps = 750, region = { -15, -5, 15, 25 }, build = function(stage)
  local heavy = { density = 50 }
  local drum = stage:body {
    x = 0, y = 10,
    shapes.offset_box(10, 0, 1, 20, heavy), shapes.offset_box(-10, 0, 1, 20, heavy),
    shapes.offset_box(0, 10, 20, 1, heavy), shapes.offset_box(0, -10, 20, 1, heavy),
  }
  stage:hinge { b = drum, x = 0, y = 10, motor_speed = 25 * DEGREE, max_torque = 1e8 }
  lattice(stage, 45, -9, 1, 0.4, shapes.box(0.25, 0.25))
end }

-- A kinematic drum of 40 polygons turns 8,100 boxes.
scene { name = "washer", steps = 500, region = { -18, -8, 18, 28 }, build = function(stage)
  local function sector(inner, outer, from, to)
    local points = shapes.on_circle(inner, { to * DEGREE, from * DEGREE })
    return shapes.polygon(table.move(shapes.on_circle(outer, { from * DEGREE, to * DEGREE }), 1, 4, 5, points))
  end
  local drum = { type = "kinematic", x = 0, y = 10, vx = 0.001, vy = -0.002, spin = 25 * DEGREE }
  for degrees = 0, 350, 10 do
    drum[#drum + 1] = sector(16, 18, degrees - 1, degrees + 11)
    if degrees % 90 == 0 then drum[#drum + 1] = sector(14, 16, degrees, degrees + 10) end
  end
  stage:body(drum)
  lattice(stage, 90, -9.9, 0.1, 0.21, shapes.box(0.2, 0.2))
end }

return scenes
