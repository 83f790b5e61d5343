-- Scripts and replays as people save and type them.
local check = require "check"
local live = require "live"
local shell = require "shell"
local test, headless = check.test, shell.headless

local BOM = "\u{feff}"

local function utf16(text, format)
  return (
    text:gsub(utf8.charpattern, function(c)
      return string.pack(format, utf8.codepoint(c))
    end)
  )
end

local FORMS = {
  clean = function(text)
    return text
  end,
  ["a BOM"] = function(text)
    return BOM .. text
  end,
  CRLF = function(text)
    return (text:gsub("\n", "\r\n"))
  end,
  CR = function(text)
    return (text:gsub("\n", "\r"))
  end,
  ["no final newline"] = function(text)
    return text:sub(1, -2)
  end,
  ["a #! line"] = function(text)
    return "#!/usr/bin/env runtime" .. text
  end,
  ["a BOM and a #! line"] = function(text)
    return BOM .. "#!/usr/bin/env runtime" .. text
  end,
  ["UTF-16"] = function(text)
    return utf16(BOM .. text, "<I2")
  end,
  ["big-endian UTF-16"] = function(text)
    return utf16(BOM .. text, ">I2")
  end,
  ["UTF-16 with no BOM"] = function(text)
    return utf16(text, "<I2")
  end,
}

test("a script or module gives the same result and line numbers in every form", function()
  for name, form in pairs(FORMS) do
    local result = headless {
      ["main.lua"] = form("\nprint(require 'word')\nerror('停')\n"),
      ["word.lua"] = form("\nreturn [[你\n好]]\n"),
    }
    check.equal(result.out, "你\n好\tword.lua\n", name)
    check.contains(result.err, "main.lua:3: 停\n    3 | error('停')\n", name)
  end
end)

local WATCH = [[
  function rt.update()
    for _, key in ipairs { "w", "mouse_left", "pad_a" } do
      if rt.input.pressed(key) then io.write(rt.tick, "+", key, " ") end
      if rt.input.released(key) then io.write(rt.tick, "-", key, " ") end
    end
  end
]]

local function replay(text)
  return headless(
    { ["main.lua"] = WATCH, ["a.replay"] = text },
    "--replay",
    "a.replay",
    "--eval",
    "rt.tick, rt.input.mouse()"
  )
end

test("a replay gives the same input in every form", function()
  local text = shell.read(shell.project .. "/tests/data/version1.replay")
  local expected = "2+w 5-w 5+mouse_left 7+pad_a 7\t120.0\t80.5\n"
  for name, form in pairs(FORMS) do
    check.equal(replay(form("\n" .. text)).out, expected, name)
  end
  check.equal(replay(text:upper()).out, expected, "capitals")
  check.equal(
    replay((text:gsub(" ", "\t "):gsub("\n", " \n\n  "))).out,
    expected,
    "tabs and blanks"
  )
  check.equal(replay((text:gsub(" ", "\u{a0}"))).out, expected, "no-break spaces")
end)

test("a bad replay line gets its number and its cause", function()
  for line, message in pairs {
    ["6 pres w"] = "unknown verb 'pres' (did you mean 'press'?)",
    ["6 press spce"] = "unknown key 'spce' (did you mean 'space'?)",
    ["6 press"] = "'press' needs a key",
    ["6"] = "expected a verb",
    ["6 press w d"] = "unexpected 'd'",
    ["6 press pad_a 5"] = "the player must be 1 to 4",
    ["6 mouse 1 nan"] = "'mouse' needs x and y",
    ["6 mouse 1 2 3"] = "unexpected '3' at the end",
    ["6 stick up 0 0"] = "'stick' needs a side",
    ["6 stick left 0 2"] = "'stick' needs a side, and x and y from -1 to 1",
    ['6 text "a'] = "a quote is not closed",
    ['6 text "\\q"'] = "a backslash must begin",
    ["6 text " .. ("a"):rep(1024)] = "'text' takes at most 1023 bytes in a tick",
    ["6 check 12"] = "expected 16 hexadecimal digits",
    ["press w"] = "expected a tick",
    ["0 press w"] = "expected a tick from 1 up",
    ["4 press w"] = "tick 4 comes after tick 5",
    ["version 3"] = "this is a version 3 replay",
    ["seed x"] = "'seed' needs one whole number",
    ["\27[1m6 press w"] = "it holds a control character (code 27)",
    ["6 press \xe9"] = "this is not UTF-8 text",
    [("6"):rep(100)] = "a word is too long",
  } do
    local result = replay("5 press a\n" .. line)
    check.equal(result.status, 1, line)
    check.equal(result.out, "", line)
    check.contains(result.err, "a.replay:2: " .. message)
  end
end)

