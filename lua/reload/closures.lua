-- Gives new code to closures: each is replaced by a closure of the new definition that shares its
-- variables.
local definitions = require "reload.definitions"
local host = require "host"
local load_merge = require "reload.load_merge"
local sandbox = require "sandbox"
local script = require "reload.script"
local trace = require "reload.trace"

local closures = {}

---Variables that a closure never captured, and that were found by running its maker again.
---@alias Supplied table<function, table<string, Cell>>

---@param closure function
---@param name string
---@return Cell?
function closures.cell_named(closure, name)
  for index = 1, math.huge do
    local found = debug.getupvalue(closure, index)
    if not found then return nil end
    if found == name then return trace.cell(closure, index) end
  end
end

---@param value any
---@return Cell
function closures.new_cell(value)
  return trace.cell(function() return value end, 1)
end

---Makes a closure whose upvalues are the game's own variables.
---@param definition Definition
---@param model? function A closure of some version of the definition, whose variables it shares.
---@param others? table<string, Cell> For the variables that the model does not have.
---@param dump? string Of a fragment of the definition, to be made instead.
---@return function? closure
---@return string? missing A variable that could not be found.
function closures.make(definition, model, others, dump)
  local old, captured = model and definitions.of(model), {}
  for index, upvalue in ipairs(old and old.upvalues or {}) do
    captured[upvalue.name] = index
  end
  local closure = script.instantiate(definition, dump)
  for index, upvalue in ipairs(definition.upvalues) do
    local had = captured[upvalue.name]
    local cell = upvalue.variable and load_merge.find_variable(upvalue.variable)
    -- A local of the parent that has moved to the top level is another variable by the same name.
    if old and had and (old.upvalues[had].variable or not cell) then
      debug.upvaluejoin(closure, index, model --[[@as function]], had)
    elseif cell or others and others[upvalue.name] then
      debug.upvaluejoin(closure, index, cell or assert(others)[upvalue.name], 1)
    elseif upvalue.name == "_ENV" then
      debug.setupvalue(closure, index, sandbox.current.globals)
    elseif old and old.behaviour == definition.behaviour and old.upvalues[index] then
      debug.upvaluejoin(closure, index, model --[[@as function]], index) -- It was only renamed.
    else
      return nil, upvalue.name
    end
  end
  return closure
end

---A closure that keeps its old code.
---@class Stale
---@field definition Definition
---@field missing? string What the new code needs. Nil if the source no longer has the function.

---@param functions function[]
---@param supplied Supplied
---@param skipped table Its keys are left alone.
---@return table<function, function> swaps
---@return table<function, Stale> stale
function closures.upgrade(functions, supplied, skipped)
  local swaps, stale = {}, {}
  for _, closure in ipairs(functions) do
    local old = definitions.of(closure)
    if old and not old.script.current and not skipped[closure] then
      local new, missing = definitions.latest(old), nil
      if new then
        swaps[closure], missing = closures.make(new, closure, supplied[closure])
      end
      if swaps[closure] then
        host.copy_stamp(closure, swaps[closure])
      else
        stale[closure] = { definition = old, missing = missing }
      end
    end
  end
  return swaps, stale
end

return closures
