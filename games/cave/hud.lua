-- Hearts, the braziers' tally and the keys. They are drawn after the shader, and so stay crisp.
local braziers = require "braziers"
local dialogue = require "dialogue"
local settings = require "settings"

local icon = rt.gfx.image("images/brazier.png")

local hud = {}

---@return string keys Such as "WASD", or "Up/Left/Down/Right".
local function walking_keys()
  local labels = {}
  for i, action in ipairs { "up", "left", "down", "right" } do
    labels[i] = settings.label(action)
  end
  local joined = table.concat(labels)
  return utf8.len(joined) == #labels and joined or table.concat(labels, "/")
end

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
  local help = dialogue.words().help(walking_keys(), settings.label("swing"))
  rt.gfx.text(help, width / 2, height - 32, {
    size = 15, align = "center", color = "#cfc8dc", shadow = "#000",
  })
end

return hud
