-- Glow: a twin-stick shooter for one or two. Hold out against the waves.
--
-- Leave it running while you edit: the enemies are at the top of enemies.lua, the ships' feel is in
-- ship.lua, and the pillars are in field.lua.
rt.config{ title = "Glow", id = "glow", width = 960, height = 540 }

local stage = require "stage"

stage.title, stage.play = require "title", require "play"
stage.pause, stage.over = require "pause", require "over"

rt.audio.music("sounds/theme.ogg"):play{ loop = true, volume = 0.45 }

function rt.init() stage.scenes:switch(stage.title) end

function rt.update(dt)
  if rt.input.pressed("m") then rt.audio.volume(rt.audio.volume() > 0 and 0 or 1) end
  stage.scenes:update(dt)
end

function rt.draw(alpha) stage.scenes:draw(alpha) end
