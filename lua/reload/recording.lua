-- A recording is a compact copy of what some objects held at one time. It has the same content as
-- a heap graph, but is kept in C (src/script/recording.h), and makes a node only when asked to.
local heap_graph = require "reload.heap_graph"
local host = require "host"

local physics = host.physics

local recording = {}

local OWNER = "(world)" -- The field under which a body's world is recorded.

---The tables other than `objects` leave out what they do not apply to. All go by object number.
---@class Recording
---@field data host.Recording
---@field objects any[]
---@field kinds table<integer, Kind> Of all but tables.
---@field tags table<integer, integer> Likewise. See host.compare.
---@field definitions table<integer, Definition>
---@field function_numbers table<function, integer>
---@field variables table<string, integer> The cells of the top-level locals.
---@field variable_names table<integer, string> The reverse.
---@field worlds integer[]
---@field package found table<any, Node> The nodes that `find` has made lately.

---The fields of an object other than a function, with a world's bodies as its items.
---@param object any
---@param kind Kind
---@return table
local function read_flat(object, kind)
  local fields = heap_graph.read { object = object, kind = kind } --[[@as table]]
  if kind == "body" then fields[OWNER] = physics.owner(object) end
  if kind == "world" then
    local bodies = physics.bodies(object)
    table.move(bodies, 1, #bodies, 1, fields)
  end
  return fields
end

---Equal for two objects that may be matched. Zero leaves the question to similarity.lua.
---@param object any
---@param kind Kind
---@param fields table
---@return integer
local function tag_of(object, kind, fields)
  if kind == "opaque" then return host.hash(debug.getmetatable(object)) + (fields.content or 0) end
  if not heap_graph.MUTABLE[kind] then return 0 end
  return host.hash(fields.member or kind) + (fields.removed and 1 or 0)
end

---@param objects any[]
---@return Recording
local function new_recording(objects)
  return {
    objects = objects,
    kinds = {},
    tags = {},
    definitions = {},
    function_numbers = {},
    variables = {},
    variable_names = {},
    worlds = {},
    found = setmetatable({}, { __mode = "v" }),
  }
end

---Records `root` and all that it leads to, other than the runtime's own objects.
---@param root table
---@return Recording
function recording.make(root)
  local result, cells, ambiguous = new_recording { root }, {}, {}
  local variable_of = {} ---@type table<Cell, string|false>
  local function add_cell(cell, _, variable) variable_of[cell] = variable or false end

  local function read(object, number)
    local variable = variable_of[object]
    local kind = variable ~= nil and "cell" or heap_graph.kind_of(object)
    local fields
    if kind == "function" then
      fields, result.definitions[number] = heap_graph.read_function(object, cells, add_cell)
      result.function_numbers[object] = number
    else
      fields = read_flat(object, kind)
    end
    if variable then
      -- A file that has run twice has two of each variable.
      ambiguous[variable] = result.variables[variable] ~= nil
      result.variables[variable], result.variable_names[number] = number, variable
    end
    if kind == "world" then table.insert(result.worlds, number) end
    result.kinds[number], result.tags[number] = kind, tag_of(object, kind, fields)
    return fields
  end

  result.data = host.record(result.objects, host.STAMP_LOAD, read)
  for variable, twice in next, ambiguous do
    if twice then result.variables[variable] = nil end
  end
  return result
end

---Records just these objects, for `recording.changed`.
---@param objects any[]
---@param kinds table<integer, Kind> Of those that are not tables.
---@return Recording
function recording.make_shallow(objects, kinds)
  local result = new_recording(objects)
  result.kinds = kinds
  result.data = host.record(
    objects,
    math.maxinteger,
    function(object, number)
      return heap_graph.MUTABLE[kinds[number]] and read_flat(object, kinds[number]) or {}
    end
  )
  return result
end

---Makes the node of a recorded object.
---@param recorded Recording
---@param number integer
---@param fields table As they were recorded. The node takes this table over.
---@param meta table?
---@return Node
function recording.node(recorded, number, fields, meta)
  local kind = recorded.kinds[number] or "table"
  -- Listing the nil fields makes room for them, which saves growing the table later.
  local node = {
    object = recorded.objects[number],
    kind = kind,
    number = number,
    fields = fields,
    meta = meta,
    digest = nil,
    length = nil,
    parent = nil,
    key = nil,
  }
  if kind == "body" then
    fields[OWNER] = nil
  elseif kind == "world" then
    node.bodies, node.fields = table.move(fields, 1, #fields, 1, {}), {}
    for key, value in next, fields do
      if type(key) == "string" then node.fields[key] = value end
    end
  elseif kind ~= "table" then
    node.definition, node.variable = recorded.definitions[number], recorded.variable_names[number]
  end
  heap_graph.rescan(node)
  return node
end

---The node of an object as it was recorded, or nil if it was not.
---@param recorded Recording
---@param object any
---@return Node?
function recording.find(recorded, object)
  local number = not recorded.found[object] and recorded.data:number(object)
  if not number then return recorded.found[object] end
  local node = recording.node(recorded, number, recorded.data:fields(number))
  recorded.found[object] = node
  return node
end

---Puts new closures in the places of recorded ones.
---@param recorded Recording
---@param swaps table<function, function>
function recording.replace_functions(recorded, swaps)
  local numbers = recorded.function_numbers
  for old, new in next, swaps do
    local number = numbers[old]
    if number then
      numbers[old], numbers[new] = nil, number
      recorded.data:replace(number, new)
      recorded.found = setmetatable({}, { __mode = "v" })
    end
  end
end

---The nodes, as they were recorded, of the objects that have changed since.
---@param recorded Recording
---@return Node[]
function recording.changed(recorded)
  local nodes = {}
  for i, number in ipairs(recorded.data:changed_tables()) do
    nodes[i] = recording.node(recorded, number, recorded.data:fields(number))
  end
  for number, kind in pairs(recorded.kinds) do
    if heap_graph.MUTABLE[kind] then
      local fields = recorded.data:fields(number)
      if host.differences(fields, read_flat(recorded.objects[number], kind)) then
        nodes[#nodes + 1] = recording.node(recorded, number, fields)
      end
    end
  end
  return nodes
end

return recording
