local check = require "check"
local shell = require "shell"
local test, headless = check.test, shell.headless

local function check_refused(result, status, message)
  check.equal(result.status, status, result.err)
  check.equal(result.out, "")
  check.contains(result.err, message)
  check.equal(select(2, result.err:gsub("\n", "")), 1, "lines in " .. result.err)
end

test("--help and --version", function()
  local folder <close> = shell.folder {}
  local help, version = folder:run("--help"), folder:run("--version")
  check.contains(help.out, "--headless")
  assert(version.out:find("^runtime %d+%.%d+%.%d+\n$"), version.out)
  check.equal(help.status + version.status, 0)
end)

test("wrong usage exits 2 with one message", function()
  local folder <close> = shell.folder ""
  for message, words in pairs {
    ["no game was given"] = { "--headless" },
    ["new needs a folder"] = { "new" },
    ["pack needs -o FILE"] = { "pack", "main.lua" },
    ["--ticks is not for pack"] = { "pack", "main.lua", "-o", "x", "--ticks", "1" },
    ["-o is not for playing"] = { "main.lua", "-o", "x" },
    ["--fps needs a number from 1 to 1000"] = { "main.lua", "--fps", "0" },
    ["--history needs a whole number of MiB"] = { "main.lua", "--history", "-1" },
    ["unknown option '--headles' (did you mean '--headless'?)"] = { "main.lua", "--headles" },
    ["--ticks needs a value"] = { "main.lua", "--ticks", "--headless" },
    ["--replay needs a value"] = { "main.lua", "--replay" },
    ["--ticks needs a whole number from 0 up, not '-1'"] = { "main.lua", "--ticks", "-1" },
    ["not '1.5'"] = { "main.lua", "--seed=1.5" },
    ["not '99999999999999999999'"] = { "main.lua", "--seed", "99999999999999999999" },
    ["--watchdog needs a number of seconds above 0"] = { "main.lua", "--watchdog", "nan" },
    ["--memory needs"] = { "main.lua", "--memory", "1" },
    ["--seed is given twice"] = { "main.lua", "--seed", "1", "--seed", "2" },
    ["--headless takes no value"] = { "main.lua", "--headless=yes" },
    ["unexpected 'easy' (arguments for the game go after --)"] = { "main.lua", "easy" },
  } do
    check_refused(folder:run(table.unpack(words)), 2, message)
  end
end)

test("a missing file exits 1 with one message", function()
  local folder <close> = shell.folder { ["main.lua"] = "", ["empty/notes.txt"] = "" }
  check_refused(folder:run("nothing.lua"), 1, "nothing.lua: No such file")
  check_refused(folder:run("empty"), 1, "empty: it has no main.lua")
  check_refused(folder:run(".", "--replay", "no.replay"), 1, "no.replay: No such file")
  check_refused(
    folder:run(".", "--headless", "--ticks=1", "--screenshot", "no/a.png"),
    1,
    "no/a.png: No such file"
  )
  check_refused(
    folder:run(".", "--headless", "--ticks=1", "--screenshot", "/dev/full"),
    1,
    "No space left"
  )
end)

test("with no display it suggests --headless", function()
  local folder <close> = shell.folder "print 'loaded'"
  folder.environment = "-u DISPLAY -u WAYLAND_DISPLAY SDL_VIDEODRIVER=x11"
  check_refused(folder:run("main.lua"), 1, "use --headless")
  -- With a graphics card, SDL could take over the text console, so it is given one that is not there.
  folder.environment = "-u DISPLAY -u WAYLAND_DISPLAY -u SDL_VIDEODRIVER SDL_KMSDRM_DEVICE_INDEX=99"
  check_refused(folder:run("main.lua"), 1, "use --headless")
end)

