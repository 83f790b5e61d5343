-- The course: its ground, and all that stands on it.
local Bridge = require "bridge"
local Car = require "car"
local Driver = require "driver"
local Props = require "props"
local paint = require "paint"
local terrain = require "terrain"

local GRAVITY = 900
local PLANKS = 16 -- Add one while you play, and the bridge hangs lower.

-- Each stretch of ground is a smooth line through these points, with a cliff at each end.
local STRETCHES = {
  { -900, -520, -420, -40, -150, 0, 250, 0, 560, -50, 850, 20, 1150, -70, 1450, 0, 1620, 10,
    1950, 10, 2250, -60, 2500, -60 },
  { 3000, -60, 3250, -60, 3560, 30, 3750, 40, 4100, 40, 4400, -30, 4650, 40, 4800, 50, 5250, 50,
    5500, -40, 5700, -60, 6000, 60, 6200, 40, 6380, -30 },
  { 6600, 50, 6950, 110, 7300, 60, 7600, 20, 7800, 20, 8100, 20, 8400, -70, 8700, -20, 9000, -20 },
  { 9700, -20, 9950, -20, 10200, 60, 10520, -130, 10800, 70, 11060, -40, 11260, 50, 11450, -20,
    11600, -20, 11900, 30, 12100, 30, 12900, 30, 13300, -520 },
}
local BEACONS = { 0, 2280, 3180, 5700, 6950, 8700, 9880 }
local CRYSTALS = { -- Each is x, and the height above the ground.
  { 560, 60 }, { 850, 55 }, { 1230, 95 }, { 1900, 50 }, { 2750, 30 }, { 3480, 80 }, { 4400, 60 },
  { 5080, 120 }, { 6000, 55 }, { 6500, 120 }, { 7000, 55 }, { 7950, 50 }, { 8480, 95 },
  { 9350, 60 }, { 10660, 150 }, { 11260, 45 },
}

---@class Course
---@field world rt.World
---@field ground number[][] The points of each stretch.
---@field car Car
---@field driver Driver
---@field bridge Bridge
---@field props Props
---@field crystals rt.Body[]
---@field beacons number[] The x of each.
---@field base_x number
local Course = { DEEPEST = 520 }
Course.__index = Course

---@param beacon integer Where the car starts.
---@return Course
function Course.new(beacon)
  local world = rt.physics.world{ gravity = { 0, GRAVITY } }
  local ground = {}
  for i, stretch in ipairs(STRETCHES) do ground[i] = terrain.add(world, stretch) end

  local props = Props.new(world)
  props:add_crates(1780, 10, 4)
  props:add_scaffold(3920, 40)
  props:add_seesaw(5020, 50)
  props:add_crates(7720, 20, 3)
  props:add_mill(8010, 20)
  props:add_ferry(9000, 9700, -20)
  props:add_scaffold(11525, -20)

  local crystals = {}
  for i, at in ipairs(CRYSTALS) do
    crystals[i] = world:circle{
      x = at[1], y = terrain.height(ground, at[1]) - at[2], r = 22, data = i,
      sensor = true, layer = "crystal", ignore = { "default", "crate", "debris", "ground" },
    }
  end

  local bridge = Bridge.new(world, 2500, 3000, -60, PLANKS)
  local car = Car.new(world, BEACONS[beacon], terrain.height(ground, BEACONS[beacon]) - 52)
  return setmetatable({
    world = world, ground = ground, props = props, crystals = crystals, bridge = bridge,
    car = car, driver = Driver.new(world, car.chassis), beacons = BEACONS, base_x = 12250,
  }, Course)
end

---@param dt number
function Course:step(dt)
  self.props:update(dt)
  self.world:step(dt)
  self.car:raise_dust()
end

---@param camera rt.Camera
function Course:draw(camera)
  self.bridge:draw()
  self.props:draw()
  for i, crystal in ipairs(self.crystals) do
    if not crystal.removed then
      paint.sprite("crystal", crystal.x, crystal.y + 4 * math.sin(3 * rt.time + i))
    end
  end
  for _, points in ipairs(self.ground) do terrain.draw(points, camera) end
  self.driver:draw()
  self.car:draw()
end

return Course
