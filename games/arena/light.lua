-- Draws things that shine. They look best under rt.gfx.blend("add").
local halo = rt.gfx.image("halo.png")

local light = {}

local halo_options = { pivot_x = halo.width / 2, pivot_y = halo.height / 2 }

---@param color string
---@param alpha number From 0 to 1.
---@return string
function light.faded(color, alpha)
  local long = #color == 4 and color:gsub("%x", "%0%0") or color:sub(1, 7)
  return ("%s%02x"):format(long, math.floor(alpha * 255))
end

---@param x number
---@param y number
---@param radius number
---@param color rt.Color
---@param alpha number
function light.halo(x, y, radius, color, alpha)
  halo_options.scale, halo_options.color, halo_options.alpha = 2 * radius / halo.width, color, alpha
  halo:draw(x, y, halo_options)
end

---An outline in its halo.
---@param shape number[] x, y, x, y and so on, for a radius of 1, facing right.
---@param x number
---@param y number
---@param radius number
---@param angle number
---@param color rt.Color
function light.shape(shape, x, y, radius, angle, color)
  local cos, sin, points = radius * math.cos(angle), radius * math.sin(angle), {}
  for i = 1, #shape, 2 do
    points[i] = x + shape[i] * cos - shape[i + 1] * sin
    points[i + 1] = y + shape[i] * sin + shape[i + 1] * cos
  end
  light.halo(x, y, radius * 3, color, 0.45)
  rt.gfx.polygon(points, color, 2)
end

return light
