---@meta

---Drawing, inside rt.draw. A colour that is left out is white.
---@class rt.gfx
rt.gfx = {}

---Paints over all that is within the clip.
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

---@param points number[] x, y, x, y and so on, for 3 to 1,024 points. It may be concave.
---@param color? rt.Color
---@param thickness? number Draws only an outline, centred on the edges.
function rt.gfx.polygon(points, color, thickness) end

---Keeps later drawing within a rectangle of the canvas, whatever the camera. With no arguments it
---lifts the clip, as each frame does.
---@param x? number
---@param y? number
---@param w? number
---@param h? number
function rt.gfx.clip(x, y, w, h) end

---"add" lightens, as light does, and "multiply" darkens, as shadow does.
---@alias rt.Blend "alpha"|"add"|"multiply"

---Sets how later drawing mixes with what is there. Each frame starts with "alpha".
---@param mode? rt.Blend "alpha" by default.
function rt.gfx.blend(mode) end

---The canvas's size. It works outside rt.draw too.
---@return integer width
---@return integer height
function rt.gfx.size() end
