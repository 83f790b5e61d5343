-- Fox Trot: run to the flag in two levels, against the clock.
--
-- Leave it running while you edit: the feel is at the top of fox.lua, and the levels are in maps/.
rt.config{ title = "Fox Trot", id = "fox-trot", width = 320, height = 180, pixel_art = true }

rt.input.bind{
  jump = { "space", "z", "w", "up", "pad_a" },
  start = { "space", "enter", "pad_a", "pad_start" },
  leave = { "escape", "pad_back" },
}

local stage = require "stage"

stage.screens = { title = require "title", play = require "play", results = require "results" }

rt.audio.music("sounds/theme.ogg"):play{ loop = true, volume = 0.5 }

function rt.init() stage.show("title") end

function rt.update(dt)
  if rt.input.pressed("m") then rt.audio.volume(rt.audio.volume() > 0 and 0 or 1) end
  stage.update(dt)
end

function rt.draw() stage.draw() end
