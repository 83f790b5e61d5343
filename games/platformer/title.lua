-- The first screen: the name and the best time, over the start of the first level.
local Level = require "level"
local best = require "best"
local stage = require "stage"
local text = require "text"

---@class Title: rt.Scene
---@field level Level
---@field best? number
local title = {}

function title:enter()
  self.level = Level.new(1)
  self.best = best.read()
end

function title:leave() self.level = nil end

---@param dt number
function title:update(dt)
  self.level.fox:move(dt)
  if rt.input.pressed("start") then
    stage.fade_to("play", { level = 1, seconds = 0, coins = 0, falls = 0 })
  end
end

function title:draw()
  local width, height = rt.gfx.size()
  local camera = rt.gfx.camera{ x = width / 2, y = self.level.map.height - height / 2 }
  camera:attach()
  self.level:draw_back()
  self.level.fox:draw()
  camera:detach()

  text.draw("Fox Trot", width / 2, 20, { scale = 4, color = "#ffa24d", wave = 2 })
  if self.best then
    text.draw("Best " .. text.clock(self.best), width / 2, 66, { color = text.GOLD })
  end
  if rt.time % 1 < 0.7 then text.draw("Press space", width / 2, 150) end
  text.draw("M mutes   Esc gives up", width / 2, 165, { color = "#f2c27a" })
end

return title
