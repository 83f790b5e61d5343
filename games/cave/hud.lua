-- Hearts, the braziers' tally and the keys. They are drawn after the shader, and so stay crisp.
local braziers = require "braziers"
local dialogue = require "dialogue"

local icon = rt.gfx.image("images/brazier.png")

local hud = {}

---@param hearts integer
---@param most_hearts integer
function hud.draw(hearts, most_hearts)
  local width, height = rt.gfx.size()
  local full, empty = ("♥"):rep(hearts), ("♥"):rep(most_hearts - hearts)
  rt.gfx.text({ full, { empty, color = "#3b3347" } }, 20, 10, {
    size = 34, color = "#ff5a5a", outline = "#1a0f16",
  })

  icon:draw(width - 122, 14, { scale = 0.75 })
  local tally = ("%d/%d"):format(braziers.count_lit(), #braziers.all)
  rt.gfx.text(tally, width - 22, 16, { size = 28, align = "right", outline = "#1a0f16" })

  if dialogue.is_open() then return end
  rt.gfx.text(dialogue.words().help, width / 2, height - 32, {
    size = 15, align = "center", color = "#cfc8dc", shadow = "#000",
  })
end

return hud
