-- The braziers, which a swing of the torch sets alight.
local effects = require "effects"
local level = require "level"

local LIGHT, KINDLING_DISTANCE = 440, 48

local image = rt.gfx.image("images/brazier.png")

---@class Brazier
---@field body rt.Body
---@field fire Fire
---@field lit boolean
---@field blaze number Grows from 0 to 1 once it is lit.

local braziers = {}
braziers.all = {} ---@type Brazier[]

for i, at in ipairs(level.places("F")) do
  local body = level.world:circle{ x = at.x, y = at.y, r = 18, layer = "prop" }
  local fire = effects.add_fire("brazier at " .. tostring(at), 2.4)
  braziers.all[i] = { body = body, fire = fire, lit = false, blaze = 0 }
end

---@param point rt.Vec
function braziers.kindle(point)
  for _, brazier in ipairs(braziers.all) do
    if not brazier.lit and point:distance(brazier.body) < KINDLING_DISTANCE then
      brazier.lit = true
      effects.sparks:emit(120, brazier.body.x, brazier.body.y - 12)
      effects.play("kindle")
    end
  end
end

---@return integer
function braziers.count_lit()
  local count = 0
  for _, brazier in ipairs(braziers.all) do
    if brazier.lit then count = count + 1 end
  end
  return count
end

---@return boolean
function braziers.all_lit() return braziers.count_lit() == #braziers.all end

---@param dt number
function braziers.update(dt)
  for _, brazier in ipairs(braziers.all) do
    if brazier.lit then
      brazier.blaze = brazier.blaze + (1 - brazier.blaze) * 4 * dt
      effects.burn(brazier.fire, brazier.body.x, brazier.body.y - 14, LIGHT * brazier.blaze)
    end
  end
end

function braziers.draw()
  for _, brazier in ipairs(braziers.all) do
    local x, y = brazier.body.x, brazier.body.y
    rt.gfx.ellipse(x, y + 16, 22, 8, "#00000050")
    image:draw(x, y, { pivot_x = 26, pivot_y = 30 })
  end
end

return braziers
