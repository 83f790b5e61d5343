-- The hero: how it runs, jumps and looks. Speeds are in pixels a second.
local sparks = require "sparks"

local RUN_SPEED = 115
local GRIP, AIR_GRIP = 1100, 750 -- How fast it gains and loses speed.
local JUMP_SPEED = 290
local GRAVITY = 850
local FALL_GRAVITY = 1250 -- Falling faster than it rose makes a jump feel crisp.
local CUT_GRAVITY = 2600 -- Letting go of the button ends the rise early.
local FASTEST_FALL = 330
local COYOTE_SECONDS = 0.1 -- A jump still works this long after running off an edge,
local BUFFER_SECONDS = 0.12 -- and when it is pressed this long before landing.
local WIDTH, HEIGHT = 8, 13
local DUST = "#fff4e0"

local sheet = rt.gfx.sheet("images/fox.png", 16, 16)
local RISING_FRAME, FALLING_FRAME = 8, 9
local jump_sound, land_sound = rt.audio.sound("sounds/jump.wav"), rt.audio.sound("sounds/land.wav")

---@class Fox
---@field body rt.Body
---@field facing number -1 or 1.
---@field grounded boolean
---@field coyote number Seconds left in which it may jump.
---@field buffer number Seconds for which a press of jump is still wanted.
---@field jumping boolean It is rising from a jump of its own, which can be cut short.
---@field stretch number Above 0 it is drawn tall and thin, and below 0 squashed.
---@field idle rt.Animation
---@field run rt.Animation
local Fox = {}
Fox.__index = Fox

---@param world rt.World
---@param feet rt.Point
---@return Fox
function Fox.new(world, feet)
  local fox = setmetatable({
    body = world:box{ type = "kinematic", w = WIDTH, h = HEIGHT, max_slope = math.rad(50) },
    facing = 1,
    idle = sheet:animation{ frames = { 1, 1, 2, 2, 1, 1, 2, 2, 1, 3, 2, 2 }, fps = 5 },
    run = sheet:animation{ frames = { 4, 5, 6, 7 }, fps = 13 },
  }, Fox)
  fox:place(feet)
  return fox
end

---@param feet rt.Point
function Fox:place(feet)
  local body = self.body
  body.x, body.y, body.vx, body.vy = feet.x - WIDTH / 2, feet.y - HEIGHT, 0, 0
  self.grounded, self.jumping, self.coyote, self.buffer, self.stretch = true, false, 0, 0, 0
end

---@return number x
---@return number y
function Fox:feet() return self.body.x + WIDTH / 2, self.body.y + HEIGHT end

---@param speed number
function Fox:launch(speed)
  self.body.vy, self.jumping, self.coyote, self.buffer, self.stretch = -speed, false, 0, 0, 0.35
end

---@param count integer
function Fox:raise_dust(count)
  local x, y = self:feet()
  sparks.burst(x, y, count, 40, DUST)
end

---Takes the player's input.
---@param dt number
function Fox:obey(dt)
  self.buffer = rt.input.pressed("jump") and BUFFER_SECONDS or self.buffer - dt
  if self.buffer > 0 and self.coyote > 0 then
    self:launch(JUMP_SPEED)
    self.jumping = true
    self:raise_dust(4)
    jump_sound:play{ pitch = 0.95 + 0.1 * math.random() }
  end
  local dx, dy = rt.input.direction()
  if dy > 0.9 then self.body:drop_through() end
  -- A diagonal is shorter along x, and holding up or down should not slow the fox.
  self:steer(math.max(-1, math.min(dx * 1.5, 1)), dt)
end

---@param direction number From -1 to 1.
---@param dt number
function Fox:steer(direction, dt)
  local most = (self.grounded and GRIP or AIR_GRIP) * dt
  local change = direction * RUN_SPEED - self.body.vx
  self.body.vx = self.body.vx + math.max(-most, math.min(change, most))
  if direction ~= 0 then self.facing = direction < 0 and -1 or 1 end
end

---@param dt number
function Fox:move(dt)
  local body, gravity = self.body, GRAVITY
  if body.vy >= 0 then
    gravity = FALL_GRAVITY
  elseif self.jumping and not rt.input.down("jump") then
    gravity = CUT_GRAVITY
  end
  body.vy = math.min(body.vy + gravity * dt, FASTEST_FALL)

  local wall, floor_or_ceiling = body:move(body.vx * dt, body.vy * dt)
  self.grounded = floor_or_ceiling ~= nil and body.vy > 0
  if self.grounded and body.vy > 150 then
    self.stretch = -0.35 * body.vy / FASTEST_FALL
    self:raise_dust(5)
    land_sound:play{ volume = body.vy / FASTEST_FALL }
  end
  if wall then body.vx = 0 end
  -- A slope that it meets while rising is no ceiling, and must not end the jump.
  if self.grounded or (body.vy < 0 and body:cast(0, -0.1)) then body.vy = 0 end

  self.coyote = self.grounded and COYOTE_SECONDS or self.coyote - dt
  self.stretch = self.stretch * math.exp(-12 * dt)
  self.idle:update(dt)
  self.run:update(dt * math.abs(body.vx) / RUN_SPEED)
end

function Fox:draw()
  local body = self.body
  local frame = math.abs(body.vx) > 10 and self.run.frame or self.idle.frame
  if not self.grounded then frame = body.vy < 0 and RISING_FRAME or FALLING_FRAME end
  local x, y = body:draw_position()
  sheet:draw(frame, x + WIDTH / 2, y + HEIGHT, {
    pivot_x = 8,
    pivot_y = 16,
    flip_x = self.facing < 0,
    scale_x = 1 - self.stretch,
    scale_y = 1 + self.stretch,
  })
end

return Fox
