-- Reloading variables, tables and lists.
local check = require "check"
local live = require "live"
local test = check.test

test("an edited constant applies, and what the game changed stays", function()
  local game <close> = live.start [[
    local SPEED, score, balls = 240, 0, {}
    --play score = 7; balls[1] = {}
    --> SPEED, score, #balls
  ]]
  check.equal(game:edit("240", "400"), "reloaded: SPEED 240 -> 400")
  game:shows("400 7 1")
end)

test("a table merges field by field and keeps its identity", function()
  local game <close> = live.start [[
    local hero = { x = 80, speed = 240 }
    --play hero.x = 300; held = hero
    --> hero.x, hero.speed, held == hero
  ]]
  check.equal(game:edit("240", "100"), "reloaded: hero.speed 240 -> 100")
  game:shows("300 100 true")
  check.contains(
    game:edit("x = 80", "x = 90"),
    "hero.x: the source changed it from 80 to 90, and the game to 300"
  )
  game:shows("90 100 true")
  game:edit(", speed = 100", "")
  game:shows("90 nil true")
end)

test("a list of plain values merges by index", function()
  local game <close> = live.start [[
    local pos = { 80, 80 }
    --play pos[1], pos[2] = 300, 120
    --> pos[1], pos[2]
  ]]
  game:edit("{ 80, 80 }", "{ 100, 80 }")
  game:shows("100 120")
end)

test("a list of plain values that both sides resized has no holes", function()
  local game <close> = live.start [[
    local grown, shrunk = { 1, 2, 3 }, { "a", "b", "c" }
    --play grown[4] = 9; shrunk[3], shrunk[2] = nil
    --> table.concat(grown), table.concat(shrunk)
  ]]
  game:edit("1, 2, 3", "1, 2", '"c"', '"c", "d"')
  game:shows("129 ad")
end)

test("a whole number and a float are different edits", function()
  local game <close> = live.start "local n = 1\n--> n"
  game:edit("= 1", "= 1.0")
  game:shows("1.0")
end)

local ENEMIES = [[
  local enemies = {
    { kind = "bat", x = 10 },
    { kind = "rat", x = 20 },
    { kind = "bat", x = 30 },
    { kind = "orc", x = 40 },
  }
  local function list()
    local words = {}
    for i, enemy in ipairs(enemies) do words[i] = enemy.kind .. enemy.x end
    return table.concat(words, " ")
  end
  local function walk() for _, enemy in ipairs(enemies) do enemy.x = enemy.x + 1 end end
  --> list()
]]

test("items are added to and deleted from a list that the game has changed", function()
  local game <close> = live.start(ENEMIES .. [[
    --play walk(); table.remove(enemies, 2); enemies[4] = { kind = "spawn", x = 0 }
  ]])
  game:shows("bat11 bat31 orc41 spawn0")
  check.equal(
    game:edit('{ kind = "bat", x = 30 },', '{ kind = "imp", x = 25 }, { kind = "bat", x = 30 },'),
    "reloaded: enemies: 1 item added"
  )
  game:shows("bat11 imp25 bat31 orc41 spawn0")
  game:edit('{ kind = "bat", x = 10 },', "", '"orc"', '"ogre"')
  game:shows("imp25 bat31 ogre41 spawn0")
  check.contains(game:edit("x = 20", "x = 22"), "something that the game has dropped")
  game:shows("imp25 bat31 ogre41 spawn0")
  game:edit('{ kind = "imp", x = 25 },', "", "x = 40 },", 'x = 40 }, { kind = "imp", x = 25 },')
  game:shows("bat31 ogre41 imp25 spawn0")
  game:save_again()
end)

test("something else typed in place of a dead item appears", function()
  local game <close> = live.start(ENEMIES .. "--play table.remove(enemies, 2)")
  game:edit('"rat"', '"chest"')
  game:shows("bat10 chest20 bat30 orc40")
end)

test("edits follow a list that the game has replaced with a copy", function()
  local game <close> = live.start(ENEMIES .. "--play walk(); enemies = { enemies[1], enemies[4] }")
  local report = game:edit("x = 40 },", 'x = 40 }, { kind = "imp", x = 50 },')
  check.equal(report, "reloaded: enemies: 1 item added")
  game:shows("bat11 orc41 imp50")
  game:edit('{ kind = "bat", x = 10 },', "")
  game:shows("orc41 imp50")
end)

