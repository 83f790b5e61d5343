-- The shapes of a scene's bodies, in metres from the body's position.
--
-- Each takes a material last, with any of `density` (1), `friction` (0.6), `restitution` (0) and
-- `group`. Shapes of the same numbered group pass through each other, and one of the group "shy"
-- touches only shapes that have no group.
--
-- Box2D mixes two frictions by their geometric mean, and the runtime takes the larger. So a wall
-- may give `mixed_friction`, its mean with the bodies that touch it, for the runtime to use.
local shapes = {}

local function with_material(shape, material)
  shape.density, shape.friction, shape.restitution = 1, 0.6, 0
  for key, value in pairs(material or {}) do shape[key] = value end
  return shape
end

function shapes.offset_box(x, y, w, h, material)
  return with_material({ kind = "box", x = x, y = y, w = w, h = h }, material)
end

function shapes.box(w, h, material)
  return shapes.offset_box(0, 0, w, h, material)
end

function shapes.circle(r, material)
  return with_material({ kind = "circle", r = r }, material)
end

-- The box of w by h, with its shorter sides rounded.
function shapes.capsule(w, h, material)
  return with_material({ kind = "capsule", x = 0, y = 0, w = w, h = h }, material)
end

-- `points` is x1, y1, x2, y2 and so on, for up to 8 corners of a convex polygon.
function shapes.polygon(points, material)
  return with_material({ kind = "polygon", points = points }, material)
end

-- The points on a circle about the origin at each of the angles.
function shapes.on_circle(r, angles)
  local points = {}
  for i, angle in ipairs(angles) do
    points[2 * i - 1], points[2 * i] = r * math.cos(angle), r * math.sin(angle)
  end
  return points
end

return shapes
