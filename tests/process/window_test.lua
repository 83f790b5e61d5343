-- A real window on a virtual display, with real key presses, judged by what is on the screen.
local check = require "check"
local live = require "live"
local shell = require "shell"
local test = check.test

local server = assert(
  io.popen("echo $$; exec timeout 600 Xvfb -displayfd 1 -noreset -screen 0 1280x900x24 2>/dev/null")
)
local server_pid = server:read("l")
local display = "DISPLAY=:" .. assert(server:read("l"), "Xvfb did not start")

local FLOOR, WALL, PLAYER = "#f8fafc", "#64748b", "#6b88a6"
local WALLS = shell.read(shell.project .. "/games/walls.lua")
  .. "\nlocal draw = rt.draw function rt.draw() draw() print('=' .. rt.tick, player.x, player.y) end\n"

local function xdotool(command)
  return shell.must(display .. " timeout 60 xdotool " .. command)
end

local function open(source, title, renderer)
  -- The graphics driver does not free all that it takes.
  local environment = "-u WAYLAND_DISPLAY -u SDL_VIDEODRIVER ASAN_OPTIONS=detect_leaks=0 "
    .. display
  if renderer then environment = environment .. " SDL_RENDER_DRIVER=" .. renderer end
  local game = live.start(source, { environment = environment })
  game.window = xdotool("search --sync --onlyvisible --name " .. title)
  xdotool("windowfocus --sync " .. game.window)
  return game
end

-- As shell.png, for what is in the window. An X window dump starts with its own layout.
local function grab(game)
  local dump = shell.capture(display .. " xwd -silent -nobdrs -id " .. game.window)
  local header = { string.unpack((">I4"):rep(20), dump) }
  local first, depth, pitch = header[1] + 12 * header[20] + 1, header[12] // 8, header[13]
  local format = (header[8] == 0 and "<I" or ">I") .. depth
  return header[5],
    header[6],
    function(x, y)
      return string.format(
        "#%06x",
        string.unpack(format, dump, first + y * pitch + x * depth) & 0xffffff
      )
    end
end

-- Drivers round blended colours differently.
local function alike(actual, expected)
  for i = 3, #expected, 3 do
    for at = 2, 6, 2 do
      local a, b =
        tonumber(actual[i]:sub(at, at + 1), 16), tonumber(expected[i]:sub(at, at + 1), 16)
      if a ~= b and not (a and b and math.abs(a - b) <= 1) then return false end
    end
  end
  return true
end

-- Waits until the pixels at the given x, y, colour triples are on screen.
local function await_pixels(game, ...)
  local expected, actual = { ... }, {}
  for _ = 1, 100 do
    local width, height, pixel = grab(game)
    for i = 1, #expected, 3 do
      local x, y = expected[i], expected[i + 1]
      actual[i], actual[i + 1], actual[i + 2] =
        x, y, x < width and y < height and pixel(x, y) or "none"
    end
    if alike(actual, expected) then return end
    shell.sleep(0.05)
  end
  error("expected " .. table.concat(expected, " ") .. ", saw " .. table.concat(actual, " "), 2)
end

local function walk_right_to(game, state)
  xdotool("keydown d")
  while game.state ~= state do
    game:advance()
  end
end

local function test_each_renderer(name, body)
  for _, renderer in ipairs { "software", "opengl" } do
    test(name .. " (" .. renderer .. ")", function() body(renderer) end)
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

test("a key that is held when focus goes is released", function()
  local game <close> = open("rt.config{ title = 'Focus' }\n--> rt.input.down('d')", "Focus")
  walk_right_to(game, "true")
  local _ <close> = open("rt.config{ title = 'Other' }\n--> 0", "Other")
  while game.state ~= "false" do
    game:advance()
  end
  xdotool("keyup d")
end)

os.execute("kill " .. server_pid)
server:close()
check.done()
