-- The last screen: how the run went. It saves the best time.
local Level = require "level"
local best = require "best"
local stage = require "stage"
local text = require "text"

local sky = rt.gfx.image("images/dusk.png")

---@class Results: rt.Scene
---@field run Run
---@field best number
---@field record boolean
---@field all_coins integer
local results = {}

---@param run Run
function results:enter(run)
  self.run, self.all_coins = run, Level.count_coins()
  self.record = best.offer(run.seconds)
  self.best = best.read() or run.seconds
end

function results.update()
  if rt.input.pressed("start") then stage.fade_to("title") end
end

function results:draw()
  local run, middle = self.run, rt.gfx.size() / 2
  sky:draw(0, 0)
  local heading = self.record and "New best!" or "Home again!"
  text.draw(heading, middle, 24, { scale = 3, color = text.GOLD, wave = 2 })
  for i, row in ipairs {
    { "Time", text.clock(run.seconds) },
    { "Best", text.clock(self.best) },
    { "Coins", run.coins .. "/" .. self.all_coins },
    { "Falls", tostring(run.falls) },
  } do
    text.draw(row[1], middle - 44, 58 + 14 * i, { align = 0 })
    text.draw(row[2], middle + 44, 58 + 14 * i, { align = 1 })
  end
  if rt.time % 1 < 0.7 then text.draw("Press space", middle, 150) end
end

return results
