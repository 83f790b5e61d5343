-- A virtual display, for tests that press real keys in a real window and look at what it shows.
local live = require "live"
local shell = require "shell"

local display = {}

-- More variables for the games that are opened.
display.environment = ""

local server = assert(
  io.popen("echo $$; exec timeout 600 Xvfb -displayfd 1 -noreset -screen 0 1280x900x24 2>/dev/null")
)
local server_pid = server:read("l")
local variable = "DISPLAY=:" .. assert(server:read("l"), "Xvfb did not start")

-- The graphics driver does not free all that it takes.
display.variables = "-u WAYLAND_DISPLAY -u SDL_VIDEODRIVER ASAN_OPTIONS=detect_leaks=0 " .. variable

function display.xdotool(command)
  return shell.must(variable .. " timeout 60 xdotool " .. command)
end

-- Plays `source` in a window with that title and the focus. Further arguments go to the binary.
function display.open(source, title, renderer, ...)
  local environment = display.variables .. " " .. display.environment
  if renderer then environment = environment .. " SDL_RENDER_DRIVER=" .. renderer end
  local game = live.start(source, { environment = environment, arguments = { ... } })
  game.window = display.xdotool("search --sync --onlyvisible --name " .. title)
  display.xdotool("windowfocus --sync " .. game.window)
  return game
end

-- As shell.png, for what is in the window. An X window dump starts with its own layout.
function display.grab(game)
  local dump = shell.capture(variable .. " xwd -silent -nobdrs -id " .. game.window)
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
function display.await_pixels(game, ...)
  local expected, actual = { ... }, {}
  for _ = 1, 100 do
    local width, height, pixel = display.grab(game)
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

function display.close()
  os.execute("kill " .. server_pid)
  server:close()
end

return display
