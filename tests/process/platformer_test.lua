-- Plays games/platformer.
local check = require "check"
local live = require "live"
local shell = require "shell"
local test, equal = check.test, check.equal

local GAME, REPLAY = shell.project .. "/games/platformer", shell.project .. "/tests/data/platformer.replay"
local folder <close> = shell.folder {}

local function run(game, replay, ticks, code)
  code = "local play, results = require 'play', require 'results' return " .. code
  local result = folder:run(game, "--headless", "--replay", replay, "--ticks", tostring(ticks), "--eval", code)
  equal(result.err, "")
  return (result.out:gsub("\t", " "):gsub("\n$", ""))
end

test("the replay finishes both levels, and the best time is saved", function()
  local code = "results.run.level, results.run.coins, results.all_coins, results.run.falls, results.record, require('title').best"
  local first = run(GAME, REPLAY, 2760, code)
  local best = first:match("^3 41 46 0 true (%S+)$")
  check.near(tonumber(best) or error(first), 40.92, 0.01)
end)

-- A copy of the game, with `code` added to its main file.
local function copy(code)
  shell.must(("rm -rf %s && cp -r %s %s"):format(shell.quote(folder.path .. "/game"), shell.quote(GAME), shell.quote(folder.path .. "/game")))
  shell.write(folder.path .. "/game/main.lua", shell.read(GAME .. "/main.lua") .. code)
  return "game"
end

-- Starts with the fox's feet at x, y in the first level. Returns `code`, in which `rise` is how far
-- they have since been above their lowest, and `airborne` and `landed` are the first such ticks.
local function try(x, y, keys, ticks, code)
  shell.write(folder.path .. "/keys", keys == "" and "1 end" or keys)
  local game = copy(([[
    local update, lowest = rt.update, 0
    rise = 0
    function rt.init()
      stage.show("play", { level = 1, seconds = 0, coins = 0, falls = 0 })
      fox = stage.screens.play.level.fox
      fox:place{ x = %g, y = %g }
    end
    function rt.update(dt)
      update(dt)
      local _, y = fox:feet()
      airborne, landed = airborne or not fox.grounded and rt.tick or nil, landed or fox.grounded and rt.tick
      lowest = math.max(lowest, y)
      rise = math.max(rise, lowest - y)
    end
  ]]):format(x, y))
  return run(game, "keys", ticks, code or "rise")
end

test("a jump is as high as the button is held", function()
  check.near(tonumber(try(64, 240, "2 press space", 40)), 47, 1)
  check.near(tonumber(try(64, 240, "2 press space\n4 release space", 40)), 21, 2)
end)

test("a jump works just after the edge, but not later", function()
  local off = tonumber(try(478, 208, "1 press right", 20, "airborne"))
  equal(try(478, 208, ("1 press right\n%d press space"):format(off + 4), off + 20, "rise > 30"), "true")
  equal(try(478, 208, ("1 press right\n%d press space"):format(off + 9), off + 20, "rise"), "0")
end)

test("a jump pressed just before landing works, but not one pressed earlier", function()
  equal(try(64, 180, "", 30, "landed"), "19")
  equal(try(64, 180, "14 press space", 40, "rise > 30"), "true")
  equal(try(64, 180, "8 press space", 40, "rise"), "0")
end)

test("the fox keeps its speed and its footing over a hill", function()
  equal(try(150, 240, "1 press right", 120, "airborne, rise, fox.body.vx, fox.body.x > 360"), "nil 32.0 115.0 true")
end)

test("planks are jumped through from below, and dropped through", function()
  equal(try(760, 240, "2 press space", 50, "select(2, fox:feet())"), "208.0")
  equal(try(760, 208, "2 press down", 50, "select(2, fox:feet())"), "240.0")
end)

test("the water sends the fox back to the last lamp", function()
  equal(try(1000, 208, "1 press right\n50 release right", 140, "play.run.falls, fox:feet()"), "1 1016.0 208.0")
end)

test("a slower run leaves the best time, and a damaged save does not stop the game", function()
  local function finish(seconds)
    local game = copy(("function rt.init() stage.show('results', { seconds = %d, coins = 0, falls = 0 }) end"):format(seconds))
    return folder:run(game, "--headless", "--ticks", "1", "--save-dir", "saves", "--eval", "stage.screens.results.best").out
  end
  equal(finish(50) .. finish(60) .. finish(45), "50\n50\n45\n")
  shell.must("cd " .. shell.quote(folder.path) .. "/saves && for f in $(find . -type f); do echo junk >$f; done")
  equal(finish(70), "70\n")
end)

test("saving a level's map changes it around the fox, and collected coins stay gone", function()
  local state = [[
    local play, draw = stage.screens.play, rt.draw
    function rt.draw()
      draw()
      local coins = 0
      for _, body in ipairs(play.level.world:bodies()) do coins = coins + (body.data and body.data.class == "coin" and 1 or 0) end
      print("=" .. rt.tick, play.run.coins, coins, play.level.fox:feet())
    end
    function rt.init()
      stage.show("play", { level = 1, seconds = 0, coins = 0, falls = 0 })
      play.level.fox:place{ x = 256, y = 208 }
    end
  ]]
  local game <close> = live.start({}, {
    game = folder.path .. "/" .. copy(state),
    environment = "SDL_VIDEODRIVER=dummy SDL_AUDIODRIVER=dummy",
    arguments = { "--save-dir", "saves" },
  })
  game:advance(2)
  game:shows("1 21 256.0 208.0")
  local path = folder.path .. "/game/maps/meadow.tmx"
  local added = '<object id="900" gid="33" x="16" y="100"/>'
  local text = shell.read(path):gsub('name="things">', "%0" .. added)
  -- The hill's top row of tiles goes.
  local rows = { text:match('^(.-name="ground".-csv">\n' .. ("[^\n]*\n"):rep(13) .. ")([^\n]*)(.*)$") }
  shell.write(path, rows[1] .. rows[2]:gsub("%d+", "0") .. rows[3])
  check.contains(game:await_reload(), "maps/meadow.tmx")
  game:advance(20)
  game:shows("1 22 256.0 224.0")
end)

check.done()
