-- The driver: a ragdoll of capsules and hinges, held in the seat by joints that can break.
local paint = require "paint"

local BELT_STRENGTH, GRIP_STRENGTH = 90000, 14000
local EJECTION_IMPULSE = 700
local SUIT, TRIM = "#f4f1ff", "#ff8a3d"

-- Each limb goes from its hinge on `parent` to its tip, in pixels from the middle of the chassis.
local LIMBS = {
  { name = "torso", from = { -12, -4 }, to = { -14, -26 }, width = 15, mass = 0.8, color = SUIT },
  { name = "thigh", parent = 1, from = { -12, -4 }, to = { 6, -12 }, min = -0.6, max = 1.9 },
  { name = "shin", parent = 2, from = { 6, -12 }, to = { 20, 2 }, min = -1.2, max = 1.2 },
  { name = "arm", parent = 1, from = { -13, -26 }, to = { -1, -18 }, min = -2.5, max = 2 },
  { name = "forearm", parent = 4, from = { -1, -18 }, to = { 13, -25 }, min = -1.4, max = 1,
    color = TRIM },
}

---@class Driver
---@field limbs rt.Body[]
---@field head rt.Body
---@field belt rt.Joint
---@field grips rt.Joint[]
local Driver = {}
Driver.__index = Driver

---@param world rt.World
---@param chassis rt.Body
---@return Driver
function Driver.new(world, chassis)
  local seat = rt.vec(chassis.x, chassis.y)
  local function place(offset) return seat + rt.vec(offset[1], offset[2]) end

  local limbs = {}
  for i, limb in ipairs(LIMBS) do
    local from, to, width = place(limb.from), place(limb.to), limb.width or 7
    local middle, length = (from + to) / 2, (to - from):length() + width
    limbs[i] = world:capsule{
      name = limb.name, type = "dynamic", rotates = true, mass = limb.mass or 0.2, friction = 0.6,
      x = middle.x - length / 2, y = middle.y - width / 2, w = length, h = width,
      angle = (to - from):angle(), color = limb.color or SUIT,
      layer = "driver", ignore = { "driver", "car" },
    }
    if limb.parent then
      -- A weak motor with no speed is friction, which keeps the limbs from flailing for ever.
      world:hinge{
        a = limbs[limb.parent], b = limbs[i], x = from.x, y = from.y,
        min = limb.min, max = limb.max, max_torque = 150,
      }
    end
  end

  local head = world:circle{
    name = "head", type = "dynamic", rotates = true, x = seat.x - 13, y = seat.y - 42, r = 11,
    mass = 0.3, friction = 0.6, layer = "driver", ignore = { "driver", "car" },
  }
  world:hinge{
    name = "neck", a = limbs[1], b = head, x = seat.x - 14, y = seat.y - 31,
    min = -0.6, max = 0.6, hertz = 6, damping = 0.4,
  }

  local hips = place(LIMBS[1].from)
  local belt = world:hinge{
    name = "belt", a = chassis, b = limbs[1], x = hips.x, y = hips.y,
    min = -0.35, max = 0.6, hertz = 9, damping = 0.6, break_force = BELT_STRENGTH,
  }
  local grips = {}
  for i, limb in ipairs{ 3, 5 } do -- The foot is on the pedal, and the hand on the wheel.
    local tip = place(LIMBS[limb].to)
    grips[i] =
      world:hinge{ a = chassis, b = limbs[limb], x = tip.x, y = tip.y, break_force = GRIP_STRENGTH }
  end
  return setmetatable({ limbs = limbs, head = head, belt = belt, grips = grips }, Driver)
end

---Throws the driver clear of the seat.
function Driver:let_go()
  self.belt:remove()
  for _, grip in ipairs(self.grips) do grip:remove() end
  self.head:apply_impulse(0, -EJECTION_IMPULSE)
end

function Driver:draw()
  for _, limb in ipairs(self.limbs) do paint.bar(limb) end
  paint.body("helmet", self.head)
end

return Driver
