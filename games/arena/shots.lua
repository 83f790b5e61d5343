-- The ships' shots. They are not bodies: each casts a ray along its way.
local enemies = require "enemies"
local light = require "light"

local SPEED, LENGTH = 950, 18
local PAST_SHIPS = { ignore = { "ship" } }

---@class Shot
---@field at rt.Vec
---@field tail rt.Vec Where it was a tick ago.
---@field heading rt.Vec Of length 1.
---@field color rt.Color

local shots = {}

---@param game Game
---@param from rt.Point
---@param angle number
---@param color rt.Color
function shots.fire(game, from, angle, color)
  local at, heading = rt.vec(from), rt.vec(1, 0):rotated(angle)
  table.insert(game.shots, { at = at, tail = at, heading = heading, color = color })
end

---@param game Game
---@param dt number
function shots.update(game, dt)
  for i = #game.shots, 1, -1 do
    local shot = game.shots[i]
    -- The ray starts at the tail, in case an enemy has stepped onto the tip.
    local from, to = shot.tail, shot.at + shot.heading * (SPEED * dt)
    local hit = game.world:raycast(from.x, from.y, to.x, to.y, PAST_SHIPS)
    shot.tail, shot.at = shot.at, to
    if hit then
      table.remove(game.shots, i)
      game.sparks:burst(hit, 2, 160, shot.color)
      if hit.body.layer == "enemy" then enemies.wound(game, hit.body.data, 1, shot.heading) end
    end
  end
end

---@param game Game
---@param alpha number
function shots.draw(game, alpha)
  for _, shot in ipairs(game.shots) do
    local tip = shot.tail:lerp(shot.at, alpha)
    local tail = tip - shot.heading * LENGTH
    light.halo(tip.x, tip.y, 16, shot.color, 0.5)
    rt.gfx.line(tail.x, tail.y, tip.x, tip.y, shot.color, 3)
  end
end

return shots
