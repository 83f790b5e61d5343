---@meta

---"#rgb", "#rrggbb", "#rrggbbaa", or red, green, blue and an optional alpha from 0 to 1.
---@alias rt.Color string|number[]

---@class rt
---@field tick integer 0 while loading, 1 in the first update.
---@field time number Seconds of play: tick × dt.
---@field args string[] What follows `--` on the command line.
---@field init? fun() Called once, after the top level.
---@field update? fun(dt: number) Called each tick.
---@field draw? fun(alpha: number) Called each frame, `alpha` of the way from the tick before.
---@field reloaded? fun() Called after each reload.
---@field physics rt.physics
rt = {}

---@class rt.Config
---@field title? string The window's title. The main file's name by default.
---@field width? integer Of the canvas. 800 by default.
---@field height? integer Of the canvas. 600 by default.
---@field tick_rate? number Ticks a second. 60 by default.
---@field pixel_art? boolean Scale the canvas by whole numbers, with no smoothing.
---@field id? string Names the game's saves.

---Changes the options that are given, and leaves the rest.
---@param options rt.Config
function rt.config(options) end

---Ends the game at once. It does not return.
---@param status? integer|boolean The exit status, 0 by default.
function rt.quit(status) end

---Starts the game from scratch once this callback has returned.
function rt.restart() end

---Returns `build(...)`. While the result is in use, each reload builds it again and merges.
---@generic T
---@param build fun(...): T It builds a table or a world from its arguments alone.
---@param ... any
---@return T
function rt.build(build, ...) end

---@class rt.input
rt.input = {}

---@param name string A key or an action.
---@param player? integer From 1 to 4. Any player by default.
---@return boolean
function rt.input.down(name, player) end

---Whether it went down since the last tick.
---@param name string A key or an action.
---@param player? integer
---@return boolean
function rt.input.pressed(name, player) end

---Whether it went up since the last tick.
---@param name string A key or an action.
---@param player? integer
---@return boolean
function rt.input.released(name, player) end

---@param negative string
---@param positive string
---@param player? integer
---@return number value From -1 to 1.
function rt.input.axis(negative, positive, player) end

---WASD, the arrows and the direction pad, as a vector no longer than 1.
---@param player? integer
---@return number dx
---@return number dy
function rt.input.direction(player) end

---In canvas pixels.
---@return number x
---@return number y
function rt.input.mouse() end

---Names actions, each for a key or a list of keys.
---@param actions table<string, string|string[]>
function rt.input.bind(actions) end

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

---The game's folder.
---@class rt.fs
rt.fs = {}

---The file's bytes. It is an error if they cannot be read.
---@param path string
---@return string
function rt.fs.read(path) end

---The names in a folder, sorted, without hidden ones.
---@param folder? string The game's own by default.
---@return string[]
function rt.fs.list(folder) end
