-- The watchdog's two ways of working: with a timer's signals, and without them.
local check = require "check"
local live = require "live"
local shell = require "shell"
local tmx = require "tmx"
local test = check.test

-- With no room for pending signals the kernel gives no timer, as on a system that has none.
local WITHOUT_SIGNALS = "prlimit --sigpending=0"

local SPIN = "local function spin() while true do end end "

---Wraps code in a finalizer, where Lua calls no hooks.
local function in_finalizer(code)
  return "setmetatable({}, { __gc = function() " .. code .. " end }) collectgarbage()"
end

local function check_stopped(prefix, code)
  local folder <close> = shell.folder("\n" .. code)
  folder.environment = prefix
  local result = folder:run("main.lua", "--headless", "--ticks", "0", "--watchdog", "0.1")
  check.contains(result.err, "main.lua:2: stopped after 0.1 s", code)
  check.equal(result.status, 1, code)
end

test("with no signals, an endless loop is stopped with its line", function()
  for _, code in ipairs {
    SPIN .. "spin()",
    SPIN .. "coroutine.wrap(spin)()",
    SPIN .. "while true do pcall(spin) end",
    SPIN .. "xpcall(spin, spin)",
    SPIN .. "local _ <close> = setmetatable({}, { __close = spin })",
    "local function f(n) for _ = 1, n > 0 and 2 or 0 do coroutine.wrap(f)(n - 1) end end f(60)",
    in_finalizer "while true do io.write('') end",
  } do
    check_stopped(WITHOUT_SIGNALS, code)
  end
end)

test("only a signal stops a finalizer that outlasts the limit", function()
  -- This also shows that the tests around it really run without the timer.
  local slow = in_finalizer "local t = os.clock() repeat until os.clock() > t + 0.7"
  local folder <close> = shell.folder(slow:gsub("collectgarbage%(%)", "%0 error('survived')"))
  local arguments = { "main.lua", "--headless", "--ticks", "0", "--watchdog", "0.1" }
  check.contains(folder:run(table.unpack(arguments)).err, "stopped after 0.1 s")
  folder.environment = WITHOUT_SIGNALS
  check.contains(folder:run(table.unpack(arguments)).err, "survived")
end)

test("with no signals, each tick has the whole limit, and rt.quit works", function()
  local folder <close> = shell.folder [[
    function rt.update()
      local t = os.clock()
      repeat until os.clock() > t + 0.04
      if rt.tick == 8 then pcall(rt.quit, 3) end
    end
  ]]
  folder.environment = WITHOUT_SIGNALS
  local result = folder:run("main.lua", "--headless", "--ticks", "20", "--watchdog", "0.2")
  check.equal(result.status, 3, result.err)
end)

test("with no signals, the window closes while a script is stuck", function()
  local game <close> = live.launch(
    "function rt.update() io.stderr:write('stuck\\n') while true do end end",
    { arguments = { "--watchdog", "1000" }, environment = "SDL_VIDEODRIVER=dummy " .. WITHOUT_SIGNALS }
  )
  game:await("stuck")
  check.equal(game:stop(), 0)
end)

test("a loop that no hook reaches is stopped, even if it is seldom in Lua's own code", function()
  check_stopped(nil, "string.rep('', 1 << 62)")
  check_stopped(nil, "table.move({}, 1, 1 << 62, 1)")
  check_stopped(
    nil,
    "local world = rt.physics.world() "
      .. "for i = 1, 200 do world:circle { x = i * 9, y = 0, r = 4, vy = 50, type = 'dynamic' } end "
      .. in_finalizer "while true do world:step(1 / 60) end"
  )
end)

test("a large save does not count towards the limit, but an endless loop of saves does", function()
  local big = "local row, grid = {}, {} for i = 1, 1500 do row[i], grid[i] = i + 0.5, row end "
  for _, prefix in ipairs { "", WITHOUT_SIGNALS } do
    local folder <close> = shell.folder(big .. "rt.save.write('a', grid) print(#rt.save.read('a'))")
    folder.environment = prefix
    local result = folder:run("main.lua", "--headless", "--ticks", "0", "--watchdog", "0.15")
    check.equal(result.out .. result.status, "1500\n0", result.err)
    check_stopped(prefix, "while true do rt.save.write('a', { 1 }) rt.save.read('a') end")
  end
  check_stopped(nil, big .. "while true do pcall(rt.save.write, 'a', { grid, print }) end")
end)

test("adding a large map to a world does not count towards the limit", function()
  local checkerboard = (("1."):rep(400) .. " " .. (".1"):rep(400) .. " "):rep(400)
  local result = shell.headless({
    ["main.lua"] = "local bodies = rt.map.load('a.tmx'):add_to(rt.physics.world()) print(#bodies)",
    ["a.tmx"] = tmx.map(tmx.layer("walls", checkerboard, tmx.SOLID)),
    ["tiles.png"] = tmx.IMAGE,
  }, "--ticks", "0", "--watchdog", "0.15")
  check.equal(result.err .. result.out, "320000\n")
end)

check.done()