test("callbacks run in order, with the tick, the time and the arguments", function()
  local result = headless(
    [[
    rt.config{ tick_rate = 4 }
    print("load", rt.tick, rt.time, table.concat(rt.args, "|"))
    function rt.init() print("init", rt.tick) end
    function rt.update(dt) print("update", rt.tick, rt.time, dt) end
    function rt.draw(alpha) print("draw", rt.tick, alpha) end
  ]],
    "--ticks",
    "2",
    "--",
    "a b",
    "--ticks"
  )
  check.equal(
    result.out:gsub("\t", " "),
    "load 0 0.0 a b|--ticks\ninit 0\n"
      .. "update 1 0.25 0.25\ndraw 1 1.0\nupdate 2 0.5 0.25\ndraw 2 1.0\n"
  )
  check.equal(result.err, "")
end)

test("time is tick times dt, and does not jump when the rate changes", function()
  check.equal(
    headless("", "--ticks", "100000", "--eval", "rt.time == 100000 * (1 / 60)").out,
    "true\n"
  )
  local source = "rt.config{ tick_rate = 2 } function rt.update() rt.config{ tick_rate = 4 } end"
  check.equal(headless(source, "--ticks", "3", "--eval", "rt.time").out, "1.0\n")
end)

test("rt.quit and os.exit stop at once with their status, whatever catches errors", function()
  for call, status in pairs {
    ["rt.quit()"] = 0,
    ["rt.quit(7)"] = 7,
    ["os.exit(false)"] = 1,
    ["pcall(os.exit, 3)"] = 3,
    ["coroutine.resume(coroutine.create(rt.quit), 4)"] = 4,
  } do
    local result = headless(
      "function rt.update() if rt.tick == 5 then " .. call .. " print('after') end end",
      "--eval",
      "rt.tick"
    )
    check.equal(result.status, status, call)
    check.equal(result.out .. result.err, "5\n", call)
  end
end)

test("rt.restart starts again, and keys stay held", function()
  local result = headless({
    ["keys"] = "1 press a",
    ["main.lua"] = [[
    local first = math.random(1000)
    function rt.update()
      io.write(rt.tick, rt.input.pressed("a") and "p" or rt.input.down("a") and "d" or "-", " ")
      if rt.tick == 2 then rt.restart() end
    end
  ]],
  }, "--replay", "keys", "--ticks", "5")
  check.equal(result.out, "1p 2d 1d 2d 1d ")
end)

test("--eval sees globals and used locals, and takes expressions or statements", function()
  local source =
    "local score, x = 1, 5; name = 'Ada'; for x = 1, 2 do end; function rt.update() score = score + x end"
  local function eval(code)
    return headless(source, "--ticks", "2", "--eval", code)
  end
  check.equal(eval("score, x, name, nil").out, "11\t5\tAda\tnil\n")
  check.equal(eval("score = 0; rt.update(); return score").out, "5\n")
  check.equal(eval("local unused = 1").out, "")
  local failed = eval("assert(score == 0, 'wrong score')")
  check.equal(failed.status, 1)
  check.contains(failed.err, "--eval:1: wrong score")
  check.contains(eval("1 +").err, "--eval:1:")
end)

test(
  "the seed comes from the flag, else the replay, else 0 headless and afresh in a window",
  function()
    local folder <close> =
      shell.folder { ["main.lua"] = "print(math.random(1 << 40))", keys = "seed 5" }
    local function roll(...)
      return tonumber(folder:run("main.lua", "--ticks", "0", ...).out)
    end
    local function stock(seed)
      math.randomseed(seed)
      return math.random(1 << 40)
    end
    check.equal(roll("--headless"), stock(0))
    check.equal(roll("--headless", "--replay", "keys"), stock(5))
    check.equal(roll("--headless", "--replay", "keys", "--seed", "-9"), stock(-9))
    folder.environment = "SDL_VIDEODRIVER=dummy"
    assert(roll() ~= roll())
  end
)

test("drawing has random numbers of its own, so a window and a headless run agree", function()
  local folder <close> = shell.folder [[
    rt.config{ tick_rate = 500 }
    local sum = 0
    function rt.update() sum = sum + math.random(1000) end
    function rt.draw() math.random() end
  ]]
  folder.environment = "SDL_VIDEODRIVER=dummy"
  local words = { "main.lua", "--ticks", "60", "--seed", "3", "--eval", "sum, rt.tick" }
  local window = folder:run(table.unpack(words))
  check.contains(window.out, "\t60\n")
  check.equal(folder:run("--headless", table.unpack(words)).out, window.out)
end)

