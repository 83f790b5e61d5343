-- A real window on a virtual display, with real key presses, judged by what is on the screen.
local check = require "check"
local display = require "display"
local png = require "png"
local shell = require "shell"
local test, open, xdotool, await_pixels =
  check.test, display.open, display.xdotool, display.await_pixels

local FLOOR, WALL, PLAYER = "#f8fafc", "#64748b", "#6b88a6"
local WALLS = shell.read(shell.project .. "/games/walls.lua")
  .. "\nlocal draw = rt.draw function rt.draw() draw() print('=' .. rt.tick, player.x, player.y) end\n"

local function walk_right_to(game, state)
  xdotool("keydown d")
  while game.state ~= state do
    game:advance()
  end
end

local function test_each_renderer(name, body)
  for _, renderer in ipairs { "software", "opengl" } do
    test(name .. " (" .. renderer .. ")", function()
      body(renderer)
    end)
  end
end

test_each_renderer("circles, lines and text are where they were drawn", function(renderer)
  local game <close> = open(
    [[
    rt.config{ title = "Shapes" }
    function rt.draw()
      rt.gfx.circle(100, 100, 30, "#ff0000")
      rt.gfx.rect(95, 95, 10, 10, "#0000ff")
      rt.gfx.line(200, 0, 300, 100, "#00ff00", 6)
      rt.gfx.text("█", 400, 0, { size = 100 })
      print("=" .. rt.tick, 0)
    end
  ]],
    "Shapes",
    renderer
  )
  await_pixels(game, 71, 100, "#ff0000", 75, 75, "#000000", 100, 100, "#0000ff")
  await_pixels(game, 250, 50, "#00ff00", 260, 50, "#000000", 430, 60, "#ffffff")
end)

test("holding a key walks, and an edit moves a wall and keeps the player", function()
  local game <close> = open(WALLS, "Walls")
  await_pixels(game, 100, 110, PLAYER, 250, 170, WALL, 100, 400, FLOOR)
  walk_right_to(game, "760.0 80.0")
  check.equal(game:edit("x = 180, y = 120", "x = 30, y = 300"), "reloaded: 1 body moved")
  await_pixels(game, 780, 110, PLAYER, 100, 110, FLOOR, 250, 170, FLOOR, 100, 350, WALL)
  game:shows("760.0 80.0")

  -- The key is still held, so after F5 the player sets off again from the start.
  xdotool("key F5")
  game:await("restarted")
  game:await_state()
  assert(tonumber(game.state:match("%S+")) < 200, game.state)
  while game.state ~= "760.0 80.0" do
    game:advance()
  end
  xdotool("keyup d")
  check.equal(game:stop(), 0)
end)

test_each_renderer(
  "the title and size follow the source, and a window is letterboxed",
  function(renderer)
    local game <close> = open(WALLS, "Walls", renderer)
    game:edit('"Walls"', '"Renamed"', "width = 800", "width = 900")
    check.equal(xdotool("search --sync --name Renamed"), game.window)
    await_pixels(game, 899, 0, FLOOR, 900, 0, "none")
    xdotool("windowsize --sync " .. game.window .. " 450 450")
    await_pixels(
      game,
      5,
      99,
      "#000000",
      5,
      100,
      FLOOR,
      125,
      185,
      WALL,
      5,
      349,
      FLOOR,
      5,
      350,
      "#000000"
    )
  end
)

test("errors are shown over the game, which comes back with the fix", function()
  local game <close> = open(WALLS, "Walls")
  game:change("local SPEED = 240", "local SPEED = = 240")
  game:await("main.lua:2:")
  await_pixels(game, 3, 3, "#862a2a", 250, 170, WALL)
  game:change("= = 240", "= nil")
  game:await("attempt to perform arithmetic on a nil value")
  await_pixels(game, 3, 3, "#21293a", 3, 300, "#21293a")
  game:change("= nil", "= 240")
  await_pixels(game, 3, 3, FLOOR, 250, 170, WALL)
end)

