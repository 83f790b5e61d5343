-- Brings an edit to what play has made, by running the journal's calls again.
--
-- `prepare` finds the recorded calls that the edit could matter to, and runs them under the old
-- code. `finish` runs them under the new code, and merges the difference into the game.
--
-- Records nest, and the outermost is preferred: it also repeats what a caller did with the object
-- that a constructor gave it. But it must prove itself, by making as many objects as it did at the
-- time and passing the same arguments on. If it does not, the records inside it are used.
local call_merge = require "reload.call_merge"
local calls = require "reload.calls"
local host = require "host"
local map_changes = require "helpers.map_changes"
local products = require "reload.products"
local sandbox = require "sandbox"
local sources = require "reload.sources"

local journal = host.journal

local rerun = {}

-- A record that costs more than this, in calls and objects, is run again only if it must be.
local CHEAP = 20000
local BASE_INSTRUCTIONS, INSTRUCTIONS_PER_COST, MOST_INSTRUCTIONS = 20000000, 2000, 1000000000

---A record that has been run under the old code.
---@class Job
---@field call Call
---@field outcome Outcome
---@field live any[] The game's object for each node of the outcome's graph, or false.
---@field removed? Removed[] What the edit before took away.
---@field place SiteVersion In the new version.
---@field maker Definition The function that a note about it names.
---@field sets_up boolean What it does to older objects follows the edit.
---@field may_add boolean It may add things to older lists and worlds, and take them out.
---@field is_routine boolean
---@field covers_children boolean The records inside it need no jobs of their own.
---@field has_new_code boolean Its own function is edited, and not only what that calls or reads.

---@class Candidate: Record
---@field is_chosen? boolean The edit concerns its own code, or a function that it called itself.
---@field children Candidate[] Those that are chosen, or lead to one that is.

---Something that the edit has not reached.
---@class Miss
---@field definition Definition
---@field problem string

---@class Rerun
---@field impact Impact
---@field objects table<integer, any>
---@field old_places table<integer, SiteVersion>
---@field new_places table<integer, SiteVersion>
---@field jobs Job[]
---@field misses Miss[]
local Rerun = {}
Rerun.__index = Rerun

local revised = {} ---@type table<integer, Revised> By the record's serial number.

---Jobs whose new code has failed. Each keeps its old outcome until a later edit mends that.
---@type table<integer, Job>
local pending = {}

---The stamps that each call of rt.build took, by its result.
---@type table<any, { first: integer, after: integer }>
local built = setmetatable({}, { __mode = "k" })
local builds_ahead = {} ---@type any[] The results that the running record has yet to ask for.

---@param result any
---@param first_stamp integer The next stamp when the build began.
function rerun.note_build(result, first_stamp)
  local after = host.next_stamp()
  built[result] = { first = first_stamp, after = after }
  host.next_stamp(after)
end

---rt.build keeps its own results up to date. So a call that is run again is given the result that
---it got at the time, and the stamps move on as if that had been built.
---@return any result
function rerun.earlier_build()
  local paused = journal.pause(true)
  local result = table.remove(builds_ahead, 1)
  journal.pause(paused)
  if result then host.next_stamp(host.next_stamp() + built[result].after - built[result].first) end
  return result
end

