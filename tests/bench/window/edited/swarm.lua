-- A game that is all Lua: 1,000 objects of a class with small methods, which make temporary vectors.
-- Five are spawned and five dropped in each tick. It hurries to the tick that its argument gives,
-- and then prints the processor time of a tick in microseconds, and from then on what the oldest
-- object has from its constructor.
local last_hurried = tonumber(rt.args[1] or 1)
rt.config { tick_rate = 1000 }

local Vector = {}
Vector.__index = Vector

local function vector(x, y) return setmetatable({ x = x, y = y }, Vector) end

function Vector.__add(a, b) return vector(a.x + b.x, a.y + b.y) end

function Vector:scaled(by) return vector(self.x * by, self.y * by) end

function Vector:length() return math.sqrt(self.x * self.x + self.y * self.y) end

local Bat = {}
Bat.__index = Bat

function Bat.new(x, y)
  local self = setmetatable({}, Bat)
  self.position, self.velocity = vector(x, y), vector(math.random(-50, 50), math.random(-50, 50))
  self.armour = 0 -- constructor
  return self
end

function Bat:is_far() return self.position:length() > 1000 end

function Bat:turn() self.velocity = self.velocity:scaled(-1) end

function Bat:update(dt)
  self.position = self.position + self.velocity:scaled(dt)
  if self:is_far() then self:turn() end
end

local bats, next_slot, seconds, reported = {}, 0, 0, false

function rt.update(dt)
  local start = os.clock()
  -- The first 500 live for ever, so that an edit must also reach objects from the very start.
  for _ = 1, #bats < 1000 and 100 or 5 do
    next_slot = next_slot % 500 + 1
    bats[#bats < 1000 and #bats + 1 or 500 + next_slot] = Bat.new(math.random(800), math.random(600))
  end
  for _, bat in ipairs(bats) do
    bat:update(dt)
  end
  if rt.tick <= last_hurried then seconds = seconds + os.clock() - start end
  if rt.tick == last_hurried then rt.config { tick_rate = 60 } end
end

function rt.draw()
  if rt.tick < last_hurried then return end
  print(reported and bats[1].armour or 1e6 * seconds / last_hurried)
  reported = true
end
