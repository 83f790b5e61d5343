-- A figure of eleven capsules and ten hinges, with the measurements of the one in Box2D's `rain`.
-- Each hinge has limits, a spring, and a motor that acts as friction.
local shapes = require "rigid.shapes"

local PI = math.pi

-- `y` is the height of a bone's centre, and `pivot` that of its hinge on bone number `parent`.
local BONES = {
  { y = 0.95, r = 0.095, length = 0.04 }, -- The hips.
  { y = 1.2, r = 0.09, length = 0.27, parent = 1, pivot = 1, min = -0.25, max = 0, grip = 0.5 },
  { y = 1.4755, r = 0.075, length = 0.077, parent = 2, pivot = 1.4, min = -0.3, max = 0.1, grip = 0.25, drag = 0.1 },
}
for _ = 1, 2 do
  table.insert(BONES, { y = 0.775, r = 0.06, length = 0.25, parent = 1, pivot = 0.9, min = -0.05, max = 0.4, grip = 1 })
  table.insert(BONES, { y = 0.46, r = 0.045, length = 0.28, parent = #BONES, pivot = 0.625, min = -0.5, max = -0.02, grip = 0.5, foot = true })
end
for _ = 1, 2 do
  table.insert(BONES, { y = 1.225, r = 0.035, length = 0.25, parent = 2, pivot = 1.35, min = -0.1, max = 0.8, grip = 0.5 })
  -- A hinge's spring rests at the angle that it was made at, so the elbow starts bent.
  table.insert(BONES, { y = 0.975, r = 0.03, length = 0.25, parent = #BONES, pivot = 1.1, min = -0.2, max = 0.3, grip = 0.1, drag = 0.1, bend = PI / 4 })
end

-- Box2D's foot has corners rounded by 15 mm. This one has the same extent, with sharp corners.
local FOOT = shapes.polygon({ -0.045, -0.185, 0.125, -0.185, 0.125, -0.132, -0.045, -0.108 },
  { friction = 0.05, group = "shy" })

-- Stands a figure on x, y, and returns its bodies. Figures of one `group` pass through each other.
return function(stage, x, y, group)
  local bodies, material = {}, { friction = 0.2, group = group }
  for i, bone in ipairs(BONES) do
    local bend, pivot = bone.bend or 0, bone.pivot or bone.y
    bodies[i] = stage:body {
      x = x + (pivot - bone.y) * math.sin(bend), y = y + pivot - (pivot - bone.y) * math.cos(bend),
      angle = bend, drag = bone.drag,
      shapes.capsule(2 * bone.r, 2 * bone.r + bone.length, material), bone.foot and FOOT or nil,
    }
    if bone.parent then
      stage:hinge {
        a = bodies[bone.parent], b = bodies[i], x = x, y = y + pivot,
        min = bone.min * PI, max = bone.max * PI,
        motor_speed = 0, max_torque = 0.05 * bone.grip, hertz = 5, damping = 0.5,
      }
    end
  end
  return bodies
end
