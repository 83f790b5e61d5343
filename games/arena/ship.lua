-- A player's ship.
local controls = require "controls"
local enemies = require "enemies"
local light = require "light"
local shots = require "shots"
local sounds = require "sounds"

local SPEED, GRIP, RADIUS = 300, 12, 11
local SHOT_SECONDS, SPREAD = 0.09, 0.07
local LIVES, BOMBS = 3, 2
local BOMB_RADIUS, BOMB_DAMAGE = 260, 8
local SHIELD_SECONDS = 2
local COLORS = { "#4ff0ff", "#9dff5c" }
local HULL = { 1.6, 0, -1, 1.1, -0.4, 0, -1, -1.1 }
local ENEMIES = { layer = "enemy" }

---@class Ship
---@field seat integer 1 or 2.
---@field device Device
---@field body rt.Body Removed once it has no lives.
---@field angle number
---@field lives integer
---@field bombs integer
---@field shield number Seconds for which nothing can hurt it.
---@field cooling number Seconds until it can fire.
local Ship = {}
Ship.__index = Ship

---@param game Game
---@param device Device
---@param at rt.Point
---@return Ship
function Ship.new(game, device, at)
  local ship = setmetatable({
    seat = #game.ships + 1,
    device = device,
    body = game.world:circle{ type = "dynamic", x = at.x, y = at.y, r = RADIUS, layer = "ship" },
    angle = -math.pi / 2,
    lives = LIVES,
    bombs = BOMBS,
    shield = SHIELD_SECONDS,
    cooling = 0,
  }, Ship)
  game.sparks:ring(at, 90, ship:color())
  sounds.play("join")
  return ship
end

---@return string
function Ship:color() return COLORS[self.seat] end

---Wounds all that is near, and throws back what is a little further.
---@param game Game
---@param radius number
function Ship:blast(game, radius)
  local centre = rt.vec(self.body)
  for _, body in ipairs(game.world:query_circle(centre.x, centre.y, radius * 1.5, ENEMIES)) do
    local away = (body - centre):normalized()
    body.vx, body.vy = (away * radius * 2):unpack()
    if centre:distance(body) < radius then enemies.wound(game, body.data, BOMB_DAMAGE, away) end
  end
  game.sparks:ring(self.body, radius, self:color())
  game.camera:shake(radius / 16, 0.5)
end

---@param game Game
function Ship:fire(game)
  self.cooling = SHOT_SECONDS
  local barrels = math.min(2 + game.wave // 3, 5)
  for i = 1, barrels do
    shots.fire(game, self.body, self.angle + (i - (barrels + 1) / 2) * SPREAD, self:color())
  end
  sounds.play("shot", 0.9 + 0.2 * math.random())
end

---@param game Game
function Ship:crash(game)
  self.lives, self.shield = self.lives - 1, SHIELD_SECONDS
  game.sparks:burst(self.body, 70, 600, self:color())
  self:blast(game, BOMB_RADIUS * 0.6)
  sounds.play("hurt")
  if self.lives == 0 then self.body:remove() end
end

---@param game Game
---@param dt number
function Ship:update(game, dt)
  local body = self.body
  local wanted = controls.thrust(self.device) * SPEED
  body.vx, body.vy = rt.vec(body.vx, body.vy):lerp(wanted, math.min(GRIP * dt, 1)):unpack()
  self.shield, self.cooling = self.shield - dt, self.cooling - dt

  local angle, firing = controls.aim(self.device, body, game.camera)
  self.angle = angle or wanted:length() > 0 and wanted:angle() or self.angle
  if firing and self.cooling <= 0 then self:fire(game) end
  if self.bombs > 0 and controls.pressed(self.device, "bomb") then
    self.bombs = self.bombs - 1
    self:blast(game, BOMB_RADIUS)
    sounds.play("bomb")
  end

  if self.shield > 0 then return end
  for _, other in ipairs(game.world:query_circle(body.x, body.y, body.r + 1, ENEMIES)) do
    if enemies.is_armed(other.data) then return self:crash(game) end
  end
end

---@param x number
---@param y number
---@param radius number
---@param angle number
function Ship:draw_hull(x, y, radius, angle)
  light.shape(HULL, x, y, radius, angle, self:color())
end

function Ship:draw()
  local x, y = self.body:draw_position()
  for i = 1, 4 do
    local behind = i * 0.025
    light.halo(x - self.body.vx * behind, y - self.body.vy * behind, 24 - 4 * i, self:color(), 0.5)
  end
  self:draw_hull(x, y, RADIUS, self.angle)
  if self.shield > 0 then
    local thickness = math.min(1 + 2 * self.shield, 3)
    rt.gfx.circle(x, y, RADIUS * 2.3, light.faded(self:color(), 0.5), thickness)
  end
end

return Ship
