-- Games play when the process may have only 2 GB of addresses, or of data.
local check = require "check"
local shell = require "shell"

if shell.must(shell.quote("ldd", shell.runtime)):find("lib[at]san") then
  print("skipped: a sanitizer needs terabytes of addresses")
  return
end

local display = require "display"
local live = require "live"

local LIMITS = { "ulimit -v 2000000", "ulimit -d 2000000" }

local function headless(limit, source, ...)
  local folder <close> = shell.folder(source)
  local command = shell.quote(shell.runtime, folder.path, "--headless", "--ticks", "1", ...)
  return shell.capture(limit .. "; exec 2>&1; " .. command)
end

check.test("a game starts, whatever limit on memory it asks for", function()
  for _, limit in ipairs(LIMITS) do
    check.equal(headless(limit, "print(#('x'):rep(1024):rep(1024))"), "1048576\n", limit)
    check.equal(headless(limit, "rt.config{ memory = 2048 } print(1)"), "1\n", limit)
    check.equal(headless(limit, "print(1)", "--memory", "8192"), "1\n", limit)
  end
end)

check.test("a game that outgrows the system is told how much it has room for", function()
  for _, limit in ipairs(LIMITS) do
    local said, status = headless(limit, "\nlocal s = ('x'):rep(1e9)", "--memory", "8192")
    check.equal(status, 1)
    local room = said:match("main.lua:2: out of memory %(this system has room for at most (%d+) MiB%)")
    check.near(assert(tonumber(room), said), 850, 130, limit)
  end
end)

check.test("a large game is edited in a window, with as many threads as Mesa ever starts", function()
  local threads = " SDL_RENDER_DRIVER=opengl LP_NUM_THREADS=16 MALLOC_ARENA_MAX=64"
  local game <close> = live.start(
    "local SIZE, big = 1, ('x'):rep(1000):rep(100000)\n--> SIZE, #big",
    { prepare = table.concat(LIMITS, " && "), environment = display.variables .. threads }
  )
  game:edit("= 1,", "= 2,")
  game:shows("2 100000000")
end)

display.close()
check.done()
