-- Writes in capitals from a sheet of letters, which starts at the space.
local ADVANCE, LINE_HEIGHT = 6, 11

local letters = rt.gfx.sheet("images/font.png", 7, 10)

local text = { GOLD = "#ffe45c" }

---@class TextStyle
---@field align? number 0 puts x at the left of each line, 0.5 (the default) at its middle, 1 right.
---@field scale? integer
---@field color? rt.Color
---@field wave? number Pixels by which the letters bob.

---@param words string
---@param x number
---@param y number
---@param style? TextStyle
function text.draw(words, x, y, style)
  style = style or {}
  local scale = style.scale or 1
  local options, step = { scale = scale, color = style.color }, ADVANCE * scale
  for line in words:upper():gmatch("[^\n]+") do
    local left = math.floor(x - #line * step * (style.align or 0.5))
    for i = 1, #line do
      local frame, bob = line:byte(i) - 31, (style.wave or 0) * math.sin(rt.time * 4 - i * 0.7)
      if frame >= 1 and frame <= letters.count then
        letters:draw(frame, left + (i - 1) * step, y + bob, options)
      end
    end
    y = y + LINE_HEIGHT * scale
  end
end

---@param seconds number
---@return string
function text.clock(seconds)
  local hundredths = math.floor(seconds * 100 + 0.5)
  return ("%d:%05.2f"):format(hundredths // 6000, hundredths % 6000 / 100)
end

return text
