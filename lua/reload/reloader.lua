-- Runs the steps of a reload in order. docs/architecture.md describes them.
-- An error may leave a reload half done. The host then restores the snapshot that it took before.
local activities = require "reload.activities"
local builds = require "reload.builds"
local closures = require "reload.closures"
local code_notes = require "reload.code_notes"
local definitions = require "reload.definitions"
local frames = require "reload.frames"
local host = require "host"
local impact = require "reload.impact"
local load_merge = require "reload.load_merge"
local maps = require "reload.maps"
local modules = require "modules"
local program = require "program"
local report = require "reload.report"
local rerun = require "reload.rerun"
local sources = require "reload.sources"

local journal = host.journal

local reloader = {}

local live ---@type Environment
local is_reloading = false

---A module that is first required in play is part of the load all the same.
---@param supervise fun(name: string, run: fun())
---@return fun(name: string, run: fun())
local function as_late_load(supervise)
  return function(name, run)
    if load_merge.is_loading() then return supervise(name, run) end
    local first_stamp = host.next_stamp()
    local _ <close> = activities.begin(activities.LOAD, true)
    supervise(name, run)
    journal.add_late_load(first_stamp, host.next_stamp())
  end
end

---Loads the game for the first time, and takes that load as the base of the first merge.
function reloader.start()
  journal.open()
  sources.watch()
  do
    local _ <close> = activities.begin(activities.LOAD, false)
    live = program.load()
  end
  host.next_stamp(host.STAMP_PLAY)
  host.watch(false)
  load_merge.remember(live)
  modules.supervisor = as_late_load(modules.supervisor)
end

---@param ... any A function and its arguments.
---@return any result
function reloader.build(...)
  if is_reloading then return rerun.earlier_build() or builds.start(...) end
  local first_stamp = host.next_stamp()
  local result
  do
    local _ <close> = activities.begin(activities.BUILD, true)
    result = builds.start(...)
  end
  rerun.note_build(result, first_stamp)
  return result
end

---What a walk through the game has found.
---@class Census
---@field seen table<any, boolean> True for what the game holds, false for what only we do.
---@field threads thread[]

---Makes the swaps in the game, and in the reloader's own records.
---@param swaps table
---@param reruns Rerun?
---@return Census
local function swap_everywhere(swaps, reruns)
  maps.follow(swaps)
  local seen, _, threads = host.walk(live, swaps)
  host.walk({ load_merge.records(), builds.in_use(seen), rerun.held(reruns) }, swaps, seen)
  host.walk(journal.pins(), swaps, seen)
  return { seen = seen, threads = threads }
end

---Adds to `swaps` a closure with new code for each of `functions` that has none there yet.
---@param functions function[]
---@param supplied Supplied
---@param swaps table
---@return table<function, Stale> stale Those that cannot have one.
local function upgrade_closures(functions, supplied, swaps)
  local upgraded, stale = closures.upgrade(functions, supplied, swaps)
  load_merge.replace_functions(upgraded)
  for from, to in next, swaps do
    swaps[from] = upgraded[to] or to
  end
  for old, new in next, upgraded do
    swaps[old] = new
  end
  return stale
end

---Finds what has changed, and loads the program again if a load could now go differently.
---@return SourceChanges
---@return Plan?
local function read_changes()
  load_merge.learn_played_files()
  modules.scripts = {}
  local changes = sources.find_changes()
  if not changes.unreadable then
    local _ <close> = activities.begin_own_work()
    definitions.update(changes.scripts)
  end
  if not (changes.unreadable or changes.data or impact.reaches(activities.LOAD)) then
    return changes, nil
  end
  local _ <close> = activities.begin(activities.LOAD, false)
  return changes, load_merge.plan()
end

---@param effect Impact
---@param census Census
---@param edits Edit[]
---@param reruns Rerun?
---@return Census
---@return boolean reached_outside
local function build_again(effect, census, edits, reruns)
  local in_use, swaps, edits_before = builds.in_use(census.seen), {}, #edits
  if not in_use[1] or not impact.reaches_builds(effect, in_use) then return census, false end
  local _ <close> = activities.begin(activities.BUILD, true)
  local reached_outside = builds.reload(in_use, live, edits, swaps)
  local has_changed = #edits > edits_before or next(effect.changed) ~= nil
  return swap_everywhere(swaps, reruns), reached_outside and has_changed
end

---@param stale table<function, Stale>
---@param waiting Frame[]
local function retire_old_versions(stale, waiting)
  local in_use = {}
  for _, each in next, stale do
    in_use[each.definition.script] = true
  end
  for _, frame in ipairs(waiting) do
    if frame.problem then in_use[frame.old.script] = true end
  end
  definitions.retire(in_use)
end

---@return string report
function reloader.reload()
  host.watch(false)
  local _ <close> = load_merge.begin_loading()
  local collecting = collectgarbage("isrunning")
  is_reloading = true
  journal.pause(true)
  maps.begin()
  local changes, plan = read_changes()
  -- No finalizer may see the game half merged.
  collectgarbage("stop")
  local effect = impact.measure(changes, plan and plan.edits or {})
  local reruns = rerun.prepare(effect, definitions.scripts())
  if plan or reruns or changes.data or builds.exist() then maps.remember() end

  local edits ---@type Edit[]
  local swaps = {}
  if plan then
    edits, swaps = load_merge.commit(plan)
  else
    edits = load_merge.rename_fields(changes.scripts)
  end
  local stale = upgrade_closures(journal.closures(), {}, swaps)
  local census = swap_everywhere(swaps, reruns)
  load_merge.finish()
  local reached_outside
  census, reached_outside = build_again(effect, census, edits, reruns)

  local tally = reruns and rerun.finish(reruns, swaps, edits)
  local supplied, lacking = tally and tally.supplied or {}, {}
  for closure in pairs(stale) do
    if census.seen[closure] == nil then stale[closure] = nil end
    lacking[#lacking + 1] = stale[closure] and closure
  end
  if tally and (next(tally.updated) or lacking[1]) then
    stale = upgrade_closures(lacking, supplied, tally.swaps)
    census = swap_everywhere(tally.swaps)
  end
  local waiting = frames.upgrade(census.threads, supplied)
  if tally then maps.follow(tally.swaps) end
  maps.finish(census.seen, changes)

  local findings = {
    edits = edits,
    changed = effect.changed,
    left_out = plan and plan.left_out,
    reached_outside = reached_outside,
    seen = census.seen,
    stale = stale,
    frames = waiting,
    misses = reruns and reruns.misses or {},
    tally = tally,
  }
  findings.changes, findings.notes = code_notes.changes(tally), code_notes.write(findings)
  local text = report.write(findings)
  maps.forget()
  retire_old_versions(stale, waiting)
  is_reloading = false
  journal.pause(false)
  if collecting then collectgarbage("restart") end
  return text
end

return reloader
