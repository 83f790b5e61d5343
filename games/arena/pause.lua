-- Holds the game still.
local controls = require "controls"
local hud = require "hud"
local stage = require "stage"

local pause = {}

function pause.update()
  local starter = controls.starter()
  if starter then stage.play:adopt(starter) end
  if starter or rt.input.pressed("pause") then stage.scenes:pop() end
end

function pause.draw()
  hud.veil(0.7)
  hud.line("PAUSED", 250, 48, hud.WHITE)
  hud.line("Click, or press start", 310, 18, hud.DIM)
end

return pause
