-- Finds the ids that a load hands out: serial numbers, or strings that end in one.
--
-- An id space is one series of ids. It shows as a counter that the source increments, as tables
-- that are keyed by its ids, or as a field in which each object keeps its own id.
local collections = require "reload.collections"
local heap_graph = require "reload.heap_graph"
local host = require "host"
local source_text = require "reload.source_text"

local id_spaces = {}

local NONE = {}
local LOOP_NAMES = { i = true, j = true, k = true, x = true, y = true }

---@class Counter
---@field node Node New, and matched.
---@field key string
---@field name string
---@field old integer
---@field new integer
---@field live integer

---@class IdSpace
---@field counter? Counter
---@field offset integer 1 if the counter holds the next id, and 0 if it holds the last.
---@field fits? boolean Some table's highest id has shown what the offset is.
---@field tables Node[] New nodes that are keyed by id.
---@field groups { node: Node, field: string }[] New nodes whose items keep their id in a field.
---@field tops { old: integer, new: integer } The highest id of each load.

---The serial number in an id, or nil if the value cannot be an id.
---@param value any
---@return integer?
function id_spaces.serial(value)
  if math.type(value) == "integer" then return value end
  local digits = type(value) == "string" and #value < 64 and string.match(value, "%d+$")
  return digits and math.tointeger(tonumber(digits)) or nil
end

---@param name any
---@return boolean
function id_spaces.is_id_name(name)
  if type(name) ~= "string" then return false end
  local words = string.lower((string.gsub(name, "(%l)(%u)", "%1_%2")))
  for word in string.gmatch(words, "%a+") do
    if string.find(word, "^[egu]?u?ids?$") or word == "handle" or word == "serial" then
      return true
    end
  end
  return false
end