test_each_renderer("a click lands on its canvas pixel in enlarged pixel art", function(renderer)
  local game <close> = open(
    [[
    rt.config{ title = "Pixels", width = 200, height = 100, pixel_art = true }
    local x, y = 0, 0
    function rt.update() if rt.input.pressed("mouse_left") then x, y = rt.input.mouse() end end
    function rt.draw() rt.gfx.rect(x // 1, y // 1, 1, 1, "#ff0000") print("=" .. rt.tick, x) end
  ]],
    "Pixels",
    renderer
  )
  xdotool("mousemove --window " .. game.window .. " 502 251 click 1")
  await_pixels(
    game,
    499,
    250,
    "#000000",
    500,
    250,
    "#ff0000",
    504,
    254,
    "#ff0000",
    505,
    254,
    "#000000"
  )
  xdotool("key F12")
  game:await("saved screenshot-1.png")
  check.equal(select(3, shell.png(game:path("screenshot-1.png")))(100, 50), "#ff0000")
end)

test("a graphics card shows images, polygons, blends and clips as a screenshot does", function()
  local game <close> = open({
    ["a.png"] = require("png").of("rgb k__", 10),
    ["main.lua"] = [[
      rt.config{ title = "Card", width = 240, height = 120 }
      local g, image = rt.gfx, rt.gfx.image("a.png")
      function rt.draw()
        g.clear("#808080")
        for i, blend in ipairs{ "alpha", "add", "multiply" } do
          g.blend(blend)
          image:draw(i * 60, 0, { flip_x = true, alpha = 0.5 })
          image:draw(i * 60, 30, { angle = math.pi / 2, region = { 0, 0, 20, 20 } })
          g.circle(i * 60, 65, 10, "#ff800080")
          g.polygon({ i * 60, 80, i * 60 + 40, 90, i * 60 - 10, 118 }, "#0080ff80")
          g.clip(0, 0, 190, 110)
        end
        print("=" .. rt.tick, 0)
      end]],
  }, "Card", "opengl")
  await_pixels(game, 0, 0, "#808080")
  local on_card = select(3, display.grab(game))
  xdotool("key F12")
  game:await("saved screenshot-1.png")
  local in_file = select(3, shell.png(game:path("screenshot-1.png")))
  local drawn, unlike = 0, 0
  for i = 0, 240 * 120 - 1 do
    local a, b = on_card(i % 240, i // 240), in_file(i % 240, i // 240)
    drawn = drawn + (a == "#808080" and 0 or 1)
    for at = 2, 6, 2 do
      local gap = math.abs(tonumber(a:sub(at, at + 1), 16) - tonumber(b:sub(at, at + 1), 16))
      unlike = unlike + (gap > 16 and 1 or 0)
    end
  end
  assert(drawn > 3000 and unlike < drawn / 100, drawn .. " pixels drawn, " .. unlike .. " unlike")
end)

test("a map's layer blends with what is behind it in a window", function()
  local tmx = require "tmx"
  local game <close> = open({
    ["tiles.png"] = tmx.IMAGE,
    ["a.tmx"] = tmx.map(tmx.layer("ground", "1") .. tmx.layer("over", "33"):gsub("<layer", '%0 mode="difference"')),
    ["main.lua"] = [[rt.config{ title = "Blend", width = 240, height = 120 }
      function rt.draw() rt.gfx.clear("#00ffff") rt.map.load("a.tmx"):draw(nil, 20, 10) print("=" .. rt.tick, 0) end]],
  }, "Blend", "opengl")
  await_pixels(game, 24, 14, "#ff00ff", 32, 14, "#00ff00")
end)

test("typing reaches a game that asks for text, and the wheel turns", function()
  local game <close> = open(
    [[
    rt.config{ title = "Typing" }
    local name, turned = "", 0
    function rt.update() name, turned = name .. rt.input.text(), turned + select(2, rt.input.wheel()) end
    --> name, turned
  ]],
    "Typing"
  )
  game:advance(2)
  xdotool("type 'Ann L.'")
  xdotool("mousemove --window " .. game.window .. " 50 50 click 5")
  game:await("Ann L.\t1.0")
end)

test("a key that is held when focus goes is released", function()
  local game <close> = open("rt.config{ title = 'Focus' }\n--> rt.input.down('d')", "Focus")
  walk_right_to(game, "true")
  local _ <close> = open("rt.config{ title = 'Other' }\n--> 0", "Other")
  while game.state ~= "false" do
    game:advance()
  end
  xdotool("keyup d")
end)

test("the window has the runtime's icon, or the game's, and follows its file", function()
  local game <close> = open("rt.config{ title = 'Icon' }\n--> 0", "Icon")
  -- The pixels at the middle of the top edge, near the left, and near the right, as 0xaarrggbb.
  local function icon()
    local command = "env %s xprop -id %s -notype 32x ' $34 $1802 $1848' _NET_WM_ICON"
    return shell.must(command:format(display.variables, game.window)):match(" (.*)")
  end
  check.equal(icon(), "0x0 0xff38a0f0 0xff38a0f0")
  game:write("icon.png", png.of("rb", 1))
  game:edit("title = 'Icon'", "title = 'Icon', icon = 'icon.png'")
  check.equal(icon(), "0x0 0xffff0000 0xff0000ff")
  game:write("icon.png", png.of("gw gw", 50))
  game:await_reload()
  check.equal(icon(), "0xffffffff 0xff00ff00 0xffffffff")
  game:change("icon.png", "none.png")
  check.contains(game:await("rt.config"), "main.lua:1: rt.config: none.png: No such file")
end)

display.close()
check.done()
