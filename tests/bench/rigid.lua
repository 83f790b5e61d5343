-- Plays one scene of rigid/catalogue.lua, and prints the time of a step and how the scene ended.
--
--   runtime tests/bench/rigid.lua --headless --watchdog 60 --threads 1 -- NAME [STEPS] [MODE]
--
-- The mode `states` prints instead what engines.lua reads, and `show` draws the scene and never
-- ends. As in Box2D's benchmark program, the first step is not timed.
local catalogue, live_stage = require "rigid.catalogue", require "rigid.live_stage"
local summary = require "rigid.summary"

local scene = catalogue.named[rt.args[1]] or error("name one of: " .. catalogue.names(), 0)
local steps, mode = tonumber(rt.args[2]) or scene.steps, rt.args[#rt.args]
local stage = live_stage.new(scene)
local before_step = scene.build(stage)
local trace, started = {}, nil

local function say(line)
  print(line)
  io.stdout:flush()
end

local function finish()
  local seconds = os.clock() - started
  if mode == "states" then say("seconds " .. seconds) end
  if not scene.traced then trace[1] = stage:states() end
  if mode == "states" then
    for _, states in ipairs(trace) do
      for _, at in ipairs(states) do print(at.x, at.y, at.vx, at.vy, at.angle) end
    end
  else
    print(("%s: %.3f ms of processor time a step; %s"):format(scene.name, 1000 * seconds / (steps - 1),
      scene.traced and scene.judge(trace) or summary.at_end(scene, trace[1])))
  end
  rt.quit()
end

function rt.update(dt)
  if rt.tick == 2 then
    if mode == "states" then say("start") end
    started = os.clock()
  end
  if rt.tick > steps and mode ~= "show" then finish() end
  if before_step then before_step(rt.tick - 1) end
  stage:step(dt)
  if scene.traced then trace[rt.tick] = stage:states() end
end

if mode == "show" then
  local left, bottom, right, top = table.unpack(scene.region)
  local camera = rt.gfx.camera {
    x = (left + right) / 2 * live_stage.METRE, y = -(bottom + top) / 2 * live_stage.METRE,
    zoom = math.min(800 / (right - left), 600 / (top - bottom)) / live_stage.METRE,
  }
  function rt.draw()
    rt.gfx.clear("#0f172a")
    camera:attach()
    stage.world:draw()
    camera:detach()
  end
end
