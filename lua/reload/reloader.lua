-- Runs a reload from start to end, and keeps what the next one needs.
-- Any error may leave it half done: the host then restores the snapshot that it took before.
local apply = require "reload.apply"
local base = require "reload.base"
local builds = require "reload.builds"
local closures = require "reload.closures"
local definitions = require "reload.definitions"
local host = require "host"
local image = require "reload.heap_graph"
local late = require "reload.late"
local makers = require "reload.constructors"
local match = require "reload.match"
local modules = require "modules"
local report = require "reload.report"
local side = require "reload.shadow_load"

local reloader = {}

local live ---@type Environment
local current ---@type Image The base.
local late_modules = {} ---@type LateModule[]
local played = {} ---@type table<string, true> Files that were compiled during play.

-- Inside a reload, a build or a late module, further builds and modules are just part of that one.
local busy = { build = false, module = false }

---@param activity "build"|"module"
---@return table guard To be closed.
local function become_busy(activity)
  busy[activity] = true
  return setmetatable({}, { __close = function() busy[activity] = false end })
end

local function learn_played_files()
  for name in next, modules.scripts do
    played[name] = true
  end
  definitions.learn(modules.scripts)
end

---The base, and the late modules that have yet to join it.
---@return Image[]
local function known_images()
  local images = { current }
  for _, module in ipairs(late_modules) do
    images[#images + 1] = module.made
  end
  return images
end

---@param name string
---@param run fun()
local function supervise(name, run)
  -- A module that the game unloads and requires again is play, like a call of its function.
  local again = current.nodes[live.loaded].fields[name] ~= nil
  for _, module in ipairs(late_modules) do
    again = again or module.name == name
  end
  if busy.module or again then return run() end
  local _ <close> = become_busy("module")
  late_modules[#late_modules + 1] = late.observe(name, run, known_images(), learn_played_files)
end

---Takes the first load as the base.
---@param environment Environment
function reloader.remember(environment)
  definitions.learn(modules.scripts)
  live, current = environment, image.capture(environment)
  modules.scripts, modules.supervisor = {}, supervise
end

---@param ... any A function and its arguments.
---@return any
function reloader.build(...)
  if busy.build or busy.module then return (...)(select(2, ...)) end
  local _ <close> = become_busy("build")
  learn_played_files()
  return builds.start(table.pack(...), current.worlds)
end

---@param loaded SideLoad
---@param edits Edit[]
---@param swaps table
local function merge_load(loaded, edits, swaps)
  for _, module in ipairs(late_modules) do
    if module.made and not loaded.left_out[module] then late.join(module, current) end
  end
  local old, new = current, image.capture(loaded.environment)
  base.track_globals(old, new)
  local known = { { old.root, new.root } }
  for part, object in pairs(loaded.environment) do
    known[#known + 1] = { old.nodes[live[part]], new.nodes[object] }
  end
  match.run(old, new, known)
  apply.run(old, new, edits, swaps)
  current = base.succeed(new, true)
  base.remember(old, current)
end

---Makes the swaps in the game, and in the records that are not rebuilt at every reload.
---@param swaps table
---@return table<any, boolean> seen True for what the game holds.
---@return { functions: function[], threads: thread[], unused: function[] }
local function swap_everywhere(swaps)
  local seen, functions, threads = host.walk(live, swaps)
  local _, unused =
    host.walk({ current.remembered, late_modules, builds.in_use(seen) }, swaps, seen)
  return seen, { functions = functions, threads = threads, unused = unused }
end

---@param revision Revision
---@param found { functions: function[], threads: thread[], unused: function[] }
---@return Upgrade
local function upgrade_closures(revision, found)
  local images = known_images()
  local job =
    { revision = revision, globals = live.globals, swaps = {}, stale = {}, versions_in_use = {} }
  function job.is_new(closure)
    local definition = current.nodes[closure] and current.nodes[closure].definition
    return definition ~= nil and definition.script.current == true
  end
  function job.find_variable(variable)
    for _, each in ipairs(images) do
      if each.variables[variable] then return each.variables[variable].object end
    end
  end
  closures.upgrade(job, found.functions, true)
  closures.upgrade(job, found.unused, false)
  closures.check_coroutines(job, found.threads)
  return job
end

---@param revision Revision
---@return table<Definition, true>
local function changed_definitions(revision)
  local changed = {}
  for _, version in ipairs(revision.replaced) do
    for _, old in ipairs(version.definitions) do
      local new = old.parent and definitions.latest(old)
      if new and new.own_text ~= old.own_text then changed[new] = true end
    end
  end
  return changed
end

---@return string report
function reloader.reload()
  host.watch(false)
  learn_played_files()
  local _ <close> = become_busy("module")
  local collecting = collectgarbage("isrunning")
  local loaded = side.load(late_modules, played)
  -- No finalizer may see the game half merged.
  collectgarbage("stop")

  local revision, edits, swaps = definitions.revise(loaded.sources), {}, {}
  merge_load(loaded, edits, swaps)
  local seen, found = swap_everywhere(swaps)
  local upgrade = upgrade_closures(revision, found)
  if next(upgrade.swaps) then seen = swap_everywhere(upgrade.swaps) end
  base.reindex(current)
  for _, each in ipairs(known_images()) do
    base.refresh(each.functions)
  end

  local changed, in_use = changed_definitions(revision), builds.in_use(seen)
  local waiting = makers.find(changed, edits, current, seen, in_use)
  local reached_outside = false
  if in_use[1] then
    local edits_before = #edits
    swaps = {}
    reached_outside = builds.reload(in_use, live, current.worlds, edits, swaps)
    reached_outside = reached_outside and (#edits > edits_before or next(changed) ~= nil)
    seen = swap_everywhere(swaps)
  end
  definitions.retire(upgrade.versions_in_use)

  local text = report.write {
    edits = edits,
    changed = changed,
    stale = upgrade.stale,
    makers = waiting,
    left_out = loaded.left_out,
    reached_outside = reached_outside,
    seen = seen,
  }
  if collecting then collectgarbage("restart") end
  return text
end

return reloader
