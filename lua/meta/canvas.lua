---@meta

---A picture off the screen. It keeps its content from one frame to the next, but that content is
---not game state. `blank` tells when it must be painted: at first, and after a rewind or an edit.
---@class rt.Canvas
---@field width integer
---@field height integer
---@field blank boolean It is empty. Outside rt.draw it is always true.
local canvas = {}

---Makes a transparent canvas. It works outside rt.draw too.
---@param w? integer Up to 8,192. With no arguments it has the screen's size.
---@param h? integer
---@return rt.Canvas
function rt.gfx.canvas(w, h) end

---Later drawing goes into the canvas, with no camera, transform, clip or mask. The blend and the
---shader stay as they are. Canvases can be attached within one another.
function canvas:attach() end

---Goes back to where drawing went before, with its camera, transforms, clip and mask. It must be
---called before rt.draw ends.
function canvas:detach() end

---@param x number
---@param y number
---@param options? rt.DrawOptions
function canvas:draw(x, y, options) end

---A picture whose pixels are game state, so they rewind and replay. The top-left pixel is 0, 0.
---@class rt.Pixels
---@field width integer
---@field height integer
local pixels = {}

---Makes transparent pixels of a size, or a copy of an image file's.
---@param w integer|string Up to 8,192; or the file's path.
---@param h? integer
---@return rt.Pixels
function rt.gfx.pixels(w, h) end

---Each channel is from 0 to 1. Outside the picture they are all 0.
---@param x number Any fraction is dropped.
---@param y number
---@return number r
---@return number g
---@return number b
---@return number a
function pixels:get(x, y) end

---Replaces one pixel, with no blending. Outside the picture it does nothing.
---@param x number
---@param y number
---@param color rt.Color|number A colour, or its red.
---@param ... number After a red: green, blue and, if it is not 1, alpha.
function pixels:set(x, y, color, ...) end

---As `set`, for a rectangle.
---@param x number
---@param y number
---@param w number
---@param h number
---@param color rt.Color|number
---@param ... number
function pixels:fill(x, y, w, h, color, ...) end

---@param x number
---@param y number
---@param options? rt.DrawOptions
function pixels:draw(x, y, options) end

---Anything that can be drawn as a picture.
---@alias rt.Texture rt.Image|rt.Canvas|rt.Pixels
