-- Specks that fly up, slow down and shrink.
local dust = { SAND = "#ffcf9ecc" }

local specks = {}

---@param x number
---@param y number
---@param count integer
---@param speed number
---@param color rt.Color
function dust.burst(x, y, count, speed, color)
  for _ = 1, count do
    local velocity = rt.vec(speed * (0.3 + math.random()), 0):rotated(-math.pi * math.random())
    local life = 0.3 + 0.4 * math.random()
    specks[#specks + 1] = { at = rt.vec(x, y), velocity = velocity, life = life, color = color }
  end
end

---@param dt number
function dust.update(dt)
  for i = #specks, 1, -1 do
    local speck = specks[i]
    speck.velocity = speck.velocity * math.exp(-4 * dt)
    speck.at, speck.life = speck.at + speck.velocity * dt, speck.life - dt
    if speck.life <= 0 then table.remove(specks, i) end
  end
end

function dust.draw()
  for _, speck in ipairs(specks) do
    rt.gfx.circle(speck.at.x, speck.at.y, 7 * speck.life, speck.color)
  end
end

return dust
