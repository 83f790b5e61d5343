-- The rover: a chassis on two wheel joints, each with a spring and a motor.
local dust = require "dust"
local paint = require "paint"
local sounds = require "sounds"

local MOTOR_SPEED = 28 -- Radians a second.
local MOTOR_TORQUE, BRAKE_TORQUE, COASTING_TORQUE = 85000, 130000, 6000
local LEAN_TORQUE = 260000
local SPRING_HERTZ, SPRING_DAMPING = 4.2, 0.9
local WHEEL_RADIUS, AXLE_X, AXLE_Y = 20, 46, 32

---@class Car
---@field chassis rt.Body
---@field tyres rt.Body[]
---@field axles rt.Joint[]
local Car = {}
Car.__index = Car

---@param world rt.World
---@param x number
---@param y number The middle of the chassis.
---@return Car
function Car.new(world, x, y)
  local chassis = world:polygon{
    name = "chassis", type = "dynamic", rotates = true, x = x, y = y, mass = 10,
    friction = 0.3, layer = "car", ignore = { "car" },
    points = { -66, -14, -28, -14, -20, -2, 18, -2, 28, -16, 60, -10, 70, 2, 62, 12, -66, 12 },
  }
  chassis:add_box{ name = "battery", x = -62, y = -32, w = 26, h = 18 }

  local tyres, axles = {}, {}
  for i, side in ipairs{ -1, 1 } do
    tyres[i] = world:circle{
      type = "dynamic", rotates = true, x = x + side * AXLE_X, y = y + AXLE_Y, r = WHEEL_RADIUS,
      mass = 1.5, friction = 1.2, layer = "car", ignore = { "car" },
    }
    axles[i] = world:wheel{
      a = chassis, b = tyres[i], x = tyres[i].x, y = tyres[i].y,
      hertz = SPRING_HERTZ, damping = SPRING_DAMPING, min = -18, max = 4,
    }
  end
  return setmetatable({ chassis = chassis, tyres = tyres, axles = axles }, Car)
end

---@param throttle number From -1 to 1.
---@param lean number From -1, nose up, to 1.
---@param braking boolean
function Car:drive(throttle, lean, braking)
  -- A motor that aims for a speed of zero is a brake.
  for _, axle in ipairs(self.axles) do
    axle.motor_speed = braking and 0 or throttle * MOTOR_SPEED
    axle.max_torque = braking and BRAKE_TORQUE or throttle ~= 0 and MOTOR_TORQUE or COASTING_TORQUE
  end
  if lean ~= 0 then self.chassis:apply_torque(lean * LEAN_TORQUE) end
  sounds.hum(math.abs(self.tyres[1].spin) / 28, math.abs(throttle))
end

function Car:raise_dust()
  for _, tyre in ipairs(self.tyres) do
    if math.random() < math.abs(tyre.spin) / 70 then
      for _, touch in ipairs(tyre:touching()) do
        if touch.body.layer == "ground" then dust.burst(touch.x, touch.y, 1, 90, dust.SAND) end
      end
    end
  end
end

function Car:draw()
  for i, tyre in ipairs(self.tyres) do
    local side, hub_x, hub_y = 2 * i - 3, tyre:draw_position()
    local arm_x, arm_y = paint.point(self.chassis, side * 16, 13)
    local top_x, top_y = paint.point(self.chassis, side * (AXLE_X - 14), 2)
    paint.stick(arm_x, arm_y, hub_x, hub_y, 4, "#8e89b3")
    paint.stick(top_x, top_y, hub_x, hub_y, 5, "#ff8a3d")
  end
  local x, y = self.chassis:draw_position()
  paint.sprite("rover", x, y, self.chassis:draw_angle())
  for _, tyre in ipairs(self.tyres) do paint.body("wheel", tyre) end
end

return Car
