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
---@field fullscreen? boolean F11 also turns it on and off.
---@field pointer? boolean False hides the mouse pointer over the window.
---@field dead_zone? number The share of a stick's or trigger's travel that reads 0. 0.2 by default.
---@field id? string Names the game's saves. The name of its folder or file by default.

---Changes the options that are given, and leaves the rest.
---@param options rt.Config
function rt.config(options) end

---Ends the game at once. It does not return.
---@param status? integer|boolean The exit status, 0 by default.
function rt.quit(status) end

---Starts the game from scratch once this callback has returned.
function rt.restart() end

---Inside rt.draw: the seconds that the game takes, averaged over about a second.
---@return number update A tick, without its physics.
---@return number physics A tick's calls of world:step.
---@return number draw A frame.
function rt.timing() end

---Returns `build(...)`. While the result is in use, each reload builds it again and merges.
---@generic T
---@param build fun(...): T It builds a table or a world from its arguments alone.
---@param ... any
---@return T
function rt.build(build, ...) end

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
