-- The lights, particles and sounds that the other files share.
local level = require "level"

local UP = -math.pi / 2

local puff = rt.gfx.image("images/puff.png")

local effects = {
  -- The bodies of every other layer cast shadows.
  lights = rt.gfx.lights{ ambient = "#1f2238", world = level.world, ignore = { "hero", "prop" } },
  sparks = rt.gfx.particles{
    lifetime = { 0.25, 0.7 }, speed = { 60, 380 }, drag = 5,
    size = { 5, 1 }, colors = { "#fff", "#ffc94d", "#ff572200" }, blend = "add",
  },
  smoke = rt.gfx.particles{
    image = puff, radius = 12, lifetime = { 0.5, 0.9 }, speed = { 10, 70 }, drag = 3,
    size = { 14, 40 }, colors = { "#b388ff80", "#4a2d6b00" },
  },
  motes = rt.gfx.particles{
    image = puff, x = level.width / 2, y = level.height / 2,
    width = level.width, height = level.height, rate = 25, lifetime = 8, speed = { 3, 12 },
    size = 6, size_variation = 0.5, colors = { "#a5e8ff00", "#a5e8ff70", "#a5e8ff00" },
    blend = "add",
  },
}

for _, at in ipairs(level.crystals) do
  effects.lights:add{ x = at.x, y = at.y, radius = 260, color = "#3fb4ff", intensity = 0.6 }
end

---A flame and its light.
---@class Fire
---@field name string Tells a reload which fire is which, when the map gains or loses one.
---@field scale number 1 for a torch.
---@field flame rt.Emitter
---@field light rt.Light

---@type Fire[]
local fires = {}

---@param name string
---@param scale number
---@return Fire
function effects.add_fire(name, scale)
  local fire = {
    name = name,
    scale = scale,
    flame = rt.gfx.particles{
      image = puff, radius = 3 * scale, lifetime = { 0.25, 0.3 + 0.2 * scale },
      direction = UP, spread = 0.9, speed = { 10, 35 }, gravity_y = -170,
      size = { 12 * scale, 14 * scale, 3 }, colors = { "#ffc04d70", "#ff6a1470", "#b3200000" },
      blend = "add",
    },
    light = effects.lights:add{ color = "#ffb066", softness = 6 * scale, radius = 0 },
  }
  fires[#fires + 1] = fire
  return fire
end

---Keeps a fire burning at a point. Call it in every tick.
---@param fire Fire
---@param x number
---@param y number
---@param radius number How far its light reaches.
function effects.burn(fire, x, y, radius)
  local phase = rt.time * 9 + fire.scale
  local flicker = math.sin(phase) * 0.05 + math.sin(phase * 2.3) * 0.04
  fire.flame.x, fire.flame.y, fire.flame.rate = x, y, 90
  fire.light.x, fire.light.y = x, y
  fire.light.radius, fire.light.intensity = radius * (1 + flicker / 3), 0.7 + flicker
end

---@param name "swing"|"hit"|"hurt"|"kindle"
function effects.play(name)
  rt.audio.sound("sounds/" .. name .. ".wav"):play{ volume = 0.5 }
end

---@param dt number
function effects.update(dt)
  for _, fire in ipairs(fires) do
    fire.flame:update(dt)
  end
  effects.sparks:update(dt)
  effects.smoke:update(dt)
  effects.motes:update(dt)
end

function effects.draw()
  effects.smoke:draw()
  for _, fire in ipairs(fires) do
    fire.flame:draw()
  end
  effects.sparks:draw()
  effects.motes:draw()
end

return effects
