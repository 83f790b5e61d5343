-- runtime.exe under Wine, headless: its paths, its saves, its C library and its watchdog.
local check = require "check"
local shell = require "shell"
local wine = require "wine"
local test = check.test

local function load(folder, game, ...)
  return wine.run(folder, wine.runtime, game, "--headless", "--ticks", "0", ...)
end

test("a new game is made, played and recorded in a long path of any characters", function()
  local folder <close> = shell.folder {}
  local deep = ("ördner 文件夹 😀 " .. ("x"):rep(60) .. "/"):rep(4) .. "game"
  local path = wine.path(folder.path .. "/" .. deep)
  check.equal(wine.run(folder, wine.runtime, "new", path).status, 0)
  local result = wine.run(
    folder,
    wine.runtime,
    path .. "\\",
    "--headless",
    "--replay=" .. deep .. "/test.replay",
    "--record=" .. "\\\\?\\" .. path .. "\\é.replay",
    "--screenshot=Z:é.png"
  )
  check.equal(result.err, "")
  check.equal(shell.png(folder.path .. "/é.png"), 800)
  local recording = shell.read(folder.path .. "/" .. deep .. "/é.replay")
  check.contains(recording, " check ")
  check.lacks(recording, "\r")
  result = folder:run(deep, "--headless", "--replay", deep .. "/é.replay")
  check.equal(result.status .. result.err, "0")
end)

test("a game plays from a network share and from the top of a drive", function()
  local folder <close> = shell.folder {
    ["main.lua"] = "rt.save.write('a', require 'lib.part') print(rt.save.read('a'))",
    ["lib/part.lua"] = "return 7",
  }
  local link = "cd %s/dosdevices && mkdir -p unc/server && ln -sfn %s unc/server/share && ln -sfn %s g:"
  shell.must(link:format(shell.quote(wine.prefix), shell.quote(folder.path), shell.quote(folder.path)))
  for root, saves in pairs { ["\\\\server\\share\\"] = "one", ["G:\\"] = "two" } do
    local result = load(folder, root, "--save-dir", root .. saves .. "\\more")
    check.equal(result.out .. result.err, "7\n")
    check.contains(shell.read(folder.path .. "/" .. saves .. "/more/a.save"), "\n7\n")
  end
  shell.must("cd " .. shell.quote(wine.prefix) .. "/dosdevices && rm -r unc g:")
end)

test("a file's name must be exact, with the same messages as on Linux", function()
  local folder <close> = shell.folder {
    ["game/main.lua"] = [[
      for _, name in ipairs { "art/Hero.lua", "art/hero.lua", "Art/Hero.lua", "art\\Hero.lua",
        "art/Hero.lua.", "art/Hero.lua ", "art/Hero.lua::$DATA", "art/He*", "nul", "con.lua",
        "..\\outside.lua", "C:/outside.lua", "art" } do
        print(name, pcall(dofile, name))
      end
      print(require "utf16")
    ]],
    ["game/art/Hero.lua"] = "return 'found'",
    ["game/utf16.lua"] = "\xff\xfe" .. ("return 'é'"):gsub(utf8.charpattern, function(letter)
      return string.pack("<I2", utf8.codepoint(letter))
    end),
    ["outside.lua"] = "return 'outside'",
    ["other/Main.lua"] = "",
  }
  local result = load(folder, "game")
  check.contains(result.out, "art/Hero.lua\ttrue\tfound\n")
  check.contains(result.out, "there is 'art/Hero.lua': letter case matters")
  check.equal(result.out, folder:run("game", "--headless", "--ticks", "0").out)
  check.contains(load(folder, "other").err, "there is 'Main.lua': letter case matters")
  check.contains(load(folder, "game", "--screenshot", "12:30.png").err, "does not allow such a name")
end)

