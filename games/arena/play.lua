-- The screen on which the game is played.
local Ship = require "ship"
local Sparks = require "sparks"
local controls = require "controls"
local enemies = require "enemies"
local field = require "field"
local hud = require "hud"
local shots = require "shots"
local stage = require "stage"
local waves = require "waves"

local SEATS = 2
local BORDER = 70 -- How far the camera sees past the walls.
local ROOM = 320 -- What it keeps in view around two ships, by zooming out.

---@class Game: rt.Scene
---@field world rt.World
---@field camera rt.Camera
---@field timers rt.Timers
---@field sparks Sparks
---@field ships Ship[]
---@field enemies Enemy[]
---@field shots Shot[]
---@field plugged boolean[] Which pads were there a tick ago.
---@field score integer
---@field wave integer
---@field packs_due integer
---@field banner number The size of the wave's name, from 0 to 1.
local game = {}

---@param device Device
function game:enter(device)
  self.world = field.build()
  self.camera = rt.gfx.camera{ lag = 0.2 }
  self.timers, self.sparks = rt.timers(), Sparks.new()
  self.ships, self.enemies, self.shots, self.plugged = {}, {}, {}, {}
  self.score, self.wave, self.packs_due, self.banner = 0, 0, 0, 0
  for pad = 1, controls.PADS do
    self.plugged[pad] = rt.input.has_pad(pad)
  end
  self:join(device)
  self:aim_camera(0)
end

---@return Ship[]
function game:living_ships()
  local living = {}
  for _, ship in ipairs(self.ships) do
    if ship.lives > 0 then living[#living + 1] = ship end
  end
  return living
end

---Gives a device with no ship the one whose pad is gone, if there is one.
---@param device Device
---@return boolean has_ship
function game:adopt(device)
  local stray
  for _, ship in ipairs(self.ships) do
    if ship.device == device then return true end
    if ship.device ~= controls.KEYBOARD and not rt.input.has_pad(ship.device) then stray = ship end
  end
  if stray then stray.device = device end
  return stray ~= nil
end

---@param device Device
function game:join(device)
  if self:adopt(device) or #self.ships == SEATS then return end
  local at = rt.vec(field.WIDTH / 2 + 60 * #self.ships, field.HEIGHT / 2)
  table.insert(self.ships, Ship.new(self, device, at))
end

---A pad joins as it is plugged in, and anything joins by its start button. Pulling out a pad that
---is in use pauses.
function game:watch_devices()
  for pad = 1, controls.PADS do
    local was, is = self.plugged[pad], rt.input.has_pad(pad)
    self.plugged[pad] = is
    if is and not was then self:join(pad) end
    for _, ship in ipairs(self:living_ships()) do
      if was and not is and ship.device == pad then stage.scenes:push(stage.pause) end
    end
  end
  local starter = controls.starter()
  if starter then self:join(starter) end
end

---@param dt number
function game:aim_camera(dt)
  local ships, camera = self:living_ships(), self.camera
  if #ships == 0 then return end
  local a, b = rt.vec(ships[1].body), ships[#ships].body
  local width, height = rt.gfx.size()
  local apart = a - b
  local zoom = math.min(1, width / (math.abs(apart.x) + ROOM), height / (math.abs(apart.y) + ROOM))
  camera.zoom = camera.zoom + (zoom - camera.zoom) * math.min(4 * dt, 1)
  camera.limits = { -BORDER, -BORDER, field.WIDTH + 2 * BORDER, field.HEIGHT + 2 * BORDER }
  camera:follow(a:lerp(b, 0.5):unpack())
end

---Moves all but the ships. It goes on behind the last screen.
---@param dt number
function game:advance(dt)
  local targets = {}
  for i, ship in ipairs(self:living_ships()) do
    targets[i] = ship.body
  end
  self.timers:update(dt)
  shots.update(self, dt)
  enemies.update(self, targets, dt)
  self.world:step(dt)
  self.sparks:update(dt)
  self:aim_camera(dt)
end

---@param dt number
function game:update(dt)
  if rt.input.pressed("pause") then return stage.scenes:push(stage.pause) end
  self:watch_devices()
  for _, ship in ipairs(self:living_ships()) do
    ship:update(self, dt)
  end
  waves.update(self)
  self:advance(dt)
  if #self:living_ships() == 0 then stage.scenes:push(stage.over, self) end
end

---@param alpha number
function game:draw(alpha)
  rt.gfx.clear("#04050d")
  self.camera:attach()
  field.draw(self.world)
  rt.gfx.blend("add")
  self.sparks:draw()
  enemies.draw(self)
  -- In a pause nothing moves, so there is nothing to draw between.
  shots.draw(self, stage.scenes.current == stage.pause and 1 or alpha)
  for _, ship in ipairs(self:living_ships()) do
    ship:draw()
  end
  self.camera:detach()
  hud.draw(self)
  rt.gfx.blend()
end

return game
