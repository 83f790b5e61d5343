-- Puts the journal's probes into a function's code. src/script/reload/journal.h says what they do.
--
-- A probe is three instructions, which call the function's last constant with a number. There is
-- one at the start of the function, and one at the start of each block that could make something.
-- The blocks matter because a function that runs at every tick is not recorded as a whole, though
-- an `if` in it may spawn a bullet.
local bytecode = require "reload.bytecode"
local host = require "host"

local op, journal = bytecode.op, host.journal

local probes = {}

local PROBE_SIZE = 3
local MOST_REGISTERS, MOST_CONSTANTS, MOST_INSTRUCTIONS = 250, 100000, 100000
local ZERO_OPERAND = 0xffff -- Of LOADI, whose operand is stored with this added.

-- A function with one of these words in its name is taken to set something up.
local SET_UP_WORDS =
  { "enter", "init", "load", "new", "setup", "start", "reset", "begin", "create", "build", "spawn" }

---A place that has a probe.
---@class Site
---@field key integer The same for the same place in every version of the source.
---@field start integer With `stop`, the pcs of a block, without its probe. 0 for a whole function.
---@field stop integer
---@field registers integer How many locals are in scope at its start.
---@field layout integer
---@field is_pure? boolean
---@field sets_up? boolean
---@field is_routine? boolean

---The names of the values that a record holds.
---@class Layout
---@field locals string[]
---@field upvalues string[]

---@type Layout[]
probes.layouts = {}
local layout_numbers = {} ---@type table<string, integer>
local last_number = 0

---@return integer
local function new_number()
  last_number = last_number + 1
  return last_number
end

---@param variables { name: string }[]
---@return string[]
local function names_of(variables)
  local names = {}
  for i, variable in ipairs(variables) do
    names[i] = variable.name
  end
  return names
end

---@param definition Definition
---@param start integer
---@param stop integer
---@param locals Local[]
---@return Site
local function new_site(definition, start, stop, locals)
  local layout = { locals = names_of(locals), upvalues = names_of(definition.upvalues) }
  local text = table.concat(layout.locals, ",") .. ";" .. table.concat(layout.upvalues, ",")
  if not layout_numbers[text] then
    table.insert(probes.layouts, layout)
    layout_numbers[text] = #probes.layouts
  end
  return {
    key = new_number(),
    start = start,
    stop = stop,
    registers = #locals,
    layout = layout_numbers[text],
  }
end

---@param instruction integer?
---@return boolean
local function is_test(instruction)
  return instruction ~= nil and instruction & 0x7f >= op.EQ and instruction & 0x7f <= op.TESTSET
end

---Where the block ends that follows the instruction at `pc`, if that is a jump or starts a loop.
---@param code table<integer, integer>
---@param pc integer
---@param loop_ends table<integer, integer> The last jump back to each pc.
---@return integer? stop
local function block_end(code, pc, loop_ends)
  local operation, target = code[pc] & 0x7f, bytecode.target(code[pc], pc)
  if operation == op.FORPREP then return target - 1 end
  if operation ~= op.JMP and operation ~= op.TFORPREP then return nil end
  if target > pc then return target end
  -- An `if` at the end of a `while` jumps straight back to the start of the loop.
  return is_test(code[pc - 1]) and loop_ends[target] or nil
end

