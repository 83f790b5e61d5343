-- The player, who walks, swings a torch and gets bitten.
local effects = require "effects"
local level = require "level"

local SPEED = 210
local TORCH_LENGTH, TORCH_LIGHT = 34, 420
local SWING_SECONDS, SWING_ARC, REACH = 0.22, 2.6, 36
local RECOVERY_SECONDS = 1.2 -- After a bite, nothing can bite again for this long.

local sheet = rt.gfx.sheet("images/hero.png", 48, 56)
local torch = rt.gfx.image("images/torch.png")
local walk = sheet:animation{ fps = 9 }
local fire = effects.add_fire("torch", 1)
local start = level.places("@")[1]

local hero = {
  MOST_HEARTS = 3,
  body = level.world:circle{ type = "kinematic", x = start.x, y = start.y, r = 14, layer = "hero" },
  facing = rt.vec(-1, 0),
  knock = rt.vec(0, 0), -- The velocity that a bite has given.
  swing = 0, -- These two fall from 1 to 0.
  pain = 0,
}
hero.hearts = hero.MOST_HEARTS

---@return number radians
local function torch_angle()
  local side = hero.facing.x < 0 and -1 or 1
  if hero.swing == 0 then return -math.pi / 2 + side * 0.75 end
  return hero.facing:angle() + side * SWING_ARC * (0.5 - hero.swing)
end

---@param dt number
function hero.update(dt)
  local direction = rt.vec(rt.input.direction())
  if direction:length() > 0 then
    hero.facing = direction:normalized()
    walk:update(dt)
  else
    walk.time = 0
  end
  hero.body:move(((direction * SPEED + hero.knock) * dt):unpack())
  hero.knock = hero.knock * math.max(1 - 9 * dt, 0)
end

---Goes on while the game waits for the dialogue.
---@param dt number
function hero.animate(dt)
  hero.swing = math.max(hero.swing - dt / SWING_SECONDS, 0)
  hero.pain = math.max(hero.pain - dt / RECOVERY_SECONDS, 0)
  local tip = rt.vec(TORCH_LENGTH, 0):rotated(torch_angle()) + hero.body
  effects.burn(fire, tip.x, tip.y, TORCH_LIGHT)
  -- The flame may reach into a wall, where it would light nothing.
  fire.light.x, fire.light.y = rt.vec(hero.body):lerp(tip, 0.3):unpack()
end

---Starts a swing if the player asks for one.
---@return rt.Vec? point Where it lands.
function hero.strike()
  if hero.swing > 0 or not rt.input.pressed("swing") then return nil end
  hero.swing = 1
  effects.play("swing")
  return hero.facing * REACH + hero.body
end

---@param from rt.Point
---@return boolean hurt False while the hero recovers from the last bite.
function hero.hurt(from)
  if hero.pain > 0 then return false end
  hero.hearts, hero.pain = hero.hearts - 1, 1
  hero.knock = (rt.vec(hero.body) - from):normalized() * 520
  effects.play("hurt")
  return true
end

function hero.revive()
  hero.hearts, hero.knock = hero.MOST_HEARTS, rt.vec(0, 0)
  hero.body.x, hero.body.y = start:unpack()
end

function hero.draw()
  local x, y = hero.body:draw_position()
  rt.gfx.ellipse(x, y + 14, 15, 6, "#00000050")
  torch:draw(x, y, { pivot_y = 6, angle = torch_angle() })
  walk:draw(x, y, {
    pivot_x = 24, pivot_y = 38, flip_x = hero.facing.x < 0, flash = { 1, 0.3, 0.25, hero.pain },
  })
end

return hero
