-- Shows one screen at a time, and fades from each to the next.
local FADE_SECONDS = 0.25

local stage = {}

stage.screens = {} ---@type table<string, rt.Scene>

local scenes, timers = rt.scenes(), rt.timers()
local curtain = { darkness = 1, closing = false }

---@param name string
---@param run? Run For the screen's `enter`.
function stage.show(name, run)
  scenes:switch(stage.screens[name], run)
  curtain.closing = false
  timers:tween(FADE_SECONDS, curtain, { darkness = 0 })
end

---@param name string
---@param run? Run
function stage.fade_to(name, run)
  if curtain.closing then return end
  curtain.closing = true
  timers:clear()
  timers:tween(FADE_SECONDS, curtain, { darkness = 1 }, {
    done = function() stage.show(name, run) end,
  })
end

---@param dt number
function stage.update(dt)
  timers:update(dt)
  scenes:update(dt)
end

function stage.draw()
  scenes:draw()
  local width, height = rt.gfx.size()
  rt.gfx.rect(0, 0, width, height, { 0.17, 0.12, 0.23, curtain.darkness })
end

return stage
