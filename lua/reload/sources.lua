-- Keeps track of all that a game has read, so that a reload knows what has changed, and can show
-- old code the files as they were. It also gives each script its probes as it is compiled.
local activities = require "reload.activities"
local definitions = require "reload.definitions"
local host = require "host"
local modules = require "modules"
local script = require "reload.script"

local sources = {}

---What each path gave, by the kind of reading. It is false for a path that could not be read.
---@alias Contents table<"read"|"list"|"compile", table<string, string|false>>

---@type Contents
local contents = { read = {}, list = {}, compile = {} }
local asset_versions = {} ---@type table<integer, integer>
local run_in_play = {} ---@type table<string, true> Scripts that play reads as it would read data.
local real = { read = host.read, list = host.list, compile = host.compile }

---@class SourceChanges
---@field scripts table<string, Source> The files of Lua whose text is new.
---@field unreadable boolean A file of Lua has appeared, has gone, or does not compile.
---@field data boolean Some other file, folder or asset has changed.
---@field before { contents: Contents, scripts: table<string, Script>, assets: table }

local earlier ---@type table? The `before` that is being shown in place of the files.

---@param kind "read"|"list"
---@return function
local function tracked(kind)
  return function(path)
    local old = earlier and earlier.contents[kind][path]
    if old then return old end
    local content, problem, missing = real[kind](path)
    local _ <close> = activities.begin_own_work()
    if contents[kind][path] == nil then
      contents[kind][path] = content --[[@as string?]] or false
    end
    return content, problem, missing
  end
end

---@param path string
---@return function?, string, string|boolean, string?
local function tracked_compile(path)
  local chunk, name, text, warning = real.compile(path)
  local _ <close> = activities.begin_own_work()
  if contents.compile[path] == nil then contents.compile[path] = chunk and text or false end
  return chunk, name, text, warning
end

---@param name string
---@param source Source
---@return function chunk
local function with_probes(name, source)
  local version
  do
    local _ <close> = activities.begin_own_work()
    run_in_play[name] = run_in_play[name] or not activities.is_loading() or nil
    version = earlier and earlier.scripts[name] or definitions.describe(name, source)
    script.dump(version.definitions[1])
  end
  return script.instantiate(version.definitions[1])
end

---Call it before the first load.
function sources.watch()
  host.read, host.list, host.compile = tracked("read"), tracked("list"), tracked_compile
  modules.instrument, modules.is_loading = with_probes, activities.is_loading
  asset_versions = host.asset_versions()
end

---Reads again all that the game has read.
---@return SourceChanges
function sources.find_changes()
  local before = { contents = contents, scripts = host.copy(definitions.scripts()) }
  local changes = { scripts = {}, unreadable = false, before = before }
  contents, before.assets = { read = {}, list = {}, compile = {} }, asset_versions
  asset_versions = host.asset_versions()
  changes.data = host.differences(asset_versions, before.assets) ~= nil
  for _, kind in ipairs { "read", "list" } do
    for path, content in pairs(before.contents[kind]) do
      contents[kind][path] = real[kind](path) --[[@as string?]] or false
      changes.data = changes.data or contents[kind][path] ~= content
    end
  end
  for path, old_text in pairs(before.contents.compile) do
    local chunk, name, text, warning = tracked_compile(path)
    if not chunk or not old_text or warning then
      changes.unreadable = changes.unreadable or chunk ~= nil or old_text ~= false or not text
    elseif text ~= old_text then
      changes.scripts[name] = { text = text, chunk = chunk }
      changes.data = changes.data or run_in_play[name] or false
    end
  end
  return changes
end

---Makes the game's reads give what they gave before these changes, or with nil the present.
---@param changes SourceChanges?
function sources.show_earlier(changes)
  earlier = changes and changes.before
  host.use_asset_versions(earlier and earlier.assets)
end

return sources
