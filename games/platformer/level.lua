-- A level: a Tiled map, the bodies that come from it, and a fox.
--
-- The tilesets say what is solid, one-way or a sensor, and give each kind of thing its class.
local Fox = require "fox"
local text = require "text"

---@class Level
---@field map rt.Map
---@field world rt.World
---@field things rt.Body[] What the layer "things" has made. Each one's `data` is its object.
---@field signs rt.MapObject[]
---@field fox Fox
---@field checkpoint rt.Vec
---@field time number
local Level = { FILES = { "maps/meadow.tmx", "maps/ridge.tmx" } }
Level.__index = Level

---@param number integer
---@return Level
function Level.new(number)
  local map = rt.map.load(Level.FILES[number])
  local world = rt.physics.world{ bounds = { 0, -200, map.width, map.height + 200 } }
  local things = {}
  for _, body in ipairs(map:add_to(world)) do
    if body.data.layer == "things" then things[#things + 1] = body end
    if body.data.class == "lift" then body.type = "kinematic" end
  end
  local start = assert(map:object("start"), "the map needs a point named 'start'")
  return setmetatable({
    map = map,
    world = world,
    things = things,
    signs = map:objects("signs"),
    fox = Fox.new(world, start),
    checkpoint = rt.vec(start.x, start.y),
    time = 0,
  }, Level)
end

---@return integer
function Level.count_coins()
  local count = 0
  for _, file in ipairs(Level.FILES) do
    for _, object in ipairs(rt.map.load(file):objects("things")) do
      if object.class == "coin" then count = count + 1 end
    end
  end
  return count
end

---A lift goes to the point that its property `to` names and back, in `seconds`.
---@param dt number
function Level:move_lifts(dt)
  self.time = self.time + dt
  for _, body in ipairs(self.things) do
    local lift = body.data
    if lift.class == "lift" then
      local far = assert(self.map:object(lift.properties.to), "a lift's `to` must be an object")
      local share = (1 - math.cos(2 * math.pi * self.time / lift.properties.seconds)) / 2
      local goal = rt.vec(lift.x, lift.y):lerp(rt.vec(far.x, far.y), share)
      body:push(goal.x - body.x, goal.y - body.y)
    end
  end
end

---Draws all that is behind the fox.
function Level:draw_back()
  for _, layer in ipairs { "backdrop", "trees", "plants", "ground" } do
    self.map:draw(layer)
  end
  for _, body in ipairs(self.things) do
    if body.data.class == "lift" then
      self.map:draw_tile(body.data, body:draw_position())
    elseif body.data.tile and not body.removed then
      self.map:draw_tile(body.data)
    end
  end
end

function Level:draw_front()
  self.map:draw("water")
  for _, sign in ipairs(self.signs) do
    text.draw(sign.text or "", sign.x + sign.w / 2, sign.y)
  end
end

return Level
