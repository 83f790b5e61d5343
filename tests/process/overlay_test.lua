-- How the overlay draws and picks shapes and joints, in a real window.
local check = require "check"
local display = require "display"
local xdotool, await_pixels = display.xdotool, display.await_pixels

local WHITE, BLUE, TEAL, RED, CARD = "#ffffff", "#38bdf8", "#14b8a6", "#f43f5e", "#21293a"

-- Lines are a pixel thick, so each lies along the middle of a row of pixels.
local game = display.open([[
  local world = rt.physics.world()
  world:chain{ points = { 50, 300.5, 250, 300.5, 250, 400.5, 50, 400.5 }, loop = true }
  world:capsule{ x = 300, y = 300.5, w = 140, h = 60 }
  world:polygon{ x = 500, y = 300.5, points = { 0, 0, 20, 0, 20, 80, 80, 80, 80, 0, 100, 0, 100, 100, 0, 100 } }
  world:circle{ x = 700, y = 300, r = 20 }:add_box{ x = -30, y = 100.5, w = 60, h = 40 }
  world:rod{ a = world:circle{ type = "dynamic", x = 100, y = 500.5, r = 10 }, bx = 300, by = 500.5 }
  function rt.update(dt) world:step(dt) end
  function rt.draw() rt.gfx.clear("#fff") print("=" .. rt.tick, 0) end
]], "main.lua")

local function point_at(x, y)
  xdotool(("mousemove --window %s %d %d"):format(game.window, x, y))
end

-- Points at x, y, and expects the outline through `seen_x`, `seen_y` to turn red, with a card.
local function picks(x, y, seen_x, seen_y)
  point_at(x, y)
  await_pixels(game, seen_x, seen_y, RED, 12, 12, CARD)
end

local function picks_nothing(x, y)
  picks(700, 300, 700, 400)
  point_at(x, y)
  await_pixels(game, 700, 400, BLUE, 12, 12, WHITE)
end

check.test("chains, capsules, concave polygons, parts and joints are outlined", function()
  point_at(400, 100)
  xdotool("key F1")
  await_pixels(game, 150, 300, BLUE, 370, 300, BLUE, 550, 380, BLUE, 700, 400, BLUE, 200, 500, TEAL)
end)

check.test("each is picked by its true shape", function()
  picks(150, 402, 150, 300)
  picks_nothing(150, 350)
  picks(310, 330, 370, 300)
  picks_nothing(300, 300)
  picks(590, 320, 550, 380)
  picks_nothing(550, 330)
  picks(700, 420, 700, 400)
  picks_nothing(700, 360)
  picks(250, 501, 200, 500)
end)

getmetatable(game).__close(game)
display.close()
check.done()
