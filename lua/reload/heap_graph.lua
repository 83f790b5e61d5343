-- A heap graph is a copy of what some objects held at one time, with a node for each object.
-- A merge compares two of them: the base, which the last load built, and what a new load has built.
--
-- Every kind of object is presented as a flat table of fields, so that the rest of the merge can
-- treat tables, captured variables, coroutines and bodies alike. A field that refers to an object
-- holds the object itself, and `nodes` leads from there to its node.
local definitions = require "reload.definitions"
local host = require "host"

local physics, scan, stamp = host.physics, host.scan, host.stamp

local heap_graph = {}

---A captured variable (an upvalue). Lua has no value for one, so it is represented by a function
---that shares the variable and returns its value.
---@alias Cell fun(): any

---@alias Kind "table"|"cell"|"function"|"native"|"thread"|"world"|"body"|"opaque"

---@class Node
---@field object any
---@field kind Kind
---@field fields table A table's entries, a function's cells by name, a cell's `value`, and so on.
---@field digest integer A hash of the plain fields, other than `id`.
---@field length? integer Of a table: its whole-number keys are exactly 1 to this.
---@field links? any[] The keys of the fields that hold an object, or are one.
---@field references? integer How many fields in the graph refer to it.
---@field parent? Node The node that refers to it, under `key`, on the shortest path from the root.
---@field key? any
---@field meta? table
---@field definition? Definition
---@field variable? string Of a cell that is a top-level local.
---@field bodies? rt.Body[] Of a world.
---@field match? Node The node of the other graph that stands for the same object, during a merge.
---@field match_number? integer How many matches had been made when it was matched.

---@class HeapGraph
---@field nodes table<any, Node>
---@field list Node[]
---@field variables table<string, Node>
---@field worlds Node[]
---@field functions Node[]
---@field live? table During a merge: maps each matched object to its match in the base.
---@field root Node

---@param closure function
---@param index integer
---@return Cell
function heap_graph.new_cell(closure, index)
  local value = nil
  local function cell() return value end
  debug.upvaluejoin(cell, 1, closure, index)
  return cell
end

---@param object any
---@return Kind
function heap_graph.kind_of(object)
  local kind = type(object)
  if kind == "userdata" then return physics.kind(object) or "opaque" end
  if kind == "function" and debug.getinfo(object, "S").what == "C" then return "native" end
  return kind --[[@as Kind]]
end

---A coroutine's functions and named locals, keyed by their depth from its outermost function.
---@param thread thread
---@return table
local function read_thread(thread)
  local fields, depth = { ["function 1"] = host.first_function(thread) }, 0
  while debug.getinfo(thread, depth, "l") do
    depth = depth + 1
  end
  for level = 0, depth - 1 do
    fields["function " .. depth - level] = debug.getinfo(thread, level, "f").func
    for index = 1, math.huge do
      local name, value = debug.getlocal(thread, level, index)
      if not name then break end
      if not string.find(name, "^%(") then fields[name .. " " .. depth - level] = value end
    end
  end
  return fields
end

---@param closure function
---@return table
local function read_native(closure)
  local fields = {}
  for index = 1, debug.getinfo(closure, "u").nups do
    fields["upvalue " .. index] = select(2, debug.getupvalue(closure, index))
  end
  return fields
end

local READERS = {
  table = host.copy,
  cell = function(cell) return { value = cell() } end,
  world = physics.fields,
  body = physics.fields,
  thread = read_thread,
  native = read_native,
  opaque = function(object) return { content = host.hash_content(object) } end,
}

---The kinds whose fields can be written.
heap_graph.MUTABLE = { table = true, cell = true, world = true, body = true }

---The fields that the node's object has now. Not for a function.
---@param node Node
---@return table
function heap_graph.read(node) return READERS[node.kind](node.object) end

---The variables that a function has captured, by name.
---@param closure function
---@param cells table<lightuserdata, Cell> The cells made so far, so that functions share them.
---@param add_cell fun(cell: Cell, name: string, variable: string?) Is told of each new one.
---@param takes_variable? fun(variable: string): boolean Which top-level locals to include.
---@return table<string, Cell>
---@return Definition?
function heap_graph.read_function(closure, cells, add_cell, takes_variable)
  local fields, definition = {}, definitions.of(closure)
  for index = 1, debug.getinfo(closure, "u").nups do
    local name, id = debug.getupvalue(closure, index), debug.upvalueid(closure, index)
    local variable = definition and definition.upvalues[index].variable
    if not cells[id] and (not variable or not takes_variable or takes_variable(variable)) then
      cells[id] = heap_graph.new_cell(closure, index)
      add_cell(cells[id], name, variable)
    end
    fields[name] = cells[id]
  end
  return fields, definition
end

---@param node Node
---@param key any
---@return any
function heap_graph.get(node, key)
  if node.kind == "table" then return rawget(node.object, key) end
  return heap_graph.read(node)[key]
end

---Writes `values[key]`, nil included, for each of `keys`.
---@param node Node|{ kind: Kind, object: any } Of a mutable kind.
---@param keys any[]
---@param values table
function heap_graph.write(node, keys, values)
  if node.kind == "cell" then
    debug.setupvalue(node.object, 1, values.value)
    return
  end
  local target = node.kind == "table" and node.object or physics.fields(node.object)
  for _, key in ipairs(keys) do
    rawset(target, key, values[key])
  end
  if node.kind ~= "table" then physics.assign(node.object, target) end