test("saves keep names that Windows forbids or confuses, and Linux reads them", function()
  local folder <close> = shell.folder [[
    local names = { "slot", "Slot", "SLOT", "é", "É", "con", "Aux.1", "com1", "12:30", "a?*<>|\"",
      "dot.", "100%", "\xff", ("x"):rep(200), ("存"):rep(66) }
    for i, name in ipairs(names) do
      if rt.args[1] == "write" then rt.save.write(name, i) end
      assert(rt.save.read(name) == i, name)
    end
    table.sort(names)
    assert(table.concat(rt.save.list(), "/") == table.concat(names, "/"))
    print(#names)
  ]]
  check.equal(load(folder, ".", "--save-dir", "saves", "--", "write").err, "")
  local result = load(folder, ".", "--save-dir", "saves")
  check.equal(result.out .. result.err, "15\n")
  check.equal(folder:run(".", "--headless", "--ticks", "0", "--save-dir", "saves").out, "15\n")
  check.contains(shell.read(folder.path .. "/saves/slot.save"), "\n1\n")
end)

test("numbers and dates are written and read as on Linux, and deep calls end alike", function()
  local folder <close> = shell.folder [[
    for _, x in ipairs { 0.1, -0.0, 1e100, 1e-5, 2.5, 0.125, 5e-324, 2^63, 1 / 3, 1 / 0, 0 / 0 } do
      print(x, ("%a %.3a %q %e %g %.0f %.2f %.17g %5.1f"):format(x, x, x, x, x, x, x, x, x))
    end
    print(math.mininteger, ("%x %5d %i"):format(-1, 1 << 40, -3), string.packsize("lLjT"))
    print(tonumber("0x1.8p1"), tonumber("9007199254740993.0"), tonumber("2.2250738585072011e-308"))
    for letter in ("aAbBcCdDeFgGhHIjmMnprRStTuUVwWxXyY%"):gmatch(".") do
      for _, time in ipairs { 1230520000, 1262530000, -315500000 } do print(os.date("!%" .. letter, time)) end
    end
    print(os.date("%z %Ey %Od", 1230520000), os.time{ year = 1960, month = 14, day = 1 })
    local function recurse() return ("a"):gsub(".", recurse) end
    print(pcall(recurse))
  ]]
  check.equal(load(folder, ".").out, folder:run(".", "--headless", "--ticks", "0").out)
end)

test("the suites of Lua's maths and of the sandbox pass", function()
  local folder <close> = shell.folder {}
  for _, suite in ipairs { "same_everywhere", "sandbox" } do
    local path = wine.path(shell.project .. "/tests/lua/" .. suite .. "_test.lua")
    local result = load(folder, path, "--watchdog", "60")
    check.contains(result.out, " passed, 0 failed", result.err)
  end
end)

test("a frame that needs OpenGL is painted with no window", function()
  local folder <close> = shell.folder [[
    rt.config{ width = 20, height = 20 }
    local canvas = rt.gfx.canvas(10, 10)
    function rt.draw()
      canvas:attach() rt.gfx.clear("#00ff00") canvas:detach()
      canvas:draw(0, 0)
    end
  ]]
  local result = wine.run(folder, wine.runtime, ".", "--headless", "--ticks=1", "--screenshot=a.png")
  check.equal(result.err, "")
  local _, _, pixel = shell.png(folder.path .. "/a.png")
  check.equal(pixel(2, 2) .. pixel(15, 15), "#00ff00#000000")
end)

test("the watchdog stops a loop, even where Lua calls no hooks", function()
  for _, code in ipairs {
    "while true do pcall(function() while true do end end) end",
    "setmetatable({}, { __gc = function() while true do end end }) collectgarbage()",
    "string.find(('a'):rep(99), ('a*'):rep(99) .. 'b')",
  } do
    local folder <close> = shell.folder("\n" .. code)
    local result = load(folder, ".", "--watchdog", "0.1")
    check.contains(result.err, "main.lua:2: stopped after 0.1 s", code)
    check.equal(result.status, 1)
  end
end)

test("physics on several threads gives what one thread gives on Linux", function()
  local folder <close> = shell.folder [[
    local world = rt.physics.world{ bounds = { 0, 0, 1000, 1000 }, gravity = { 0, 900 } }
    local last
    for i = 0, 3999 do
      last = world:circle{ type = "dynamic", x = 10 + i % 99 * 9.9, y = 600 + i // 99 * 9.7, r = 5 }
    end
    for _ = 1, 30 do world:step(1 / 60) end
    print(("%.17g %.17g"):format(last.x, last.y))
  ]]
  local native = folder:run(".", "--headless", "--ticks", "0", "--threads", "1")
  check.equal(native.status, 0, native.err)
  check.equal(load(folder, ".", "--threads", "3", "--watchdog", "60").out, native.out)
end)

wine.close()
check.done()
