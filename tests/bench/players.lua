-- Times the physics and Lua in each player beside the ordinary build, and how soon a page starts.
-- It needs what `./dev test-players` builds and installs.
local engines = require "engines"
local median, quote = engines.median, engines.quote

-- A script of this folder and its scene.
local WORK = {
  { "rigid.lua", "large_pyramid" }, { "rigid.lua", "joint_grid" }, { "rigid.lua", "tumbler" },
  { "game.lua", "gas" }, { "game.lua", "movers" },
}
local RIGID_STEPS = 100

local function must(command)
  local pipe = assert(io.popen(command))
  local output = pipe:read("a")
  if not pipe:close() then error("failed: " .. command, 0) end
  return output
end

-- Each has the ending of its pack's name, and what runs such a pack.
local function systems(build, here)
  local wine = "WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' WINEPREFIX=%s wine"
  return {
    { name = "linux", ending = "", runner = "" },
    { name = "windows", ending = ".exe", runner = wine:format(quote(build .. "/cross/wine")) },
    { name = "web", ending = ".zip",
      runner = ("BUILD=%s node %s"):format(quote(build), quote(here .. "/../ports/web/play.js")) },
    { name = "linux-arm64", ending = "", runner = dofile(here .. "/../ports/qemu.lua").arm64 },
  }
end

return function(build, rounds, here)
  build = must("realpath " .. quote(build)):match("[^\n]+")
  local runtime, list = quote(build .. "/runtime"), systems(build, here)

  -- `pack` loads the game as a check, so it needs the name of a scene too.
  local function pack(game, system, scene)
    local path = quote(("%s/bench/pack-%s%s"):format(build, system.name, system.ending))
    must(("%s pack %s --for %s -o %s -- %s 2>&1"):format(
      runtime, quote(game), system.name, path, scene or ""))
    return path
  end

  print("players: seconds on one thread, and their ratio to the ordinary build's")
  for _, work in ipairs(WORK) do
    local game, scene = here .. "/" .. work[1], work[2]
    local options = (" --headless --watchdog 600 --threads 1 -- %s %s"):format(
      scene, work[1] == "rigid.lua" and RIGID_STEPS .. " states" or "")
    local runs = { { name = "ordinary", command = runtime .. " " .. quote(game) } }
    for _, system in ipairs(list) do
      runs[#runs + 1] = { name = system.name, command = system.runner .. " " .. pack(game, system, scene) }
    end
    for round = 1, rounds do
      for _, run in ipairs(runs) do
        run[round] = tonumber(must(run.command .. options):match("seconds (%S+)"))
      end
    end
    print("  " .. scene)
    for _, run in ipairs(runs) do
      print(("    %-12s %8.3f %6.2fx"):format(run.name, median(run), median(run) / median(runs[1])))
    end
  end

  local page = pack(here .. "/../../games/platformer", list[3])
  io.write(must(("BUILD=%s node %s %s"):format(quote(build), quote(here .. "/web_start.js"), page)))
end
