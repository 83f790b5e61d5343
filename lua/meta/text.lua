---@meta

---A font from a file. It changes when its file is saved.
---@class rt.Font

---Loads a TrueType, OpenType, WOFF, BDF or PCF font, or a BMFont `.fnt` file with its images.
---Characters that it lacks come from the system's fonts.
---@param path string
---@return rt.Font
function rt.gfx.font(path) end

---@class rt.TextOptions
---@field color? rt.Color White by default. Emoji keep their own colours.
---@field alpha? number From 0 to 1. It fades the outline, the shadow and the spans too.
---@field font? rt.Font|rt.Font[] Of a list, each character takes the first font that has it.
---@field size? number 16 by default, or a bitmap font's own size. 0 or less draws nothing.
---@field width? number Lines wrap at it.
---@field align? "left"|"center"|"right" Within `width`, or else about x.
---@field line_height? number As a multiple of `size`. 1.25 by default.
---@field angle? number Clockwise, about x, y.
---@field outline? rt.Color Draws an outline around the letters.
---@field outline_width? number By default a sixteenth of `size`, rounded, and at least 1.
---@field shadow? rt.Color Draws a shadow behind the letters and their outline.
---@field shadow_x? number The shadow's offset. Its default is that of `outline_width`.
---@field shadow_y? number
---@field reveal? number Draws only this many characters, each in its place in the whole text.
---@field direction? "auto"|"ltr"|"rtl" By default each paragraph follows its first letter.
---@field language? string A tag such as "tr", for fonts whose letters depend on the language.

---A string, or a list of spans: `{ "Take the ", { "key", color = "#fc0" }, "." }`. It is UTF-8.
---@alias rt.Text string|number|table

---@param text rt.Text
---@param x number
---@param y number The top of the first line.
---@param options? rt.TextOptions
function rt.gfx.text(text, x, y, options) end

---The room that rt.gfx.text would take, before any angle, outline or shadow. It works outside
---rt.draw too.
---@param text rt.Text
---@param options? rt.TextOptions
---@return number width Of the longest line.
---@return number height
function rt.gfx.measure(text, options) end
