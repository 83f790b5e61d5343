-- Runs Lua from the console or --eval in the game's scope, which is its globals and the top-level
-- locals of its files. Once a file has run, Lua keeps one of its locals only if a function refers
-- to it, so the locals are found among the upvalues of the game's functions.
local definitions = require "reload.definitions"
local describe = require "describe"
local heap_graph = require "reload.heap_graph"
local host = require "host"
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
        variables[upvalue.name] = cells
        cells[file] = cells[file] or heap_graph.new_cell(closure, index)
      end
    end
  end
  return variables
end

---Raises an error if `name` is a top-level local that is out of reach. Otherwise the console would
---show nil for it, and an assignment would make a global that nothing reads.
---@param name string
---@param only_file? string The one file to look in; by default, all.
local function refuse_lost_local(name, only_file)
  for file, script in pairs(definitions.scripts()) do
    if script.declared[name] and file == (only_file or file) then
      local problem = "'%s' is a local of %s, but the console cannot reach it: "
        .. "Lua keeps a local only while some function refers to it, "
        .. "and the console needs its name to be declared just once in the file"
      error(string.format(problem, name, file), 0)
    end
  end
end

---Chooses among several files' locals of one name. They can be read if they all have one value, as
---those set by `require` do. Otherwise the user must name the file.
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
---@param label "console"|"--eval"
---@param named_file? string The file whose locals hide globals; by default, the main one.
---@return function chunk
---@return boolean is_expression
local function compile(source, label, named_file)
  local file, in_console = named_file or host.main_file, label == "console"
  host.watch(false)
  local variables, globals = find_variables(), sandbox.current.globals
  host.watch(true)
  if not definitions.scripts()[file] then
    error("the game uses no locals of a file named " .. file, 0)
  end
  local function find(name, reading)
    local cells = variables[name]
    if cells and cells[file] then return cells[file] end
    if not in_console or rawget(globals, name) ~= nil then return nil end
    if cells and not named_file then return only_cell(cells, name, reading) end
    return refuse_lost_local(name, named_file)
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
  local results = table.pack(compile(source, "--eval")())
  if results.n > 0 then print(table.unpack(results, 1, results.n)) end
end

---For the console. A line that starts as `enemies.lua: ` runs in the scope of that file.
---@param source string
---@return string results
---@return boolean is_expression
function eval.command(source)
  local file, rest = string.match(source, "^%s*([^%s()]+%.lua): (.*)")
  local chunk, is_expression = compile(rest or source, "console", file)
  local results = table.pack(chunk())
  for i = 1, results.n do
    results[i] = describe.value(results[i])
  end
  return table.concat(results, ", "), is_expression
end

return eval
