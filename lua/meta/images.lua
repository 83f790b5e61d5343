---@meta

---A picture from a PNG, JPEG, WebP, GIF, BMP, TGA or QOI file. It changes when its file is saved.
---@class rt.Image
---@field width integer
---@field height integer
local image = {}

---Loads a picture, or finds it again. It works outside rt.draw too.
---@param path string
---@return rt.Image
function rt.gfx.image(path) end

---@class rt.DrawOptions
---@field pivot_x? number The pixel of the picture that goes to x, y. It turns and scales about it.
---@field pivot_y? number
---@field angle? number Clockwise.
---@field scale? number
---@field scale_x? number Multiplies `scale`.
---@field scale_y? number
---@field flip_x? boolean Mirrors the picture where it lies.
---@field flip_y? boolean
---@field color? rt.Color A tint.
---@field alpha? number From 0 to 1.
---@field blend? rt.Blend For this picture alone.
---@field region? integer[] The part to draw, as {x, y, w, h}.
---@field flash? rt.Color|false Replaces the picture's own colours, by as much as its alpha.
---@field shader? rt.Shader|false For this picture alone.
---@field smooth? boolean It is blurred when enlarged. By default, unless the game is pixel art.

---@param x number
---@param y number The top left, unless there is a pivot.
---@param options? rt.DrawOptions
function image:draw(x, y, options) end

---@class rt.NineSliceOptions: rt.DrawOptions
---@field border? integer|integer[] One width, or {left, top, right, bottom}. A third by default.
---@field tile? boolean The edges and the middle repeat, and are not stretched.

---Draws a panel of any size, whose corners keep their shape. The option `scale` enlarges the
---border, and leaves the panel's size alone.
---@param picture rt.Texture
---@param x number
---@param y number
---@param w number
---@param h number
---@param options? rt.NineSliceOptions
function rt.gfx.nine_slice(picture, x, y, w, h, options) end

---A picture cut into equal frames, numbered from 1, row by row.
---@class rt.Sheet
---@field image rt.Image
---@field frame_width integer
---@field frame_height integer
---@field count integer
local sheet = {}

---@class rt.SheetOptions
---@field margin? integer Pixels before the first row and column.
---@field spacing? integer Pixels between frames.

---@param path string
---@param frame_width integer
---@param frame_height integer
---@param options? rt.SheetOptions
---@return rt.Sheet
function rt.gfx.sheet(path, frame_width, frame_height, options) end

---@param frame integer
---@param x number
---@param y number
---@param options? rt.DrawOptions
function sheet:draw(frame, x, y, options) end

---Frames of a sheet, shown in turn.
---@class rt.Animation
---@field time number Seconds played. Assign 0 to start again.
---@field fps number
---@field loop boolean
---@field frame integer The sheet's frame that shows now.
---@field done boolean It does not loop, and has reached its end.
local animation = {}

---@class rt.AnimationOptions
---@field frames? integer[] All of the sheet's by default. Repeat one to hold it longer.
---@field fps? number Frames a second. 10 by default.
---@field loop? boolean True by default.

---@param options? rt.AnimationOptions
---@return rt.Animation
function sheet:animation(options) end

---@param dt number
function animation:update(dt) end

---@param x number
---@param y number
---@param options? rt.DrawOptions
function animation:draw(x, y, options) end