---@param call Call
---@param place SiteVersion
---@param most_instructions integer
---@param inspect? fun(outcome: Outcome)
---@return Outcome?
---@return string? problem
local function run_call(call, place, most_instructions, inspect)
  for result, stamps in pairs(next(built) and built or builds_ahead) do
    local is_own = stamps.first >= call.record.first_stamp and stamps.first < call.record.end_stamp
    builds_ahead[#builds_ahead + 1] = is_own and result or nil
  end
  local _ <close> = map_changes.load_as_of(call.record.first_stamp)
  local outcome, problem = calls.run(call, place, most_instructions, inspect)
  builds_ahead = builds_ahead[1] and {} or builds_ahead
  return outcome, problem
end

---@param scripts table<string, Script>
---@return table<integer, SiteVersion> By the site's key.
local function places_in(scripts)
  local places = {}
  for _, version in next, scripts do
    for _, definition in ipairs(version.definitions) do
      for number, site in ipairs(definition.sites) do
        places[site.key] = { definition = definition, site = site, number = number }
      end
    end
  end
  return places
end

---@param record Record
---@return integer
local function cost_of(record) return record.calls + record.end_stamp - record.first_stamp end

---Whether the game holds something that the record made, other than a sound that is playing.
---@param record Record
---@return boolean
function Rerun:has_products(record)
  local voices = sandbox.current.audio.voices
  for each = record.first_stamp, record.end_stamp - 1 do
    if self.objects[each] and not voices[self.objects[each]] then return true end
  end
  return revised[record.serial] ~= nil
end

---The chosen records and those above them, as a forest.
---@param numbers integer[]
---@param must_run table<integer, true> Those of them that are to run whatever they cost.
---@return Candidate[]
function Rerun:gather(numbers, must_run)
  local known, roots = {}, {}
  local function candidate(number)
    if known[number] then return known[number] end
    local record = journal.record(number) --[[@as Candidate]]
    known[number], record.children = record, {}
    table.insert(record.parent and candidate(record.parent).children or roots, record)
    return record
  end
  for _, number in ipairs(numbers) do
    local record, matters = nil, false
    -- What left nothing behind can matter only through its caller.
    while number and not matters do
      record = known[number] or journal.record(number) --[[@as Candidate]]
      matters = record.is_chosen or record.is_fresh or record.sets_up or self:has_products(record)
      if not matters and record.parent then
        must_run[record.parent] = must_run[record.parent] or must_run[number]
      end
      number = record.parent
    end
    if record and matters and (must_run[record.number] or cost_of(record) <= CHEAP) then
      candidate(record.number).is_chosen = true
    end
  end
  return roots
end

---@param record Candidate
---@param test fun(record: Candidate): boolean?
---@return boolean
local function any_below(record, test)
  for _, child in ipairs(record.children) do
    if test(child) or any_below(child, test) then return true end
  end
  return false
end

---@param record Record
---@return boolean
local function sets_up(record) return record.is_fresh or record.sets_up end

---Whether the game still holds, under a name, an object that the call put there.
---@param job Job
---@return boolean
local function has_installed(job)
  local live_of = {}
  for i, node in ipairs(job.outcome.graph and job.outcome.graph.list or {}) do
    live_of[node.object] = job.live[i]
  end
  for holder, deposit in next, job.outcome.roots.deposits do
    for key, value in next, deposit.entries do
      local present = type(holder) == "function" and holder()
        or type(holder) == "table" and rawget(holder, key)
      if type(key) == "string" and present and rawequal(present, live_of[value]) then
        return true
      end
    end
  end
  return false
end

---@param record Candidate
---@param old SiteVersion
---@return Job?
---@return boolean|string exact Whether it did what was recorded; or why it could not be run.
function Rerun:run_old(record, old)
  local call, was = calls.read(record, self.objects, old), revised[record.serial]
  local is_read = {}
  any_below(record, function(each)
    local place = each.is_chosen and not is_read[each.site_key] and self.old_places[each.site_key]
    if place then
      is_read[each.site_key], call.inner[#call.inner + 1] =
        true, calls.read(each, self.objects, place)
    end
  end)
  local most =
    math.min(BASE_INSTRUCTIONS + INSTRUCTIONS_PER_COST * cost_of(record), MOST_INSTRUCTIONS)
  local live, exact = nil, false
  local outcome, problem = run_call(call, old, most, function(outcome)
    local count = was and was.product_count or record.end_stamp - record.first_stamp
    exact = outcome.product_count == count
    exact = exact
      and not any_below(record, function(each)
        if revised[each.serial] and not was then return true end -- It has made more since, or less.
        -- An earlier edit may have changed the arguments, but not which older object gets them.
        local is_older = each.subject > 0 and each.subject < record.first_stamp
        if is_older and not outcome.fingerprints[each.subject_fingerprint] then return true end
        return not was and not outcome.fingerprints[each.fingerprint]
      end)
    live = exact and products.by_order(record, was, outcome, self.objects)
    exact = not not live
    if not exact and record.is_chosen then
      live = products.by_likeness(record, outcome, self.objects)
    end
  end)
  if not outcome or not live then return nil, problem or false end
  return { call = call, outcome = outcome, live = live, removed = was and was.removed }, exact
end

---The outermost function in a record that has been edited, or else the innermost that is chosen.
---@param record Candidate
---@return Definition
function Rerun:maker_of(record)
  local place, child = self.new_places[record.site_key], record.children[1]
  local is_own = self.impact.changed[place.definition]
  return not is_own and child and self.new_places[child.site_key] and self:maker_of(child)
    or place.definition
end

---Runs a record under the old code, if it is one that may be run.
---@param record Candidate
---@param may_add boolean
---@return Job?
---@return string? problem
function Rerun:begin_job(record, may_add)
  local old, new = self.old_places[record.site_key], self.new_places[record.site_key]
  if not old or not new or record.has_failed then return nil end
  local is_routine = journal.site_facts(old.definition.probe, old.number)
  local is_edited = self.impact.changed[new.definition] == true
  if is_routine and not is_edited or not record.is_chosen and cost_of(record) > CHEAP then
    return nil
  end
  local job, exact = self:run_old(record, old)
  if not job then
    return nil, is_edited and not is_routine and type(exact) == "string" and exact or nil
  end
  local child_sets_up = any_below(record, sets_up)
  job.is_routine, job.has_new_code = is_routine, is_edited
  job.may_add = may_add and not (is_routine and record.children[1])
  job.sets_up = sets_up(record) or has_installed(job) or child_sets_up and not record.is_chosen
  job.covers_children = exact and not is_routine and (job.sets_up or not child_sets_up)
  return (job.covers_children or record.is_chosen) and job or nil
end

---@param record Candidate
---@param may_add boolean False if a record above this one is making the additions.
function Rerun:visit(record, may_add)
  local place = self.new_places[record.site_key]
  local job, problem = pending[record.serial], nil ---@type Job?, string?
  if not (job and place) then
    job, problem = self:begin_job(record, may_add)
  end
  if problem then
    table.insert(self.misses, { definition = place.definition, problem = problem })
  end
  if job then
    job.call.record, job.place, job.maker = record, place, self:maker_of(record)
    table.insert(self.jobs, job)
  end
  for _, child in ipairs(job and job.covers_children and {} or record.children) do
    self:visit(child, may_add and not (job and not job.is_routine))
  end
end

---@param impact Impact
---@param ids table<integer, true>
---@param objects table?
---@return integer[] numbers
local function select_by(impact, ids, objects)
  local serials = host.copy(pending)
  for serial, each in next, revised do
    for id in next, each.callees do
      if ids[id] or id == 0 and impact.sources.data then serials[serial] = true end
    end
  end
  return journal.select(ids, serials, impact.sources.data, objects)
end

---@param impact Impact
---@return integer[] numbers
---@return table<integer, true> must_run
local function select_records(impact)
  local must_run = {}
  for _, number in ipairs(select_by(impact, impact.certain_ids)) do
    must_run[number] = true
  end
  return select_by(impact, impact.possible_ids, impact.objects), must_run
end

---Forgets what is kept for records that have been pruned.
local function forget_pruned()
  for _, by_serial in ipairs { revised, pending } do
    local alive = {}
    for _, number in ipairs(next(by_serial) and journal.select({}, by_serial, false) or {}) do
      alive[journal.record(number).serial] = true
    end
    for serial in next, by_serial do
      if not alive[serial] then by_serial[serial] = nil end
    end
  end
end

---Runs the old code, and so must come before any of the edit is applied.
---@param impact Impact
---@param new_scripts table<string, Script>
---@return Rerun?
function rerun.prepare(impact, new_scripts)
  if not select_records(impact)[1] then return nil end
  local self = setmetatable({ impact = impact, jobs = {}, misses = {} }, Rerun)
  self.objects = journal.prune(host.walk(sandbox.current):objects())
  forget_pruned()
  self.old_places, self.new_places =
    places_in(impact.sources.before.scripts), places_in(new_scripts)
  local _ <close> = rerun.keep_run_state()
  sources.show_earlier(impact.sources)
  for _, record in ipairs(self:gather(select_records(impact))) do
    self:visit(record, true)
  end
  sources.show_earlier(nil)
  return self
end

---Puts the tick, the input and the random numbers back when the result is closed.
---@return table guard
function rerun.keep_run_state()
  local state = host.run_state()
  return setmetatable({}, {
    __close = function()
      local stamp = host.next_stamp()
      host.set_run_state(state)
      host.next_stamp(stamp)
    end,
  })
end

---The game's objects that are held for `finish`. Swaps must be made in these as in the game.
---@param self Rerun?
---@return table
function rerun.held(self)
  local held = {}
  for _, jobs in ipairs { self and self.jobs or {}, pending } do
    for _, job in next, jobs do
      held[#held + 1], held[#held + 2] = job.live, job.call
    end
  end
  for _, each in next, revised do
    held[#held + 1] = each.removed
  end
  return held
end

---@param self Rerun
---@param replaced table<function, function> The functions that have got new code since `prepare`.
---@param edits Edit[] Those that the load's merge has made.
---@return Tally
function rerun.finish(self, replaced, edits)
  local tally = {
    replaced = replaced,
    swaps = {},
    supplied = {},
    written = {},
    merged = {},
    updated = {},
    kept = {},
    added = 0,
    deleted = {},
  }
  tally.moves, tally.disturbed, tally.keeps_order = {}, {}, self.impact.keeps_order
  for _, edit in ipairs(edits) do
    tally.moves[#tally.moves + 1] = edit.moved and edit
    if edit.is_state then tally.disturbed[edit.holder] = true end
  end
  local _ <close> = rerun.keep_run_state()
  for _, job in ipairs(self.jobs) do
    local serial = job.call.record.serial
    local most = BASE_INSTRUCTIONS + 20 * job.outcome.instructions
    local outcome, problem = run_call(job.call, job.place, most)
    -- Code that was not edited may fail just because the game has moved on, and gets no note.
    local is_edited = pending[serial] or self.impact.changed[job.maker]
    pending[serial] = not outcome and is_edited and not job.is_routine and job or nil
    if outcome then revised[serial] = call_merge.run(job, outcome, tally) end
    if pending[serial] then
      table.insert(self.misses, { definition = job.maker, problem = problem })
    end
  end
  return tally
end

return rerun
