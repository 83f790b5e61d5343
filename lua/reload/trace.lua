-- Runs some of the game's code in the running game, and then undoes all that it did to objects that
-- were there before. What it made, and what it would have changed, are returned.
--
-- host.journal.trace shows this module each store and each risky call before it happens. A call
-- that could not be undone, such as world:step, is left out.
local definitions = require "reload.definitions"
local heap_graph = require "reload.heap_graph"
local host = require "host"
local load_merge = require "reload.load_merge"
local sandbox = require "sandbox"

local journal, physics = host.journal, host.physics

local trace = {}

---Stands for nil in a table of values.
trace.NIL = {}
local NIL = trace.NIL

---What a run wrote to one object that was there before: a table, a cell, a body or a world.
---@class Writes
---@field holder any
---@field kind Kind
---@field before table The values that it overwrote, by key.
---@field after table The values that it left.
---@field accumulates table<any, true> The keys that it read before it first wrote them.
---@field in_coroutine table<any, true> The keys that a coroutine which it started wrote first.
---@field whole? table All the fields as they were, if a C function may have changed any.
---@field metatable? table As it was, or NIL, if it may have been changed.

---@class TracedRun
---@field ok boolean
---@field has_yielded boolean It did not return.
---@field results table Packed. For a run that failed, the error.
---@field first_stamp integer
---@field product_count integer
---@field instructions integer
---@field fingerprints table<integer, true> Of the sites that it came through.
---@field callees table<integer, true> The ids of the functions it ran, and 0 if it read a file.
---@field effects Writes[]
---@field members { object: any, world: rt.World }[] What it added to older worlds, oldest first.

---@param value any
---@return any
function trace.boxed(value)
  if value == nil then return NIL end
  return value
end

---@param value any
---@return any
function trace.unboxed(value)
  if rawequal(value, NIL) then return nil end
  return value
end

local boxed, unboxed = trace.boxed, trace.unboxed

---@param kind Kind
---@param holder any
---@param key any
---@return any
function trace.get(kind, holder, key)
  if kind == "table" then return rawget(holder, key) end
  if kind == "cell" then return holder() end
  return physics.fields(holder)[key]
end

---@param kind Kind
---@param holder any
---@param key any
---@param value any
function trace.set(kind, holder, key, value)
  if kind == "table" then
    rawset(holder, key, value)
  else
    local node = { kind = kind, object = holder }
    heap_graph.write(node, { key }, { [key] = value })
  end
end

local cells = setmetatable({}, { __mode = "v" }) ---@type table<any, Cell>

---The same cell for every closure that shares the variable, for as long as anyone holds it. For a
---top-level local it is the one that load_merge knows.
---@param closure function
---@param index integer
---@return Cell
function trace.cell(closure, index)
  local id = debug.upvalueid(closure, index)
  if cells[id] then return cells[id] end
  local definition = definitions.of(closure)
  local variable = definition and definition.upvalues[index].variable
  local cell = variable and load_merge.find_variable(variable)
  if not cell or debug.upvalueid(cell, 1) ~= id then cell = heap_graph.new_cell(closure, index) end
  cells[id] = cell
  return cell
end

-- The state of the run under way.
local effects, effect_of, saved_bytes, first_stamp = {}, {}, {}, 0

---@param value any
---@return boolean
local function is_old(value) return host.stamp(value) > 0 and host.stamp(value) < first_stamp end

