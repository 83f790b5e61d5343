-- Ways to draw bodies. All use draw_position and draw_angle, so motion is smooth between ticks.
local INK = "#231733"

local paint = {}

-- The pictures have twice the resolution of the world. Each of these is the pixel that it is
-- placed by, if that is not its middle.
local PIVOTS = { rover = { 152, 144 }, base = { 300, 340 } }

---@param name string Of a file in images/.
---@param x number
---@param y number
---@param angle? number
function paint.sprite(name, x, y, angle)
  local image = rt.gfx.image("images/" .. name .. ".png")
  local pivot = PIVOTS[name] or { image.width / 2, image.height / 2 }
  image:draw(x, y, { pivot_x = pivot[1], pivot_y = pivot[2], angle = angle, scale = 0.5 })
end

---Where to draw a point of a body.
---@param body rt.Body
---@param dx number
---@param dy number From the point that the body turns about, when it is unturned.
---@return number x
---@return number y
function paint.point(body, dx, dy)
  local x, y = body:draw_position()
  local offset = rt.vec(dx, dy):rotated(body:draw_angle())
  return x + (body.w or 0) / 2 + offset.x, y + (body.h or 0) / 2 + offset.y
end

---@param name string
---@param body rt.Body
function paint.body(name, body)
  local x, y = paint.point(body, 0, 0)
  paint.sprite(name, x, y, body:draw_angle())
end

---An outlined line with round ends.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param thickness number
---@param color rt.Color
function paint.stick(x1, y1, x2, y2, thickness, color)
  for pass = 1, 2 do
    local width, ink = pass == 1 and thickness + 2 or thickness - 1, pass == 1 and INK or color
    rt.gfx.line(x1, y1, x2, y2, ink, width)
    rt.gfx.circle(x1, y1, width / 2, ink)
    rt.gfx.circle(x2, y2, width / 2, ink)
  end
end

---@param body rt.Body A capsule that is wider than it is high.
function paint.bar(body)
  local reach = (body.w - body.h) / 2
  local x1, y1 = paint.point(body, -reach, 0)
  local x2, y2 = paint.point(body, reach, 0)
  paint.stick(x1, y1, x2, y2, body.h, body.color --[[@as rt.Color]])
end

return paint
