-- rt.gfx.camera: which part of the world is drawn, and where.
local class = require "helpers.class"
local host = require "host"

local check, rt = host.check, host.rt

local FIELDS = { "x", "y", "zoom", "angle", "lag", "limits", "viewport" }
local SMALLEST_ZOOM, LARGEST_ZOOM = 1e-6, 1e6

local methods = {}

---@param box any
---@param where string
---@param name string
---@return number x
---@return number y
---@return number w
---@return number h
local function check_box(box, where, name)
  if type(box) ~= "table" or #box ~= 4 then check.wrong(box, where, name, "{x, y, w, h}") end
  return check.number(box[1], where, name),
    check.number(box[2], where, name),
    check.number(box[3], where, name, 0),
    check.number(box[4], where, name, 0)
end

---@param self table
---@param where string
---@return number left
---@return number top
---@return number width
---@return number height
local function viewport_of(self, where)
  if self.viewport then return check_box(self.viewport, where, "viewport") end
  return 0, 0, rt.gfx.size()
end

local meta = class.define {
  name = "camera",
  methods = methods,
  fields = FIELDS,
  defaults = {
    x = function(self) return select(3, viewport_of(self, "camera")) / 2 end,
    y = function(self) return select(4, viewport_of(self, "camera")) / 2 end,
  },
}

---A world narrower than the view is centred in it.
---@param centre number
---@param seen number
---@param start number
---@param length number
---@return number
local function confine(centre, seen, start, length)
  if length <= seen then return start + length / 2 end
  return math.max(start + seen / 2, math.min(centre, start + length - seen / 2))
end

---@param x number
---@param y number
---@param angle number
---@return number x
---@return number y
local function turn(x, y, angle)
  if angle == 0 then return x, y end
  local cos, sin = math.cos(angle), math.sin(angle)
  return x * cos - y * sin, x * sin + y * cos
end

---The size of the smallest upright rectangle of the world that holds all that the camera shows.
---@param self table
---@param where string
---@return number w
---@return number h
local function seen_size(self, where)
  local zoom = check.number(self.zoom, where, "zoom", SMALLEST_ZOOM, LARGEST_ZOOM)
  local _, _, width, height = viewport_of(self, where)
  local cos, sin = turn(1, 0, check.number(self.angle, where, "angle"))
  cos, sin = math.abs(cos), math.abs(sin)
  return (width * cos + height * sin) / zoom, (width * sin + height * cos) / zoom
end

---@param self table
---@param where string
---@param x any
---@param y any
---@return number x
---@return number y
local function within_limits(self, where, x, y)
  local seen_w, seen_h = seen_size(self, where)
  x, y = check.number(x, where, "x"), check.number(y, where, "y")
  if not self.limits then return x, y end
  local left, top, w, h = check_box(self.limits, where, "limits")
  return confine(x, seen_w, left, w), confine(y, seen_h, top, h)
end

---The point of the world that is at the screen's top left. While drawing it lies between two ticks,
---as bodies do, unless the game has assigned the position.
---@param self table
---@param where string
---@param parallax? number
---@return number x
---@return number y
local function corner_of(self, where, parallax)
  class.check_self(self, where, "camera")
  local left, top, width, height = viewport_of(self, where)
  local x, y, motion = self.x, self.y, self.motion
  if motion.tick == rt.tick and x == motion.x and y == motion.y then
    local behind = 1 - host.frame()
    x, y = x - motion.dx * behind, y - motion.dy * behind
  end
  x, y = within_limits(self, where, x, y)
  local zoom = self.zoom
  parallax = parallax or 1
  x = (x - width / 2 / zoom) * parallax - left / zoom
  y = (y - height / 2 / zoom) * parallax - top / zoom
  if self.angle == 0 then return x, y end
  -- The view turns about its middle.
  local to_middle_x, to_middle_y = (left + width / 2) / zoom, (top + height / 2) / zoom
  local turned_x, turned_y = turn(to_middle_x, to_middle_y, self.angle)
  return x + to_middle_x - turned_x, y + to_middle_y - turned_y
end

---@param self table
---@param time number
---@return number pixels
local function shake_at(self, time)
  local shaking = self.shaking
  if not shaking.ends or time >= shaking.ends then return 0 end
  return shaking.pixels * math.min((shaking.ends - time) / shaking.seconds, 1)
