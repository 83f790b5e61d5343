-- rt.gfx.sheet: a sprite sheet, which is an image cut into equal frames, and its animations.
local class = require "helpers.class"
local host = require "host"

local check, draw_frame, load_image = host.check, host.draw_frame, host.rt.gfx.image

local SHEET_OPTIONS = { "margin", "spacing" }
local ANIMATION_OPTIONS = { "frames", "fps", "loop" }
local LARGEST_SIDE = 16384

---The count is not cached, because the image's size can change when its file is saved.
---@param sheet table
---@return integer count
local function count_frames(sheet)
  local image, room = sheet.image, sheet.spacing - sheet.margin
  local columns = math.max((image.width + room) // (sheet.frame_width + sheet.spacing), 0)
  local rows = math.max((image.height + room) // (sheet.frame_height + sheet.spacing), 0)
  return columns * rows
end

---How many frames have finished showing. The 1e-9 allows for rounding in the sum of the ticks.
---@param animation table
---@return integer
local function frames_past(animation) return math.floor(animation.time * animation.fps + 1e-9) end

local animation_methods = {}
local animation_meta = class.define {
  name = "animation",
  methods = animation_methods,
  fields = { "time", "fps", "loop" },
  computed = {
    done = function(self) return not self.loop and frames_past(self) >= #self.frames end,
    frame = function(self)
      local past, count = frames_past(self), #self.frames
      return self.frames[self.loop and past % count + 1 or math.max(math.min(past + 1, count), 1)]
    end,
  },
}

function animation_methods.update(self, dt)
  class.check_self(self, "animation:update", "animation")
  self.time = self.time + check.number(dt, "animation:update", "dt")
end

function animation_methods.draw(self, ...)
  class.check_self(self, "animation:draw", "animation")
  draw_frame("animation:draw", self.sheet, self.frame, ...)
end

local methods = {}
local meta = class.define {
  name = "sheet",
  methods = methods,
  fields = { "image", "frame_width", "frame_height" },
  computed = { count = count_frames },
}

function methods.draw(self, ...)
  class.check_self(self, "sheet:draw", "sheet")
  draw_frame("sheet:draw", self, ...)
end

function methods.animation(self, options)
  local where = "sheet:animation"
  class.check_self(self, where, "sheet")
  options = check.options(options or {}, where, ANIMATION_OPTIONS)
  local given, frames, count = options.frames, {}, self.count
  if given ~= nil and (type(given) ~= "table" or #given == 0) then
    check.wrong(given, where, "frames", "a list of frame numbers")
  end
  for i = 1, given and #given or count do
    frames[i] = given and check.whole(given[i], where, "frames", 1, count) or i
  end
  if options.loop ~= nil and type(options.loop) ~= "boolean" then
    check.wrong(options.loop, where, "loop", "true or false")
  end
  local fps, loop = check.number(options.fps or 10, where, "fps", 0), options.loop ~= false
  return setmetatable(
    { sheet = self, frames = frames, fps = fps, loop = loop, time = 0 },
    animation_meta
  )
end

---@param path string
---@param width integer
---@param height integer
---@param options? rt.SheetOptions
---@return rt.Sheet
return function(path, width, height, options)
  local where = "rt.gfx.sheet"
  options = check.options(options or {}, where, SHEET_OPTIONS)
  local sheet = {
    frame_width = check.whole(width, where, "frame_width", 1, LARGEST_SIDE),
    frame_height = check.whole(height, where, "frame_height", 1, LARGEST_SIDE),
    margin = check.whole(options.margin or 0, where, "margin", 0, LARGEST_SIDE),
    spacing = check.whole(options.spacing or 0, where, "spacing", 0, LARGEST_SIDE),
    image = load_image(path),
  }
  if count_frames(sheet) == 0 then
    local problem = "%s: %s is %d by %d pixels, too small for one frame"
    error(string.format(problem, where, path, sheet.image.width, sheet.image.height), 2)
  end
  return setmetatable(sheet, meta)
end
