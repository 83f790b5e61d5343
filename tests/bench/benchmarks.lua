-- What `run` can measure, in order. Each benchmark has:
--
--   name, group  either picks it on the command line
--   engines      keys of engines.lua that run by default. Times are compared with the first one's.
--   extra        further engines, which run only when --peers names them
--   load()       returns the scene, the number of its timed steps, and a function that describes
--                the quality of the states in which an engine left it
--   untimed      true if only its quality is of interest
local catalogue, summary = require "rigid.catalogue", require "rigid.summary"
local quality, scenes = require "quality", require "scenes"

local benchmarks = {}

local function add_rigid(group, engines, extra)
  for _, scene in ipairs(catalogue[group]) do
    local function judge(states)
      if not scene.traced then return summary.at_end(scene, states) end
      local trace, count = {}, #states // scene.steps
      for step = 1, scene.steps do
        trace[step] = table.move(states, (step - 1) * count + 1, step * count, 1, {})
      end
      return scene.judge(trace)
    end
    benchmarks[#benchmarks + 1] = {
      name = scene.name, group = group, engines = engines, extra = extra, untimed = scene.traced,
      load = function() return scene, scene.steps - 1, judge end,
    }
  end
end

add_rigid("box2d", { "one_thread", "box2d_benchmark", "two_threads" }, { "box2d_player", "box2d_two_threads" })
add_rigid("others", { "one_thread", "box2d_player", "two_threads" }, {})
add_rigid("steadiness", { "one_thread", "box2d_player" }, {})

local function add_own(name, judge, peer, extra)
  benchmarks[#benchmarks + 1] = {
    name = name, group = "own", engines = { "runtime", peer }, extra = extra or {},
    load = function()
      local scene = scenes[name]()
      return scene, scene.ticks, function(states)
        assert(#states == #(scene.movers or scene.bodies), "bodies were lost")
        return judge(scene, states)
      end
    end,
  }
end

-- The peer that runs by default is the fastest one for that scene.
local SLOWER = { "chipmunk", "chipmunk_hash", "box2d2", "box2d_tuned" }
add_own("gas", quality.energy, "chipmunk_hash", { "chipmunk", "box2d2", "box2d" })
add_own("gas100k", quality.energy, nil, { "chipmunk", "box2d" })
add_own("pile", quality.rest, "box2d", SLOWER)
add_own("rolling", quality.rest, "box2d", SLOWER)
add_own("boxes", quality.rest, "box2d", SLOWER)
add_own("mixed", quality.rest, "box2d", SLOWER)
add_own("sleeping", quality.rest, "box2d")
add_own("movers", quality.travel, "bump")
add_own("ruins", quality.travel, "bump")

return benchmarks
