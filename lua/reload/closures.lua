-- Gives new code to the functions that no load made: the closures that the game made as it played.
local definitions = require "reload.definitions"
local host = require "host"

local closures = {}

---Code that still runs in its old form.
---@class Stale
---@field definition Definition
---@field reason "gone"|"uncaptured"|"running"
---@field variable? string What the new code needs.
---@field line? integer Where a coroutine waits.

---@class Upgrade
---@field revision Revision
---@field is_new fun(closure: function): boolean
---@field find_variable fun(variable: string): Cell?
---@field globals table
---@field swaps table<function, function>
---@field stale Stale[]
---@field versions_in_use table<Script, true>

---@param job Upgrade
---@param closure function
---@param old Definition
---@param new Definition
---@return function? upgraded
---@return string? missing A variable that the closure never captured.
local function remake(job, closure, old, new)
  local captured = {}
  for index, upvalue in ipairs(old.upvalues) do
    captured[upvalue.name] = index
  end
  local upgraded = assert(load(new.dump, nil, "b"))
  for index, upvalue in ipairs(new.upvalues) do
    local had = captured[upvalue.name]
    local cell = upvalue.variable and job.find_variable(upvalue.variable)
    -- A local of the parent that has moved to the top level is another variable by the same name.
    if had and (old.upvalues[had].variable or not cell) then
      debug.upvaluejoin(upgraded, index, closure, had)
    elseif cell then
      debug.upvaluejoin(upgraded, index, cell, 1)
    elseif upvalue.name == "_ENV" then
      debug.setupvalue(upgraded, index, job.globals)
    else
      return nil, upvalue.name
    end
  end
  host.copy_stamp(closure, upgraded)
  return upgraded
end

---@param thread thread
---@return fun(): function?, integer?
local function frames(thread)
  local level = -1
  return function()
    repeat
      level = level + 1
      local frame = debug.getinfo(thread, level, "fl")
      if frame and frame.currentline > 0 then return frame.func, frame.currentline end
    until not frame
  end
end

---@param job Upgrade
---@param functions function[]
---@param in_use boolean False for what only the reloader holds, of which nothing is reported.
function closures.upgrade(job, functions, in_use)
  for _, closure in ipairs(functions) do
    local old = not job.is_new(closure) and job.revision.definition_of(closure)
    local new = old and definitions.latest(old)
    if old and not (new and new.dump == old.dump) then
      local missing
      if new then
        job.swaps[closure], missing = remake(job, closure, old, new)
      end
      if not job.swaps[closure] then
        job.versions_in_use[old.script] = true
        local stale =
          { definition = old, reason = new and "uncaptured" or "gone", variable = missing }
        if in_use then table.insert(job.stale, stale) end
      end
    end
  end
end

---Finds the coroutines that wait inside a function that has changed. No call can alter a function
---while it runs.
---@param job Upgrade
---@param threads thread[]
function closures.check_coroutines(job, threads)
  for _, thread in ipairs(threads) do
    for closure, line in frames(thread) do
      local old = not job.is_new(closure) and job.revision.definition_of(closure)
      if old and not old.script.current then
        job.versions_in_use[old.script] = true
        local new = definitions.latest(old)
        if new and new.text ~= old.text then
          table.insert(job.stale, { definition = old, reason = "running", line = line })
        end
      end
    end
  end
end

return closures
