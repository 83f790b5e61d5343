---@meta

---@class rt.CameraOptions
---@field x? number The point of the world at the middle of the view. Assigning it jumps there.
---@field y? number
---@field zoom? number 1 by default.
---@field angle? number Clockwise, about its middle. The world seems to turn the other way.
---@field lag? number Seconds in which `follow` closes about two thirds of the gap. 0 by default.
---@field limits? number[] The part of the world that may show, as {x, y, w, h}.
---@field viewport? number[] The part of the screen to draw in, as {x, y, w, h}.

---A view of the world. Its options are also fields.
---@class rt.Camera: rt.CameraOptions
local camera = {}

---@param options? rt.CameraOptions
---@return rt.Camera
function rt.gfx.camera(options) end

---Moves towards a point; call it once a tick. A camera with no position yet jumps there.
---@param x number
---@param y number
function camera:follow(x, y) end

---Shakes the picture, less and less. A weaker shake does not cut a stronger one short.
---@param pixels number
---@param seconds? number 0.3 by default.
function camera:shake(pixels, seconds) end

---Later drawing is in the world's coordinates, until `detach` or the end of the frame.
---@param parallax? number Below 1 for a background that scrolls more slowly.
function camera:attach(parallax) end

---Later drawing is in the screen's coordinates again.
function camera:detach() end

---The point of the world that shows at a point of the screen, such as the mouse.
---@param x number
---@param y number
---@return number x
---@return number y
function camera:to_world(x, y) end

---Where on the screen a point of the world shows.
---@param x number
---@param y number
---@return number x
---@return number y
function camera:to_screen(x, y) end

---Another name for `to_screen`.
---@param x number
---@param y number
---@return number x
---@return number y
function camera:to_canvas(x, y) end

---The part of the world that shows; for a turned camera, the rectangle around that.
---@return number x
---@return number y
---@return number w
---@return number h
function camera:visible() end
