---@meta

---Drawing, inside rt.draw. A colour that is left out is white. A shape whose size or thickness is
---zero or negative draws nothing.
---@class rt.gfx
rt.gfx = {}

---Paints over all that is within the clip.
---@param color? rt.Color By default black on the screen, and transparent on a canvas.
function rt.gfx.clear(color) end

---@param x number
---@param y number
---@param w number
---@param h number
---@param color? rt.Paint
---@param thickness? number Draws only an outline, inside the shape.
function rt.gfx.rect(x, y, w, h, color, thickness) end

---@param x number
---@param y number
---@param w number
---@param h number
---@param r number The radius of the corners, which is kept to what fits.
---@param color? rt.Paint
---@param thickness? number Draws only an outline, inside the shape.
function rt.gfx.rounded_rect(x, y, w, h, r, color, thickness) end

---@param x number
---@param y number
---@param r number
---@param color? rt.Paint
---@param thickness? number Draws only an outline, inside the shape.
function rt.gfx.circle(x, y, r, color, thickness) end

---@param x number
---@param y number The centre.
---@param rx number
---@param ry number
---@param color? rt.Paint
---@param thickness? number Draws only an outline, inside the shape.
function rt.gfx.ellipse(x, y, rx, ry, color, thickness) end

---A slice of a disc, between two angles. 0 is to the right, and they grow clockwise.
---@param x number
---@param y number
---@param r number
---@param from number
---@param to number
---@param color? rt.Paint
---@param thickness? number Draws only a band along the rim, inside it.
function rt.gfx.arc(x, y, r, from, to, color, thickness) end

---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param color? rt.Paint
---@param thickness? number 1 by default.
function rt.gfx.line(x1, y1, x2, y2, color, thickness) end

---@param points number[] x, y, x, y and so on, for 3 to 1,024 points. It may be concave.
---@param color? rt.Paint
---@param thickness? number Draws only an outline, centred on the edges.
function rt.gfx.polygon(points, color, thickness) end

---A line through all the points, with round joins and ends. Its overlaps are not darker.
---@param points number[] x, y, x, y and so on, for up to 1,024 points.
---@param color? rt.Paint
---@param thickness? number 1 by default.
function rt.gfx.polyline(points, color, thickness) end

---@alias rt.Paint rt.Color|rt.Gradient

---@class rt.GradientOptions
---@field colors rt.Color[] 2 to 8, evenly spaced.
---@field angle? number The direction in which they run. 0 is to the right; by default, down.
---@field radial? boolean They run from the middle outwards.

---Stands in for the colour of a shape, and spans that shape's bounds. Its options are also fields.
---@class rt.Gradient: rt.GradientOptions

---@param options rt.GradientOptions
---@return rt.Gradient
function rt.gfx.gradient(options) end

---@class rt.PushOptions
---@field x? number Where 0, 0 goes.
---@field y? number
---@field angle? number Clockwise, about that point.
---@field scale? number
---@field scale_x? number Multiplies `scale`.
---@field scale_y? number

---Moves, turns and scales all later drawing, until rt.gfx.pop. Up to 64 can be nested.
---@param options? rt.PushOptions
function rt.gfx.push(options) end

---Undoes the last rt.gfx.push. Each must be undone before rt.draw ends.
function rt.gfx.pop() end

---@class rt.MaskOptions
---@field invert? boolean Later drawing shows only where the shape is not.

---Keeps later drawing to where `shape` draws, in proportion to its alpha. It replaces any earlier
---mask. With no arguments it lifts the mask, as each frame does.
---@param shape? function Draws anything. What it draws does not show.
---@param options? rt.MaskOptions
function rt.gfx.mask(shape, options) end

---Keeps later drawing within a rectangle of the screen or canvas, whatever the camera and the
---transforms. With no arguments it lifts the clip, as each frame does.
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

---The screen's size, as rt.config has set it. It works outside rt.draw too.
---@return integer width
---@return integer height
function rt.gfx.size() end
