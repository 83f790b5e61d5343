-- Makes the environments in which a game runs: one for the running game, and one for each shadow
-- load. Each has its own globals, library tables, string methods and modules.
local host = require "host"
local clocks = require "clocks"
local files = require "files"
local lua51 = require "lua51"

local sandbox = {}

---@class Environment
---@field globals table
---@field package table
---@field loaded table<string, any>
---@field string_meta table
---@field rt table
---@field config table What rt.config has set.
---@field actions table What rt.input.bind has set.
---@field audio AudioState
---@field maps table<rt.Map, table> The changes to maps that rt.map.load has given.

---The environment that `require`, `load`, string methods and `rt` now work on.
---@type Environment
sandbox.current = nil

local copy = host.copy
local string_meta = getmetatable("")

local BASIC = {
  "assert",
  "error",
  "getmetatable",
  "ipairs",
  "next",
  "pairs",
  "pcall",
  "print",
  "rawequal",
  "rawget",
  "rawlen",
  "rawset",
  "select",
  "tonumber",
  "tostring",
  "type",
  "warn",
  "xpcall",
  "_VERSION",
}

---Copies `rt`, or one of its modules, keeping its guard against unknown fields.
---@param source table
---@return table
local function copy_api(source)
  local result = {}
  for key, value in pairs(source) do
    result[key] = type(value) == "table" and copy_api(value) or value
  end
  debug.setmetatable(result, debug.getmetatable(source))
  return result
end

---@param modules table The module `modules`, which needs this one.
---@return Environment
function sandbox.new(modules)
  local globals = {}
  for _, name in ipairs(BASIC) do
    globals[name] = _G[name]
  end
  globals.setmetatable, globals.collectgarbage = host.setmetatable, host.collectgarbage
  globals.require, globals.load = modules.require, modules.load
  globals.dofile, globals.loadfile = modules.dofile, modules.loadfile

  local loaded = {
    _G = globals,
    coroutine = copy(coroutine),
    debug = { traceback = debug.traceback, getinfo = host.getinfo },
    io = copy(files.io),
    math = copy(math),
    os = copy(clocks.os),
    string = copy(string),
    table = copy(table),
    utf8 = copy(utf8),
  }
  loaded.package = modules.new_package(loaded)
  lua51.add_names(globals, loaded)
  for name, library in next, loaded do
    globals[name] = library
  end
  globals.rt = copy_api(host.rt)

  local meta = copy(string_meta)
  meta.__index = loaded.string
  return {
    globals = globals,
    package = loaded.package,
    loaded = loaded,
    string_meta = meta,
    rt = globals.rt,
    config = {},
    actions = {},
    audio = { volume = 1.0, voices = {}, groups = {} },
    maps = {},
  }
end

---@param environment Environment
function sandbox.enter(environment)
  sandbox.current = environment
  host.set_root(environment)
  debug.setmetatable("", environment.string_meta)
  host.set_parts {
    environment.rt,
    environment.config,
    environment.actions,
    environment.audio,
    environment.maps,
  }
end

return sandbox
