-- The last screen, over the game that it ends.
local best = require "best"
local controls = require "controls"
local hud = require "hud"
local stage = require "stage"

---@class Over: rt.Scene
---@field game Game
---@field old_best integer
---@field shown number From 0 to 1. Buttons wait for it, since the players are still pressing them.
---@field timers rt.Timers
local over = {}

---@param game Game
function over:enter(game)
  self.game, self.old_best, self.shown, self.timers = game, best.read(), 0, rt.timers()
  game.shots = {} -- The score is final.
  if game.score > self.old_best then best.write(game.score) end
  self.timers:tween(0.8, self, { shown = 1 }, { ease = "out", delay = 0.5 })
end

---@param dt number
function over:update(dt)
  self.timers:update(dt)
  self.game:advance(dt)
  if self.shown == 1 and controls.starter() then stage.scenes:switch(stage.title) end
end

function over:draw()
  local score, drop = self.game.score, 500 * (self.shown - 1)
  hud.veil(0.75 * self.shown)
  hud.line("GAME OVER", 190 + drop, 56, hud.WHITE)
  hud.line(("%d points, in wave %d"):format(score, self.game.wave), 265 + drop, 24, hud.WHITE)
  local verdict = score > self.old_best and "A new best!" or "Best " .. self.old_best
  hud.line(verdict, 305 + drop, 22, hud.GOLD)
  if self.shown == 1 then hud.line("Click, or press start", 390, 18, hud.DIM) end
end

return over