---@param new HeapGraph
---@return Counter[] counters That the edit has changed, and that the game only ever raises.
local function find_counters(new)
  local counters, code = {}, source_text.new
  for _, node in ipairs(new.list) do
    local old = node.match --[[@as Node]]
    local has_fields = old and (node.kind == "table" or node.kind == "cell")
    for _, key in ipairs(has_fields and host.differences(old.fields, node.fields) or NONE) do
      local was, now = old.fields[key], node.fields[key]
      local whole = math.type(was) == "integer" and math.type(now) == "integer"
      local name = whole and collections.assigned_name(node, key)
      local live = name and heap_graph.get(old, key)
      local has_risen = math.type(live) == "integer" and live >= was
      if has_risen and code:increments(name) and not code:decrements(name) then
        counters[#counters + 1] =
          { node = node, key = key, name = name, old = was, new = now, live = live }
      end
    end
  end
  return counters
end

---The highest serial number among a table's keys, or among a field of its items.
---@param node Node
---@param graph HeapGraph
---@param field string?
---@return integer?
local function highest(node, graph, field)
  local top
  for key, value in next, node.fields do
    local item = graph.nodes[value] or graph.nodes[key]
    local serial = id_spaces.serial(field and item and item.fields[field] or not field and key)
    if serial and serial > (top or math.mininteger) then top = serial end
  end
  return top
end

---The field in which the items of a table keep an id that the program has generated.
---@param node Node
---@param graph HeapGraph
---@param counters Counter[]
---@return string?
local function find_id_field(node, graph, counters)
  local code = source_text.new
  for _, key in ipairs(node.links or {}) do
    local item = graph.nodes[node.fields[key]] or graph.nodes[key]
    if item and item.kind == "table" and (type(key) ~= "string" or id_spaces.serial(key)) then
      for field, value in pairs(host.copy(item.fields)) do
        if type(field) == "string" and id_spaces.serial(value) then
          local written_out = code:has(field, "[{,] @ = [%d\"'][%w_\"']* [,}]")
          if id_spaces.is_id_name(field) and not written_out then return field end
          for _, counter in ipairs(counters) do
            local from_counter = code:has(counter.name, field .. " = [%w_.\"' ]-@ [,}]")
            if from_counter and id_spaces.is_id_name(counter.name) then return field end
          end
        end
      end
      return nil
    end
  end
end

---Whether the source looks things up in this table by something other than a loop's variable.
---@param name string?
---@return boolean
local function is_looked_up(name)
  for index in next, source_text.new:indices_of(name) do
    if not LOOP_NAMES[index] then return true end
  end
  return false
end

---Whether each item is under its own id, and the source relies on that.
---@param node Node
---@param field string
---@return boolean
local function is_keyed_by_field(node, field)
  local any = false
  for key, item in next, node.match.object do
    if type(item) == "table" and id_spaces.serial(key) then
      if rawget(item, field) ~= key then return false end
      any = any or type(key) == "string"
    end
  end
  local name = collections.name_of(node)
  if source_text.new:has(name, "remove%( [%w_.]-@ [,)]") then return false end
  return any or is_looked_up(name)
end

---@param node Node
---@return boolean
local function has_other_keys(node)
  for _, key in ipairs(host.differences(node.match.fields, node.fields) or NONE) do
    if node.match.fields[key] == nil or node.fields[key] == nil then return true end
  end
  return false
end

---Whether the source stores into this table under the counter's numbers.
---@param node Node
---@param counter Counter
---@return boolean
local function is_keyed_by_counter(node, counter)
  local code, name = source_text.new, collections.name_of(node)
  local indices = code:indices_of(name)
  if indices[counter.name] or code:has(name, "@%[[^%]]*%.%. [%w_.]-" .. counter.name .. " %]") then
    return true
  end
  if code:uses_as_list(name) then return false end
  for index in next, indices do
    local from_counter = code:has(counter.name, index .. " = [%w_.\"' ]-@")
    if from_counter or id_spaces.is_id_name(index) and id_spaces.is_id_name(counter.name) then
      return true
    end
  end
  -- A table of components is often reached only through a variable key, so its name says nothing.
  local unnamed = not next(indices) and not code:has(name, "@ = { [^}%s]")
  return unnamed
    and has_other_keys(node)
    and (id_spaces.is_id_name(counter.name) or node == counter.node)
end

---The counter whose value is the highest id, or else one whose range has room for it.
---@param counters Counter[]
---@param old_top integer?
---@param new_top integer?
---@return Counter?
---@return integer? offset Nil if the fit is not exact.
local function counter_for(counters, old_top, new_top)
  local roomy
  for _, counter in ipairs(counters) do
    local top = counter.new > counter.old and new_top or counter.new < counter.old and old_top
    local offset = top and math.max(counter.old, counter.new) - top
    if offset == 0 or offset == 1 then return counter, offset end
    local has_room = (old_top or 0) <= counter.old and (new_top or 0) <= counter.new
    if has_room and id_spaces.is_id_name(counter.name) then roomy = roomy or counter end
  end
  return roomy, nil
end

---Whether the source hands out an item's place in this list as a way to find it again.
---@param name string?
---@return boolean
local function gives_out_places(name)
  local code = source_text.new
  -- If the source closes the gap after taking an item out, then places do not last.
  local closes_gaps = code:has(name, "remove%( [%w_.]-@ [,)]", "@%[ #[%w_.]-@ %] = nil")
  if closes_gaps or not is_looked_up(name) then return false end
  for holder in next, code:names(name, "([%w_]+) = #[%w_.]-@") do
    if id_spaces.is_id_name(holder) then return true end
  end
  return name ~= nil and code:returns_place_in(name)
end

---@param old HeapGraph
---@param new HeapGraph Matched with `old`.
---@param is_id_table table<table, true> The game's tables that earlier saves found keyed by id.
---@param numberings table<table, table> Equal for the tables that they found to share their ids.
---@return IdSpace[]
function id_spaces.find(old, new, is_id_table, numberings)
  local counters, spaces, by_owner = find_counters(new), {}, {}
  local function space_for(counter, node, field)
    local owner = counter or numberings[node.match.object] or field or node
    local space = by_owner[owner]
    if space then return space end
    space = { counter = counter, offset = 0, tables = {}, groups = {}, tops = { old = 0, new = 0 } }
    spaces[#spaces + 1], by_owner[owner] = space, space
    return space
  end

  -- With no counter, a table can be told from the many that have no ids without reading it all.
  local function may_hold_ids(node)
    return is_id_table[node.match.object]
      or find_id_field(node, new, counters)
      or find_id_field(node.match, old, counters)
      or gives_out_places(collections.name_of(node))
  end

  local function examine(node)
    local field = find_id_field(node, new, counters) or find_id_field(node.match, old, counters)
    local keyed = field and is_keyed_by_field(node, field) or is_id_table[node.match.object]
    local by_field = not keyed and field or nil
    local old_top, new_top = highest(node.match, old, by_field), highest(node, new, by_field)
    if not old_top and not new_top then return end
    local counter, offset = counter_for(counters, old_top, new_top)
    keyed = keyed or not field and counter and is_keyed_by_counter(node, counter)
    if not field and not keyed then
      if not gives_out_places(collections.name_of(node)) then return end
      counter, offset, keyed = nil, nil, true
    end
    local space = space_for(counter, node, field)
    space.offset = offset and math.min(offset, space.fits and space.offset or 1) or space.offset
    space.fits = space.fits or offset ~= nil
    space.tops.old = math.max(space.tops.old, old_top or 0)
    space.tops.new = math.max(space.tops.new, new_top or 0)
    if keyed then table.insert(space.tables, node) end
    if field then table.insert(space.groups, { node = node, field = field }) end
  end

  for _, node in ipairs(new.list) do
    local is_part = not node.parent or not node.parent.parent
    if node.kind == "table" and node.match and not is_part then
      local was = node.match --[[@as Node]]
      -- Ids change hands only when a collection gains, loses or reorders something.
      local may_have_changed = node.links or was.links or node.length ~= was.length or counters[1]
      if may_have_changed and (counters[1] or may_hold_ids(node)) then examine(node) end
    end
  end
  for _, space in ipairs(spaces) do
    local counter = space.counter
    if counter then
      space.tops = { old = counter.old - space.offset, new = counter.new - space.offset }
    end
  end
  return spaces
end

return id_spaces
