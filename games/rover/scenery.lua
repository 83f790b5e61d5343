-- What is only painted: the sky, the distant mesas, the beacons and the base.
local paint = require "paint"
local terrain = require "terrain"

local sky = rt.gfx.image("images/sky.png")
local RANGES = {
  { image = rt.gfx.image("images/far.png"), y = 235, parallax = 0.08 },
  { image = rt.gfx.image("images/near.png"), y = 290, parallax = 0.22 },
}

local scenery = {}

---@param camera rt.Camera
function scenery.draw_backdrop(camera)
  sky:draw(0, 0)
  local left, top = camera:visible()
  for _, range in ipairs(RANGES) do
    local width = range.image.width
    local x, y = -(left * range.parallax % width), range.y - (top + 330) * range.parallax
    range.image:draw(x, y)
    range.image:draw(x + width - 1, y)
  end
end

---@param course Course
---@param reached integer How many beacons are lit.
function scenery.draw_landmarks(course, reached)
  for i, x in ipairs(course.beacons) do
    local y = terrain.height(course.ground, x)
    paint.stick(x, y + 4, x, y - 112, 4, "#a9b0d6")
    if i <= reached then
      for r = 10, 22, 6 do rt.gfx.circle(x, y - 116, r + math.sin(4 * rt.time), "#8dffa826") end
    end
    paint.stick(x, y - 118, x, y - 114, 10, i <= reached and "#8dffa8" or "#6f6896")
  end
  local x = course.base_x + 260
  paint.sprite("base", x, terrain.height(course.ground, x))
end

return scenery
