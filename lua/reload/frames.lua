-- Gives new code to the functions in which coroutines wait.
--
-- Such a function stands at a call, which code_diff finds in the new version. Its locals move to
-- their new registers by name, and a local that is new gets its value from its declaration.
local bytecode = require "reload.bytecode"
local closures = require "reload.closures"
local code_diff = require "reload.code_diff"
local definitions = require "reload.definitions"
local fragments = require "reload.fragments"
local host = require "host"
local trace = require "reload.trace"

local op, journal = bytecode.op, host.journal

local frames = {}

local MOST_INSTRUCTIONS = 10000000
local LOOP_STATE = "(for state)"

---A name for each local that no other has, and that an edit elsewhere leaves alone.
---@param names string[]
---@return string[]
local function labels_of(names)
  local labels, counts = {}, {}
  for i, name in ipairs(names) do
    counts[name] = (counts[name] or 0) + 1
    labels[i] = name .. " " .. counts[name]
  end
  return labels
end

---Runs the statement that declares a local, and adds what it declares to `values`.
---@param definition Definition
---@param variable Local
---@param values any[] The locals before it.
---@param make fun(dump: string): function?
---@return boolean ok
local function declare(definition, variable, values, make)
  local count = #bytecode.locals_at(definition, variable.first)
  local start = fragments.declaration_start(definition, variable)
  local fragment = make(fragments.dump(definition, start, variable.first, count))
  if not fragment then return false end
  local known = #bytecode.locals_at(definition, variable.first - 1)
  local run = trace.run(MOST_INSTRUCTIONS, fragment, table.unpack(values, 1, known))
  if not run.ok or run.results.n ~= count then
    trace.remove_members(run)
    return false
  end
  table.move(run.results, known + 1, count, known + 1, values)
  return true
end

---The values of the locals that are in scope at `pc`, given those of another version.
---@param definition Definition
---@param pc integer
---@param old_names string[]
---@param old_values any[]
---@param make fun(dump: string): function? Makes a closure of a fragment of the definition.
---@return any[]? values
---@return integer[]|string origins The old place of each that had one; or a local with no value.
function frames.carry_locals(definition, pc, old_names, old_values, make)
  local locals, names, places = bytecode.locals_at(definition, pc), {}, {}
  for i, variable in ipairs(locals) do
    names[i] = variable.name
  end
  for place, label in ipairs(labels_of(old_names)) do
    places[label] = place
  end
  local values, origins, declared_to = {}, {}, 0
  for i, label in ipairs(labels_of(names)) do
    origins[i] = places[label]
    if origins[i] then
      values[i] = old_values[origins[i]]
    elseif i <= definition.parameter_count then
      values[i] = nil
    elseif locals[i].first > declared_to then
      declared_to = locals[i].first
      local is_loops = names[i] == LOOP_STATE or names[i - 1] == LOOP_STATE
      if is_loops or not declare(definition, locals[i], values, make) then return nil, names[i] end
    end
  end
  return values, origins
end

---The kinds of the `for` loops that an instruction is in, whose hidden locals differ.
---@param definition Definition
---@param code table<integer, integer>
---@param pc integer
---@return string
local function loops_around(definition, code, pc)
  local kinds = ""
  for _, variable in ipairs(bytecode.locals_at(definition, pc)) do
    if variable.name == LOOP_STATE then
      kinds = kinds .. string.char(code[variable.first] & 0x7f)
    end
  end
  return kinds
end

---@param instruction integer A call.
---@return integer register That of the called function.
---@return integer result_count -1 for all.
local function read_call(instruction)
  local operation, a, _, c = bytecode.decode(instruction)
  if operation == op.TFORCALL then return a + 4, c end
  return a, operation == op.CALL and c - 1 or -1
end

---@param definition Definition
---@param variable Local
---@param register integer
---@return boolean
local function is_captured(definition, variable, register)
  for i, pc in ipairs(bytecode.closure_places(definition)) do
    local in_scope = pc >= variable.first - 1 and pc < variable.last
    for _, upvalue in ipairs(in_scope and definition.children[i].upvalues or {}) do
      if upvalue.in_parent and upvalue.index == register then return true end
    end
  end
  return false
end

