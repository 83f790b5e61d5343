-- The recordings in tests/data/pinned, whose checks every system must pass: one for each game in
-- games/, and one for sampler.lua there. `./dev pin` renews them.
local check = require "check"
local shell = require "shell"

local pinned = {}

local DATA = shell.project .. "/tests/data/pinned/"

-- What is true at the end of each recording, to show that its input still plays the game.
local PLAYED = {
  arena = "stage.scenes.current.score > 0",
  balls = "#balls > 40",
  cave = "#rt.save.list() == 1 and hero.body.x ~= level.places('@')[1].x",
  pinball = "score > 0",
  platformer = "stage.screens.play.level.fox:feet() > 1000",
  rover = "run.crystals >= 4",
  sampler = "log.contacts > 50",
  swarm = "player.x > 700",
  walls = "player.x > 200",
}

-- The sampler, with the files that it reads.
local sampler

-- A list of { name, path, replay }, in which `path` is the game's folder or file.
function pinned.games()
  if not sampler then
    sampler = shell.folder { ["sampler/main.lua"] = shell.read(DATA .. "sampler.lua") }
    local data = shell.project .. "/tests/lua/data/"
    shell.must(shell.quote("cp", "-r", data .. "sounds", data .. "maps", sampler.path .. "/sampler"))
  end
  local games = { { name = "sampler", path = sampler.path .. "/sampler" } }
  for file in shell.must(shell.quote("ls", shell.project .. "/games")):gmatch("[^\n]+") do
    games[#games + 1] = { name = file:match("[^.]+"), path = shell.project .. "/games/" .. file }
  end
  for _, game in ipairs(games) do
    game.replay = DATA .. game.name .. ".replay"
  end
  return games
end

function pinned.close()
  local _ <close> = sampler
  sampler = nil
end

local function played(game)
  return (assert(PLAYED[game.name], "tests/process/pinned.lua lacks " .. game.name))
end

-- Adds a test for each game, or for each of those in the list `names`. `play(game, replay, ...)`
-- must run it with --replay and the further arguments, and return { out, err, status }.
function pinned.test(where, play, names)
  local games = pinned.games()
  for _, game in ipairs(games) do
    if not names or (" " .. names .. " "):find(" " .. game.name .. " ") then
      check.test(game.name .. " passes its checks " .. where, function()
        local text = shell.read(game.replay)
        local ticks = tonumber(text:match("(%d+) end\n$"))
        check.equal(select(2, text:gsub("%d check ", "")), math.ceil(ticks / 60), "checks")
        -- It was recorded at 60 frames a second. A run that skips its checks says so.
        local code = "rt.tick, " .. played(game)
        local result = play(game, game.replay, "--headless", "--fps", "2", "--watchdog", "300", "--eval", code)
        check.equal(result.err, "", "if the game is meant to have changed, run ./dev pin")
        check.equal(result.out .. result.status, ticks .. "\ttrue\n0")
      end)
    end
  end
  check.test("a wrong check is noticed " .. where, function()
    local walls = games[#games]
    local text = shell.read(walls.replay):gsub("check %x+(\n%d+ end\n)$", "check 0123456789abcdef%1")
    local folder <close> = shell.folder { ["wrong.replay"] = text }
    local result = play(walls, folder.path .. "/wrong.replay", "--headless", "--fps", "2")
    check.contains(result.err, "diverged from the recording by tick " .. text:match("(%d+) end\n$"))
    check.equal(result.status, 1)
  end)
end

function pinned.renew()
  for _, game in ipairs(pinned.games()) do
    local folder <close> = shell.folder {}
    local result = folder:run(game.path, "--headless", "--replay", game.replay, "--record", game.replay,
      "--eval", played(game))
    assert(result.out == "true\n", game.name .. ": the input no longer plays the game\n" .. result.err)
  end
  pinned.close()
end

return pinned
