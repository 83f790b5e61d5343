-- `require`, `load`, `loadfile` and `dofile`: source only, and only from the game's folder.
local host = require "host"
local sandbox = require "sandbox"

local modules = {}

---@class Source
---@field text string
---@field chunk function
---@field script? Script Set by the reloader.

---The files compiled since the reloader last emptied this table, by name.
---@type table<string, Source>
modules.scripts = {}

---If set, it is asked to run each module that is required for the first time.
---@type (fun(name: string, run: fun(): any): any)?
modules.supervisor = nil

---If set, it is given each chunk that is compiled, and returns the chunk to run in its place.
---@type (fun(name: string, source: Source): function)?
modules.instrument = nil

---If set, it says whether the game's source is being loaded. Code that `load` compiles then, as a
---compiler for another language does, is part of the source.
---@type (fun(): boolean)?
modules.is_loading = nil

---@param name string
---@param text string
---@param chunk function
---@param ... any The globals, if they are not to be the current ones.
---@return function chunk
local function add_script(name, text, chunk, ...)
  modules.scripts[name] = { text = text, chunk = chunk }
  if modules.instrument then chunk = modules.instrument(name, modules.scripts[name]) end
  if select("#", ...) > 0 then
    debug.setupvalue(chunk, 1, (...))
  else
    debug.setupvalue(chunk, 1, sandbox.current.globals)
  end
  return chunk
end

---@param path string
---@param ... any The globals, if they are not to be the current ones.
---@return function? chunk
---@return string? problem
---@return boolean? missing
local function compile(path, ...)
  local chunk, name, text, warning = host.compile(path)
  if not chunk then
    return nil, name, text --[[@as boolean?]]
  end
  if warning then host.write(warning .. "\n", true) end
  return add_script(name, text --[[@as string]], chunk, ...)
end

modules.compile = compile

---@param path string
---@param _? string The mode, which is always text.
---@param ... any
---@return function? chunk
---@return string? problem
function modules.loadfile(path, _, ...)
  if type(path) ~= "string" then error("loadfile: 'path' must be a string", 2) end
  local chunk, problem = compile(path, ...)
  if chunk then return chunk end
  return nil, problem
end

---@param path string
---@return any ...
function modules.dofile(path)
  if type(path) ~= "string" then error("dofile: 'path' must be a string", 2) end
  local chunk, problem = compile(path)
  if not chunk then error(problem, 0) end
  return chunk()
end

---@param source string|function
---@param name? string
---@param _? string The mode, which is always text.
---@param ... any
---@return function? chunk
---@return string? problem
function modules.load(source, name, _, ...)
  local globals = sandbox.current.globals
  if select("#", ...) > 0 then globals = ... end
  local chunk, problem = load(source, name, "t", globals)
  if not chunk then return nil, problem end
  local defines_functions = type(source) == "string" and string.find(source, "function", 1, true)
  if not (defines_functions and modules.is_loading and modules.is_loading()) then return chunk end
  -- Chunks that have the same name, or none, are told apart by their order.
  local stem, number = name and string.match(name, "^[@=]?(.*)") or "load", 1
  local key = stem
  while modules.scripts[key] do
    number = number + 1
    key = stem .. "#" .. number
  end
  return add_script(key, source --[[@as string]], chunk, globals)
end

---Tries `attempt` on each file that `path` makes of `name`, until one is not missing.
---@param name string
---@param path string
---@param attempt fun(file: string): any, string?, boolean?
---@return any found
---@return string file Or, with nothing found, the files that were tried.
---@return string? problem Why the file that was found is of no use.
local function search(name, path, attempt)
  local tried = {}
  for template in string.gmatch(path, "[^;]+") do
    local file = string.gsub(template, "%?", function() return name end)
    local found, problem, missing = attempt(file)
    if found or not missing then return found, file, not found and problem or nil end
    local hint = string.match(problem or "", ", but there is .*") or ""
    tried[#tried + 1] = "no file '" .. file .. "'" .. hint
  end
  return nil, table.concat(tried, "\n\t")
end

---@param name string
---@param path string
---@param separator? string
---@param replacement? string
---@return string? file
---@return string? problem
local function searchpath(name, path, separator, replacement)
  if separator ~= "" then
    local pattern = string.gsub(separator or ".", "%p", "%%%0")
    name = string.gsub(name, pattern, function() return replacement or "/" end)
  end
  local found, file, problem = search(name, path, host.read)
  if found then return file end
  return nil, problem or file
end

---@param name string
---@return function|string
---@return string?
local function search_preload(name)
  local loader = sandbox.current.package.preload[name]
  if loader then return loader, ":preload:" end
  return "no field package.preload['" .. name .. "']"
end

---@param name string
---@return function|string
---@return string?
local function search_folder(name)
  local as_path = string.gsub(name, "%.", "/")
  local chunk, file, problem = search(as_path, sandbox.current.package.path, compile)
  if problem then error(problem, 0) end
  if chunk then return chunk, file end
  return file
end

---@param loaded table<string, any>
---@return table
function modules.new_package(loaded)
  return {
    config = "/\n;\n?\n!\n-\n",
    cpath = "",
    loaded = loaded,
    path = "?.lua;?/init.lua",
    preload = {},
    searchers = { search_preload, search_folder },
    searchpath = searchpath,
  }
end

---@param name string
---@return function? loader
---@return any data Or, with no loader, where it was looked for.
local function find_loader(name)
  local reasons = {}
  for _, searcher in ipairs(sandbox.current.package.searchers) do
    local loader, data = searcher(name)
    if type(loader) == "function" then return loader, data end
    if type(loader) == "string" then reasons[#reasons + 1] = "\n\t" .. loader end
  end
  return nil, table.concat(reasons)
end

---@param name string
---@return boolean
function modules.exists(name)
  return sandbox.current.loaded[name] ~= nil or find_loader(name) ~= nil
end

---@param name string
---@return any module
---@return any data
function modules.require(name)
  if type(name) ~= "string" then error("require: the name must be a string", 2) end
  local loaded = sandbox.current.loaded
  if loaded[name] then return loaded[name] end
  local loader, data = find_loader(name)
  if not loader then error("module '" .. name .. "' not found:" .. data, 2) end
  local function run()
    local value = loader(name, data)
    if value == nil then value = loaded[name] end
    loaded[name] = value == nil or value
  end
  if modules.supervisor then
    modules.supervisor(name, run)
  else
    run()
  end
  return loaded[name], data
end

return modules
