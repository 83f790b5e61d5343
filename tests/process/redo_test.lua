-- Redo, asked for with a signal. tools_test.lua has the tests that need keys or look at the window.
local check = require "check"
local live = require "live"
local shell = require "shell"
local test = check.test

local function start(source, keys, ...)
  local files = { ["main.lua"] = source, keys = keys or "2 press p\n3 release p" }
  local game = live.start(files, { arguments = { "--replay", "keys", ... } })
  game:advance(4)
  return game
end

test("an item that is added to a library's queue at load", function()
  local game <close> = start [[
    local queue, alive = { n = 0 }, {}
    local function add(name) queue.n = queue.n + 1; queue[queue.n] = { name = name } end
    add("hero")
    function rt.update()
      if rt.input.pressed("p") then add("bat") end
      for i = 1, queue.n do alive[#alive + 1], queue[i] = queue[i].name, nil end
      queue.n = 0
      table.sort(alive)
    end
    --> table.concat(alive, " ")]]
  game:shows("bat hero")
  game:change('add("hero")', 'add("hero"); add("tree")')
  game:redo()
  game:shows("bat hero tree")
end)

test("a new system reaches entities that play spawned", function()
  local game <close> = start [[
    local systems, all = {}, {}
    local function add_system(run) systems[#systems + 1] = { run = run, members = { table.unpack(all) } } end
    local function spawn(entity)
      all[#all + 1] = entity
      for _, system in ipairs(systems) do table.insert(system.members, entity) end
      return entity
    end
    local hero, bat = spawn{ tag = "-" }, nil
    function rt.update()
      if rt.input.pressed("p") then bat = spawn{ tag = "-" } end
      for _, system in ipairs(systems) do
        for _, entity in ipairs(system.members) do system.run(entity) end
      end
    end
    --> bat and hero.tag .. bat.tag]]
  game:shows("--")
  game:change("function rt.update()", 'add_system(function(e) e.tag = "T" end)\nfunction rt.update()')
  game:redo()
  game:shows("TT")
end)

test("a value that a library has rewritten", function()
  local game <close> = start [[
    local tween, presses = { to = 100 }, 0
    function rt.update()
      if rt.input.pressed("p") then presses = presses + 1 end
      if not tween.ready then tween.to, tween.ready = { by = tween.to }, true end
    end
    --> tween.to.by, presses]]
  game:shows("100 1")
  game:change("to = 100", "to = 200")
  game:redo()
  game:shows("200 1")
end)

test("state that rt.draw keeps is redone too", function()
  local game <close> = start [[
    local started, ticks = false, 0
    function rt.update() if started and ticks < 2 then ticks = ticks + 1 end end
    function rt.draw()
      print("=" .. rt.tick, ticks)
      started = true
    end]]
  game:advance(3)
  game:redo()
  game:shows("2")
end)

local RESTARTS = [[
  local runs, sum = (rt.save.read("runs") or 0) + 1, 0
  rt.save.write("runs", runs)
  print("loaded")
  function rt.update()
    sum = sum + math.random(1000) + (rt.input.down("d") and 1 or 0)
    if rt.tick == 5 and runs < 4 then print("restarting") rt.restart() end
  end
  --> runs, sum]]

-- What RESTARTS shows at a tick of its last run, when it is run afresh from the folder's source.
local function fresh_state(game)
  local ticks = tostring(game.tick + 15)
  local result = game.folder:run("main.lua", "--headless", "--replay", "keys", "--ticks", ticks, "--eval", "runs .. ' ' .. sum")
  return result.out:match("([^\n]*)\n$")
end

test("it crosses restarts, prints nothing, and sees the saves of the start", function()
  local game <close> = start(RESTARTS, "seed 3\n2 press d\n18 release d", "--save-dir", "saves")
  game:await("\t4\t")
  game:edit("and 1 or", "and 100 or")
  os.remove(game:path("saves/runs.save"))
  local said = #game.said
  game:redo()
  check.equal(#game.said, said + 1)
  assert(not io.open(game:path("saves/runs.save")), "the redo wrote a save")
  game:shows(fresh_state(game))
  assert(game.state:find("^4 "), game.state)
end)

local COUNTER = [[
  local n = 0
  function rt.update()
    if rt.input.pressed("p") then n = n + 1 end
  end
  --> n]]

test("if the new code fails or quits, the game is kept and the message says where", function()
  local game <close> = start(COUNTER)
  game:edit("n = n + 1", "n = n + nil")
  game:begin_redo()
  check.contains(game:await("not redone"), "the new code fails in tick 2 of ")
  check.contains(game:next_line(), "main.lua:3: attempt to perform arithmetic")
  game:advance(2)
  game:shows("1")

  game:edit("n = n + nil", "rt.quit(3)")
  game:begin_redo()
  check.contains(game:await("not redone"), "the new code quits in tick 2 of ")
  game:change("rt.quit(3)", "n = = 2")
  game:await("main.lua:3:")
  game:begin_redo()
  check.contains(game:await("not redone"), "the new code fails while it loads")
  game:await_state()
  game:shows("1")
  check.equal(game:stop(), 0)
end)

test("rt.draw may use what the new rt.update sets, with no redo", function()
  local game <close> = start("local hero = {} function rt.update() hero.x = 1 end\n--> hero.x", nil, "--fps", "240")
  game:edit("x = 1", "x = 1 hero.name = 'a'", "> hero.x", "> hero.name .. '!'")
  game:shows("a!")
  game:change("hero.name ..", "hero.title ..")
  game:await("field 'title'")
  game:edit("x = 1", "x = 1 hero.title = 'b'")
  game:shows("b!")
end)

test("an edit that cannot be merged can still be redone", function()
  local game <close> = start(COUNTER)
  game:change("n = n + 1", "n = n + 2", "local n = 0", "local n = 0 function rt.reloaded() error('no') end")
  game:await("main.lua:1: no")
  game:redo()
  game:shows("2")
end)

test("an error offers the redo only after a save, and the redo cures it", function()
  local game <close> = live.launch [[
    local total, limit = 0, 5
    function rt.update()
      total = total + 1
      assert(total <= limit, "too many")
    end
    --> total]]
  game:await("too many")
  game:change("total + 1", "total + 0", "0, 5", "0, 4")
  game:await("reloaded")
  check.lacks(table.concat(game.said), "Shift+F5 plays")
  game:await("too many")
  game:await("Shift+F5 plays your input again")
  check.contains(game:redo(), "redone up to tick 5")
  game:advance(3)
  game:shows("0")
  check.equal(game:stop(), 0)
end)

test("a recording becomes one of the redone game, with checks that hold", function()
  local source = "require 'extra' rt.config{ tick_rate = 240 } rt.save.read('a')\n" .. COUNTER
  local files = { ["main.lua"] = source, ["extra.lua"] = "return 1", keys = "2 press p" }
  local game <close> = live.start(files, { arguments = { "--replay", "keys", "--record", "a.replay" } })
  game:advance(250)
  game:edit("n + 1", "n + nil")
  game:begin_redo()
  game:await("not redone")
  game:await_state()
  check.contains(shell.read(game:path("a.replay")), "\nedited ")
  game:edit("n + nil", "n + 7", "require 'extra'", "")
  os.remove(game:path("extra.lua"))
  game:redo()
  game:advance(2)
  game:stop()
  local recording = shell.read(game:path("a.replay"))
  check.contains(recording, '\nsave "a"\n2 press p\n240 check ')
  local result = game.folder:run("main.lua", "--headless", "--replay", "a.replay", "--eval", "n")
  check.equal(result.err .. result.out:match("[^\n]*\n$") .. result.status, "7\n0")
end)

test("closing the window during a redo leaves the game from before it", function()
  local game <close> = start(COUNTER, "2 press p\n3 release p\n4 press p", "--eval", "'n is ' .. n", "--watchdog", "60")
  game:edit("n = n + 1", "n = 50 while true do end")
  game:begin_redo()
  shell.sleep(0.3)
  local status, rest = game:stop()
  check.equal(status, 0)
  check.contains(rest, "n is 2")
end)

check.done()
