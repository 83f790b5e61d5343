-- Describes one version of a file: the functions that it defines, and the variables that they use.
local bytecode = require "reload.bytecode"
local host = require "host"
local names = require "reload.names"
local probes = require "reload.probes"

local script = {}

---@class Script
---@field name string
---@field chunk_name string As Lua has it: for a file, "@" and its name.
---@field text string
---@field definitions Definition[] The whole file first, then each function in order.
---@field declared table<string, true> The names of its top-level locals.
---@field current? boolean It is what the file holds now.

---The source of a function, from which any number of closures are made.
---@class Definition: Prototype
---@field script Script
---@field parent? Definition
---@field children Definition[]
---@field name string|false
---@field dump? string Made when it is first needed.
---@field id integer The same for every version of the function.
---@field sites Site[]
---@field probe function
---@field own_text string Equal for two definitions that do the same, leaving aside nested ones.
---@field text string The same, with nested ones.
---@field next? Definition What it became in a later version.
---@field previous? boolean Some definition of an earlier version became it.

---@class Upvalue
---@field variable? string "file:name", if it is a top-level local whose name is unique.

---The top-level locals by register. A name that is declared twice stands for neither.
---@param file Definition
---@return { name: string, first: integer, unique: boolean }[]
local function top_level_locals(file)
  local locals, counts = {}, {}
  for _, variable in ipairs(file.locals) do
    if variable.last == #file.code // 4 then
      locals[#locals + 1] = variable
      counts[variable.name] = (counts[variable.name] or 0) + 1
      file.script.declared[variable.name] = true
    end
  end
  for _, variable in ipairs(locals) do
    variable.unique = counts[variable.name] == 1 and variable.name ~= "_ENV"
  end
  return locals
end

---@param file Definition
local function name_variables(file)
  local locals, places = top_level_locals(file), bytecode.closure_places(file)
  file.upvalues[1].variable = file.script.name .. ":_ENV"
  for i, child in ipairs(file.children) do
    for _, upvalue in ipairs(child.upvalues) do
      -- Until a top-level local is declared, its register may hold a local of some block.
      local variable = upvalue.in_parent and locals[upvalue.index + 1]
      if variable and variable.unique and variable.first <= places[i] + 1 then
        upvalue.variable = file.script.name .. ":" .. variable.name
      end
    end
  end
end

---@param definition Definition
local function describe(definition)
  local owner, parent = definition.script, definition.parent
  owner.definitions[#owner.definitions + 1] = definition
  local texts = { definition.behaviour }
  for _, upvalue in ipairs(definition.upvalues) do
    if parent and not upvalue.in_parent then
      upvalue.variable = parent.upvalues[upvalue.index + 1].variable
    end
    texts[#texts + 1] = upvalue.name
  end
  definition.own_text = table.concat(texts, " ")
  texts = { definition.own_text }
  for _, child in ipairs(definition.children) do
    child.script, child.parent = owner, definition
    describe(child)
    texts[#texts + 1] = child.text
  end
  definition.text = texts[2] and table.concat(texts) or definition.own_text
end

---In a game that can be reloaded, the definitions get probes, and so differ from the chunk.
---@param name string
---@param source Source
---@return Script
function script.read(name, source)
  local result = { name = name, text = source.text, definitions = {}, declared = {} }
  result.chunk_name = debug.getinfo(source.chunk, "S").source
  local file = bytecode.read(source.chunk) --[[@as Definition]]
  file.script, file.name = result, false
  name_variables(file)
  describe(file)
  for i, found in ipairs(names.of_functions(source.text, #result.definitions - 1)) do
    result.definitions[i + 1].name = found
  end
  for _, definition in ipairs(host.reloadable and result.definitions or {}) do
    probes.add(definition)
  end
  return result
end

---@param definition Definition
---@return string
function script.dump(definition)
  definition.dump = definition.dump or bytecode.dump(definition, definition.script.chunk_name)
  return definition.dump
end

---Makes a closure of a definition, with upvalues of its own that are all nil but the first.
---@param definition Definition
---@param dump? string Of a fragment of it, to be made instead.
---@return function
function script.instantiate(definition, dump)
  return host.journal.load(dump or script.dump(definition), definition)
end

return script
