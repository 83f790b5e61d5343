-- Builds a scene in one of the runtime's worlds. catalogue.lua describes the calls.
local live_stage = { METRE = 32 }

local METRE = live_stage.METRE
local GROUP_COUNT = 5

local Stage = {}
Stage.__index = Stage

function live_stage.new(scene)
  local world = rt.physics.world {
    gravity = { 0, (scene.gravity or 10) * METRE }, sleep = scene.sleep ~= false,
  }
  return setmetatable({ world = world, driven = {} }, Stage)
end

local function in_pixels(points)
  local scaled = {}
  for i = 1, #points, 2 do scaled[i], scaled[i + 1] = points[i] * METRE, -points[i + 1] * METRE end
  return scaled
end

local LAYER, IGNORED = { shy = "shy" }, { shy = { "shy" } }
for group = 1, GROUP_COUNT do
  LAYER[group], IGNORED[group] = "group " .. group, { "group " .. group }
  table.insert(IGNORED.shy, LAYER[group])
end

-- The options for a shape of a body whose position is x, y in pixels.
local function options_of(shape, x, y)
  local options = {
    x = x, y = y, density = shape.density / METRE ^ 2, restitution = shape.restitution,
    friction = shape.mixed_friction or shape.friction,
    layer = LAYER[shape.group], ignore = IGNORED[shape.group],
  }
  if shape.w then
    options.x, options.y = x + (shape.x - shape.w / 2) * METRE, y - (shape.y + shape.h / 2) * METRE
    options.w, options.h = shape.w * METRE, shape.h * METRE
  elseif shape.r then
    options.r = shape.r * METRE
  else
    options.points = in_pixels(shape.points)
  end
  return options
end

function Stage:body(def)
  local x, y = def.x * METRE, -def.y * METRE
  local options = options_of(def[1], x, y)
  options.type, options.angle, options.drag = def.type or "dynamic", -(def.angle or 0), def.drag
  if options.type == "dynamic" then
    options.rotates, options.spin = true, -(def.spin or 0)
    options.vx, options.vy = (def.vx or 0) * METRE, -(def.vy or 0) * METRE
  end
  local body = self.world[def[1].kind](self.world, options)
  for i = 2, #def do
    body["add_" .. def[i].kind](body, options_of(def[i], x - options.x, y - options.y))
  end
  if def.type == "kinematic" then
    table.insert(self.driven, { body = body, vx = def.vx or 0, vy = def.vy or 0, spin = def.spin or 0 })
  end
  return body
end

function Stage:chain(def)
  return self.world:chain {
    points = in_pixels(def.points), loop = def.loop or false,
    friction = def.mixed_friction or def.friction or 0.6,
  }
end

-- Turning y over reverses angles, so the two limits change places.
local function joint_options(def)
  return {
    a = def.a or def.b, b = def.a and def.b, x = def.x * METRE, y = -def.y * METRE,
    min = def.max and -def.max, max = def.min and -def.min,
    motor_speed = def.motor_speed and -def.motor_speed,
    max_torque = def.max_torque and def.max_torque * METRE ^ 2,
    hertz = def.hertz, damping = def.damping,
  }
end

function Stage:hinge(def)
  self.world:hinge(joint_options(def))
end

function Stage:wheel(def)
  self.world:wheel(joint_options(def))
end

function Stage:weld(def)
  self.world:weld(joint_options(def))
end

function Stage:rod(def)
  local ends = in_pixels(def.a and { def.ax, def.ay, def.bx, def.by } or { def.bx, def.by, def.ax, def.ay })
  self.world:rod {
    a = def.a or def.b, b = def.a and def.b, ax = ends[1], ay = ends[2], bx = ends[3], by = ends[4],
  }
end

function Stage:set_velocity(body, vx, vy)
  for _, driven in ipairs(self.driven) do
    if driven.body == body then driven.vx, driven.vy = vx, vy end
  end
end

function Stage.remove(_, body)
  body:remove()
end

function Stage:step(dt)
  for _, driven in ipairs(self.driven) do
    driven.body:push(driven.vx * METRE * dt, -driven.vy * METRE * dt, -driven.spin * dt)
  end
  self.world:step(dt)
end

-- The centre of mass, velocity and angle of each dynamic body, in the scene's units.
function Stage:states()
  local states = {}
  for _, body in ipairs(self.world:bodies()) do
    if body.type == "dynamic" then
      local x, y = body:center()
      states[#states + 1] = {
        x = x / METRE, y = -y / METRE, vx = body.vx / METRE, vy = -body.vy / METRE, angle = -body.angle,
      }
    end
  end
  return states
end

return live_stage
