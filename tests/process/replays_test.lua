local check = require "check"
local live = require "live"
local shell = require "shell"
local test = check.test

-- It uses all that a recording must bring back.
local GAME = [[
  local total, options = rt.save.read("total") or 0, {}
  local name, luck, began = rt.args[1], math.random(1e9), os.time()
  local world = rt.physics.world{ gravity = { 0, 500 }, bounds = { 0, 0, 800, 600 } }
  local ball = world:circle{ type = "dynamic", x = 400, y = 100, r = 9, restitution = 0.9 }
  function rt.update(dt)
    local input = rt.input
    total = total + input.direction() + input.mouse() + select(2, input.wheel()) + input.strength("pad_left_trigger", 2)
    name = name .. table.concat({ input.text() }) .. (input.has_pad(3) and "3" or "")
    if input.pressed("space") then ball.vx = math.random(-300, 300) rt.save.write("total", total) end
    world:step(dt)
  end
  function rt.draw(alpha) options.size = 10 + alpha + math.random() rt.gfx.text(name, 0, 0, options) end
  function summary() return ("%q %q %q %q"):format(total, name, luck, ball.x), began end
]]
local KEYS = [[
  2 press d
  3 mouse 0.1 -7
  5 stick left -0.75 0.3
  7 wheel 0 2.5
  8 trigger left 0.7 2
  9 plug 3
  10 unplug 3
  11 compose ni
  12 text "你 \"#\\\n"
  30 press space
  100 release d
  150 end
]]

local function record(source)
  local folder <close> = shell.folder {
    ["main.lua"] = source or GAME,
    keys = KEYS,
    ["seed.lua"] = "rt.save.write('total', 0.1)",
  }
  folder:run("seed.lua", "--headless", "--ticks", "0", "--save-dir", "saves")
  local result = folder:run(
    "main.lua",
    "--headless",
    "--replay",
    "keys",
    "--record",
    "a.replay",
    "--save-dir",
    "saves",
    "--seed",
    "77",
    "--eval",
    "summary()",
    "--",
    "Ann"
  )
  check.equal(result.err, "")
  return shell.read(folder.path .. "/a.replay"), result.out
end

local function replay(text, source, ...)
  return shell.headless(
    { ["main.lua"] = source or GAME, ["a.replay"] = text },
    "--replay",
    "a.replay",
    "--eval",
    "summary()",
    ...
  )
end

local RECORDING, SUMMARY = record()

test(
  "a recording brings back the seed, the time, the arguments, the saves and all input",
  function()
    local result = replay(RECORDING)
    check.equal(result.err .. result.out .. result.status, SUMMARY .. 0)
    check.equal(select(2, RECORDING:gsub(" check ", "")), 3)
    check.contains(replay((RECORDING:gsub("time %d+", "time 5")), nil, "--ticks", "1").out, "\t5\n")
  end
)

test("the sample of version 1 plays as it was recorded", function()
  local result = replay(shell.read(shell.project .. "/tests/data/version1-recorded.replay"))
  check.equal(result.out:match("^.*\t"), SUMMARY:match("^.*\t"))
  check.equal(result.status, 0)
  check.contains(result.err, "it was recorded by runtime 0.1.0")
  assert(not result.err:find("diverged"), result.err)
end)

test("it plays the same in a window, and leaves the player's saves alone", function()
  local folder <close> = shell.folder { ["main.lua"] = GAME, ["a.replay"] = RECORDING }
  folder.environment = "SDL_VIDEODRIVER=dummy XDG_DATA_HOME=" .. shell.quote(folder.path .. "/data")
  local result = folder:run(
    "main.lua",
    "--replay",
    "a.replay",
    "--ticks",
    "150",
    "--fps",
    "144",
    "--eval",
    "summary()"
  )
  check.equal(result.err .. result.out, SUMMARY)
  check.lacks(shell.must("ls " .. shell.quote(folder.path)), "data")
end)

test("a game that diverges is stopped, with the tick and the usual causes", function()
  local result = replay(shell.replace(RECORDING, "100 release d", "101 release d"))
  check.contains(
    result.err,
    "a.replay: the game has diverged from the recording by tick 120; it last agreed at tick 60"
  )
  check.contains(result.err, "os.clock")
  check.equal(result.out .. result.status, "1")
  for _, wayward in ipairs {
    "local t = { {} } function rt.update() t[1].x = os.clock() end",
    "local c = coroutine.wrap(function() local x = os.clock() while true do coroutine.yield() end end) function rt.update() c() end",
    "local b = rt.physics.world():circle{ x = 0, y = 0, r = 1 } function rt.update() b.x = os.clock() end",
    "local b = rt.physics.world():circle{ x = 0, y = 0, r = 1 } function rt.update() b.data = os.clock() end",
    "local p = rt.physics.world():circle{ r = 1 }:add_circle{ r = 1 } function rt.update() p.x = os.clock() end",
    "local w = rt.physics.world() local j = w:hinge{ a = w:circle{ r = 1 } } function rt.update() j.max = os.clock() end",
  } do
    local source = wayward:gsub(
      "os.clock%(%)",
      "(os.clock() + tonumber(('%%p'):format({})) %% 1e9)"
    ) .. " function summary() end"
    check.contains(
      replay(record(source), source).err,
      "diverged from the recording by tick 60",
      wayward
    )
  end
end)