end

function methods.follow(self, x, y)
  local where = "camera:follow"
  class.check_self(self, where, "camera")
  x, y = within_limits(self, where, x, y)
  local from_x, from_y, motion = rawget(self, "x") or x, rawget(self, "y") or y, self.motion
  local _, dt = host.frame()
  local lag = check.number(self.lag, where, "lag", 0)
  local remains = lag > 0 and math.exp(-dt / lag) or 0
  x, y = x + (from_x - x) * remains, y + (from_y - y) * remains
  self.x, self.y = x, y
  motion.tick, motion.x, motion.y, motion.dx, motion.dy = rt.tick, x, y, x - from_x, y - from_y
end

function methods.shake(self, pixels, seconds)
  local where = "camera:shake"
  class.check_self(self, where, "camera")
  check.number(pixels, where, "pixels", 0)
  seconds = check.number(seconds or 0.3, where, "seconds", 0)
  if seconds == 0 or pixels < shake_at(self, rt.time) then return end
  self.shaking.pixels, self.shaking.seconds, self.shaking.ends = pixels, seconds, rt.time + seconds
end

function methods.attach(self, parallax)
  local where = "camera:attach"
  class.check_self(self, where, "camera")
  local x, y =
    corner_of(self, where, parallax and check.number(parallax, where, "parallax", -1e3, 1e3))
  local alpha, dt = host.frame()
  local time = rt.time - (1 - alpha) * dt
  -- Waves that never fall in step look random, and use up no random numbers.
  local reach = shake_at(self, time) * (parallax or 1) / self.zoom / 2
  x = x + reach * (math.sin(time * 71) + math.sin(time * 113))
  y = y + reach * (math.sin(time * 83 + 2) + math.sin(time * 127 + 1))
  host.look(where, x, y, self.zoom, self.angle)
  if self.viewport then rt.gfx.clip(viewport_of(self, where)) end
end

function methods.detach(self)
  class.check_self(self, "camera:detach", "camera")
  host.look("camera:detach", 0, 0, 1, 0)
  if self.viewport then rt.gfx.clip() end
end

function methods.to_world(self, x, y)
  local where = "camera:to_world"
  local left, top = corner_of(self, where)
  x, y = turn(check.number(x, where, "x"), check.number(y, where, "y"), self.angle)
  return left + x / self.zoom, top + y / self.zoom
end

---@param self table
---@param where string
---@param x any
---@param y any
---@return number x
---@return number y
local function to_screen(self, where, x, y)
  local left, top = corner_of(self, where)
  x, y = turn(check.number(x, where, "x") - left, check.number(y, where, "y") - top, -self.angle)
  return x * self.zoom, y * self.zoom
end

function methods.to_screen(self, x, y) return to_screen(self, "camera:to_screen", x, y) end

function methods.to_canvas(self, x, y) return to_screen(self, "camera:to_canvas", x, y) end

function methods.visible(self)
  local where = "camera:visible"
  local x, y = corner_of(self, where)
  local left, top, width, height = viewport_of(self, where)
  local zoom, w, h = self.zoom, seen_size(self, where)
  if self.angle == 0 then return x + left / zoom, y + top / zoom, w, h end
  local middle_x, middle_y = turn(left + width / 2, top + height / 2, self.angle)
  return x + middle_x / zoom - w / 2, y + middle_y / zoom - h / 2, w, h
end

---@param options? rt.CameraOptions
---@return rt.Camera
return function(options)
  local where = "rt.gfx.camera"
  options = check.options(options or {}, where, FIELDS)
  return setmetatable({
    x = options.x and check.number(options.x, where, "x"),
    y = options.y and check.number(options.y, where, "y"),
    zoom = check.number(options.zoom or 1, where, "zoom", SMALLEST_ZOOM, LARGEST_ZOOM),
    angle = check.number(options.angle or 0, where, "angle"),
    lag = check.number(options.lag or 0, where, "lag", 0),
    limits = options.limits and { check_box(options.limits, where, "limits") },
    viewport = options.viewport and { check_box(options.viewport, where, "viewport") },
    motion = {},
    shaking = {},
  }, meta)
end