test("a list in which the game has left holes takes additions", function()
  local game <close> = live.start [[
    local slots = { { n = 1 }, { n = 2 }, { n = 3 } }
    --play slots[2] = nil
    --> slots[1].n, slots[2], slots[3].n, slots[4] and slots[4].n
  ]]
  game:edit("{ n = 3 }", "{ n = 3 }, { n = 4 }")
  game:shows("1 nil 3 4")
end)

test("items match although their ids shift, or by name although all else changes", function()
  local game <close> = live.start [[
    local count, all = 0, {}
    local function add(t) count = count + 1; t.id = count; all[count] = t end
    add { x = 1 } add { x = 2 } add { name = "boss", a = 1 }
    --play all[1].hit, all[2].hit, all[3].hit = "one", "two", "boss"
    --> all[1].hit, all[2].hit, all[3].hit, all[4] and all[4].hit
  ]]
  game:edit(
    'add { name = "boss", a = 1 }',
    "",
    "add { x = 1 }",
    'add { name = "boss", b = 2, c = 3 } add { x = 0 } add { x = 1 }'
  )
  game:shows("boss nil one two")
end)

test("an edit to every item of a long list keeps each one's state", function()
  local game <close> = live.start [[
    local all = {}
    for i = 1, 500 do all[#all + 1] = { n = i, size = 1 } end
    local function count()
      local kept = 0
      for _, each in ipairs(all) do kept = kept + (each.was == each.n and each.size == 2 and 1 or 0) end
      return kept
    end
    --play for _, each in ipairs(all) do each.was = each.n end
    --> #all, count()
  ]]
  game:edit(
    "all[#all + 1] = { n = i, size = 1 }",
    "if i == 100 then all[#all + 1] = { n = 0, size = 2 } end if i ~= 300 then all[#all + 1] = { n = i, size = 2 } end"
  )
  game:shows("500 499")
end)

test("a value that is edited in thousands of tables reaches all, and conflicts are reported", function()
  local game <close> = live.start [[
    local HP, all = 3, {}
    for i = 1, 3000 do all[i] = { x = i, hp = HP, tags = { "a" } } end
    local function tally()
      local hp, x = 0, 0
      for _, each in ipairs(all) do hp, x = hp + each.hp, x + each.x end
      return hp, x
    end
    --play all[2900].hp, all[2950].x = 1, 0
    --> #all, tally()
  ]]
  local report = game:edit("= 3, {}", "= 4, {}")
  check.contains(report, "and 2992 more")
  check.contains(report, "all[2900].hp: the source changed it from 3 to 4, and the game to 1")
  game:shows("3000 12000 4498550")
  game:edit("local function tally", "table.insert(all, 1500, { x = 1, hp = 1 }) local function tally")
  game:shows("3001 12001 4498551")
  game:edit("= 4, {}", "= 3, {}")
  game:shows("3001 8999 4498551")
end)

test("a variable that disappears is back when it returns", function()
  local game <close> = live.start [[
    local score, bag = 0, { gold = 0 }
    lives = 3
    --play score, bag.gold, lives = 12, 5, 1
    --> score, bag.gold, lives
  ]]
  local source = game.files["main.lua"]
  game:write("main.lua", "--> lives")
  game:await_reload()
  game:shows("nil")
  game:save_again()
  game:write("main.lua", source)
  game:await_reload()
  game:shows("12 5 1")
end)

test("a renamed variable keeps its value", function()
  local game <close> = live.start "local score = 0\n--play score = 12\n--> score"
  game:write("main.lua", (game.files["main.lua"]:gsub("score", "points")))
  game:await_reload()
  game:shows("12")
end)

test("a top-level local is told from a block's local of the same name", function()
  local game <close> = live.start [[
    local get
    do local x = "inner"; get = function() return x end end
    local x = "outer"
    --play x = "played"
    --> get(), x
  ]]
  game:edit('"inner"', '"edited"')
  game:shows("edited played")
end)

test("what the game has pointed elsewhere stays, and edits reach the objects", function()
  local game <close> = live.start [[
    local menu, play = { title = "Menu" }, { title = "Play" }
    local function idle() return "idle" end
    local function run() return "run" end
    local scene, state = menu, idle
    --play scene, state = play, run
    --> scene.title, state(), menu.title, idle()
  ]]
  game:edit('"Menu"', '"Start"', '"idle"', '"resting"')
  game:shows("Play run Start resting")
end)

test("pointing a variable at another object changes neither object", function()
  local game <close> = live.start [[
    local levels = { { coins = 1, size = 10 }, { coins = 2, size = 20 } }
    local players = { a = { hp = 3 }, b = { hp = 3 } }
    local level, current = levels[1], players.a
    --play levels[1].seen, players.a.hp = true, 1
    --> level.size, levels[1].seen, levels[2].seen, current.hp, players.a.hp
  ]]
  game:edit("= levels[1], players.a", "= levels[2], players.b")
  game:shows("20 true nil 3 1")
end)

test("a variable decides between two items that were equal", function()
  local game <close> = live.start [[
    local hero = { hp = 3 }
    local actors = { hero, { hp = 3 } }
    --play hero.mark = "hero"
    --> actors[1].mark, actors[1].hp, actors[2].mark, actors[2].hp, actors[1] == hero
  ]]
  game:edit("hero = { hp = 3 }", "hero = { hp = 5 }")
  game:shows("hero 5 nil 3 true")
end)

test("new values refer to the live objects", function()
  local game <close> = live.start [[
    local hero, camera = { x = 0 }, {}
    --play hero.x = 50
    --> hero.x, camera.follow and camera.follow.list[1].x, camera.follow and camera.follow[hero]
  ]]
  game:edit("--play", "camera.follow = { list = { hero }, [hero] = true }\n--play")
  game:shows("50 50 true")
end)

test("metatables merge, and the merge runs no metamethod", function()
  local game <close> = live.start [[
    local function forbid() error("ran a metamethod") end
    local guard = { __index = forbid, __newindex = forbid, __pairs = forbid, __len = forbid, __eq = forbid, __tostring = forbid, __metatable = false }
    local guarded = setmetatable({ a = 1, setmetatable({}, guard) }, guard)
    local plain = {}
    --> rawget(guarded, "b"), rawlen(guarded), plain.missing
  ]]
  game:edit(
    "a = 1,",
    "b = 2, setmetatable({ 1 }, guard),",
    "plain = {}",
    "plain = setmetatable({}, { __index = { missing = 5 } })"
  )
  game:shows("2 2 5")
  game:save_again()
end)

test("cycles, shared tables and tables as keys merge", function()
  local game <close> = live.start [[
    local a, b = { n = 1 }, { n = 2 }
    a.other, b.other, a.self = b, a, a
    local shared, speed = { a, a }, { [a] = 10, [b] = 20, [{ tag = "key" }] = { 30 } }
    local function keyed() for key, value in pairs(speed) do if key.tag then return value[1], value[2] end end end
    --play a.n = 100; for key, value in pairs(speed) do if key.tag then value[2] = 1 end end
    --> a.n, a.other.n, shared[2] == a.self, speed[a], speed[b], keyed()
  ]]
  game:edit("n = 2", "n = 3", "[a] = 10", "[a] = 11", "30", "31")
  game:shows("100 3 true 11 20 31 1")
  game:save_again()
end)

test("a linked list of 100,000 nodes merges", function()
  local game <close> = live.start(
    [[
    local tail = { value = "old" }
    local head = tail
    for i = 1, 100000 do head = { value = i, next = head } end
    local function last() local node = head while node.next do node = node.next end return node.value end
    --play head.next.value = "played"
    --> head.next.value, last()
  ]],
    { arguments = { "--watchdog", "60" } }
  )
  game:edit('"old"', '"new"')
  game:shows("played new")
end)

test("a save with no real change changes nothing in awkward programs", function()
  local game <close> = live.start {
    ["strict.lua"] = [[
      local declared = {}
      setmetatable(_G, {
        __newindex = function(t, name, value)
          local caller = debug.getinfo(2, "S").what
          assert(declared[name] or caller == "main", "assign to undeclared " .. name)
          declared[name] = true
          rawset(t, name, value)
        end,
        __index = function(_, name) assert(declared[name], "undeclared " .. name) end,
      })
    ]],
    ["main.lua"] = [[
      state = state or { visits = 0 }
      state.visits = state.visits + 1
      require "strict"
      math.randomseed(os.time())
      local first = math.random(1000000)
      math.randomseed(os.clock() * 1e6)
      local layout, set, nan = {}, {}, 0 / 0
      for i = 1, 20 do layout[i] = { x = math.random(800), at = rt.tick + rt.time } end
      for _, item in ipairs(layout) do set[item] = true end
      local order = {}
      for item in pairs(set) do order[#order + 1] = item.x end
      local cache = setmetatable({ {}, {} }, { __mode = "v" })
      local finalized = 0
      local resource = setmetatable({}, { __gc = function() finalized = finalized + 1 end })
      function string.shout(s) return s:upper() end
      function rt.reloaded() collectgarbage() end
      --play state.visits = 10; layout[1].x = -1; set[layout[2] ] = nil
      --> state.visits, first, layout[1].x, #layout, set[layout[2] ], order[20], nan ~= nan, ("a"):shout(), finalized, #cache, resource
    ]],
  }
  game:advance(70) -- Past a second, so that os.time has moved on.
  for _ = 1, 5 do
    game:save_again()
  end
end)

test("a load on the side is silent, and leaves the game's random numbers alone", function()
  local game <close> = live.start(
    [[
    print("loading") io.write("loading\n")
    local rolls = { math.random(1000) }
    function rt.reloaded() rolls[#rolls + 1] = math.random(1000) end
    --> table.concat(rolls, " ")
  ]],
    { arguments = { "--seed", "42" } }
  )
  game:edit("--> ", "-->  ")
  game:edit("-->  ", "--> ")
  math.randomseed(42)
  game:shows(table.concat({ math.random(1000), math.random(1000), math.random(1000) }, " "))
  check.equal(select(2, table.concat(game.said):gsub("loading", "")), 2)
end)

test("files that the load reads are part of the source", function()
  local game <close> = live.start {
    ["level.txt"] = "one\ntwo\n",
    ["main.lua"] = "local rows = {} for row in io.lines('level.txt') do rows[#rows + 1] = row end\n--> rows[2]",
  }
  game:edit("level.txt", "two", "three")
  game:shows("three")
end)

test("bindings and the canvas follow the source", function()
  local game <close> = live.start({
    ["held.replay"] = "1 press x",
    ["main.lua"] = 'rt.config{ width = 100, height = 50 } rt.input.bind{ jump = { "z" } }\n--> rt.input.down("jump")',
  }, { arguments = { "--replay", "held.replay" } })
  check.contains(game:edit('"z"', '"z", "x"', "100", "120"), "config.width 100 -> 120")
  game:shows("true")
end)

test("timers, tweens, cameras and scenes take edits and keep their progress", function()
  local game <close> = live.start [[
    local timers, scenes, camera = rt.timers(), rt.scenes(), rt.gfx.camera{ zoom = 1 }
    local door, rings = { x = 0 }, ""
    local menu, play = { name = "menu" }, { name = "play" }
    scenes:switch(menu)
    timers:after(1, function() rings = rings .. "early " end)
    timers:every(100, function() rings = rings .. "ring" end)
    timers:tween(100, door, { x = 100 })
    function rt.update()
      if rt.tick == 1 then scenes:switch(play) camera:follow(7, 8) end
      timers:update(rt.tick == 1 and 50 or 0)
    end
    --> rings, door.x, scenes.current.name, camera.x, camera.zoom
  ]]
  game:shows("early  50.0 play 7.0 1.0")
  game:save_again()
  game:edit(
    "every(100",
    "every(40",
    '"ring"',
    '"bell"',
    "x = 100",
    "x = 10",
    "zoom = 1",
    "zoom = 2"
  )
  game:shows("early bell 5.0 play 7.0 2.0")
end)

check.done()