test("with other sources, seed or runtime it plays its input, under a note", function()
  for note, result in pairs {
    ["with other sources (main.lua has changed)"] = replay(RECORDING, (GAME:gsub("500", "600"))),
    ["with another seed"] = replay(RECORDING, GAME, "--seed", "1"),
    ["with other arguments"] = replay(RECORDING, GAME, "--", "Bo"),
    ["by runtime 0.0.1"] = replay(RECORDING:gsub("runtime %S+", "runtime 0.0.1"), GAME),
  } do
    check.contains(result.err, "a.replay: it was recorded " .. note)
    check.equal(result.out:match("%S+") .. result.status, SUMMARY:match("%S+") .. 0, note)
  end
end)

test("a recording that was cut anywhere plays up to the cut", function()
  local first, last = RECORDING:find("30 press space\n")
  for length = first, last do
    local result = replay(RECORDING:sub(1, length) .. (length == first and "\0\0\0" or ""), nil)
    check.equal(result.status, 0, result.err)
    if length < last then check.contains(result.err, "cut off here; it plays up to tick 12") end
  end
  check.equal(replay(RECORDING:sub(1, -2)).err, "")
end)

test("a recording survives a kill, and one of a bug plays up to the bug", function()
  local source =
    "--> rt.input.down('d')\nfunction rt.update() assert(rt.tick < (rt.args[1] and 9 or 1e9), 'the bug') end"
  local game <close> = live.start(
    { ["main.lua"] = source, keys = "2 press d" },
    { arguments = { "--replay", "keys", "--record", "a.replay" } }
  )
  game:advance(65)
  os.execute("pkill -9 -P " .. game.pid)
  game.pipe:close()
  game.pipe = nil
  local result = game.folder:run(
    "main.lua",
    "--headless",
    "--replay",
    "a.replay",
    "--eval",
    "assert(rt.tick >= 60)"
  )
  check.equal(result.err .. result.status, "0")
  game.folder:run("main.lua", "--headless", "--record", "b.replay", "--", "bug")
  check.contains(game.folder:run("main.lua", "--headless", "--replay", "b.replay").err, "the bug")
end)

test("a recording made across an edit says what it can reproduce", function()
  local game <close> = live.start(
    "local n = 0 function rt.update() n = n + 1 end\n--> n",
    { arguments = { "--record", "a.replay" } }
  )
  local first = game.files["main.lua"]
  game:advance(61)
  game:edit("n + 1", "n + 2")
  check.contains(select(2, game:stop()), "a.replay: the game was edited after tick ")
  check.contains(
    game.folder:run("main.lua", "--headless", "--replay", "a.replay").err,
    "with other sources"
  )
  game:write("main.lua", first)
  local result = game.folder:run("main.lua", "--headless", "--replay", "a.replay")
  check.contains(result.err, "so from there its input is played but not checked")
  check.equal(result.status, 0)
end)

test("--record overwrites nothing but a replay, and says when it cannot write", function()
  local folder <close> = shell.folder { ["main.lua"] = "print(1)" }
  for path, message in pairs {
    ["main.lua"] = "main.lua: it exists and is not a replay",
    ["no/a.replay"] = "no/a.replay: No such file",
    ["/dev/full"] = "/dev/full: the recording is not whole: No space left",
  } do
    local result = folder:run("main.lua", "--headless", "--ticks", "1", "--record", path)
    check.contains(result.err, message)
    check.equal(result.status, 1)
  end
  check.equal(shell.read(folder.path .. "/main.lua"), "print(1)")
end)

test(
  "every game replays to the same state in other processes, at 30, 60 and 144 frames a second",
  function()
    math.randomseed(3)
    local keys, lines =
      { "w", "a", "s", "d", "left", "right", "space", "enter", "mouse_left" }, { "1 press enter" }
    for tick = 2, 130 do
      local verb = ({ "press", "release" })[math.random(2)]
      lines[#lines + 1] = ("%d %s %s\n%d mouse %d %d"):format(
        tick,
        verb,
        keys[math.random(#keys)],
        tick,
        math.random(400),
        math.random(300)
      )
    end
    local folder <close> = shell.folder { keys = table.concat(lines, "\n") }
    local count = 0
    for game in shell.must("ls -d " .. shell.quote(shell.project) .. "/games/*"):gmatch("[^\n]+") do
      check.equal(
        folder:run(game, "--headless", "--replay", "keys", "--record", "a.replay").err,
        "",
        game
      )
      check.contains(shell.read(folder.path .. "/a.replay"), "\n130 check ")
      for _, fps in ipairs { "30", "60", "144" } do
        local result = folder:run(game, "--headless", "--replay", "a.replay", "--fps", fps)
        check.equal(result.err .. result.status, "0", game .. " at " .. fps)
      end
      count = count + 1
    end
    assert(count >= 3, "the games were not found")
  end
)

test("--fps sets how often a headless game is drawn", function()
  local source =
    "local n, last = 0 function rt.draw(alpha) n, last = n + 1, alpha end function frames() return n, last < 1 end"
  check.equal(
    shell.headless(source, "--ticks", "61", "--fps", "144", "--eval", "frames()").out,
    "146\ttrue\n"
  )
  check.equal(
    shell.headless(source, "--ticks", "60", "--fps", "30", "--eval", "(frames())").out,
    "30\n"
  )
end)

check.done()
