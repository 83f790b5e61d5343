-- Obstacles: crates that splinter, scaffolds whose welds break, a seesaw, a mill and a ferry.
local dust = require "dust"
local paint = require "paint"
local sounds = require "sounds"

local CRATE_SIZE, CRATE_STRENGTH = 32, 110 -- A harder blow than this splinters a crate.
local WELD_STRENGTH = 9000
local MILL_SPEED = -1.3 -- Radians a second.
local FERRY_SPEED, FERRY_WAIT = 170, 3 -- Pixels a second, and seconds at each end.
local WOOD, STEEL, PAINTED = "#e7b465", "#a9b0d6", "#3fc1c9"

---@class Props
---@field world rt.World
---@field crates rt.Body[]
---@field bars rt.Body[] Capsules.
---@field stands {x: number, y: number, floor: number}[] The frames that hold up hinges.
---@field ferry {slider: rt.Joint, deck: rt.Body, track: number[], waited: number}
local Props = {}
Props.__index = Props

---@param world rt.World
---@return Props
function Props.new(world)
  return setmetatable({ world = world, crates = {}, bars = {}, stands = {} }, Props)
end

---@param x number
---@param y number The centre.
---@param length number
---@param thickness number
---@param options table More options for the capsule.
---@return rt.Body
function Props:add_bar(x, y, length, thickness, options)
  options.x, options.y, options.w, options.h = x - length / 2, y - thickness / 2, length, thickness
  options.type, options.rotates, options.friction = "dynamic", true, 0.6
  local bar = self.world:capsule(options)
  self.bars[#self.bars + 1] = bar
  return bar
end

---A pyramid of crates.
---@param x number
---@param floor number
---@param rows integer
function Props:add_crates(x, floor, rows)
  for row = 1, rows do
    for place = 0, rows - row do
      self.crates[#self.crates + 1] = self.world:box{
        type = "dynamic", rotates = true, mass = 0.5, friction = 0.5, layer = "crate",
        x = x + (place + (row - rows - 1) / 2) * (CRATE_SIZE + 1), y = floor - row * CRATE_SIZE,
        w = CRATE_SIZE, h = CRATE_SIZE,
      }
    end
  end
end

---Three storeys of welded girders.
---@param x number
---@param floor number
function Props:add_scaffold(x, floor)
  local below = {}
  for storey = 1, 3 do
    local top = floor - 64 * storey
    local function girder(center_x, center_y, length, angle, color)
      return self:add_bar(center_x, center_y, length, 7, {
        angle = angle, mass = 0.3, color = color, layer = "girder", ignore = { "driver" },
      })
    end
    local beam = girder(x, top + 3.5, 96, 0, PAINTED)
    for _, side in ipairs{ -36, 36 } do
      local post = girder(x + side, top + 35.5, 57, math.pi / 2, STEEL)
      self.world:weld{ a = post, b = beam, x = x + side, y = top + 7, break_force = WELD_STRENGTH }
      self.world:weld{
        a = post, b = below[storey - 1], x = x + side, y = top + 64, break_force = WELD_STRENGTH,
      }
    end
    below[storey] = beam
  end
end

---@param x number
---@param floor number
function Props:add_seesaw(x, floor)
  local y, tilt = floor - 42, -0.235
  -- The hinge is a little past the middle, so the near end comes down again.
  local board = self:add_bar(x, y, 330, 8, { angle = tilt, mass = 5, color = PAINTED })
  self.world:hinge{ a = board, x = x + 8, y = y + 8 * tilt, min = 0, max = -2.2 * tilt }
  self.stands[#self.stands + 1] = { x = x + 8, y = y + 8 * tilt, floor = floor }
end

---A sail that a motor sweeps across the road.
---@param x number
---@param floor number
function Props:add_mill(x, floor)
  local y = floor - 190
  local sail = self:add_bar(x, y, 290, 12, { mass = 6, color = "#ff5d6c" })
  self.world:hinge{ a = sail, x = x, y = y, motor_speed = MILL_SPEED, max_torque = 9e5 }
  self.stands[#self.stands + 1] = { x = x, y = y, floor = floor }
end

---A deck that a slider's motor carries to and fro across a chasm.
---@param left number
---@param right number
---@param y number The height of the ground at both ends.
function Props:add_ferry(left, right, y)
  local length = 260
  local deck = self:add_bar(left + length / 2, y + 7, length, 14, {
    mass = 40, color = "#ffb43d", ignore = { "ground" },
  })
  local slider = self.world:slider{
    a = deck, dx = 1, dy = 0, min = 0, max = right - left - length, max_force = 4e4,
  }
  self.ferry = { slider = slider, deck = deck, track = { left, right, y + 22 }, waited = 0 }
end

---@param dt number
function Props:update(dt)
  local ferry, slider = self.ferry, self.ferry.slider
  local at_start, at_end = slider.position < slider.min + 1, slider.position > slider.max - 1
  ferry.waited = (at_start or at_end) and ferry.waited + dt or 0
  if ferry.waited > FERRY_WAIT then slider.motor_speed = FERRY_SPEED * (at_start and 1 or -1) end
end

---Replaces a crate with four slats, if the blow was hard enough.
---@param crate rt.Body
---@param impulse number
function Props:strike(crate, impulse)
  if crate.removed or impulse < CRATE_STRENGTH then return end
  local x, y = crate:center()
  for side = 1, 4 do
    local out = rt.vec(CRATE_SIZE / 2 - 3, 0):rotated(crate.angle + side * math.pi / 2)
    self:add_bar(x + out.x, y + out.y, CRATE_SIZE - 4, 5, {
      angle = out:angle() + math.pi / 2, mass = 0.05, color = WOOD,
      vx = crate.vx + 8 * out.x, vy = crate.vy + 8 * out.y - 150, spin = math.random(-12, 12),
      layer = "debris", ignore = { "debris", "driver", "car" },
    })
  end
  crate:remove()
  dust.burst(x, y, 8, 180, WOOD)
  sounds.play("crack")
end

function Props:draw()
  local left, right, track_y = table.unpack(self.ferry.track)
  paint.stick(left, track_y, right, track_y, 3, STEEL)
  for side = -100, 100, 200 do
    local x, y = paint.point(self.ferry.deck, side, 11)
    paint.stick(x, y, x, y, 16, "#6f6896")
  end
  for _, stand in ipairs(self.stands) do
    for side = -1, 1, 2 do
      local spread = side * (14 + (stand.floor - stand.y) / 7)
      paint.stick(stand.x, stand.y, stand.x + spread, stand.floor + 4, 5, "#6f6896")
    end
  end
  for _, bar in ipairs(self.bars) do paint.bar(bar) end
  for _, hub in ipairs(self.stands) do paint.stick(hub.x, hub.y, hub.x, hub.y, 7, STEEL) end
  for _, crate in ipairs(self.crates) do
    if not crate.removed then paint.body("crate", crate) end
  end
end

return Props
