-- A rope bridge: planks hinged end to end, with a lantern hanging from the middle one.
local paint = require "paint"

local PLANK_LENGTH, PLANK_THICKNESS = 31.5, 9
local STRENGTH = 400000 -- The force that tears two planks apart.
local RAIL_HEIGHT = 44
local WOOD, ROPE = "#d9a05b", "#f3d9a4"

---@class Bridge
---@field planks rt.Body[]
---@field hinges rt.Joint[] One more than the planks.
---@field lantern rt.Body
---@field cord rt.Joint
local Bridge = {}
Bridge.__index = Bridge

---The angle between neighbours, when `count` planks lie on an arc whose ends are `span` apart.
---@param span number
---@param count integer
---@return number
local function bend_for(span, count)
  local low, high = 1e-6, 2 * math.pi / count
  for _ = 1, 40 do
    local bend = (low + high) / 2
    local chord = PLANK_LENGTH * math.sin(count * bend / 2) / math.sin(bend / 2)
    if chord > span then low = bend else high = bend end
  end
  return low
end

---@param world rt.World
---@param left number
---@param right number
---@param y number The height of the ground at both ends.
---@param count integer
---@return Bridge
function Bridge.new(world, left, right, y, count)
  local bend, at = bend_for(right - left, count), rt.vec(left, y + PLANK_THICKNESS / 2)
  local planks, hinges = {}, {}
  for i = 1, count + 1 do
    local angle = bend * ((count + 1) / 2 - i)
    local along = rt.vec(PLANK_LENGTH, 0):rotated(angle)
    if i <= count then
      local w, h, middle = PLANK_LENGTH + PLANK_THICKNESS, PLANK_THICKNESS, at + along / 2
      planks[i] = world:capsule{
        name = "plank " .. i, type = "dynamic", rotates = true, angle = angle,
        x = middle.x - w / 2, y = middle.y - h / 2, w = w, h = h,
        mass = 1, drag = 0.6, friction = 0.8, color = WOOD, ignore = { "ground" },
      }
    end
    -- The first and the last hinge have only one plank, and so hold it to the world.
    local before, after = planks[i - 1], planks[i]
    hinges[i] = world:hinge{
      name = "knot " .. i, a = before or after, b = before and after, x = at.x, y = at.y,
      break_force = STRENGTH,
    }
    at = at + along
  end

  local hook = planks[(count + 1) // 2]
  local hook_x, hook_y = hook:center()
  local lantern = world:circle{ type = "dynamic", x = hook_x, y = hook_y + 60, r = 7, mass = 0.3 }
  local cord = world:rope{ a = hook, b = lantern }
  return setmetatable({ planks = planks, hinges = hinges, lantern = lantern, cord = cord }, Bridge)
end

function Bridge:draw()
  local x, y = self.lantern:draw_position()
  local hook_x, hook_y = paint.point(self.cord.a, 0, 0)
  rt.gfx.line(hook_x, hook_y, x, y, ROPE, 1.5)
  for r = 30, 14, -8 do rt.gfx.circle(x, y, r, "#ffe28a22") end
  paint.stick(x, y - 2, x, y + 2, 10, "#ffe28a")

  -- The handrail is only painted. It rises towards the posts at the ends.
  local count = #self.planks
  local function rail(knot) return RAIL_HEIGHT * (0.6 + 2.4 * (knot / count - 0.5) ^ 2) end
  for i, plank in ipairs(self.planks) do
    local x1, y1 = paint.point(plank, -PLANK_LENGTH / 2, 0)
    local x2, y2 = paint.point(plank, PLANK_LENGTH / 2, 0)
    rt.gfx.line(x1, y1 - rail(i - 1), x2, y2 - rail(i), ROPE, 2.5)
    rt.gfx.line(x2, y2, x2, y2 - rail(i), ROPE, 1)
    paint.bar(plank)
  end
  for _, hinge in ipairs{ self.hinges[1], self.hinges[#self.hinges] } do
    paint.stick(hinge.x, hinge.y + 10, hinge.x, hinge.y - rail(0) - 6, 8, "#9c6438")
  end
end

return Bridge
