-- Properties of reloading, on generated programs. PROGRAMS=500 in the environment tries more.
local check = require "check"
local live = require "live"
local programs = require "programs"
local shell = require "shell"

local COUNT = tonumber(os.getenv("PROGRAMS")) or 25
local FIRST = tonumber(os.getenv("FIRST_PROGRAM")) or 1
local EDITS = 6

local function with_helper(files)
  files["show.lua"] = programs.SHOW
  return files
end

local function start(program, ...)
  return live.start(
    with_helper(programs.files(program)),
    { arguments = { "--seed", "1", "--", ... } }
  )
end

-- Saves the program as one burst, and waits until the game runs it.
local function save(game, files, mark)
  local holder = assert(io.open(game:path("main.lua"), "w"))
  game:write("part.lua", files["part.lua"])
  holder:close()
  game:write("main.lua", files["main.lua"] .. "-- " .. mark)
  return game:await_reload()
end

local function fresh_state(files)
  files["main.lua"] = files["main.lua"]:gsub("%-%-> (.*)", "function rt.draw() io.write(%1) end")
  local result = shell.headless(with_helper(files), "--seed", "1", "--ticks", "1")
  check.equal(result.err, "")
  return (result.out:gsub("\t", " "))
end

local function context(seed, before, after)
  return string.format(
    "program %d\n-- before\n%s\n%s\n-- after\n%s\n%s\n",
    seed,
    before["part.lua"],
    before["main.lua"],
    after["part.lua"],
    after["main.lua"]
  )
end

check.test("an edit to a game that has not played equals a fresh start", function()
  for seed = FIRST, FIRST + COUNT - 1 do
    math.randomseed(seed)
    local program = programs.new()
    local game <close> = start(program)
    for round = 1, EDITS do
      local before = programs.files(program)
      for _ = 1, math.random(4) do
        programs.edit(program)
      end
      local after = programs.files(program)
      save(game, after, round)
      check.equal(game.state, fresh_state(programs.files(program)), context(seed, before, after))
    end
  end
end)

check.test("a save with no real change changes nothing, whatever came before", function()
  for seed = FIRST, FIRST + COUNT - 1 do
    math.randomseed(seed)
    local program = programs.new()
    local game <close> = start(program, "play")
    for round = 1, 3 do
      local files, state = programs.files(program), game.state
      local spaced = {}
      for name, text in pairs(files) do
        spaced[name] = text:gsub("\n", (" \n-- note\n"):rep(round)):gsub(", ", ",  ")
      end
      check.equal(
        save(game, spaced, "spaced"):match("[^\n]*"),
        "reloaded: no change",
        context(seed, files, spaced)
      )
      check.equal(game.state, state, context(seed, files, spaced))
      programs.edit(program)
      save(game, programs.files(program), round)
    end
  end
end)

check.done()
