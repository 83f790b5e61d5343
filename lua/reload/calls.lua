-- Runs one recorded call again, under one version of the code, and describes what it made.
--
-- For the length of the run, the call's arguments and the variables that it reads are put back as
-- the journal saw them, with the tick and the random numbers. Afterwards the game is as it was.
local closures = require "reload.closures"
local fragments = require "reload.fragments"
local frames = require "reload.frames"
local heap_graph = require "reload.heap_graph"
local host = require "host"
local load_merge = require "reload.load_merge"
local probes = require "reload.probes"
local trace = require "reload.trace"

local identical, journal, stamp = host.identical, host.journal, host.stamp
local GONE = journal.GONE

local calls = {}

-- A field with one of these names holds the number by which the game knows an object.
local ID_FIELDS = { "id", "_id", "ID", "uid", "eid" }

---@param object any
---@return string? field
---@return integer? id
function calls.id_of(object)
  for _, field in ipairs(type(object) == "table" and ID_FIELDS or {}) do
    if math.type(rawget(object, field)) == "integer" then return field, rawget(object, field) end
  end
end

---@class Call: RecordedCall
---@field record Record
---@field layout Layout
---@field cells table<string, Cell> The variables that it captured.
---@field variables table<string, string> Those of them that are top-level locals, as "file:name".
---@field inner Call[] The first call of each edited function inside it, for what those read.
---@field stand_ins table<table, true> Tables that take the place of those that are gone.

---A site in one version of the source.
---@class SiteVersion
---@field definition Definition
---@field site Site
---@field number integer Of the site, in the definition.
---@field fragment? string

---@param record Record
---@param objects table<integer, any> What play has made and still holds, by stamp.
---@param place SiteVersion In the version that the game runs.
---@return Call
function calls.read(record, objects, place)
  local call = journal.values(record.number, objects) --[[@as Call]]
  call.record, call.layout, call.cells = record, probes.layouts[record.layout], {}
  call.stand_ins, call.inner = {}, {}
  for _, recorded in ipairs(call.tables) do
    call.stand_ins[recorded.object] = recorded.is_gone or nil
  end
  if call.closure == GONE then call.closure = nil end
  for i = 1, call.locals.n do
    if call.locals[i] == GONE then call.locals[i] = nil end
  end
  local variables = {}
  call.variables = variables
  for _, upvalue in ipairs(place.definition.upvalues) do
    variables[upvalue.name] = upvalue.variable
  end
  for i, name in ipairs(call.layout.upvalues) do
    local value = call.upvalues[i]
    if value == GONE then value = nil end
    call.cells[name] = call.closure and closures.cell_named(call.closure, name)
      or variables[name] and load_merge.find_variable(variables[name])
      or closures.new_cell(value)
  end
  return call
end

---Whether a field still has the value that the source gave it. Then it follows the source, and not
---the journal.
---@param holder any
---@param key any
---@param value any The present one.
---@return boolean
function calls.is_as_loaded(holder, key, value)
  if stamp(holder) >= host.STAMP_PLAY and type(holder) ~= "function" then return false end
  local known, loaded = load_merge.loaded_value(holder, key)
  return known and identical(loaded, value)
end

---Puts back what the journal saw of one call's variables and tables.
---@param call Call
---@param set fun(kind: Kind, holder: any, key: any, value: any)
local function put_back_one(call, set)
  for i, name in ipairs(call.layout.upvalues) do
    local value, cell = call.upvalues[i], call.cells[name]
    -- Several cells may stand for one variable, and only the load's is known to follow the source.
    local loaded = call.variables[name] and load_merge.find_variable(call.variables[name])
    if loaded and debug.upvalueid(loaded, 1) == debug.upvalueid(cell, 1) then cell = loaded end
    -- A list that the game has replaced, say, is better stood for by its successor.
    local has_successor = call.stand_ins[value] and cell() ~= nil
    if type(value) ~= "function" and not has_successor then set("cell", cell, "value", value) end
  end
  for _, recorded in ipairs(call.tables) do
    local object, fields = recorded.object, recorded.fields
    if recorded.is_gone and recorded.metatable ~= GONE then
      debug.setmetatable(object, recorded.metatable)
    end
    for key, value in next, recorded.is_whole and object or {} do
      local was_recorded = recorded.is_fresh or type(key) == "string" and type(value) ~= "function"
      if fields[key] == nil and was_recorded then set("table", object, key, nil) end
    end
    for key, value in next, fields do
      set("table", object, key, value)
    end
  end
end

---@param call Call
---@return table undo Packed: kinds, holders, keys and values, in fours.
local function put_back(call)
  local undo, record = { n = 0 }, call.record
  local function is_product(value)
    return stamp(value) >= record.first_stamp and stamp(value) < record.end_stamp
  end
  local function set(kind, holder, key, value)
    local present, size = trace.get(kind, holder, key), undo.n
    if identical(present, value) or value == GONE or is_product(value) or is_product(holder) then
      return
    end
    if calls.is_as_loaded(holder, key, present) then return end
    undo[size + 1], undo[size + 2], undo[size + 3], undo[size + 4] = kind, holder, key, present
    undo.n = size + 4
    trace.set(kind, holder, key, value)
  end
  -- Of two calls that saw the same variable, the earlier is right.
  for i = #call.inner, 1, -1 do
    put_back_one(call.inner[i], set)
  end
  put_back_one(call, set)
  return undo
