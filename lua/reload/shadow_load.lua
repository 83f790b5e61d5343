-- The shadow load runs the edited program's top level and rt.init in a separate environment. It is
-- muted, and does not touch the running game.
local host = require "host"
local modules = require "modules"
local object_names = require "object_names"
local program = require "program"
local sandbox = require "sandbox"

local shadow_load = {}

---@class ShadowLoad
---@field environment Environment
---@field sources table<string, Source> Every file of the program.
---@field left_out table<LateModule, string> The late modules that would not load, and why.

---A late module may need state that only play creates. So if one fails that has never been part
---of a shadow load, it is added to `left_out`, and the caller starts again without it.
---@param late_modules LateModule[]
---@param left_out table<LateModule, string>
---@return Environment?
local function try_load(late_modules, left_out)
  modules.scripts = {}
  host.watch(true)
  local environment = program.load()
  for _, module in ipairs(late_modules) do
    host.set_run_state(module.run_state)
    if not left_out[module] and modules.exists(module.name) then
      if not module.made then
        modules.require(module.name)
      else
        local loaded, problem = pcall(modules.require, module.name)
        if not loaded then
          left_out[module] = type(problem) == "string" and problem or "it raised an error"
          return nil
        end
      end
    end
  end
  return environment
end

---Raises an error if the program does not load.
---@param late_modules LateModule[]
---@param played table<string, true> Files that were compiled during play.
---@return ShadowLoad
function shadow_load.run(late_modules, played)
  local live, run_state, muted = sandbox.current, host.run_state(), host.mute(true)
  local left_out = {}
  local environment
  repeat
    environment = try_load(late_modules, left_out)
  until environment
  if not object_names.check() then environment = assert(try_load(late_modules, left_out)) end
  -- Files that only play runs are compiled but not run, so that their functions get new code.
  for name in pairs(played) do
    if not modules.scripts[name] then
      local chunk, problem, missing = modules.compile(name)
      if not chunk and not missing then error(problem, 0) end
    end
  end
  host.watch(false)
  host.mute(muted)
  host.set_run_state(run_state)
  sandbox.enter(live)
  local sources = modules.scripts
  modules.scripts = {}
  return { environment = environment, sources = sources, left_out = left_out }
end

return shadow_load
