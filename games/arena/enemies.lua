-- The enemies. Each is a dynamic body that steers for the nearest ship; the solver makes a crowd of
-- them, which flows round the pillars.
local light = require "light"
local sounds = require "sounds"

local DIAMOND = { 1.2, 0, 0, 0.8, -1.2, 0, 0, -0.8 }
local ARROW = { 1.4, 0, -1, 0.9, -0.4, 0, -1, -0.9 }
local HEXAGON = { 1, 0, 0.5, 0.87, -0.5, 0.87, -1, 0, -0.5, -0.87, 0.5, -0.87 }

---@class EnemyKind
---@field shape number[]
---@field color string
---@field radius number
---@field speed number
---@field grip number How quickly it turns: with little, it overshoots.
---@field health integer
---@field points integer
---@field brood? integer Motes that come out when it dies.

---@type table<string, EnemyKind>
local KINDS = {
  mote = {
    shape = DIAMOND,
    color = "#ff4fa3",
    radius = 9,
    speed = 85,
    grip = 3,
    health = 1,
    points = 10,
  },
  dart = {
    shape = ARROW,
    color = "#ffb03a",
    radius = 10,
    speed = 270,
    grip = 0.9,
    health = 1,
    points = 25,
  },
  hive = {
    shape = HEXAGON,
    color = "#a877ff",
    radius = 28,
    speed = 50,
    grip = 2,
    health = 14,
    points = 200,
    brood = 12,
  },
}
local WARP_SECONDS = 0.8 -- An enemy is harmless while it appears.
local KNOCK = 160

---@class Enemy
---@field kind EnemyKind
---@field body rt.Body
---@field age number
---@field wounds integer
---@field flash number Seconds for which it stays white.

local enemies = {}

---@param game Game
---@param name string Of a kind.
---@param at rt.Point
function enemies.spawn(game, name, at)
  local kind = KINDS[name]
  local enemy = { kind = kind, age = 0, wounds = 0, flash = 0 }
  enemy.body = game.world:circle{
    type = "dynamic",
    x = at.x,
    y = at.y,
    r = kind.radius,
    mass = (kind.radius / 10) ^ 2,
    restitution = 0.3,
    layer = "enemy",
    data = enemy,
  }
  table.insert(game.enemies, enemy)
end

---@param enemy Enemy
---@return boolean
function enemies.is_armed(enemy) return enemy.age >= WARP_SECONDS end

---@param game Game
---@param enemy Enemy
---@param damage integer
---@param direction rt.Vec Of the blow.
function enemies.wound(game, enemy, damage, direction)
  local kind, body = enemy.kind, enemy.body
  enemy.wounds, enemy.flash = enemy.wounds + damage, 0.05
  if enemy.wounds < kind.health then
    body:apply_impulse((direction * KNOCK):unpack())
    sounds.play("hit")
    return
  end
  body:remove()
  game.score = game.score + kind.points
  game.sparks:burst(body, math.ceil(kind.radius), 200 + 8 * kind.radius, kind.color)
  game.sparks:ring(body, kind.radius * 3, kind.color)
  game.camera:shake(kind.radius / 4)
  sounds.play("pop", (0.8 + 0.4 * math.random()) * math.sqrt(10 / kind.radius))
  for i = 1, kind.brood or 0 do
    enemies.spawn(game, "mote", rt.vec(kind.radius, 0):rotated(2 * math.pi * i / kind.brood) + body)
  end
end

---This runs hundreds of times a tick, so it works in plain numbers, not vectors.
---@param enemy Enemy
---@param targets rt.Point[]
---@param dt number
local function steer(enemy, targets, dt)
  local body, kind = enemy.body, enemy.kind
  local x, y, nearest, vx, vy = body.x, body.y, math.huge, 0.0, 0.0
  for _, target in ipairs(targets) do
    local dx, dy = target.x - x, target.y - y
    local distance = math.sqrt(dx * dx + dy * dy) + 1
    if distance < nearest and enemies.is_armed(enemy) then
      nearest, vx, vy = distance, dx / distance * kind.speed, dy / distance * kind.speed
    end
  end
  local share = math.min(kind.grip * dt, 1)
  body.vx, body.vy = body.vx + (vx - body.vx) * share, body.vy + (vy - body.vy) * share
  if body.r ~= kind.radius then body.r = kind.radius end -- After an edit.
end

---@param game Game
---@param targets rt.Point[]
---@param dt number
function enemies.update(game, targets, dt)
  local living = {}
  for _, enemy in ipairs(game.enemies) do
    if not enemy.body.removed then
      enemy.age, enemy.flash = enemy.age + dt, enemy.flash - dt
      steer(enemy, targets, dt)
      living[#living + 1] = enemy
    end
  end
  game.enemies = living
end

---@param game Game
function enemies.draw(game)
  for _, enemy in ipairs(game.enemies) do
    local kind, body = enemy.kind, enemy.body
    local x, y = body:draw_position()
    local grown = math.min(enemy.age / WARP_SECONDS, 1)
    local angle = kind.brood and enemy.age or math.atan(body.vy, body.vx)
    local color = enemy.flash > 0 and "#ffffff" or kind.color
    light.shape(kind.shape, x, y, kind.radius * grown, angle, color)
    if grown < 1 then
      rt.gfx.circle(x, y, kind.radius * (3 - 2 * grown), light.faded(color, 0.4), 1)
    end
  end
end

return enemies
