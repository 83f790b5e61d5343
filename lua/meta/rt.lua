---@meta

---"#rgb", "#rgba", "#rrggbb", "#rrggbbaa", or red, green, blue and an optional alpha from 0 to 1.
---@alias rt.Color string|number[]

---@class rt
---@field tick integer Counts the updates: 0 while loading, and 1 in the first.
---@field time number Seconds of play: tick × dt.
---@field args string[] What follows `--` on the command line.
---@field init? fun() Called once, after the main file's top level has run.
---@field update? fun(dt: number) Called each tick.
---@field draw? fun(alpha: number) Called each frame. `alpha` goes from 0 (last tick) to 1 (this).
---@field reloaded? fun() Called after each reload.
---@field closing? fun(): boolean? Called when the player closes the window. True keeps it open.
---@field focused? fun(has_focus: boolean) Called when the window loses or regains the focus.
---@field physics rt.physics
rt = {}

---@class rt.Config
---@field title? string The window's title. The main file's name by default.
---@field icon? string An image file: the icon of the window, and of a game packed for Windows.
---@field width? integer The screen's width in pixels. 800 by default.
---@field height? integer The screen's height in pixels. 600 by default.
---@field tick_rate? number Ticks a second. 60 by default.
---@field pixel_art? boolean Scale the screen by whole numbers, with no smoothing.
---@field fullscreen? boolean Fill the screen. F11 also turns it on and off.
---@field pointer? boolean False hides the mouse pointer over the window.
---@field dead_zone? number The fraction of a stick's or trigger's travel that reads 0. Default 0.2.
---@field image_cache? integer MiB of decoded images to keep in memory. Default 128.
---@field watchdog? number Seconds that a tick, frame or load may run, unless packed. Default 2.
---@field memory? integer The most MiB that the game may hold, up to 2,048. Default 1,024.
---@field id? string Names the game's saves. The name of its folder or file by default.

---Changes the options that are given, and leaves the rest.
---@param options rt.Config
function rt.config(options) end

---Ends the game at once. It does not return.
---@param status? integer|boolean The exit status, 0 by default.
function rt.quit(status) end

---Starts the game from scratch once this callback has returned.
function rt.restart() end

---How long the game's work takes, in seconds, averaged over about a second. It works only inside
---rt.draw, because the result differs from run to run.
---@return number update One tick, not counting world:step.
---@return number physics One tick's calls of world:step.
---@return number draw One frame.
function rt.timing() end

---Calls `build(...)` and returns its result. For as long as the game holds that result, each reload
---calls the edited function with the same arguments, and merges the differences into it. Unlike
---with a plain call, an edited value wins even where the game has changed it too.
---@generic T
---@param build fun(...): T It builds a table or a world from its arguments alone.
---@param ... any
---@return T
function rt.build(build, ...) end

---Reads the files in the game's folder.
---@class rt.fs
rt.fs = {}

---Returns the whole content of a file. It is an error if the file cannot be read.
---@param path string
---@return string
function rt.fs.read(path) end

---Lists the names in a folder, sorted, without those that start with a dot.
---@param folder? string The game's own folder by default.
---@return string[]
function rt.fs.list(folder) end
