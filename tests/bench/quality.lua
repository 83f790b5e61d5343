-- Judges the state in which an engine left a scene. `states` holds {x, y, vx, vy, angle} for each
-- body.
local quality = {}

-- A shape as a box with a radius around it, and half its smaller side. A turned box also has its
-- `axes`, each a direction and half its length, and its box is the one around it.
local function shape(body, at)
  local w, h, r, angle = body.w or 0, body.h or 0, body.r or 0, at.angle or 0
  local size = r + math.min(w, h) / 2
  if angle == 0 or r > 0 then return { x = at.x, y = at.y, w = w, h = h, r = r, size = size } end
  local c, s = math.cos(angle), math.sin(angle)
  local wide, high = w * math.abs(c) + h * math.abs(s), w * math.abs(s) + h * math.abs(c)
  return {
    x = at.x + (w - wide) / 2, y = at.y + (h - high) / 2, w = wide, h = high, r = 0, size = size,
    axes = { { c, s, w / 2 }, { -s, c, h / 2 } },
  }
end

-- By the separating axis theorem. No scene has both turned boxes and circles.
local function depth_of_boxes(a, b)
  local axes, least = {}, math.huge
  for i, box in ipairs { a, b } do
    table.move(box.axes or { { 1, 0, box.w / 2 }, { 0, 1, box.h / 2 } }, 1, 2, 2 * i - 1, axes)
  end
  local dx, dy = a.x + a.w / 2 - b.x - b.w / 2, a.y + a.h / 2 - b.y - b.h / 2
  for _, axis in ipairs(axes) do
    local overlap = -math.abs(dx * axis[1] + dy * axis[2])
    for _, side in ipairs(axes) do
      overlap = overlap + side[3] * math.abs(side[1] * axis[1] + side[2] * axis[2])
    end
    least = math.min(least, overlap)
  end
  return least
end

local function depth(a, b)
  if a.axes or b.axes then return depth_of_boxes(a, b) end
  local dx = math.max(a.x - b.x - b.w, b.x - a.x - a.w)
  local dy = math.max(a.y - b.y - b.h, b.y - a.y - a.h)
  local apart = (dx > 0 and dy > 0) and math.sqrt(dx * dx + dy * dy) or math.max(dx, dy)
  return a.r + b.r - apart
end

-- Calls `visit` once with each pair that overlaps, and the depth as a share of the smaller's size.
local function each_overlap(shapes, visit)
  local cells = {}
  for i, a in ipairs(shapes) do
    local seen = {}
    for x = (a.x - a.r) // 32, (a.x + a.w + a.r) // 32 do
      for y = (a.y - a.r) // 32, (a.y + a.h + a.r) // 32 do
        local key = x * 100000 + y
        cells[key] = cells[key] or {}
        for _, j in ipairs(cells[key]) do
          local b = shapes[j]
          if not seen[j] and depth(a, b) > 1e-6 then
            visit(a, b, depth(a, b) / math.min(a.size, b.size))
          end
          seen[j] = true
        end
        table.insert(cells[key], i)
      end
    end
  end
end

local function shapes_of(scene, bodies, states)
  local shapes = {}
  for i, body in ipairs(bodies) do shapes[i] = shape(body, states[i]) end
  for _, wall in ipairs(scene.walls) do
    shapes[#shapes + 1] = shape(wall, wall)
    shapes[#shapes].is_wall = true
  end
  return shapes
end

local function escaped(scene, states)
  local count = 0
  for i, at in ipairs(states) do
    local body = scene.bodies[i]
    local x, y = at.x + (body.w or 0) / 2, at.y + (body.h or 0) / 2
    local inside = x > 0 and y > 0 and x < scene.w and y < scene.h
    if not inside then count = count + 1 end
  end
  return count
end

function quality.energy(scene, states)
  local before, after = 0, 0
  for i, body in ipairs(scene.bodies) do
    before = before + body.vx ^ 2 + body.vy ^ 2
    after = after + states[i].vx ^ 2 + states[i].vy ^ 2
  end
  return ("energy %+.3f%%, %d escaped"):format(100 * (after / before - 1), escaped(scene, states))
end

function quality.rest(scene, states)
  local count, sum, worst, speed = 0, 0, 0, 0
  each_overlap(shapes_of(scene, scene.bodies, states), function(_, _, share)
    count, sum, worst = count + 1, sum + share, math.max(worst, share)
  end)
  for _, at in ipairs(states) do speed = speed + math.sqrt(at.vx ^ 2 + at.vy ^ 2) end
  return ("overlap %.1f%% / %.1f%%, mean speed %.3f px/s, %d escaped"):format(
    100 * sum / math.max(count, 1), 100 * worst, speed / #states, escaped(scene, states))
end

function quality.travel(scene, states)
  local stuck, distance = 0, 0
  each_overlap(shapes_of(scene, scene.movers, states), function(a, b)
    if a.is_wall ~= b.is_wall then stuck = stuck + 1 end
  end)
  for i, at in ipairs(states) do
    distance = distance + math.sqrt((at.x - scene.movers[i].x) ^ 2 + (at.y - scene.movers[i].y) ^ 2)
  end
  return ("%d inside walls, mean %.1f px from the start"):format(stuck, distance / #states)
end

return quality
