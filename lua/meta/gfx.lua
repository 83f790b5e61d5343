---@meta

---Drawing, inside rt.draw. A colour that is left out is white.
---@class rt.gfx
rt.gfx = {}

---@param color? rt.Color Black by default.
function rt.gfx.clear(color) end

---@param x number
---@param y number
---@param w number
---@param h number
---@param color? rt.Color
---@param thickness? number Draws only an outline, inside the shape.
function rt.gfx.rect(x, y, w, h, color, thickness) end

---@param x number
---@param y number
---@param r number
---@param color? rt.Color
---@param thickness? number Draws only an outline, inside the shape.
function rt.gfx.circle(x, y, r, color, thickness) end

---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param color? rt.Color
---@param thickness? number 1 by default.
function rt.gfx.line(x1, y1, x2, y2, color, thickness) end

---@class rt.TextOptions
---@field color? rt.Color
---@field size? number 16 by default. A line is 1.25 times as high.
---@field width? number Lines wrap at it.
---@field align? "left"|"center"|"right" Within `width`, or else about x.

---@param text string|number UTF-8.
---@param x number
---@param y number The top of the first line.
---@param options? rt.TextOptions
function rt.gfx.text(text, x, y, options) end
