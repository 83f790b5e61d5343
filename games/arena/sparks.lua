-- Streaks and rings that fly out and fade. They touch nothing.
local light = require "light"

local DRAG, MOST_STREAKS = 4, 600

---@class Sparks
---@field streaks table[]
---@field rings table<table, true>
---@field timers rt.Timers
local Sparks = {}
Sparks.__index = Sparks

---@return Sparks
function Sparks.new()
  return setmetatable({ streaks = {}, rings = {}, timers = rt.timers() }, Sparks)
end

---@param at rt.Point
---@param count integer
---@param speed number
---@param color rt.Color
function Sparks:burst(at, count, speed, color)
  for _ = 1, math.min(count, MOST_STREAKS - #self.streaks) do
    local velocity = rt.vec(speed * (0.3 + math.random()), 0):rotated(2 * math.pi * math.random())
    local streak = { x = at.x, y = at.y, life = 0.3 + 0.4 * math.random(), color = color }
    streak.vx, streak.vy = velocity:unpack()
    table.insert(self.streaks, streak)
  end
end

---@param at rt.Point
---@param radius number
---@param color rt.Color
function Sparks:ring(at, radius, color)
  local ring = { x = at.x, y = at.y, radius = 0, strength = 1, color = color }
  self.rings[ring] = true
  self.timers:tween(0.2 + radius / 900, ring, { radius = radius, strength = 0 }, {
    ease = "out",
    done = function() self.rings[ring] = nil end,
  })
end

---@param dt number
function Sparks:update(dt)
  self.timers:update(dt)
  local streaks, kept = self.streaks, math.exp(-DRAG * dt)
  for i = #streaks, 1, -1 do
    local streak = streaks[i]
    streak.x, streak.y = streak.x + streak.vx * dt, streak.y + streak.vy * dt
    streak.vx, streak.vy, streak.life = streak.vx * kept, streak.vy * kept, streak.life - dt
    if streak.life <= 0 then table.remove(streaks, i) end
  end
end

function Sparks:draw()
  for _, streak in ipairs(self.streaks) do
    local x, y, thickness = streak.x, streak.y, math.min(streak.life * 6, 2)
    rt.gfx.line(x, y, x - streak.vx * 0.05, y - streak.vy * 0.05, streak.color, thickness)
  end
  for ring in pairs(self.rings) do
    light.halo(ring.x, ring.y, ring.radius * 1.6, ring.color, ring.strength)
    rt.gfx.circle(ring.x, ring.y, ring.radius, ring.color, 0.1 + ring.strength * ring.radius / 8)
  end
end

return Sparks
