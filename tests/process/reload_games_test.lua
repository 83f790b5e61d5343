-- Edits the shipped games, and the manual's, after they have been played from their title screens.
local check = require "check"
local live = require "live"
local shell = require "shell"
local test = check.test

-- Plays a copy of a game under its recorded input. `state` is what each frame prints.
local function start(name, state, ticks)
  local source = shell.project .. "/games/" .. name
  local draw = "\nlocal draw = rt.draw function rt.draw(...) draw(...) print('=' .. rt.tick, %s) end"
  local game = live.launch({ ["main.lua"] = shell.read(source .. "/main.lua") .. draw:format(state) }, {
    prepare = "cp -rn " .. shell.quote(source) .. "/* .",
    environment = "SDL_VIDEODRIVER=dummy SDL_AUDIODRIVER=dummy",
    arguments = { "--replay", shell.project .. "/tests/data/" .. name .. ".replay" },
  })
  game:advance(ticks)
  return game, function(file, ...)
    game.files[file] = shell.read(game:path(file))
    local report = game:edit(file, ...)
    check.lacks(report, "\n")
    return report
  end
end

test("the platformer's fox, camera and map are edited in the first level", function()
  local state = [[(function(play) if play.level then
    return play.level.fox.body.w, play.level.fox.run.fps, play.camera.lag, play.level.fox.tail, #play.level.things
  end end)(stage.screens.play)]]
  local game <close>, edit = start("platformer", state, 70)
  local things = tonumber(game.state:match("^8.0 13%S* 0.18 nil (%d+)$") or error(game.state))
  edit("fox.lua", "WIDTH, HEIGHT = 8", "WIDTH, HEIGHT = 6", "fps = 13", "fps = 20", "facing = 1,", "facing = 1, tail = 'bushy',")
  edit("play.lua", "lag = 0.18", "lag = 0.5")
  edit("maps/meadow.tmx", 'name="things">', 'name="things"><object id="900" gid="33" x="16" y="100"/>')
  check.equal((game.state:gsub("20.0", "20")), "6.0 20 0.5 bushy " .. things + 1)
end)

test("the arena's enemies, ship and pillars are edited in the first wave", function()
  local state = [[(function(play) if play.world then
    local enemy = play.enemies[#play.enemies]
    return #play.world:query_rect(0, 0, 1400, 900, { layer = "pillar" }), enemy and enemy.body.restitution, enemy and enemy.points
  end end)(stage.play)]]
  local game <close>, edit = start("arena", state, 140)
  game:shows("4 0.3 nil")
  edit("enemies.lua", "flash = 0 }", "flash = 0, points = kind.points }", "restitution = 0.3", "restitution = 0.5")
  edit("field.lua", "  return world", '  world:circle{ x = 700, y = 100, r = 20, layer = "pillar" }\n  return world')
  game:shows("5 0.5 10")
end)

test("the edits that the manual suggests for its game all apply", function()
  local source = shell.read(shell.project .. "/docs/reloading.md"):match("```lua\n(.-)```")
  local state = "\nfunction rt.draw() print('=' .. rt.tick, play.bats and #play.bats, play.bats and play.bats[1].size, play.caption) end"
  local game <close> = live.start({ ["main.lua"] = source .. state, keys = "2 press enter" }, { arguments = { "--replay", "keys" } })
  game:advance(3)
  game:shows("2 14 Night falls.")
  game:edit("size = 14", "size = 30", "Bat.new(500, 200) }", "Bat.new(500, 200), Bat.new(350, 100) }")
  game:shows("3 30 Night falls.")
  game:edit("Something stirs.", "The bats wake.", "elapsed < seconds", "elapsed < seconds / 1000")
  game:shows("3 30 The bats wake.")
end)

check.done()