end

---A function's arguments follow their names if parameters have only been added.
---@param call Call
---@param definition Definition
---@return table arguments Packed.
local function arguments_for(call, definition)
  local names, count = call.layout.locals, definition.parameter_count
  if count <= #names then return call.locals end
  local arguments, places = { n = count }, {}
  for i = 1, count do
    places[definition.locals[i].name] = i
  end
  for i, name in ipairs(names) do
    if not places[name] then return call.locals end
    arguments[places[name]] = call.locals[i]
  end
  return arguments
end

---@param call Call
---@param place SiteVersion
---@param most_instructions integer
---@return TracedRun?
---@return string? problem
local function run(call, place, most_instructions)
  local definition, site = place.definition, place.site
  local function make(dump) return closures.make(definition, call.closure, call.cells, dump) end
  if site.stop > 0 then
    place.fragment = place.fragment
      or fragments.dump(definition, site.start, site.stop, site.registers + 1)
  end
  local callee, missing = make(place.fragment)
  if not callee then return nil, "it now needs '" .. missing .. "'" end
  local arguments
  if site.stop > 0 then
    local values, lacking =
      frames.carry_locals(definition, site.start, call.layout.locals, call.locals, make)
    if not values then return nil, "it now needs '" .. lacking .. "'" end
    arguments = table.move(values, 1, site.registers, 1, { n = site.registers })
  else
    arguments = arguments_for(call, definition)
  end
  journal.enter_state(call.record.number)
  local traced = trace.run(most_instructions, callee, table.unpack(arguments, 1, arguments.n))
  if traced.ok then return traced end
  trace.remove_members(traced)
  local problem = traced.results[1]
  return nil, type(problem) == "string" and string.match(problem, "[^\n]*") or "it raised an error"
end

---The products that a run has put in one older object.
---@class Deposit
---@field items any[] Those that it added to a list, in order.
---@field others any[] Those that a coroutine put there. They are matched, but never added.
---@field entries table The other fields whose key or value is a product.

---@class Roots
---@field results table
---@field deposits table<any, Deposit> By the older object.
---@field members table<rt.World, any[]> What was added to each older world.

---@class Outcome: TracedRun
---@field roots Roots
---@field graph? HeapGraph Of the products that the roots lead to. Nil if nothing was made.

---@param traced TracedRun
---@return Roots
local function roots_of(traced)
  local roots, first = { results = traced.results, deposits = {}, members = {} }, traced.first_stamp
  for _, effect in ipairs(traced.effects) do
    local deposit = { items = {}, entries = {}, others = {} }
    local length = effect.kind == "table" and rawlen(effect.holder) or 0
    for key, value in pairs(effect.after) do
      local is_item = math.type(key) == "integer"
        and (effect.whole or key == length + 1 or key == select(2, calls.id_of(value)))
      if effect.in_coroutine[key] then
        deposit.others[#deposit.others + 1] = stamp(value) >= first and value or nil
      elseif is_item and stamp(value) >= first then
        deposit.items[#deposit.items + 1], length = value, math.max(length, key)
      elseif stamp(value) >= first or stamp(key) >= first then
        deposit.entries[key] = trace.unboxed(value)
      end
    end
    if deposit.items[1] or deposit.others[1] or next(deposit.entries) then
      roots.deposits[effect.holder] = deposit
    end
  end
  for _, member in ipairs(traced.members) do
    roots.members[member.world] = roots.members[member.world] or {}
    table.insert(roots.members[member.world], member.object)
  end
  return roots
end

---@return boolean
local function takes_no_variable() return false end

---@param roots Roots
---@param first_stamp integer
---@param last_stamp? integer
---@return HeapGraph
function calls.capture(roots, first_stamp, last_stamp)
  local options =
    { first_stamp = first_stamp, last_stamp = last_stamp, takes_variable = takes_no_variable }
  return heap_graph.capture(roots, options)
end

---@param call Call
---@param place SiteVersion
---@param most_instructions integer
---@param inspect? fun(outcome: Outcome) Called while its bodies are still in their worlds.
---@return Outcome?
---@return string? problem
function calls.run(call, place, most_instructions, inspect)
  local undo = put_back(call)
  local outcome, problem = run(call, place, most_instructions)
  ---@cast outcome Outcome?
  if outcome then outcome.roots = roots_of(outcome) end
  for i = undo.n - 3, 1, -4 do
    trace.set(undo[i], undo[i + 1], undo[i + 2], undo[i + 3])
  end
  if not outcome then return nil, problem end
  if outcome.product_count > 0 then
    outcome.graph = calls.capture(outcome.roots, outcome.first_stamp)
  end
  if inspect then inspect(outcome) end
  trace.remove_members(outcome)
  return outcome
end

---Whether the journal knows what a field held when the call began.
---@param call Call
---@param holder any
---@param key any
---@return boolean known
---@return boolean is_fresh The holder was made in the call's own tick.
function calls.knows_field(call, holder, key)
  for _, cell in next, call.cells do
    if cell == holder then return true, false end
  end
  for _, recorded in ipairs(call.tables) do
    if rawequal(recorded.object, holder) and (recorded.is_whole or recorded.fields[key] ~= nil) then
      return true, recorded.is_fresh
    end
  end
  return false, false
end

return calls
