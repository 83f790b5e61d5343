-- Makes functions that run only a stretch of another function's code: a block that the journal has
-- recorded, or the statement that gives a local its first value.
local bytecode = require "reload.bytecode"
local host = require "host"

local op = bytecode.op

local fragments = {}

---Whether the instruction goes round a `for` loop that starts before `start`.
---@param code table<integer, integer>
---@param pc integer
---@param start integer
---@return boolean
local function repeats_outer_loop(code, pc, start)
  if code[pc] & 0x7f == op.TFORCALL then pc = pc + 1 end
  local operation = code[pc] & 0x7f
  return (operation == op.FORLOOP or operation == op.TFORLOOP)
    and bytecode.target(code[pc], pc) <= start
end

---The dump of a function that takes `registers` locals as its arguments, runs the instructions from
---`start` until it leaves those before `stop`, and returns its first `registers` registers.
---@param definition Definition It must have sites, since its first probe is overwritten.
---@param start integer
---@param stop integer
---@param registers integer
---@return string
function fragments.dump(definition, start, stop, registers)
  local code, count = bytecode.instructions(definition)
  local leave = bytecode.encode(op.RETURN, 0, registers + 1, registers + 1, true)
  local instructions = { [0] = bytecode.encode(op.VARARGPREP, registers, 0, 0) }
  instructions[1] = bytecode.retarget(op.JMP, 1, start)
  for pc = 2, count - 1 do
    local instruction = code[pc]
    local operation, a, b = bytecode.decode(instruction)
    if pc < start or pc >= stop or repeats_outer_loop(code, pc, start) then
      instruction = leave
    elseif operation == op.RETURN0 or operation == op.RETURN1 then
      instruction = bytecode.encode(op.RETURN, a, operation - op.RETURN0 + 1, registers + 1, true)
    elseif operation == op.RETURN or operation == op.TAILCALL then
      instruction = bytecode.encode(operation, a, b, registers + 1, true)
    end
    instructions[pc] = instruction
  end
  local fragment = host.copy(definition) --[[@as Definition]]
  fragment.parameter_count, fragment.is_vararg = registers, true
  bytecode.set_instructions(fragment, instructions)
  return bytecode.dump(fragment, definition.script.chunk_name)
end

---Where the statement starts that declares a local.
---@param definition Definition
---@param variable Local
---@return integer pc
function fragments.declaration_start(definition, variable)
  local code, start = bytecode.instructions(definition), 0
  for _, other in ipairs(definition.locals) do
    if other.first < variable.first then start = math.max(start, other.first) end
    if other.last < variable.first then start = math.max(start, other.last) end
  end
  local register = #bytecode.locals_at(definition, variable.first - 1)
  for pc = variable.first - 1, start, -1 do
    local operation, a, _, c = bytecode.decode(code[pc])
    local target = bytecode.target(code[pc], pc)
    local is_probe = operation == op.CALL and a == definition.register_count - 2
    local ends_statement = operation == op.SETUPVAL
      or operation == op.SETTABUP
      or operation > op.SETTABUP and operation <= op.SETFIELD and a < register
      or operation == op.CALL and c == 1 and not is_probe
      or operation >= op.RETURN and operation <= op.TFORLOOP
      or target ~= nil and (target <= pc or target > variable.first)
    if ends_statement then return pc + 1 end
  end
  return math.max(start, definition.is_vararg and 4 or 3) -- After the function's own probe.
end

return fragments