---@param holder any
---@param kind Kind
---@return Writes
local function effect_on(holder, kind)
  local effect = effect_of[holder]
  if not effect then
    effect =
      { holder = holder, kind = kind, before = {}, after = {}, accumulates = {}, in_coroutine = {} }
    effect_of[holder], effects[#effects + 1] = effect, effect
  end
  return effect
end

---@param holder any
---@param kind Kind
---@param key any
---@param accumulates? boolean
local function save_field(holder, kind, key, accumulates)
  local effect = effect_on(holder, kind)
  if key == nil or key ~= key or effect.before[key] ~= nil or effect.whole then return end
  effect.before[key], effect.accumulates[key] =
    boxed(trace.get(kind, holder, key)), accumulates or nil
  effect.in_coroutine[key] = host.stamp((coroutine.running())) >= first_stamp or nil
end

---@param holder any
local function save_whole(holder)
  local kind = type(holder) == "table" and "table" or physics.kind(holder)
  if not kind or not is_old(holder) then return end
  local effect = effect_on(holder, kind)
  effect.whole = effect.whole or kind == "table" and host.copy(holder) or physics.fields(holder)
end

---@param holder any A table or a userdata, or a closure with the index of its upvalue as `key`.
---@param key any
---@param accumulates boolean
local function on_store(holder, key, accumulates)
  if type(holder) == "function" then
    return save_field(trace.cell(holder, key), "cell", "value", accumulates)
  end
  if type(holder) ~= "table" then return save_whole(holder) end
  save_field(holder, "table", key, accumulates)
  local meta = debug.getmetatable(holder)
  local behind = meta and rawget(meta, "__newindex")
  if type(behind) == "table" and is_old(behind) then save_field(behind, "table", key) end
  if meta and rawget(meta, "__drawing") then -- An object of rt.gfx keeps its fields in a table.
    local fields = rawget(holder, "options") or rawget(holder, "uniforms")
    if type(fields) == "table" then save_field(fields, "table", key, accumulates) end
  end
end

local function nothing() end

---Each is called before the C function that is its key, and returns a function to call instead.
---@type table<function, fun(...): function?>
local watched = {
  [table.remove] = save_whole,
  [table.sort] = save_whole,
  [host.rt.quit] = function() return nothing end,
  [host.rt.restart] = function() return nothing end,
  [host.rt.config] = function() save_whole(sandbox.current.config) end,
  [host.rt.input.bind] = function() save_whole(sandbox.current.actions) end,
}
watched[table.move] = function(source, _, _, _, target) save_whole(target or source) end
watched[table.insert] = function(list, ...)
  local is_plain_append = select("#", ...) == 1 and type(list) == "table"
  if is_plain_append and is_old(list) then return save_field(list, "table", rawlen(list) + 1) end
  save_whole(list)
end
watched[rawset] = function(holder, key)
  if type(holder) == "table" and is_old(holder) then save_field(holder, "table", key) end
end
watched[setmetatable] = function(holder)
  if type(holder) ~= "table" or not is_old(holder) then return end
  local effect = effect_on(holder, "table")
  effect.metatable = effect.metatable or boxed(debug.getmetatable(holder))
end
watched[host.setmetatable] = watched[setmetatable]
watched[coroutine.resume] = function(thread)
  return is_old(thread) and function() return true end or nil
end
watched[coroutine.close] = watched[coroutine.resume]

do
  local emitter, lights = host.rt.gfx.particles(), host.rt.gfx.lights()
  for _, name in ipairs { "emit", "update", "clear" } do
    watched[emitter[name]] = function(self) return is_old(self) and nothing or nil end
  end
  for _, name in ipairs { "add", "remove", "clear" } do
    watched[lights[name]] = function(self)
      if type(self) == "table" then save_whole(rawget(self, "list")) end
    end
  end
end

local IRREVERSIBLE =
  { "remove", "move", "push", "step", "wake", "apply_impulse", "apply_force", "apply_torque" }
local is_irreversible = {} ---@type table<function, boolean>

---@param method function
---@param object any A world or one of its members.
---@return boolean
local function cannot_be_undone(method, object)
  for _, name in ipairs(is_irreversible[method] == nil and IRREVERSIBLE or {}) do
    local _, found = pcall(function() return object[name] end)
    is_irreversible[method] = is_irreversible[method] or found == method
  end
  return is_irreversible[method]
end

---@param callee function
---@param ... any
---@return function? instead
local function on_call(callee, ...)
  if watched[callee] then return watched[callee](...) end
  local _, upvalue = debug.getupvalue(callee, 1)
  if type(upvalue) == "thread" then return nothing end
  if physics.kind((...)) then
    return is_old((...)) and cannot_be_undone(callee, (...)) and nothing or nil
  end
  for i = 1, select("#", ...) do
    local value = select(i, ...)
    local meta = type(value) == "userdata" and is_old(value) and debug.getmetatable(value)
    if meta and rawget(meta, "__plain_data") then
      saved_bytes[value] = saved_bytes[value] or journal.userdata_bytes(value)
    end
  end
end

watched[pcall] = function(callee, ...)
  local is_c = type(callee) == "function" and debug.getinfo(callee, "S").what == "C"
  local is_own_coroutine = is_c and host.stamp(callee) >= first_stamp
  return is_c and not is_own_coroutine and on_call(callee, ...) and function() return true end
    or nil
end

---Fills in what the run left, and puts back what it found.
---@param effect Writes
local function undo(effect)
  local kind, holder = effect.kind, effect.holder ---@type Kind, any
  if effect.whole then
    local now = kind == "table" and holder or physics.fields(holder)
    for _, key in ipairs(host.differences(effect.whole, now) or {}) do
      if effect.before[key] == nil then effect.before[key] = boxed(effect.whole[key]) end
    end
  end
  for key in next, effect.before do
    effect.after[key] = boxed(trace.get(kind, holder, key))
  end
  for key, value in next, effect.before do
    trace.set(kind, holder, key, unboxed(value))
  end
  if effect.metatable then debug.setmetatable(holder, unboxed(effect.metatable)) end
end

---@param observer Observer
---@param status "returned"|"yielded"|"failed"
---@param first integer
---@param product_count integer
---@param instructions integer
---@param userdata any[]
---@param ... any
---@return TracedRun
local function finish(observer, status, first, product_count, instructions, userdata, ...)
  local run = {
    ok = status ~= "failed",
    has_yielded = status == "yielded",
    results = table.pack(...),
    first_stamp = first,
    product_count = product_count,
    instructions = instructions,
    fingerprints = observer.fingerprints,
    callees = observer.callees,
    effects = {},
    members = {},
  }
  for _, effect in ipairs(effects) do
    undo(effect)
    -- The runtime's own tables, such as that of the saves, are put back and no more.
    if effect.kind == "cell" or host.stamp(effect.holder) >= host.STAMP_LOAD then
      run.effects[#run.effects + 1] = effect
    end
  end
  for object, bytes in next, saved_bytes do
    journal.userdata_bytes(object, bytes)
  end
  for i = #userdata, 1, -1 do
    local object = userdata[i]
    local world = physics.kind(object) == "body" and not object.removed and physics.owner(object)
    if world and is_old(world) then
      run.members[#run.members + 1] = { object = object, world = world }
    end
  end
  effects, effect_of, saved_bytes = {}, {}, {}
  return run
end

---The collector must be stopped. The members that the run adds to older worlds are left there, for
---the caller to keep or remove. A run that yields ends there.
---@param most_instructions integer
---@param callee function
---@param ... any
---@return TracedRun
function trace.run(most_instructions, callee, ...)
  local observer =
    { on_store = on_store, on_call = on_call, watched = watched, fingerprints = {}, callees = {} }
  local paused, muted = journal.pause(false), host.mute(true)
  first_stamp = host.next_stamp() + 1 -- The run's thread comes first.
  local run = finish(observer, journal.trace(observer, most_instructions, callee, ...))
  journal.pause(paused)
  host.mute(muted)
  return run
end

---@param run TracedRun
function trace.remove_members(run)
  for i = #run.members, 1, -1 do
    if not run.members[i].object.removed then run.members[i].object:remove() end
  end
end

return trace