end

---Gives a world exactly these bodies, in this order.
---@param world rt.World
---@param bodies rt.Body[]
function heap_graph.write_bodies(world, bodies)
  local present = physics.bodies(world)
  if not host.differences(present, bodies) then return end
  local missing = {}
  for _, body in ipairs(bodies) do
    missing[body] = true
  end
  for _, body in ipairs(present) do
    if missing[body] then
      missing[body] = nil
    else
      body:remove()
    end
  end
  for _, body in ipairs(bodies) do
    if missing[body] then physics.adopt(world, body) end
  end
  physics.reorder(world, bodies)
end

---Updates `digest`, `length` and `links`. Call it after changing a node's fields.
---@param node Node
function heap_graph.rescan(node)
  local digest, _, length, links = scan(node.fields)
  node.digest = digest
  if node.kind == "table" then node.length = length end
  if links or node.links then node.links = links end
end

---@param node Node
---@return integer count Of its fields.
function heap_graph.size(node) return (select(2, scan(node.fields))) end

---@param node Node
---@param into HeapGraph
function heap_graph.add(node, into)
  into.nodes[node.object], into.list[#into.list + 1] = node, node
  if node.kind == "world" then table.insert(into.worlds, node) end
  if node.kind == "function" then table.insert(into.functions, node) end
end

---Points the nodes of functions at their latest definitions.
---@param nodes Node[]
function heap_graph.refresh(nodes)
  for _, node in ipairs(nodes) do
    if node.definition then node.definition = definitions.latest(node.definition) end
  end
end

---@class CaptureOptions
---@field first_stamp? integer Older objects are outside the graph, and equal only themselves.
---@field last_stamp? integer So are later ones, except for the root and cells.
---@field takes_variable? fun(variable: string): boolean Which top-level locals are inside it.

---Records `root` and all that it leads to.
---@param root table
---@param options? CaptureOptions
---@return HeapGraph
function heap_graph.capture(root, options)
  local first_stamp = options and options.first_stamp or host.STAMP_LOAD
  local last_stamp = options and options.last_stamp or math.maxinteger
  local takes_variable = options and options.takes_variable
  local result = { nodes = {}, list = {}, variables = {}, worlds = {}, functions = {} }
  local nodes, list, cells, ambiguous = result.nodes, result.list, {}, {}
  local collected = false

  local function reach(object, parent, key, kind)
    local node = nodes[object]
    local age = node and 0 or stamp(object)
    if age >= first_stamp and (age <= last_stamp or kind == "cell" or not parent) then
      kind = kind or heap_graph.kind_of(object)
      -- Listing the nil fields makes room for them, which saves growing the table later.
      node = {
        object = object,
        kind = kind,
        parent = parent,
        key = key,
        fields = nil,
        digest = nil,
        match = nil,
        match_number = nil,
      }
      heap_graph.add(node, result)
    end
    return node
  end

  local function refer(object, parent, key)
    local node = reach(object, parent, key)
    if node then node.references = (node.references or 0) + 1 end
  end

  local function read_function(node)
    local function add_cell(object, name, variable)
      local cell = reach(object, node, name, "cell")
      if not variable then return end
      -- A file that has run twice has two of each variable.
      ambiguous[variable] = result.variables[variable] ~= nil
      cell.variable, result.variables[variable] = variable, cell
    end
    local fields
    fields, node.definition = heap_graph.read_function(node.object, cells, add_cell, takes_variable)
    return fields
  end

  result.root = reach(root)
  local position = 1
  while list[position] do
    local node = list[position]
    local object, kind = node.object, node.kind
    local meta = kind == "table" and debug.getmetatable(object)
    if meta then
      node.meta = meta
      -- What a weak table holds must not depend on when the collector last ran.
      if not collected and rawget(meta, "__mode") then collected = collectgarbage() ~= nil end
      refer(meta, node, "(metatable)")
    end
    local fields = kind == "function" and read_function(node) or READERS[kind](object)
    node.fields = fields
    heap_graph.rescan(node)
    local links = node.links
    for i = 1, links and #links or 0 do
      local key = links[i]
      refer(fields[key], node, key)
      if type(key) ~= "string" and type(key) ~= "number" then refer(key, node, "(key)") end
    end
    if kind == "world" then
      node.bodies = physics.bodies(object)
      for index, body in ipairs(node.bodies) do
        reach(body, node, index, "body")
      end
    elseif kind == "body" and not (node.parent and node.parent.kind == "world") then
      reach(physics.owner(object), node, "(world)", "world")
    end
    position = position + 1
  end
  for variable, twice in next, ambiguous do
    if twice then result.variables[variable] = nil end
  end
  return result
end

---Puts objects back as their nodes have them.
---@param nodes Node[] Of mutable kinds.
function heap_graph.restore(nodes)
  for _, node in ipairs(nodes) do
    if node.bodies then heap_graph.write_bodies(node.object, node.bodies) end
  end
  for _, node in ipairs(nodes) do
    local keys = host.differences(heap_graph.read(node), node.fields)
    if keys then heap_graph.write(node, keys, node.fields) end
    if node.kind == "table" then debug.setmetatable(node.object, node.meta) end
  end
end

return heap_graph
