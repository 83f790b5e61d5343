-- runtime.exe in a window under Wine, while editors of several habits save the game.
local check = require "check"
local display = require "display"
local wine = require "wine"
local test = check.test

local function source(colour)
  return ([[
    rt.config{ title = "Editing", width = 200, height = 100 }
    local COLOUR, presses = "%s", 0
    function rt.update() if rt.input.pressed("d") then presses = presses + 1 end end
    function rt.draw()
      rt.gfx.clear(COLOUR)
      print("=" .. rt.tick, COLOUR, presses)
    end
  ]]):format(colour):gsub("\n", "\r\n")
end

local game = wine.launch({ ["spël 1/main.lua"] = source("#ff0000") }, wine.runtime, "spël 1")
game:advance()
wine.focus(game, "^Editing$")

-- The editor finishes when the result is closed.
local function edit(how, colour)
  local command = wine.command(game.folder, wine.probe, "edit", how, "spël 1\\main.lua", (source(colour)))
  return assert(io.popen(command, "w"))
end

local function await_state(state)
  while game.state ~= state do
    game:await_state()
  end
end

test("a save by renaming, with CRLF, changes the running game and keeps its state", function()
  display.xdotool("key d")
  await_state("#ff0000 1")
  assert(edit("rename", "#00ff00"):close())
  game:await_reload()
  game:shows("#00ff00 1")
  display.await_pixels(game, 100, 90, "#00ff00")
end)

test("a file that is locked half written is waited for", function()
  local editor = edit("lock", "#0000ff")
  check.equal(game:await("main.lua"), "main.lua: waiting, as it is still open for writing")
  assert(editor:close())
  game:await_reload()
  game:shows("#0000ff 1")
end)

test("a file that its editor keeps open is read all the same", function()
  local _ <close> = edit("hold", "#ffff00")
  game:await_reload()
  game:shows("#ffff00 1")
end)

test("the timeline goes back a tick", function()
  game:advance(3)
  display.xdotool("key F6 Left")
  local newest
  repeat
    newest = game.tick
    game:await_state()
  until game.tick < newest
  check.equal(game.tick, newest - 1)
  check.equal(wine.quit(game), 0)
end)
game:__close()

test("the window closes while a script is stuck where Lua calls no hooks", function()
  local stuck <close> = wine.launch(
    [[
      rt.config{ title = "Stuck" }
      local function spin()
        local start = os.clock()
        repeat until os.clock() > start + 0.8
        io.stderr:write("still here\n")
        while true do end
      end
      function rt.update()
        if rt.input.pressed("d") then setmetatable({}, { __gc = spin }) collectgarbage() end
      end
      --> 0
    ]],
    wine.runtime,
    ".",
    "--watchdog=1000"
  )
  stuck:advance()
  wine.focus(stuck, "^Stuck$")
  display.xdotool("key d")
  stuck:await("still here")
  check.equal(wine.quit(stuck), 0)
end)

wine.close()
check.done()