test("a character from an input method or a word processor is named", function()
  for source, message in pairs {
    ["print('你好，' ， 2)"] = "(， is U+FF0C, a full-width or typographic character; type a plain ',')",
    ["print(“hi”)"] = "(“ is U+201C",
    ['print("hi”)\n'] = "(” is U+201D",
    ["local\u{a0}x"] = "is U+00A0",
    ["local 速度 = 1"] = "(速 is U+901F; outside strings and comments, Lua takes only ASCII)",
  } do
    local result = headless("-- 注释\n" .. source)
    check.contains(result.err, "main.lua:2: ")
    check.contains(result.err, message)
  end
end)

test("a script in GBK runs with a warning, or fails with the cause", function()
  local runs = headless("\nprint(1) -- \xc4\xe3\xba\xc3", "--ticks", "0")
  check.equal(runs.out, "1\n")
  check.contains(runs.err, "main.lua:2: warning: this line is not UTF-8")
  -- The second byte of this character is a backslash.
  check.contains(headless("print('\xd5\x5c')").err, "(line 1 is not UTF-8")
end)

test("a file that is not source is refused", function()
  check.contains(headless(string.dump(function() end)).err, "main.lua: it is compiled Lua")
  check.contains(
    headless("\27[1mprint(1)").err,
    "main.lua: it starts with a terminal's escape code"
  )
  check.contains(headless("\xff\xfex").err, "main.lua: it is not text")
end)

test("numbers print, parse and sort as under C in a German locale", function()
  local locales <close> = shell.folder {}
  shell.must("localedef -i de_DE -f UTF-8 " .. shell.quote(locales.path .. "/de_DE.UTF-8"))
  local environment = "LOCPATH=" .. shell.quote(locales.path) .. " LC_ALL=de_DE.UTF-8"
  check.equal(shell.must("env " .. environment .. " printf %.1f 1"), "1,0", "the locale itself")
  local game <close> = live.start({
    ["keys"] = "1 mouse 1.5 2.5",
    ["main.lua"] = "local n = 0.5\n--> n, ('%.2f'):format(n), tonumber('1.25'), 'a' < 'B', rt.input.mouse()",
  }, { environment = environment .. " SDL_VIDEODRIVER=dummy", arguments = { "--replay", "keys" } })
  check.equal(game:edit("0.5", "0.75"), "reloaded: n 0.5 -> 0.75")
  game:shows("0.75 0.75 1.25 false 1.5 2.5")
end)

test("a game reads only inside its folder", function()
  local folder <close> = shell.folder {
    secret = "x",
    ["game/data/a.txt"] = "inside",
    ["game/main.lua"] = [[
    for _, path in ipairs { "../secret", "data/../../secret", rt.args[1], "link", "up/secret", "pipe", "data" } do
      assert(not io.open(path) and not loadfile(path) and not pcall(rt.fs.read, path), path)
    end
    assert(not pcall(rt.fs.list, "..") and not pcall(rt.fs.list, "up") and not pcall(require, "up.secret"))
    print(rt.fs.read("data/../near"), table.concat(rt.fs.list(), " "), select(2, io.open("link")))
  ]],
  }
  shell.must(
    "cd "
      .. shell.quote(folder.path)
      .. "/game && ln -s ../secret link && ln -s .. up && ln -s data/a.txt near && mkfifo pipe"
  )
  local result = folder:run("game", "--headless", "--ticks", "0", "--", folder.path .. "/secret")
  check.equal(
    result.err .. result.out,
    "inside\tdata link main.lua near pipe up\tlink: it is a link that leaves the game's folder\t13\n"
  )
end)

check.done()
