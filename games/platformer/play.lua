-- The screen on which a level is played.
local Level = require "level"
local sparks = require "sparks"
local stage = require "stage"
local text = require "text"

local SPRING_SPEED = 450
local LOOK_AHEAD = 0.3 -- The camera aims at where the fox will be in so many seconds.

local tiles, COIN_FRAME = rt.gfx.sheet("images/tiles.png", 16, 16), 33
local sounds = {}
for _, name in ipairs { "coin", "goal", "hurt", "lamp", "spring" } do
  sounds[name] = rt.audio.sound("sounds/" .. name .. ".wav")
end

---One attempt at the whole game.
---@class Run
---@field level integer
---@field seconds number
---@field coins integer
---@field falls integer

---@class Play: rt.Scene
---@field run Run
---@field level Level
---@field state "running"|"hurt"|"won"
---@field camera rt.Camera
---@field timers rt.Timers
local play = {}

---@param run Run
function play:enter(run)
  self.run, self.state, self.timers = run, "running", rt.timers()
  self.level = Level.new(run.level)
  self.camera = rt.gfx.camera{ lag = 0.18 }
  sparks.clear()
  self:aim_camera()
end

function play:aim_camera()
  local map, fox = self.level.map, self.level.fox
  local x, y = fox:feet()
  self.camera.limits = { 0, 0, map.width, map.height }
  self.camera:follow(x + fox.body.vx * LOOK_AHEAD, y - 16)
end

---What happens when the fox touches a sensor, by the sensor's class.
local touch = {}

---@param self Play
---@param body rt.Body
function touch.coin(self, body)
  body:remove()
  self.run.coins = self.run.coins + 1
  sparks.burst(body.x, body.y, 8, 70, text.GOLD)
  sounds.coin:play()
end

---@param self Play
function touch.spring(self)
  self.level.fox:launch(SPRING_SPEED)
  sounds.spring:play()
end

---@param self Play
---@param body rt.Body
function touch.lamp(self, body)
  local lamp = body.data
  self.level.checkpoint = rt.vec(lamp.x + lamp.w / 2, lamp.y + lamp.h)
  if lamp.lit then return end
  lamp.lit, lamp.tile = true, lamp.tile + 1 -- The lit one is next in the tileset.
  sparks.burst(lamp.x + lamp.w / 2, lamp.y + 5, 12, 60, text.GOLD)
  sounds.lamp:play()
end

---@param self Play
function touch.hazard(self)
  local x, y = self.level.fox:feet()
  self.state, self.run.falls = "hurt", self.run.falls + 1
  sparks.burst(x, y - 6, 24, 130, "#ff8a3d")
  sounds.hurt:play()
  self.camera:shake(4)
  self.timers:after(0.6, function()
    self.state = "running"
    self.level.fox:place(self.level.checkpoint)
  end)
end

---@param self Play
---@param body rt.Body
function touch.flag(self, body)
  self.state = "won"
  for _, color in ipairs { "#ef4f5a", "#ffffff", "#7fc8ff", text.GOLD } do
    sparks.burst(body.data.x + 4, body.data.y, 12, 120, color)
  end
  sounds.goal:play()
  self.timers:after(1.2, function()
    self.run.level = self.run.level + 1
    stage.fade_to(Level.FILES[self.run.level] and "play" or "results", self.run)
  end)
end

---@param dt number
function play:update(dt)
  local level, fox = self.level, self.level.fox
  if rt.input.pressed("leave") then stage.fade_to("title") end
  level:move_lifts(dt)
  if self.state == "running" then
    self.run.seconds = self.run.seconds + dt
    fox:obey(dt)
  else
    fox:steer(0, dt)
  end
  if self.state ~= "hurt" then fox:move(dt) end

  for _, event in ipairs(level.world:contacts()) do
    local other = event.b == fox.body and event.a or event.a == fox.body and event.b or nil
    local react = other and event.kind == "begin" and touch[other.data.class]
    if react and self.state == "running" then react(self, other) end
  end
  self.timers:update(dt)
  sparks.update(dt)
  self:aim_camera()
end

function play:draw()
  local level, width = self.level, rt.gfx.size()
  self.camera:attach()
  level:draw_back()
  if self.state ~= "hurt" then level.fox:draw() end
  level:draw_front()
  sparks.draw()
  self.camera:detach()

  tiles:draw(COIN_FRAME, 3, 2)
  text.draw(tostring(self.run.coins), 19, 5, { align = 0 })
  text.draw(text.clock(self.run.seconds), width - 6, 5, { align = 1 })
  if level.time < 2.5 then
    local rise = 200 * math.max(level.time - 2.2, 0)
    text.draw(level.map.properties.title or "", width / 2, 26 - rise, { scale = 2 })
  end
end

return play
