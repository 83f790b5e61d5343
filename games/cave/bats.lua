-- Bats. They hover until they see the hero, and then give chase.
local effects = require "effects"
local level = require "level"

local HEALTH, SIGHT, THRUST = 2, 260, 420
local BITE_DISTANCE, HIT_RADIUS = 30, 40
local KNOCKBACK, FLASH_SECONDS = 520, 0.25

local sheet = rt.gfx.sheet("images/bat.png", 60, 44)

---@class Bat
---@field number integer Its place among those of the map, by which saves know it.
---@field body rt.Body
---@field health integer
---@field flash number Falls from 1 to 0 after a hit. Until then the bat is stunned.
---@field phase number So that they do not flap and weave in step.

local bats = {}
bats.all = {} ---@type Bat[]

for i, at in ipairs(level.places("b")) do
  local body =
    level.world:circle{ type = "dynamic", x = at.x, y = at.y, r = 11, drag = 3, restitution = 0.5 }
  bats.all[i] = { number = i, body = body, health = HEALTH, flash = 0, phase = i * 1.7 }
end

---@param bat Bat
---@param prey rt.Body
---@param dt number
local function fly(bat, prey, dt)
  local body = bat.body
  local way = rt.vec(prey) - body
  local sees = way:length() < SIGHT
    and not level.world:raycast(body.x, body.y, prey.x, prey.y, { layer = "stone" })
  local thrust = rt.vec(THRUST / 2, 0):rotated(rt.time * 4 + bat.phase)
  if sees then thrust = thrust + way:normalized() * THRUST end
  body:apply_impulse((thrust * dt):unpack())
end

---@param dt number
---@param prey rt.Body
---@param banished boolean Makes them all vanish.
---@return rt.Body? biter
function bats.update(dt, prey, banished)
  local biter
  for i = #bats.all, 1, -1 do
    local bat = bats.all[i]
    bat.flash = math.max(bat.flash - dt / FLASH_SECONDS, 0)
    if banished or bat.health == 0 and bat.flash == 0 then
      effects.smoke:emit(24, bat.body.x, bat.body.y)
      table.remove(bats.all, i).body:remove()
    elseif bat.flash == 0 then
      fly(bat, prey, dt)
      if rt.vec(prey):distance(bat.body) < BITE_DISTANCE then biter = bat.body end
    end
  end
  return biter
end

---Hits the bats near a point.
---@param point rt.Vec
---@param from rt.Point They are knocked away from here.
---@return boolean any
function bats.hit(point, from)
  local any = false
  for _, bat in ipairs(bats.all) do
    if bat.health > 0 and point:distance(bat.body) < HIT_RADIUS then
      bat.health, bat.flash, any = bat.health - 1, 1, true
      bat.body.vx, bat.body.vy = ((rt.vec(bat.body) - from):normalized() * KNOCKBACK):unpack()
      effects.sparks:emit(30, bat.body.x, bat.body.y)
    end
  end
  if any then effects.play("hit") end
  return any
end

---@param bat Bat
---@param options rt.DrawOptions
local function draw_bat(bat, options)
  local x, y = bat.body:draw_position()
  options.pivot_x, options.pivot_y, options.angle = 30, 22, bat.body.vx / 900
  sheet:draw(math.floor(rt.time * 12 + bat.phase) % sheet.count + 1, x, y, options)
end

function bats.draw()
  for _, bat in ipairs(bats.all) do
    draw_bat(bat, {})
  end
end

---Call it after the lights, which would dim the white.
function bats.draw_flashes()
  for _, bat in ipairs(bats.all) do
    if bat.flash > 0 then draw_bat(bat, { flash = "#fff", alpha = math.min(2 * bat.flash, 1) }) end
  end
end

return bats
