-- Runs the steps of a reload in order.
-- An error may leave a reload half done. The host then restores the snapshot that it took before.
local builds = require "reload.builds"
local closures = require "reload.closures"
local constructors = require "reload.constructors"
local definitions = require "reload.definitions"
local host = require "host"
local load_merge = require "reload.load_merge"
local report = require "reload.report"

local reloader = {}

local live ---@type Environment

---Takes the first load as the base.
---@param environment Environment
function reloader.remember(environment)
  live = environment
  load_merge.remember(environment)
end

reloader.build = builds.start

---Makes the swaps in the game, and in the reloader's own records.
---@param swaps table
---@return table<any, boolean> seen True for what the game holds.
---@return { functions: function[], threads: thread[], unused: function[] }
local function swap_everywhere(swaps)
  local seen, functions, threads = host.walk(live, swaps)
  local _, unused = host.walk({ load_merge.records(), builds.in_use(seen) }, swaps, seen)
  return seen, { functions = functions, threads = threads, unused = unused }
end

---@param revision Revision
---@param found { functions: function[], threads: thread[], unused: function[] }
---@return Upgrade
local function upgrade_closures(revision, found)
  local job =
    { revision = revision, globals = live.globals, swaps = {}, stale = {}, versions_in_use = {} }
  function job.is_new(closure)
    local definition = load_merge.loaded_definition(closure)
    return definition ~= nil and definition.script.current == true
  end
  job.find_variable = load_merge.find_variable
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
  local _ <close> = load_merge.begin_loading()
  local collecting = collectgarbage("isrunning")
  local plan = load_merge.plan()
  local edits, swaps = load_merge.commit(plan)
  local seen, found = swap_everywhere(swaps)
  local upgrade = upgrade_closures(plan.revision, found)
  if next(upgrade.swaps) then seen = swap_everywhere(upgrade.swaps) end
  load_merge.finish()

  local changed, in_use = changed_definitions(plan.revision), builds.in_use(seen)
  local waiting = constructors.find(changed, edits, load_merge, seen, in_use)
  local reached_outside = false
  if in_use[1] then
    local edits_before = #edits
    swaps = {}
    reached_outside = builds.reload(in_use, live, edits, swaps)
    reached_outside = reached_outside and (#edits > edits_before or next(changed) ~= nil)
    seen = swap_everywhere(swaps)
  end
  definitions.retire(upgrade.versions_in_use)

  local text = report.write {
    edits = edits,
    changed = changed,
    stale = upgrade.stale,
    makers = waiting,
    left_out = plan.left_out,
    reached_outside = reached_outside,
    seen = seen,
  }
  if collecting then collectgarbage("restart") end
  return text
end

return reloader
