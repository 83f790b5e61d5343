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
---@field place SiteVersion In the new version.
---@field maker Definition The function that a note about it names.
---@field sets_up boolean What it does to older objects follows the edit.
---@field may_add boolean It may add things to older lists and worlds, and take them out.
---@field is_routine boolean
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
      record = known[number] or journal.record(number)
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
    if exact and not was then
      exact =
        not any_below(record, function(each) return not outcome.fingerprints[each.fingerprint] end)
    end
    if exact then
      live = products.by_order(record, was, outcome, self.objects)
    elseif record.is_chosen then
      live = products.by_likeness(record, outcome, self.objects)
    end
  end)
  if not outcome or not live then return nil, problem or false end
  return { call = call, outcome = outcome, live = live }, exact
end

---The outermost function in a record that the edit concerns.
---@param record Candidate
---@return Definition
function Rerun:maker_of(record)
  local place, child = self.new_places[record.site_key], record.children[1]
  local is_own = self.impact.certain_ids[place.definition.id]
  return not is_own and child and self.new_places[child.site_key] and self:maker_of(child)
    or place.definition
end

---@param record Candidate
---@param may_add boolean False if a record above this one is making the additions.
function Rerun:visit(record, may_add)
  local old, new = self.old_places[record.site_key], self.new_places[record.site_key]
  local is_routine = old and journal.site_facts(old.definition.probe, old.number)
  local job, exact = pending[record.serial], true
  local is_edited = new and self.impact.changed[new.definition]
  local is_wanted = record.is_chosen or cost_of(record) <= CHEAP
  if job and new then
    job.call.record = record
  elseif old and new and is_wanted and not record.has_failed and (is_edited or not is_routine) then
    job, exact = self:run_old(record, old)
  else
    job = nil
  end
  local covers_children = false
  if job then
    local child_sets_up = any_below(record, sets_up)
    job.place, job.is_routine, job.may_add = new, is_routine, may_add
    job.maker = self:maker_of(record)
    job.has_new_code = is_edited
    job.sets_up = sets_up(record) or has_installed(job) or child_sets_up and not record.is_chosen
    covers_children = exact and not is_routine and (job.sets_up or not child_sets_up)
  elseif record.is_chosen and type(exact) == "string" and not is_routine then
    table.insert(self.misses, { definition = new.definition, problem = exact })
  end
  for _, child in ipairs(covers_children and {} or record.children) do
    self:visit(child, may_add and not (job and record.is_chosen and not is_routine))
  end
  if job and is_routine then job.may_add = may_add and not record.children[1] end
  if job and (covers_children or record.is_chosen) then table.insert(self.jobs, job) end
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
  return held
end

---@param self Rerun
---@param replaced table<function, function> The functions that have got new code since `prepare`.
---@return Tally
function rerun.finish(self, replaced)
  local tally = {
    replaced = replaced,
    swaps = {},
    supplied = {},
    written = {},
    updated = {},
    kept = {},
    added = 0,
    deleted = {},
  }
  local _ <close> = rerun.keep_run_state()
  for _, job in ipairs(self.jobs) do
    local serial = job.call.record.serial
    local most = BASE_INSTRUCTIONS + 20 * job.outcome.instructions
    local outcome, problem = run_call(job.call, job.place, most)
    pending[serial] = not outcome and job or nil
    if outcome then
      revised[serial] = call_merge.run(job, outcome, tally)
    elseif not job.is_routine then
      table.insert(self.misses, { definition = job.maker, problem = problem })
    end
  end
  return tally
end

return rerun
