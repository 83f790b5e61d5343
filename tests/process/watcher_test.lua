-- The ways in which editors save. The last content applies, and no state is lost on the way.
local check = require "check"
local live = require "live"
local shell = require "shell"
local test = check.test

local function source(word)
  return string.format(
    [[
local score = 0
function rt.update() if rt.tick == 1 then score = 7 end end
local word = %q
function rt.draw() print("=" .. rt.tick, score, word) end
]],
    word
  )
end

local function in_folder(game, command)
  shell.must("cd " .. shell.quote(game.folder.path) .. " && " .. command)
end

local function check_applies(game, old, new)
  check.equal(game:await_reload(), string.format("reloaded: word %q -> %q", old, new))
  game:shows("7 " .. new)
end

test("a file that is emptied, and written later", function()
  local game <close> = live.start(source("old"))
  shell.write(game:path("main.lua"), "")
  shell.sleep(0.3)
  game:write("main.lua", source("new"))
  check_applies(game, "old", "new")
end)

test("a file that is written in two halves, of which the first would load", function()
  local game <close> = live.start(source("old"))
  local file = assert(io.open(game:path("main.lua"), "w"))
  local first, second = source("new"):match("^(.-\n)(.*)$")
  file:write(first):flush()
  shell.sleep(0.4)
  file:write(second):close()
  check_applies(game, "old", "new")
end)

test("a save that never ends is mentioned", function()
  local game <close> = live.start(source("old"))
  local file = assert(io.open(game:path("main.lua"), "w"))
  game:await("main.lua: waiting, as it is still open for writing")
  file:close()
  game:await("main.lua: waiting, as it is empty")
  game:shows("7 old")
  game:write("main.lua", source("new"))
  check_applies(game, "old", "new")
end)

-- As `source`, with a module.
local function with_module(word)
  return { ["main.lua"] = "require 'extra'\n" .. source(word), ["extra.lua"] = "return 1\n" }
end

test("a file whose time or size is set by name does not hold saves up", function()
  local game <close> = live.start(with_module("v0"))
  for i, command in ipairs { "touch -c -m extra.lua", "perl -e 'truncate \"extra.lua\", 8'" } do
    in_folder(game, command)
    game:change('"v' .. i - 1, '"v' .. i)
    while game.state ~= "7 v" .. i do
      assert(not game:next_line():find("waiting"), command)
    end
  end
end)

test("a file that stays empty holds up no save of another", function()
  local game <close> = live.start(with_module("old"))
  in_folder(game, "truncate -s 0 extra.lua")
  game:await("extra.lua: waiting, as it is empty")
  game:edit("old", "new")
  game:shows("7 new")
end)

test("a module that is gone is waited for only once", function()
  -- The game counts the ticks in which its file has been saved but not applied.
  local game <close> = live.start {
    ["extra.lua"] = "return 1",
    ["main.lua"] = [[
      require "extra"
      local word, waited = "old", 0
      function rt.update()
        if not rt.fs.read("main.lua"):find('= "' .. word) then waited = waited + 1 end
      end
      --> word, waited < 40]],
  }
  in_folder(game, "mv extra.lua other.lua")
  game:edit("extra", "other")
  game:edit('"old"', '"new"')
  game:shows("new true")
end)

test("a new file that is renamed over the old, with or without a backup", function()
  local game <close> = live.start(source("old"))
  game:write("main.lua.tmp", source("new"))
  in_folder(game, "mv main.lua.tmp main.lua")
  check_applies(game, "old", "new")
  game:write("main.lua.tmp", source("end"))
  in_folder(game, "mv main.lua main.lua~ && cp main.lua.tmp main.lua && rm main.lua~")
  check_applies(game, "new", "end")
end)

test("a file that is deleted and made again, soon or late", function()
  local game <close> = live.start(source("old"))
  os.remove(game:path("main.lua"))
  shell.sleep(0.2)
  game:write("main.lua", source("new"))
  check_applies(game, "old", "new")
  os.remove(game:path("main.lua"))
  game:await("main.lua: No such file")
  game:write("main.lua", source("end"))
  check_applies(game, "new", "end")
end)

test("saves of equal size and time", function()
  local game <close> = live.start(source("v0"), { prepare = "touch -d 2020-01-01 main.lua" })
  for i = 1, 3 do
    game:write("next", source("v" .. i))
    in_folder(game, "touch -d 2020-01-01 next && cp -p next main.lua")
    game:await_state()
    while game.state ~= "7 v" .. i do
      game:advance()
    end
  end
end)

test("a game that was started through a link", function()
  local game <close> = live.start(
    { ["real/game.lua"] = source("old") },
    { prepare = "ln -s real/game.lua link.lua", game = "link.lua" }
  )
  game:write("real/game.lua", source("new"))
  check_applies(game, "old", "new")
end)

test("a module that is a link, which is then pointed elsewhere", function()
  local game <close> = live.start({
    ["a/word.lua"] = "return 'a'",
    ["b/word.lua"] = "return 'b'",
    ["main.lua"] = "local word = require 'word'\n--> word",
  }, { prepare = "ln -s a/word.lua word.lua" })
  game:edit("a/word.lua", "'a'", "'A'")
  game:shows("A")
  in_folder(game, "ln -sfn b/word.lua word.lua")
  game:await_reload()
  game:shows("b")
  game:edit("b/word.lua", "'b'", "'B'")
  game:shows("B")
end)

test("a whole folder that is replaced", function()
  local game <close> = live.start {
    ["lib/word.lua"] = "return 'old'",
    ["main.lua"] = "local word = require 'lib.word'\n--> word",
  }
  game:write("next/word.lua", "return 'new'")
  in_folder(game, "mv lib gone && mv next lib")
  game:await_reload()
  game:shows("new")
  game:write("lib/word.lua", "return 'end'")
  game:await_reload()
  game:shows("end")
end)

test("several files at once, of which one is slow", function()
  local game <close> = live.start {
    ["util.lua"] = "return { old = 1 }",
    ["main.lua"] = "local n, score = require('util').old + 1, 0\n--play score = 7\n--> n, score",
  }
  local file = assert(io.open(game:path("util.lua"), "w"))
  game:change(".old", ".new")
  shell.sleep(0.2)
  file:write("return { new = 5 }"):close()
  game:await_reload()
  game:shows("6 7")
end)

test("a save during a slow reload is not missed", function()
  local slow = "for _ = 1, 3e7 do end\n"
  local game <close> = live.start(source("old"), { arguments = { "--watchdog", "30" } })
  game:write("main.lua", slow .. source("mid"))
  shell.sleep(0.05)
  game:write("main.lua", source("new"))
  while game.state ~= "7 new" do
    game:advance()
  end
end)

test("other files in the folder cause no reload", function()
  local game <close> = live.start(source("old"))
  game:write("notes.txt", "hello")
  game:write(".main.lua.swp", "hello")
  check.equal(#game:advance(30), 0)
end)

test("a game runs and reloads under any folder name, by any path", function()
  local files = {
    ["游戏 á/word.lua"] = "return 'old'",
    ["游戏 á/main.lua"] = "local word = require 'word'\n--> word",
  }
  for _, options in ipairs {
    { game = "游戏 á/main.lua" },
    { game = "游戏 á/" },
    { game = "./main.lua", prepare = "cd '游戏 á'" },
    { game = "../游戏 á", prepare = "mkdir other && cd other" },
    { game = "/proc/self/cwd/游戏 á/main.lua" },
  } do
    local game <close> = live.start(files, options)
    game:edit("游戏 á/word.lua", "old", "新")
    game:shows("新")
  end
end)

check.done()