test("without vsync, frames keep to the display's rate and fall between ticks", function()
  local folder <close> = shell.folder [[
    rt.config{ tick_rate = 5 }
    local frames, between = 0, 0
    function rt.draw(alpha)
      assert(alpha >= 0 and alpha <= 1)
      frames, between = frames + 1, between + (alpha > 0.1 and alpha < 0.9 and 1 or 0)
    end
  ]]
  folder.environment = "SDL_VIDEODRIVER=dummy"
  local result = folder:run("main.lua", "--ticks", "5", "--eval", "frames < 70, between >= 5")
  check.equal(result.err .. result.out, "true\ttrue\n")
end)

test("a script error exits 1 with its line and the game's own frames", function()
  local result = headless {
    ["main.lua"] = "local util = require 'util'\nfunction rt.update()\n  util.script()\nend",
    ["util.lua"] = "local function inner()\n  error({})  -- 出错了\nend\n"
      .. "return { script = coroutine.wrap(function()\n  inner()\nend) }",
  }
  check.equal(result.status, 1)
  check.equal(
    result.err,
    "util.lua:2: error raised with a table value\n    2 | error({})  -- 出错了\n"
      .. "  util.lua:2: in inner\n  util.lua:5: in the function at line 4\n  main.lua:3: in rt.update\n"
  )
end)

test("headless, the watchdog and the memory cap end the run", function()
  local stuck = headless("\nwhile true do end", "--watchdog", "0.2")
  check.equal(stuck.status, 1)
  check.contains(stuck.err, "main.lua:2: stopped after 0.2 s")
  local greedy = headless("\nlocal s = string.rep('x', 1 << 30)")
  check.equal(greedy.status, 1)
  check.contains(greedy.err, "main.lua:2: out of memory")
  local busy = "function rt.update() local t = os.clock() repeat until os.clock() > t + 0.05 end"
  check.equal(headless(busy, "--watchdog", "0.2", "--ticks", "12").status, 0, "many short ticks")
end)

test("hostile scripts get errors, not crashes", function()
  for source, message in pairs {
    ["error(setmetatable({}, { __tostring = function() error('again') end }))"] = "again",
    ["error(setmetatable({}, { __tostring = function() while true do end end }))"] = "endless loop",
    ["error()"] = "main.lua:1: error raised with a nil value",
    ["coroutine.yield()"] = "main.lua:1: attempt to yield from outside a coroutine",
    ["function rt.update() end rt.update = 5"] = "'update' must be a function, not 5",
    ["function rt.draw() while true do rt.gfx.rect(0, 0, 1, 1) end end"] = "endless loop",
    ["local function f() coroutine.wrap(f)() end f()"] = "stack overflow",
    ["load(nil)"] = "main.lua:1: bad argument #1",
    ["package.path = 5 package.searchers = nil require 'x'"] = "main.lua:1:",
    [ [[
      local last
      for _ = 1, 10000 do
        local before = last
        last = coroutine.create(function()
          local _ <close> = setmetatable({}, { __close = function() assert(coroutine.close(before)) end })
          coroutine.yield()
        end)
        coroutine.resume(last)
      end
      assert(coroutine.close(last))
    ]] ] = "stack overflow",
  } do
    local result = headless(source, "--watchdog", "0.5")
    check.equal(result.status, 1, source)
    check.contains(result.err, message, source)
  end
end)

test("the first frame in a window follows an update, as it does headless", function()
  local folder <close> = shell.folder "function rt.draw() assert(rt.tick > 0) end"
  folder.environment = "SDL_VIDEODRIVER=dummy"
  local result = folder:run("main.lua", "--ticks", "1", "--fps", "1000")
  check.equal(result.err .. result.status, "0")
end)

check.done()
