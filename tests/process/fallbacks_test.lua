-- Runs the runtime as it is built for other Unix systems, with none of Linux's own calls.
local check = require "check"
local live = require "live"
local shell = require "shell"
local test = check.test

shell.runtime = shell.runtime .. "_fallbacks"

test("it uses none of Linux's own calls", function()
  local calls = shell.must(shell.quote("nm", "--dynamic", "--undefined-only", shell.runtime))
  check.contains(calls, "dladdr")
  for _, name in ipairs { "inotify", "timer_create", "getauxval", "dl_iterate_phdr" } do
    check.lacks(calls, name)
  end
end)

test("an edit reaches the game, and an endless loop in it is stopped", function()
  local game <close> = live.start("local SPEED = 1\n--> SPEED", { arguments = { "--watchdog", "0.3" } })
  game:edit("= 1", "= 22")
  game:shows("22")
  game:change("= 22", "= 22 while true do end")
  check.contains(game:await("stopped"), "main.lua:1: stopped after 0.3 s")
end)

test("a packed game finds itself, whether it is started by its path or by its name", function()
  local folder <close> = shell.folder { ["g/main.lua"] = "print('playing')", ["other/game/x"] = "" }
  check.equal(folder:run("pack", "g", "-o", "game").status, 0)
  for _, command in ipairs { "./game", "cd g && ../game", "PATH=other:$PWD game", "PATH=other: game" } do
    local said = shell.must(("cd %s && %s --headless --ticks 1"):format(shell.quote(folder.path), command))
    check.equal(said, "playing", command)
  end
end)

check.done()
