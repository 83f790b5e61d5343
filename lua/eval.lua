-- Runs Lua in the game's scope: its globals, and the top-level locals of its main file that some
-- function uses. Lua keeps no others once a file has run.
local definitions = require "reload.definitions"
local describe = require "describe"
local host = require "host"
local image = require "reload.image"
local modules = require "modules"
local sandbox = require "sandbox"

local eval = {}

---@return table<string, Cell>
local function find_variables()
  definitions.learn(modules.scripts)
  local variables = {}
  local _, functions = host.walk(sandbox.current)
  for _, closure in ipairs(functions) do
    local definition = definitions.of(closure)
    if definition and definition.script.name == host.main_file then
      for index, upvalue in ipairs(definition.upvalues) do
        if upvalue.variable and not variables[upvalue.name] then
          variables[upvalue.name] = image.new_cell(closure, index)
        end
      end
    end
  end
  return variables
end

---@param source string An expression or statements.
---@param label string For messages.
---@return function chunk
---@return boolean is_expression
local function compile(source, label)
  host.watch(false)
  local variables, globals = find_variables(), sandbox.current.globals
  host.watch(true)
  local scope = setmetatable({}, {
    __index = function(_, name)
      if variables[name] then return variables[name]() end
      return globals[name]
    end,
    __newindex = function(_, name, value)
      if variables[name] then
        debug.setupvalue(variables[name], 1, value)
      else
        globals[name] = value
      end
    end,
  })
  local chunk = load("return " .. source, "=" .. label, "t", scope)
  if chunk then return chunk, true end
  local statements, problem = load(source, "=" .. label, "t", scope)
  if not statements then error(problem, 0) end
  return statements, false
end

---For --eval: prints the results.
---@param source string
function eval.run(source)
  local results = table.pack(compile(source, "--eval")())
  if results.n > 0 then print(table.unpack(results, 1, results.n)) end
end

---For the console.
---@param source string
---@return string results
---@return boolean is_expression
function eval.command(source)
  local chunk, is_expression = compile(source, "console")
  local results = table.pack(chunk())
  for i = 1, results.n do
    results[i] = describe.value(results[i])
  end
  return table.concat(results, ", "), is_expression
end

return eval
