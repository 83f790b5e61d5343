-- The first screen.
local Sparks = require "sparks"
local best = require "best"
local controls = require "controls"
local hud = require "hud"
local light = require "light"
local stage = require "stage"

local COLORS = { "#ff4fa3", "#ffb03a", "#a877ff", "#4ff0ff" }

---@class ArenaTitle: rt.Scene
---@field best integer
---@field sparks Sparks
---@field timers rt.Timers
local title = {}

function title:enter()
  self.best, self.sparks, self.timers = best.read(), Sparks.new(), rt.timers()
  self.timers:every(0.3, function()
    local width, height = rt.gfx.size()
    local at, color = rt.vec(math.random(width), math.random(height)), COLORS[math.random(#COLORS)]
    self.sparks:burst(at, 40, 320, color)
    self.sparks:ring(at, 60, color)
  end)
end

---@param dt number
function title:update(dt)
  self.timers:update(dt)
  self.sparks:update(dt)
  local device = controls.starter()
  if device then stage.scenes:switch(stage.play, device) end
end

function title:draw()
  rt.gfx.clear("#0a0c1e")
  rt.gfx.blend("add")
  self.sparks:draw()
  light.halo(rt.gfx.size() / 2, 180, 360, "#4f7dff", 0.6 + 0.1 * math.sin(rt.time * 2))
  hud.line("G L O W", 180, 104, "#bff8ff")
  rt.gfx.blend()
  if self.best > 0 then hud.line("Best " .. self.best, 270, 22, hud.GOLD) end
  if rt.time % 1 < 0.7 then hud.line("Click, or press start", 345, 24, hud.WHITE) end
  hud.line("WASD moves  ·  the mouse aims and fires  ·  space bombs", 440, 15, hud.DIM)
  hud.line("On a pad: the sticks move and fire  ·  a trigger bombs", 465, 15, hud.DIM)
  hud.line("Esc pauses  ·  M mutes", 490, 15, hud.DIM)
end

return title
