-- Loads the game's source into a new environment: its top level, then rt.init.
local clocks = require "clocks"
local host = require "host"
local modules = require "modules"
local object_names = require "object_names"
local sandbox = require "sandbox"

local program = {}

local beginning ---@type string? The run state (see host.run_state) in which the first load began.

---Every load sees the tick, input, random numbers and clocks that the first one saw.
---The new environment is left current, and the caller must restore the run state.
---@return Environment
function program.load()
  if not beginning then
    host.next_stamp(host.STAMP_LOAD)
    beginning = host.run_state()
  end
  host.set_run_state(beginning)
  local environment = sandbox.new(modules)
  sandbox.enter(environment)
  clocks.set_loading(true)
  object_names.set_loading(true)
  modules.dofile(host.main_file)
  local init = rawget(environment.rt, "init")
  if init then init() end
  clocks.set_loading(false)
  object_names.set_loading(false)
  return environment
end

return program
