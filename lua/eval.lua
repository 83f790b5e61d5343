-- Runs Lua in the game's scope: its globals, and the top-level locals of its main file that some
-- function uses. Lua keeps no others once a file has run. The console reaches those of modules too.
local definitions = require "reload.definitions"
local describe = require "describe"
local host = require "host"
local image = require "reload.heap_graph"
local modules = require "modules"
local sandbox = require "sandbox"

local eval = {}

---@alias Variables table<string, table<string, Cell>> By name, then by file.

---@return Variables
local function find_variables()
  definitions.learn(modules.scripts)
  local variables = {}
  local _, functions = host.walk(sandbox.current)
  for _, closure in ipairs(functions) do
    local definition = definitions.of(closure)
    for index, upvalue in ipairs(definition and definition.upvalues or {}) do
      if definition and upvalue.variable then
        local cells, file = variables[upvalue.name] or {}, definition.script.name
        variables[upvalue.name], cells[file] = cells, cells[file] or image.new_cell(closure, index)
      end
    end
  end
  return variables
end

---@param variables Variables
---@param file string
---@return boolean
local function has_file(variables, file)
  for _, cells in next, variables do
    if cells[file] then return true end
  end
  return false
end

---Several modules' locals of one name can be read while they agree, as those from `require` do.
---@param cells table<string, Cell>
---@param name string
---@param reading boolean
---@return Cell
local function only_cell(cells, name, reading)
  local files, agree = {}, reading
  for file, cell in pairs(cells) do
    files[#files + 1] = file
    agree = agree and rawequal(cell(), cells[files[1]]())
  end
  if #files == 1 or agree then return cells[files[1]] end
  local problem = "'%s' is a local of %s; choose one, as in `%s: %s`"
  error(string.format(problem, name, table.concat(files, " and "), files[1], name), 0)
end

---@param source string An expression or statements.
---@param label string For messages.
---@param file string Whose locals hide globals.
---@param reach_modules boolean Whether a name that is neither may be a local of another file.
---@return function chunk
---@return boolean is_expression
local function compile(source, label, file, reach_modules)
  host.watch(false)
  local variables, globals = find_variables(), sandbox.current.globals
  host.watch(true)
  if file ~= host.main_file and not has_file(variables, file) then
    error("the game uses no locals of a file named " .. file, 0)
  end
  local function find(name, reading)
    local cells = variables[name]
    if not cells or cells[file] then return cells and cells[file] end
    return reach_modules and rawget(globals, name) == nil and only_cell(cells, name, reading)
  end
  local scope = setmetatable({}, {
    __index = function(_, name)
      local cell = find(name, true)
      if cell then return cell() end
      return globals[name]
    end,
    __newindex = function(_, name, value)
      local cell = find(name, false)
      if cell then
        debug.setupvalue(cell, 1, value)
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
  local results = table.pack(compile(source, "--eval", host.main_file, false)())
  if results.n > 0 then print(table.unpack(results, 1, results.n)) end
end

---For the console. A line that starts as `enemies.lua: ` runs in the scope of that file.
---@param source string
---@return string results
---@return boolean is_expression
function eval.command(source)
  local file, rest = string.match(source, "^%s*([^%s()]+%.lua): (.*)")
  local chunk, is_expression = compile(rest or source, "console", file or host.main_file, not file)
  local results = table.pack(chunk())
  for i = 1, results.n do
    results[i] = describe.value(results[i])
  end
  return table.concat(results, ", "), is_expression
end

return eval
