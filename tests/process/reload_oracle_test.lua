-- After an edit that does not change the course of play, a game that has been played must be what a
-- fresh run of the edited source is under the same input. PROGRAMS=500 in the environment tries more.
local check = require "check"
local live = require "live"
local played_programs = require "played_programs"
local shell = require "shell"

local COUNT = tonumber(os.getenv("PROGRAMS")) or 12
local FIRST = tonumber(os.getenv("FIRST_PROGRAM")) or 1
local SAVES = 6
local ARGUMENTS = { "--seed", "1", "--replay", "keys.replay" }

local function files_of(program)
  return { ["main.lua"] = played_programs.source(program), ["keys.replay"] = played_programs.INPUT }
end

local function fresh_state(program, tick)
  local result = shell.headless(files_of(program), "--ticks", tostring(tick), table.unpack(ARGUMENTS))
  check.equal(result.err, "")
  return result.out:match("([^\t]*)\n$")
end

check.test("an edit to a game that has been played equals a fresh run with the same input", function()
  for seed = FIRST, FIRST + COUNT - 1 do
    math.randomseed(seed)
    local program = played_programs.new()
    local game <close> = live.start(files_of(program), { arguments = ARGUMENTS })
    game:advance(played_programs.LAST_TICK)
    for save = 1, SAVES do
      local before = played_programs.source(program)
      for _ = 1, math.random(3) do
        played_programs.edit(program)
      end
      local after = played_programs.source(program)
      game:write("main.lua", after .. "-- " .. save)
      local report = game:await_reload()
      local context = ("program %d, save %d\n-- before\n%s-- after\n%s%s\n"):format(seed, save, before, after, report)
      check.equal(game.state, fresh_state(program, game.tick), context)
      check.lacks(report, "\n", context)
    end
  end
end)

check.done()
