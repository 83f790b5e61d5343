-- Plays games/arena. A crowd is chaotic, so the long game is held to its outline, and each rule is
-- tried in a small scene.
local check = require "check"
local live = require "live"
local shell = require "shell"
local test, equal = check.test, check.equal

local GAME, REPLAY = shell.project .. "/games/arena", shell.project .. "/tests/data/arena.replay"
local folder <close> = shell.folder {}

local function run(game, replay, ticks, code, ...)
  code = "local game, scene = stage.play, stage.scenes.current return " .. code
  local result = folder:run(game, "--headless", "--fps", "2", "--replay", replay, "--ticks", tostring(ticks), "--eval", code, ...)
  equal(result.err, "")
  return (result.out:gsub("\t", " "):gsub("\n$", ""))
end

local function play(keys, ticks, code, game, ...)
  shell.write(folder.path .. "/keys", keys == "" and "1 end" or keys)
  return run(game or GAME, "keys", ticks, code, ...)
end

-- A copy of the game that starts in play, at 700, 450, and runs `code`. It sends no waves unless
-- that sets `game.packs_due` to 0.
local function staged(code)
  shell.must(("cd %s && rm -rf game && cp -r %s game"):format(shell.quote(folder.path), shell.quote(GAME)))
  shell.write(folder.path .. "/game/main.lua", shell.read(GAME .. "/main.lua") .. [[
    local enemies, game = require "enemies", stage.play
    local function spawn(name, x, y) enemies.spawn(game, name, { x = x, y = y }) end
    function rt.init()
      stage.scenes:switch(game, 0)
      game.packs_due, game.ships[1].shield = 1, 0
  ]] .. code .. " end")
  return "game"
end

test("the replay clears a wave and is overrun, and its score is saved", function()
  local outcome = run(GAME, REPLAY, 1800, "scene == stage.over, game.wave, game.score, rt.save.read('best')")
  local score, saved = outcome:match("^true 2 (%d+) (%d+)$")
  assert(score and tonumber(score) > 48 * 10, outcome)
  equal(saved, score)
end)

test("two players each fly, fire and bomb with their own device", function()
  local keys = "1 press enter\n5 plug\n6 press a\n6 stick left 1 0\n6 stick right 0 1\n10 press space\n12 trigger left 1\n"
  local code = [[#game.ships, game.ships[1].body.x < 600, game.ships[2].body.x > 860, game.ships[1].bombs,
    game.ships[2].bombs, game.shots[1].color == game.ships[2]:color(), game.shots[1].heading.y > 0.99]]
  equal(play(keys, 40, code), "2 true true 2 1 true true")
  equal(play("1 press a\n1 press w\n2 press enter\n3 plug\n4 stick left 1 1", 120, "game.camera.zoom < 0.8"), "true")
end)

test("two players clear the first wave together", function()
  local keys = { "1 press pad_a", "2 plug 2" }
  for tick = 10, 1100, 4 do
    local x, y = math.cos(tick / 16), math.sin(tick / 16)
    keys[#keys + 1] = ("%d stick right %.2f %.2f 1\n%d stick right %.2f %.2f 2"):format(tick, x, y, tick, -x, -y)
  end
  local outcome = play(table.concat(keys, "\n"), 1100, "#game:living_ships(), game.wave, game.score >= 60 * 10")
  equal(outcome, "2 2 true")
end)

test("a pad that was there already joins by its button, and there is no third seat", function()
  local keys, code = "1 plug\n2 press enter\n", "#game.ships, game.ships[#game.ships].device"
  equal(play(keys, 9, code), "1 0")
  equal(play(keys .. "5 press pad_start\n6 plug 2", 9, code), "2 1")
end)

test("pulling out a pad pauses, and another device takes its ship", function()
  local keys, code = "1 press pad_a\n5 unplug\n", "scene == stage.pause, #game.ships, game.ships[1].device"
  equal(play(keys, 9, code), "true 1 1")
  equal(play(keys .. "10 press enter", 12, code), "false 1 0")
end)

test("the mouse aims through the camera, a pillar stops shots, and a hive leaves a brood", function()
  local game = staged("spawn('mote', 900, 450) spawn('hive', 700, 150) spawn('mote', 1075, 700)")
  local code = "game.score, #game.enemies"
  equal(play("1 mouse 900 270\n1 press mouse_left", 30, code, game), "10 2")
  equal(play("1 mouse 780 470\n1 press mouse_left", 40, code, game), "0 3")
  equal(play("1 mouse 480 0\n1 press mouse_left\n40 release mouse_left", 70, code, game), "200 14")
end)

test("the game ends with the last life of both, and a lower score leaves the best", function()
  local function lose(score)
    local game = staged(("game.score, game.ships[1].lives = %d, 1 spawn('mote', 700, 430)"):format(score))
    return play("", 70, "scene == stage.over, rt.save.read('best')", game, "--save-dir", "saves")
  end
  equal(lose(500) .. ", " .. lose(100) .. ", " .. lose(700), "true 510, true 510, true 710")
  equal(play("2 plug", 70, "scene == game, #game:living_ships()", "game"), "true 1")
end)

test("a late wave has hundreds of enemies, which all stay in the field", function()
  local game = staged("game.wave, game.packs_due, game.ships[1].shield = 8, 0, 99")
  local count, inside = play("", 520, "#game.enemies, #game.world:query_rect(0, 0, 1400, 900, { layer = 'enemy' })", game):match("(%d+) (%d+)")
  equal(count, "306")
  equal(inside, count)
end)

test("edits apply in the middle of a wave, and the game goes on", function()
  local path = folder.path .. "/" .. staged([[
    spawn("mote", 50, 50)
    game.ships[1].shield, game.score = 999, 0
    local draw = rt.draw
    function rt.draw(alpha)
      draw(alpha)
      local enemy = game.enemies[1]
      print("=" .. rt.tick, #game.enemies, enemy.kind.color, enemy.body.r, enemy.age * 60 > rt.tick - 1, game.world:bodies()[1].x)
    end
  ]])
  local environment = "SDL_VIDEODRIVER=dummy SDL_AUDIODRIVER=dummy"
  local game <close> = live.start({}, { game = path, environment = environment, arguments = { "--save-dir", "saves" } })
  local function edit(name, old, new)
    shell.write(path .. name, shell.replace(shell.read(path .. name), old, new))
    return game:await_reload()
  end
  game:shows("1 #ff4fa3 9.0 true 400.0")
  edit("/enemies.lua", '"#ff4fa3",\n    radius = 9', '"#00ff00",\n    radius = 12')
  edit("/field.lua", "x = 400, y = 250", "x = 333, y = 250")
  edit("/field.lua", "#5566ff", "#f80")
  game:shows("1 #00ff00 12.0 true 333.0")
end)

check.done()
