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
  rover = "run.crystals > 0",
  sampler = "log.contacts > 50",
  swarm = "player.x > 690",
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

-- A list of { game, arguments }: one run for each game, and then one whose last check is wrong.
-- The recordings were made at 60 frames a second.
local function list_runs(folder)
  local runs, last = {}, nil
  local function add(game, replay, ...)
    runs[#runs + 1] = { game = game, arguments = { "--headless", "--fps", "2", "--watchdog", "300", "--replay", replay, ... } }
  end
  for _, game in ipairs(pinned.games()) do
    add(game, game.replay, "--eval", "rt.tick, " .. played(game))
    last = game.name == "walls" and game or last
  end
  local wrong = shell.read(last.replay):gsub("check %x+(\n%d+ end\n)$", "check 0123456789abcdef%1")
  shell.write(folder.path .. "/wrong.replay", wrong)
  add(last, folder.path .. "/wrong.replay")
  return runs
end

-- `play(runs)` must give each run a `result` of { out, err, status }.
function pinned.test_together(where, play)
  local folder <close> = shell.folder {}
  local runs = list_runs(folder)
  play(runs)
  for i, run in ipairs(runs) do
    local text, result = shell.read(run.game.replay), run.result
    local ticks = tonumber(text:match("(%d+) end\n$"))
    if i < #runs then
      check.test(run.game.name .. " passes its checks " .. where, function()
        check.equal(select(2, text:gsub("%d check ", "")), math.ceil(ticks / 60), "checks")
        -- A run that skips its checks says so here.
        check.equal(result.err, "", "if the game is meant to have changed, run ./dev pin")
        check.equal(result.out .. result.status, ticks .. "\ttrue\n0")
      end)
    else
      check.test("a wrong check is noticed " .. where, function()
        check.contains(result.err, "diverged from the recording by tick " .. ticks)
        check.equal(result.status, 1)
      end)
    end
  end
end

-- `play(game, ...)` must run a game with those arguments, and return the result.
function pinned.test(where, play)
  pinned.test_together(where, function(runs)
    for _, run in ipairs(runs) do
      run.result = play(run.game, table.unpack(run.arguments))
    end
  end)
end

function pinned.renew()
  for _, game in ipairs(pinned.games()) do
    -- The old checks would stop the run at the first difference.
    local folder <close> = shell.folder { ["input.replay"] = (shell.read(game.replay):gsub("%d+ check %x+\n", "")) }
    local result = folder:run(game.path, "--headless", "--replay", "input.replay", "--record", game.replay,
      "--eval", played(game))
    assert(result.out == "true\n", game.name .. ": the input no longer plays the game\n" .. result.err)
  end
  pinned.close()
end

return pinned