---Whether the edit changes something before a call that no loop will come back to. The
---declarations of new locals do not count, since they are run.
---@param definition Definition The new one.
---@param diff CodeDiff
---@param call Action The new one.
---@return boolean
local function is_past_edit(definition, diff, call)
  local code, limit = bytecode.instructions(definition), call.pc
  for pc = call.pc, #code do
    limit = math.min(limit, bytecode.target(code[pc], pc) or limit)
  end
  local edited_at ---@type integer?
  for _, action in ipairs(diff.news) do
    if action.pc >= limit then break end
    local old = diff.matches[action]
    if action.declares and not old then
      local start = fragments.declaration_start(definition, action.declares)
      edited_at = edited_at and edited_at < start and edited_at or nil
    elseif
      not old
      or old.operands ~= action.operands
      or old.head ~= action.head and not action.declares
    then
      edited_at = edited_at or action.pc
    end
  end
  -- The call itself has already been given its arguments.
  return edited_at ~= nil or diff.matches[call].operands ~= call.operands and limit == call.pc
end

---The old locals' names, as the new code calls them.
---@param locals Local[]
---@param diff CodeDiff
---@return string[]
local function present_names(locals, diff)
  local renamed, names = {}, {}
  for _, action in ipairs(diff.olds) do
    local new = diff.matches[action]
    if action.declares and new then renamed[action.declares] = new.declares end
  end
  for i, variable in ipairs(locals) do
    names[i] = (renamed[variable] or variable).name
  end
  return names
end

---A function in which a coroutine waits.
---@class Frame
---@field thread thread
---@field level integer
---@field closure function
---@field old Definition
---@field new Definition
---@field line integer Where it waits, in the old version.
---@field problem? string Why it keeps its old code.
---@field is_past_edit? boolean

---@param frame Frame
---@param upgraded function
---@param make fun(dump: string): function?
---@return string? problem
local function move(frame, upgraded, make)
  local old, new, thread, level = frame.old, frame.new, frame.thread, frame.level
  local pc, has_close = journal.frame_position(thread, level)
  if old.behaviour == new.behaviour and old.code == new.code then
    return journal.replace_frame(thread, level, upgraded, pc)
  end
  local diff, call = code_diff.compare(old, new), nil
  for _, action in ipairs(diff.olds) do
    if action.is_call and action.pc == pc then call = diff.matches[action] end
  end
  if not call then return "the call at which it waits is gone" end
  local old_code, code = bytecode.instructions(old), bytecode.instructions(new)
  local old_locals, locals = bytecode.locals_at(old, pc), bytecode.locals_at(new, call.pc)
  local old_count, count, result_count = read_call(old_code[pc]), read_call(code[call.pc])
  if not string.find(loops_around(old, old_code, pc), "^" .. loops_around(new, code, call.pc)) then
    return "it waits inside a new loop"
  end
  if old_count - #old_locals ~= count - #locals then
    return "the expression in which it waits has changed"
  end
  if
    old.is_vararg ~= new.is_vararg or old.is_vararg and old.parameter_count ~= new.parameter_count
  then
    return "its `...` has changed"
  end

  local old_values = {}
  for i = 1, old_count do
    old_values[i] = select(2, debug.getlocal(thread, level, i))
  end
  local values, origins =
    frames.carry_locals(new, call.pc, present_names(old_locals, diff), old_values, make)
  if not values then return "the new local '" .. origins .. "' has no value" end
  table.move(old_values, #old_locals + 1, old_count, #locals + 1, values)
  local captured, has_moved = {}, count ~= old_count
  for i, variable in ipairs(locals) do
    has_moved = has_moved or origins[i] ~= i
    if origins[i] and is_captured(new, variable, i - 1) then captured[origins[i]] = i end
  end
  if has_close and has_moved then return "it holds a <close> variable" end
  journal.replace_frame(thread, level, upgraded, call.pc, {
    old_count = old_count,
    count = count,
    result_count = result_count,
    values = values,
    captured = captured,
  })
  frame.is_past_edit = is_past_edit(new, diff, call)
end

---@param threads thread[]
---@param supplied Supplied
---@return Frame[] frames Those that were in old code.
function frames.upgrade(threads, supplied)
  local found = {}
  for _, thread in ipairs(threads) do
    for level = 0, coroutine.status(thread) == "suspended" and math.huge or -1 do
      local info = debug.getinfo(thread, level, "fl")
      if not info then break end
      local old = definitions.of(info.func)
      if old and not old.script.current then
        local frame = { thread = thread, level = level, closure = info.func, old = old }
        frame.new, frame.line, found[#found + 1] = definitions.latest(old), info.currentline, frame
        local function make(dump)
          return closures.make(frame.new, frame.closure, supplied[frame.closure], dump)
        end
        if frame.new then
          local upgraded, missing = make()
          frame.problem = "the new code needs '"
            .. tostring(missing)
            .. "', which it never captured"
          if upgraded then frame.problem = move(frame, upgraded, make) end
        else
          frame.problem = "the source no longer has that function"
        end
      end
    end
  end
  return found
end

return frames
