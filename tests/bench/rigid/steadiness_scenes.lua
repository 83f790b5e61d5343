-- Small scenes that measure a solver's quality rather than its speed. Their sizes are given in
-- pixels, under a gravity of 980 px/s². They are `traced`: `judge` gets, for each step, a list of
-- the dynamic bodies' states.
local shapes = require "rigid.shapes"

local PIXEL = 1 / 32
local scenes = {}

local function scene(def)
  def.gravity, def.traced, def.region = 980 * PIXEL, true, { -25, -25, 25, 50 }
  scenes[#scenes + 1] = def
end

local function floor(stage)
  stage:body { type = "static", x = 0, y = -1, shapes.box(50, 2) }
end

local function box_of_mass(w, h, mass, group)
  return shapes.box(w * PIXEL, h * PIXEL, { density = mass / (w * h * PIXEL ^ 2), group = group })
end

-- Boxes of 32 px, each half a pixel to one side of the last, for 30 s.
for _, count in ipairs { 15, 40 } do
  scene {
    name = "tower" .. count, steps = 1800,
    build = function(stage)
      floor(stage)
      for i = 1, count do stage:body { x = i % 2 * 0.5 * PIXEL, y = i - 0.5, shapes.box(1, 1) } end
    end,
    judge = function(trace)
      local top = trace[#trace][count]
      if top.y < count - 1.5 then return "falls" end
      return ("stands, %s, %.1f px short"):format(
        top.vx == 0 and top.vy == 0 and "asleep" or "awake", (count - 0.5 - top.y) / PIXEL)
    end,
  }
end

-- A crate of 24 px falls 150 px on a lighter one, with no restitution.
for _, mass in ipairs { 10, 100 } do
  scene {
    name = "crate" .. mass, steps = 300,
    build = function(stage)
      floor(stage)
      stage:body { x = 0, y = 12 * PIXEL, box_of_mass(24, 24, 1) }
      stage:body { x = 0, y = 186 * PIXEL, box_of_mass(24, 24, mass) }
    end,
    judge = function(trace)
      local landed, sunk, rebound = false, 0, 0
      for _, states in ipairs(trace) do
        local height = states[2].y / PIXEL - 36
        landed = landed or height < 0.5 or states[2].vy > 0
        sunk, rebound = math.max(sunk, -height), math.max(rebound, landed and height or 0)
      end
      local light, heavy = table.unpack(trace[#trace])
      return ("sinks %.1f px, rebounds %.1f px%s"):format(
        sunk, rebound, heavy.y < light.y + 12 * PIXEL and ", does not stay on top" or "")
    end,
  }
end

-- 20 hinged links of 20 px are released level, with a weight of so many links at the end.
for _, mass in ipairs { 10, 100 } do
  scene {
    name = "links" .. mass, steps = 600,
    build = function(stage)
      local previous
      for i = 0, 19 do
        local link = stage:body { x = (20 * i + 10) * PIXEL, y = 0, box_of_mass(20, 4, 1, 1) }
        stage:hinge { a = previous, b = link, x = 20 * i * PIXEL, y = 0 }
        previous = link
      end
      local ball = shapes.circle(10 * PIXEL, { density = mass / (math.pi * (10 * PIXEL) ^ 2), group = 1 })
      stage:hinge { a = previous, b = stage:body { x = 400 * PIXEL, y = 0, ball }, x = 400 * PIXEL, y = 0 }
    end,
    -- The stretch is the sum of the gaps at the hinges, over the length of the links.
    judge = function(trace)
      local worst = 0
      for _, states in ipairs(trace) do
        local gaps, x, y = 0, 0, 0
        for i, at in ipairs(states) do
          local half = i <= 20 and 10 * PIXEL or 0
          local dx, dy = half * math.cos(at.angle), half * math.sin(at.angle)
          gaps = gaps + math.sqrt((at.x - dx - x) ^ 2 + (at.y - dy - y) ^ 2)
          x, y = at.x + dx, at.y + dy
        end
        worst = math.max(worst, gaps)
      end
      return ("stretches %.2f%%"):format(100 * worst / (400 * PIXEL))
    end,
  }
end

return scenes
