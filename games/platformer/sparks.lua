-- Specks that fly out, fall and shrink: dust, glitter and splashes.
local GRAVITY = 200

local sparks = {}

local flying = {}

---@param x number
---@param y number
---@param count integer
---@param speed number
---@param color rt.Color
function sparks.burst(x, y, count, speed, color)
  for _ = 1, count do
    local velocity = rt.vec(speed, 0):rotated(-math.pi * math.random()) * (1 - 0.6 * math.random())
    local life = 0.25 + 0.3 * math.random()
    flying[#flying + 1] = { at = rt.vec(x, y), velocity = velocity, life = life, color = color }
  end
end

function sparks.clear() flying = {} end

---@param dt number
function sparks.update(dt)
  for i = #flying, 1, -1 do
    local spark = flying[i]
    spark.velocity.y = spark.velocity.y + GRAVITY * dt
    spark.at, spark.life = spark.at + spark.velocity * dt, spark.life - dt
    if spark.life <= 0 then table.remove(flying, i) end
  end
end

function sparks.draw()
  for _, spark in ipairs(flying) do
    local size = spark.life > 0.15 and 2 or 1
    rt.gfx.rect(spark.at.x - size / 2, spark.at.y - size / 2, size, size, spark.color)
  end
end

return sparks
