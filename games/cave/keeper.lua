-- The keeper of the cave, who explains the task and gives thanks for it.
local braziers = require "braziers"
local dialogue = require "dialogue"
local effects = require "effects"
local level = require "level"
local settings = require "settings"

local TALKING_DISTANCE = 110

local image = rt.gfx.image("images/keeper.png")
local at = level.places("K")[1]

local keeper = { thanked = false }

level.world:circle{ x = at.x, y = at.y, r = 16, layer = "prop" }
effects.lights:add{ x = at.x + 17, y = at.y - 10, radius = 130, color = "#6fc8ff", intensity = 0.3 }

---@param visitor rt.Point
function keeper.update(visitor)
  local asked = rt.input.pressed("talk") and at:distance(visitor) < TALKING_DISTANCE
  if braziers.all_lit() and (asked or not keeper.thanked) then
    keeper.thanked = true
    dialogue.say("thanks")
  elseif asked then
    dialogue.say("task")
  end
end

function keeper.draw()
  rt.gfx.ellipse(at.x, at.y + 14, 19, 7, "#00000050")
  image:draw(at.x, at.y, { pivot_x = 26, pivot_y = 46 })
end

---Call it with no camera attached.
---@param visitor rt.Point
---@param camera rt.Camera
function keeper.draw_prompt(visitor, camera)
  if at:distance(visitor) >= TALKING_DISTANCE then return end
  local x, y = camera:to_canvas(at.x, at.y - 78)
  local options = { align = "center", outline = "#000", angle = math.sin(rt.time * 3) * 0.06 }
  rt.gfx.text(dialogue.words().talk(settings.label("talk")), x, y, options)
end

return keeper
