-- Ground made of chains: lines of many short edges, whose corners catch nothing.
local SPACING = 20 -- Between the points of a chain.
local CLIFF = 1000 -- How far down the ends of a stretch go.
local STRATA = { -- The depth at which each starts, and its colour.
  { 0, "#ffb877" }, { 5, "#e07a4f" }, { 24, "#b9533f" }, { 70, "#8f3c3e" }, { 135, "#692e40" },
  { 215, "#47243f" },
}

local terrain = {}

---The slope of the curve at one of its knots. It is level at a hilltop, a hollow or a flat.
---@param knots number[]
---@param i integer The index of the knot's x.
---@return number
local function slope(knots, i)
  local function secant(from)
    return (knots[from + 3] - knots[from + 1]) / (knots[from + 2] - knots[from])
  end
  local before, after = secant(math.max(i - 2, 1)), secant(math.min(i, #knots - 3))
  return before * after > 0 and 2 * before * after / (before + after) or 0
end

---Adds a stretch of ground along a cubic curve.
---@param world rt.World
---@param knots number[] x, y, x, y and so on, from left to right.
---@return number[] points Its surface, in the same form.
function terrain.add(world, knots)
  local points = { knots[1], knots[2] }
  for i = 1, #knots - 3, 2 do
    local x, y = knots[i], knots[i + 1]
    local width, rise = knots[i + 2] - x, knots[i + 3] - y
    local leaving, arriving = slope(knots, i) * width, slope(knots, i + 2) * width
    local count = math.ceil(width / SPACING)
    for step = 1, count do
      local t = step / count
      points[#points + 1] = x + width * t
      points[#points + 1] = y + rise * t * t * (3 - 2 * t)
        + t * (1 - t) * (leaving * (1 - t) - arriving * t)
    end
  end
  local outline = table.move(points, 1, #points, 3, { points[1], CLIFF })
  table.move({ points[#points - 1], CLIFF }, 1, 2, #outline + 1, outline)
  world:chain{ points = outline, friction = 0.7, layer = "ground" }
  return points
end

---The y of the surface at x. Over a chasm, it is that of a line from edge to edge.
---@param ground number[][]
---@param x number
---@return number
function terrain.height(ground, x)
  local last_x, last_y = -math.huge, 0
  for _, points in ipairs(ground) do
    for i = 1, #points, 2 do
      local next_x, next_y = points[i], points[i + 1]
      if next_x >= x then return next_y + (last_y - next_y) * (next_x - x) / (next_x - last_x) end
      last_x, last_y = next_x, next_y
    end
  end
  return last_y
end

---Paints the part of a stretch that shows, as layers of rock with pebbles in them.
---@param points number[]
---@param camera rt.Camera
function terrain.draw(points, camera)
  local left, top, width, height = camera:visible()
  local shown = {}
  for i = 1, #points, 2 do
    if math.abs(points[i] - left - width / 2) < width / 2 + 3 * SPACING then
      shown[#shown + 1] = i
    end
  end
  if #shown < 2 then return end

  local function depth(layer, i)
    if not STRATA[layer] then return math.max(top + height + 40, points[i + 1] + 300) end
    local waver = 0.12 * math.sin(points[i] / 70 + 2 * layer) + 0.1 * math.sin(points[i] / 190)
    return points[i + 1] + STRATA[layer][1] * (1 + waver)
  end
  for layer, stratum in ipairs(STRATA) do
    local band, last = {}, 4 * #shown
    for n, i in ipairs(shown) do
      band[2 * n - 1], band[2 * n] = points[i], depth(layer, i)
      band[last - 2 * n + 1], band[last - 2 * n + 2] = points[i], depth(layer + 1, i) + 2
    end
    rt.gfx.polygon(band, stratum[2])
  end
  for _, i in ipairs(shown) do
    local scatter = i * i * 7919 % 211
    if scatter % 3 == 0 and i > 1 and i < #points - 1 then
      rt.gfx.circle(points[i], points[i + 1] + 16 + scatter, 2 + scatter % 4, "#2b16302e")
    end
  end
end

return terrain