---@param code table<integer, integer>
---@param count integer
---@return table<integer, integer> stops The end of each block that needs a probe, by its start.
---@return boolean is_pure
local function find_blocks(code, count)
  -- How many instructions before each pc make a table, and how many make one or call.
  local tables, actions, loop_ends, jumps, is_pure = { [0] = 0 }, { [0] = 0 }, {}, {}, true
  for pc = 0, count - 1 do
    local operation = code[pc] & 0x7f
    local makes = operation == op.NEWTABLE and 1 or 0
    local calls = (operation == op.CALL or operation == op.TAILCALL) and 1 or 0
    tables[pc + 1], actions[pc + 1] = tables[pc] + makes, actions[pc] + makes + calls
    local stores = operation == op.SETUPVAL or operation >= op.SETTABUP and operation <= op.SETFIELD
    is_pure = is_pure and not stores and operation ~= op.CLOSURE
    local target = bytecode.target(code[pc], pc)
    if target then jumps[#jumps + 1] = pc end
    if operation == op.JMP and target and target <= pc then loop_ends[target] = pc end
  end
  local stops = {}
  local function add(start, stop, counts)
    if stop > start and counts[stop] > counts[start] then stops[start] = stops[start] or stop end
  end
  for _, pc in ipairs(count <= MOST_INSTRUCTIONS and jumps or {}) do
    local stop = block_end(code, pc, loop_ends)
    if stop then
      add(pc + 1, stop, code[pc] & 0x7f == op.JMP and actions or tables)
      -- What follows `if ... then return end` is as conditional as an `else`.
      local last = code[stop - 1] & 0x7f
      if last >= op.RETURN and last <= op.RETURN1 then add(stop, count, actions) end
    end
  end
  return stops, is_pure and actions[count] == 0
end

---@param definition Definition
---@param is_pure boolean
---@return Site
local function function_site(definition, is_pure)
  local parameters = table.move(definition.locals, 1, definition.parameter_count, 1, {})
  local site, name = new_site(definition, 0, 0, parameters), definition.name or ""
  local own_name = string.lower(string.match(name, "[%w_]*$"))
  for _, word in ipairs(SET_UP_WORDS) do
    site.sets_up = site.sets_up or string.find(own_name, word, 1, true) ~= nil
  end
  site.is_pure = is_pure and not site.sets_up
  site.is_routine = own_name == "update" or own_name == "draw" or string.find(name, "^rt%.") ~= nil
  return site
end

---@param definition Definition
local function insert_probes(definition)
  local code, count = bytecode.instructions(definition)
  local stops, is_pure = find_blocks(code, count)
  local lines, entry = bytecode.lines(definition), definition.is_vararg and 1 or 0
  local sites, new_code, new_lines, size = { function_site(definition, is_pure) }, {}, {}, 0
  local function emit(instruction, line)
    new_code[size], new_lines[size], size = instruction, line, size + 1
  end
  local function emit_probe(line)
    local register = definition.register_count
    emit(op.LOADK | register << 7 | definition.constant_count << 15, line)
    emit(op.LOADI | register + 1 << 7 | ZERO_OPERAND + #sites - 1 << 15, line)
    emit(bytecode.encode(op.CALL, register, 2, 1), line)
  end

  -- The new pc of each instruction, and that of the block's probe before it if there is one.
  local moved, entrance = {}, {}
  for pc = 0, count - 1 do
    if pc == entry then emit_probe(lines[pc]) end
    entrance[pc] = size
    if stops[pc] then
      sites[#sites + 1] = new_site(definition, pc, stops[pc], bytecode.locals_at(definition, pc))
      emit_probe(lines[pc])
    end
    moved[pc] = size
    emit(code[pc], lines[pc])
  end
  entrance[count] = size
  for pc = 0, count - 1 do
    local target = bytecode.target(code[pc], pc)
    if target then
      local from_inside = stops[target] and pc >= target and pc < stops[target]
      target = from_inside and moved[target] or entrance[target]
      new_code[moved[pc]] = bytecode.retarget(code[pc], moved[pc], target)
    end
  end
  for i = 2, #sites do
    sites[i].start, sites[i].stop = moved[sites[i].start], entrance[sites[i].stop]
  end
  for i, variable in ipairs(definition.locals) do
    if i > definition.parameter_count then variable.first = entrance[variable.first] end
    variable.last = entrance[variable.last]
  end
  bytecode.set_instructions(definition, new_code)
  bytecode.set_lines(definition, new_lines)
  definition.register_count, definition.sites = definition.register_count + 2, sites
end

---Gives a definition its `sites`, its `probe` and its `id`, and changes its code to match. The top
---level of a file has no sites, and nor has a function that is too large for them.
---@param definition Definition
function probes.add(definition)
  definition.sites, definition.id = {}, new_number()
  local fits = definition.register_count <= MOST_REGISTERS
    and definition.constant_count <= MOST_CONSTANTS
  if definition.parent and fits then insert_probes(definition) end
  -- journal.load puts the probe in place of this nil.
  definition.constant_bytes = definition.constant_bytes .. "\0"
  definition.constant_count = definition.constant_count + 1
  definition.probe = journal.new_probe(definition, #definition.sites)
  journal.configure(definition.probe, definition.id, definition.sites)
end

---Whether the instruction is the start of a probe, and if so how many instructions that has.
---@param definition Definition
---@param instruction integer
---@return integer? size
function probes.size_at(definition, instruction)
  local is_probe = instruction & 0x7f == op.LOADK
    and instruction >> 15 == definition.constant_count - 1
  return is_probe and PROBE_SIZE or nil
end

return probes
