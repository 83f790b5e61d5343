-- rt.vec: 2D vectors. No operation changes its operands.
local check = require("host").check
local class = require "helpers.class"

local atan, cos, sin, sqrt = math.atan, math.cos, math.sin, math.sqrt

local methods = {}
local meta = class.define { name = "vec", methods = methods, fields = { "x", "y" } }

---@param x number
---@param y number
---@return rt.Vec
local function new(x, y) return setmetatable({ x = x, y = y }, meta) end

---Returns the x and y of a vector, or of anything else that has them, such as a body.
---@param value any
---@param where string
---@return number x
---@return number y
local function coordinates(value, where)
  local kind = type(value)
  if kind == "table" or kind == "userdata" then
    local x, y = value.x, value.y
    if type(x) == "number" and type(y) == "number" then return x, y end
  end
  return check.wrong(value, where, "vector", "something with an x and a y")
end

function meta.__add(a, b)
  local x, y = coordinates(a, "vec +")
  local dx, dy = coordinates(b, "vec +")
  return new(x + dx, y + dy)
end

function meta.__sub(a, b)
  local x, y = coordinates(a, "vec -")
  local dx, dy = coordinates(b, "vec -")
  return new(x - dx, y - dy)
end

function meta.__mul(a, b)
  if type(a) == "number" then
    a, b = b, a
  end
  if type(b) ~= "number" then check.wrong(b, "vec *", "factor", "a number") end
  return new(a.x * b, a.y * b)
end

function meta.__div(a, b)
  if type(b) ~= "number" then check.wrong(b, "vec /", "divisor", "a number") end
  return new(a.x / b, a.y / b)
end

function meta.__unm(a) return new(-a.x, -a.y) end

function meta.__eq(a, b) return getmetatable(a) == getmetatable(b) and a.x == b.x and a.y == b.y end

function meta.__tostring(a) return string.format("(%.14g, %.14g)", a.x, a.y) end

function methods.unpack(self) return coordinates(self, "vec:unpack") end

function methods.length(self)
  local x, y = coordinates(self, "vec:length")
  return sqrt(x * x + y * y)
end

function methods.angle(self)
  local x, y = coordinates(self, "vec:angle")
  return atan(y, x)
end

function methods.normalized(self)
  local x, y = coordinates(self, "vec:normalized")
  local length = sqrt(x * x + y * y)
  return length > 0 and new(x / length, y / length) or new(0, 0)
end

function methods.limited(self, most)
  local x, y = coordinates(self, "vec:limited")
  local length = sqrt(x * x + y * y)
  if length <= check.number(most, "vec:limited", "length", 0) then return new(x, y) end
  return new(x / length * most, y / length * most)
end

function methods.rotated(self, angle)
  local x, y = coordinates(self, "vec:rotated")
  local c, s = cos(check.number(angle, "vec:rotated", "angle")), sin(angle)
  return new(x * c - y * s, x * s + y * c)
end

function methods.dot(self, other)
  local x, y = coordinates(other, "vec:dot")
  return self.x * x + self.y * y
end

function methods.cross(self, other)
  local x, y = coordinates(other, "vec:cross")
  return self.x * y - self.y * x
end

function methods.distance(self, other)
  local x, y = coordinates(other, "vec:distance")
  return sqrt((x - self.x) ^ 2 + (y - self.y) ^ 2)
end

function methods.lerp(self, other, share)
  local x, y = coordinates(other, "vec:lerp")
  check.number(share, "vec:lerp", "share")
  return new(self.x + (x - self.x) * share, self.y + (y - self.y) * share)
end

---@param x number|rt.Point
---@param y? number
---@return rt.Vec
return function(x, y)
  if y == nil and x ~= nil and type(x) ~= "number" then return new(coordinates(x, "rt.vec")) end
  return new(check.number(x, "rt.vec", "x"), check.number(y, "rt.vec", "y"))
end
