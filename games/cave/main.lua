-- Embers: light the four braziers of a dark cave. Move with WASD or the arrows, swing the torch
-- with Space, talk with E, and change between English and Arabic with Tab. Escape opens a menu,
-- with save slots and options. A swing also digs the earth to the east.
--
-- Leave it running while you edit: the map is in level.lua, the fires and sparks in effects.lua,
-- the words in words.lua, and the look of the whole picture in screen.glsl.
rt.config{ title = "Embers", id = "embers", width = 960, height = 540 }

rt.input.bind{ language = { "tab", "pad_y" } } -- The other keys are in settings.lua and menu.lua.

local bats = require "bats"
local braziers = require "braziers"
local dialogue = require "dialogue"
local earth = require "earth"
local effects = require "effects"
local hero = require "hero"
local hud = require "hud"
local keeper = require "keeper"
local level = require "level"
local menus = require "menus"
local slots = require "slots"

local camera = rt.gfx.camera{ lag = 0.15, limits = { 0, 0, level.width, level.height } }
local scene = rt.gfx.canvas()
local screen = rt.gfx.shader("screen.glsl")

---@param dt number
local function play(dt)
  hero.update(dt)
  local strike = hero.strike()
  if strike then
    if bats.hit(strike, hero.body) then camera:shake(4, 0.15) end
    braziers.kindle(strike)
    if earth.dig(strike) then
      effects.smoke:emit(6, strike.x, strike.y)
      effects.play("hit")
    end
  end
  local biter = bats.update(dt, hero.body, braziers.all_lit())
  if biter and hero.hurt(biter) then camera:shake(10) end
  if hero.hearts == 0 then
    hero.revive()
    dialogue.say("rescued")
  end
  level.world:step(dt)
  keeper.update(hero.body)
end

local cave = {} -- The scene under the menus.

---@param dt number
function cave.update(_, dt)
  if rt.input.pressed("menu") then return menus.scenes:push(menus.pause) end
  if dialogue.is_open() then dialogue.update(dt) else play(dt) end
  hero.animate(dt)
  braziers.update(dt)
  effects.update(dt)
  camera:follow(hero.body.x, hero.body.y)
end

local function draw_world()
  camera:attach()
  level.draw(camera)
  braziers.draw()
  keeper.draw()
  hero.draw()
  bats.draw()
  effects.lights:draw() -- It darkens all that is above; what follows shines by itself.
  level.draw_crystals()
  bats.draw_flashes()
  effects.draw()
  camera:detach()
end

function cave.draw()
  scene:attach()
  rt.gfx.clear("#000")
  draw_world()
  scene:detach()

  screen.time, screen.pain = rt.time, hero.pain
  scene:draw(0, 0, { shader = screen })

  hud.draw(hero.hearts, hero.MOST_HEARTS)
  if dialogue.is_open() then dialogue.draw() else keeper.draw_prompt(hero.body, camera) end
end

function rt.init()
  slots.finish_loading()
  menus.scenes:push(cave)
end

function rt.update(dt)
  if rt.input.pressed("language") then dialogue.next_language() end
  menus.scenes:update(dt)
end

function rt.draw() menus.scenes:draw() end

function rt.closing() menus.before_leaving() end
