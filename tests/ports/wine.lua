-- Runs Windows programs under Wine, on a virtual display.
local display = require "display"
local live = require "live"
local shell = require "shell"

local wine = {}

local function absolute(path)
  return shell.must("realpath -m " .. shell.quote(path))
end

wine.runtime = absolute(os.getenv("PLAYERS") .. "/windows/runtime.exe")

-- Making a prefix takes several seconds, so it is kept.
wine.prefix = absolute(os.getenv("BUILD") .. "/cross/wine")

-- For `env`. The overrides keep Wine from offering to install Mono and Gecko, and from adding menus.
wine.variables = table.concat({
  display.variables,
  "LC_ALL=C.UTF-8 WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='",
  "WINEPREFIX=" .. shell.quote(wine.prefix),
}, " ")

local function server(option)
  os.execute(("env %s timeout 60 wineserver %s >/dev/null 2>&1"):format(wine.variables, option))
end

local function compile_probe()
  local source = shell.quote(shell.project .. "/tests/ports/windows_probe.c")
  local program = wine.prefix .. "/probe.exe"
  shell.must(
    ("mkdir -p %s; [ %s -nt %s ] || x86_64-w64-mingw32-gcc-win32 -municode -o %s %s -lversion -lgdi32"):format(
      shell.quote(wine.prefix), shell.quote(program), source, shell.quote(program), source))
  return program
end

-- The path of windows_probe.c's program.
wine.probe = compile_probe()

-- Wine's own processes inherit the standard error of the program that starts them, and would keep
-- a pipe open. So the probe starts them first, and keeps them until wine.close. Any that an
-- interrupted test has left belong to another display.
server("-k")
server("-w")
local keeper = assert(
  io.popen(("exec env %s timeout 600 wine %s wait 2>/dev/null"):format(wine.variables, shell.quote(wine.probe)))
)
assert(keeper:read("l") == "ready", "Wine did not start")

-- The path by which Windows programs know a file.
function wine.path(path)
  return "Z:" .. path:gsub("/", "\\")
end

-- The shell's command for running a program with arguments in a folder.
function wine.command(folder, ...)
  local command = "cd %s && exec env %s %s timeout 100 wine %s"
  return command:format(
    shell.quote(folder.path),
    wine.variables,
    folder.environment or "",
    shell.quote(...)
  )
end

-- As Folder:run, for the Windows program that is the first argument.
function wine.run(folder, ...)
  local errors = folder.path .. "/.stderr"
  local out, status = shell.capture(wine.command(folder, ...) .. " 2>" .. shell.quote(errors))
  return { out = out, err = shell.read(errors), status = status }
end

-- Waits for the window of a game from live.launch, and gives it the focus.
function wine.focus(game, title)
  game.window = display.xdotool("search --sync --onlyvisible --name " .. shell.quote(title))
  display.xdotool("windowfocus --sync " .. game.window)
end

-- As live.launch, for a Windows program and its arguments.
function wine.launch(files, program, ...)
  local native = shell.runtime
  shell.runtime = "wine"
  local options = { game = program, arguments = { ... }, environment = wine.variables }
  local game = live.launch(files, options)
  shell.runtime = native
  return game
end

-- Closes the game's window as a player would, and returns the exit status.
function wine.quit(game)
  display.xdotool("key alt+F4")
  local pipe = game.pipe
  game.pipe = nil
  pipe:read("a")
  return select(3, pipe:close())
end

function wine.close()
  server("-k")
  keeper:close()
  display.close()
end

return wine
