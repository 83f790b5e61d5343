-- Keeps ids stable. When an edit adds, deletes or reorders things that are given ids at load, the
-- new load numbers them differently, and its numbers may be ones that play has given out since.
--
-- So the game keeps its own numbering. Each thing keeps the id that it has, and a new thing gets
-- the next id that is free in the game. Both loads are translated into that numbering before they
-- are merged. The base itself stays in the source's numbering, so that it can be compared with the
-- next load as it is.
local collections = require "reload.collections"
local diff = require "reload.diff"
local heap_graph = require "reload.heap_graph"
local host = require "host"
local id_spaces = require "reload.id_spaces"
local source_text = require "reload.source_text"

local serial = id_spaces.serial

local ids = {}

local MOST_IDS = 1000000
local NONE = {}

---How the game numbers the things of one id space.
---@class Numbering
---@field live table<integer, integer> The game's number for each of the source's that differs.
---@field retired table<integer, integer> The numbers of deleted things, by a hash of their content.
---@field prefixes table<string, true> Of the ids that are strings.
---@field names table<string, boolean> Whether a variable or field of this name holds an id.

---By the game's tables that hold the ids.
---@type table<any, Numbering>
local numberings = setmetatable({}, { __mode = "k" })
---@type table<table, true>
local id_tables = setmetatable({}, { __mode = "k" })

---@class Node
---@field is_counter? boolean It holds the counter of an id space.

---@alias ByLoad { old: table<integer, integer>, new: table<integer, integer> }

---@class IdSpace
---@field numbering Numbering
---@field deleted table<integer, true> The game's numbers that the edit leaves unused.
---@field top integer The game's highest number after the edit.
---@field fields table<string, true> Those in which items keep their own ids.
---@field maps ByLoad Into the game's numbers.

---@param parts table
---@param prefix string
---@param value any
---@param graph HeapGraph
---@param own integer
---@param depth integer
local function describe(parts, prefix, value, graph, own, depth)
  local node = graph.nodes[value]
  if not node then
    parts[prefix] = value
    return
  end
  parts[prefix] = node.kind
  for key, field in next, depth > 0 and node.kind ~= "function" and node.fields or NONE do
    local is_own_id = id_spaces.is_id_name(key) and serial(field) == own
    if host.stamp(key) == 0 and not is_own_id then
      describe(parts, prefix .. "." .. tostring(key), field, graph, own, depth - 1)
    end
  end
end

---What one load has under each id, as flat tables that can be compared.
---@param space IdSpace
---@param graph HeapGraph
---@param side "old"|"new"
---@return table<integer, table> profiles
---@return table<integer, Node> items The objects that are also held somewhere else.
local function read_profiles(space, graph, side)
  local profiles, items = {}, {}
  local function add(id, prefix, value, field)
    local number, node = serial(id), graph.nodes[value]
    if not number then return end
    if type(id) == "string" then space.numbering.prefixes[string.match(id, "^(.-)%d+$")] = true end
    profiles[number] = profiles[number] or {}
    describe(profiles[number], prefix, value, graph, number, 2)
    if field then profiles[number][prefix .. "." .. field] = nil end
    if node and node.parent and node.parent.kind == "cell" then items[number] = node end
  end
  for index, node in ipairs(space.tables) do
    for key, value in next, (side == "old" and node.match or node).fields do
      add(key, "t" .. index, value, space.groups[1] and space.groups[1].field)
    end
  end
  for index, group in ipairs(space.groups) do
    for key, value in next, (side == "old" and group.node.match or group.node).fields do
      local item = graph.nodes[value] or graph.nodes[key]
      if item then add(item.fields[group.field], "g" .. index, item.object, group.field) end
    end
  end
  return profiles, items
end

---Whether the source uses a name for the ids of this space.
---@param space IdSpace
---@param name string
---@return boolean
local function is_id_holder(space, name)
  local code, counter = source_text.new, space.counter
  if id_spaces.is_id_name(name) then return true end
  for _, node in ipairs(space.tables) do
    if code:indices_of(collections.name_of(node))[name] then return true end
  end
  local stores =
    { "@ = {? ([%w_.:]+)", "@%[[^%]]*%] = ([%w_.:]+)", "insert%( [%w_.]-@ , ([%w_.:]+)" }
  for source in next, code:names(name, table.unpack(stores)) do
    if id_spaces.is_id_name(source) then return true end
    if counter and (source == counter.name or code:raises(source, counter.name)) then
      return true
    end
  end
  return false
end

---What the variables that hold ids say each id of the new load was.
---@param space IdSpace
---@param new HeapGraph
---@return table<integer, integer>
local function origins_by_variable(space, new)
  local origins = {}
  for _, cell in pairs(new.variables) do
    local was, now = cell.match and cell.match.fields.value, cell.fields.value
    local is_counter = space.counter and space.counter.node == cell
    if math.type(was) and math.type(now) and not is_counter and is_id_holder(space, cell.key) then
      origins[now] = was
    end
  end
  return origins
end

---Works out which id of the base each id of the new load was.
---@param space IdSpace
---@param old HeapGraph
---@param new HeapGraph
---@return table<integer, integer> origins
---@return ByLoad hashes Of each id's profile.
---@return integer lowest
local function find_origins(space, old, new)
  local was, old_items = read_profiles(space, old, "old")
  local now, new_items = read_profiles(space, new, "new")
  local lowest = math.min(space.tops.old, space.tops.new) + 1
  for _, profiles in ipairs { was, now } do
    for number in next, profiles do
      if number > space.tops.new - MOST_IDS then lowest = math.min(lowest, number) end
    end
  end
  local shift, olds, news, known, places = lowest - 1, {}, {}, {}, {}
  for number = lowest, space.tops.old do
    olds[number - shift] = host.scan(was[number] or NONE)
    if old_items[number] then places[old_items[number]] = number - shift end
  end
  for number = lowest, space.tops.new do
    news[number - shift] = host.scan(now[number] or NONE)
    known[number - shift] = new_items[number] and places[new_items[number].match]
  end
  local hints = origins_by_variable(space, new)
  diff.pair_edited(#olds, #news, diff.pair_equal(olds, news, known), function(i, j)
    local overlap = diff.overlap(was[i + shift] or NONE, now[j + shift] or NONE)
    return overlap + (hints[j + shift] == i + shift and 1 or 0)
  end)
  local origins = {}
  for j, i in next, known do
    origins[j + shift] = i + shift
  end
  local hashes = { old = table.move(olds, 1, #olds, lowest, {}) }
  hashes.new = table.move(news, 1, #news, lowest, {})
  return origins, hashes, lowest
end

---The new nodes of all the tables that hold the space's ids.
---@param space IdSpace
---@return Node[]
local function holders_of(space)
  local nodes = host.copy(space.tables)
  for _, group in ipairs(space.groups) do
    nodes[#nodes + 1] = group.node
  end
  return nodes
end

---Whether the game depends on its present numbering. If not, it can simply take the source's.
---@param space IdSpace
---@param origins table<integer, integer>
---@param play PlayChanges
---@return boolean
local function is_in_use(space, origins, play)
  if space.counter and space.counter.live ~= space.counter.old then return true end
  for _, node in ipairs(holders_of(space)) do
    for _, key in ipairs(host.differences(node.match.fields, node.match.object) or NONE) do
      if node.match.fields[key] == nil then return true end
    end
  end
  local moved = {}
  for number, origin in next, origins do
    moved[origin] = number ~= origin or nil
  end
  if not next(moved) then return false end
  if next(space.numbering.prefixes) then return true end
  for _, stored in ipairs(play:stored_numbers()) do
    if moved[stored.value] then return true end
  end
  return false
end

---@param space IdSpace
---@return integer
local function highest_in_game(space)
  if space.counter then return space.counter.live - space.offset end
  local top = 0
  for _, node in ipairs(space.tables) do
    for key in next, node.match.object do
      top = math.max(top, serial(key) or 0)
    end
  end
  for _, group in ipairs(space.groups) do
    for _, item in next, group.node.match.object do
      top = math.max(top, type(item) == "table" and serial(rawget(item, group.field)) or 0)
    end
  end
  return top
end

---Gives each id of the new load its number in the game.
---@param space IdSpace
---@param origins table<integer, integer>
---@param hashes ByLoad
---@param lowest integer
local function assign(space, origins, hashes, lowest)
  local numbering, top = space.numbering, highest_in_game(space)
  local before, after, kept = numbering.live, host.copy(numbering.live), {}
  for number = lowest, space.tops.old do
    after[number] = nil
  end
  for number = lowest, space.tops.new do
    local origin, live = origins[number], numbering.retired[hashes.new[number]]
    if origin then
      live, kept[origin] = before[origin] or origin, true
    elseif live then
      numbering.retired[hashes.new[number]] = nil
    else
      live, top = top + 1, top + 1
    end
    after[number] = live ~= number and live or nil
  end
  space.deleted = {}
  for number = space.tops.old, lowest, -1 do
    local live = before[number] or number
    -- Taking back the newest id leaves the counter as it was before that id was added.
    if not kept[number] and live == top then
      top = top - 1
    elseif not kept[number] then
      space.deleted[live], numbering.retired[hashes.old[number]] = true, live
    end
  end
  space.maps, space.top, numbering.live = { old = before, new = after }, top, after
end

---@param space IdSpace
---@param value any
---@param side "old"|"new"
---@param is_id boolean Whether a number here is an id. A string shows that by itself.
---@return any
local function translate(space, value, side, is_id)
  local map = space.maps[side]
  if math.type(value) == "integer" then return is_id and map[value] or value end
  local number = map[serial(value)]
  if not number then return value end
  local prefix, digits = string.match(value, "^(.-)(%d+)$")
  if not space.numbering.prefixes[prefix] then return value end
  return prefix
    .. string.format(string.find(digits, "^0") and "%0" .. #digits .. "d" or "%d", number)
end

---A node's fields in the game's numbering, or nil if they are the same.
---@param space IdSpace
---@param node Node
---@param side "old"|"new"
---@return table?
local function translate_fields(space, node, side)
  local names, map = space.numbering.names, space.maps[side]
  local keyed = id_tables[(side == "new" and node.match or node).object]
    and numberings[(side == "new" and node.match or node).object] == space.numbering
  local fields, any = {}, false
  for key, value in next, node.fields do
    local name = node.kind == "cell" and node.key or key
    if type(name) ~= "string" then name = collections.name_of(node) end
    local is_id = math.type(value) == "integer" and map[value] and name ~= nil
    if is_id and names[name] == nil then names[name] = is_id_holder(space, name) end
    -- A number that both loads agree on is not one that has shifted.
    local agreed = node.match and rawequal(node.match.fields[key], value) and not space.fields[key]
    local new_key = translate(space, key, side, keyed)
    fields[new_key] = translate(space, value, side, is_id and names[name] and not agreed)
    any = any or not rawequal(new_key, key) or not host.identical(fields[new_key], value)
  end
  return any and fields or nil
end

---Deleting an id leaves a hole in its table, which a loop over that table may not survive.
---@param space IdSpace
---@param edits Edit[]
local function refuse_holes(space, edits)
  local code, unsafe = source_text.new, nil
  for _, node in ipairs(next(space.deleted) and space.tables or NONE) do
    local name, counter = collections.name_of(node), space.counter
    local looped = code:needs_sequence(name) or counter and code:has(counter.name, "= 1 , [%w_.]-@")
    local never_cleared = not code:has(name, "@%[[^%]]*%] = nil")
    if looped and never_cleared and collections.length(node.match.object) then unsafe = node end
  end
  if not unsafe then return end
  for _, node in ipairs(space.tables) do
    for number in next, space.deleted do
      node.match.fields[number] = nil
    end
    heap_graph.rescan(node.match)
  end
  edits[#edits + 1] = { node = unsafe, holder = unsafe.match.object, problem = "leaves_hole" }
end

---Whether the game has a numbering of its own.
---@return boolean
function ids.are_renumbered() return next(numberings) ~= nil end

---Whether the edit may have changed any ids.
---@param old HeapGraph
---@param new HeapGraph
---@return boolean
function ids.are_affected(old, new)
  for _, space in ipairs(id_spaces.find(old, new, id_tables, numberings)) do
    if space.counter then return true end
  end
  return false
end

---The spaces in which the game keeps a numbering of its own, with that brought up to date.
---@param old HeapGraph
---@param new HeapGraph
---@param play PlayChanges
---@return IdSpace[]
local function renumber(old, new, play)
  local spaces, done = {}, {}
  for _, space in ipairs(id_spaces.find(old, new, id_tables, numberings)) do
    local known
    for _, node in ipairs(holders_of(space)) do
      known = known or numberings[node.match.object]
    end
    space.numbering = known or { live = {}, retired = {}, prefixes = {}, names = {} }
    local origins, hashes, lowest = find_origins(space, old, new)
    if not done[known] and (known or is_in_use(space, origins, play)) then
      assign(space, origins, hashes, lowest)
      spaces[#spaces + 1], done[space.numbering] = space, true
    end
  end
  for _, numbering in pairs(numberings) do
    if not done[numbering] then
      local maps = { old = numbering.live, new = numbering.live }
      spaces[#spaces + 1], done[numbering] =
        { numbering = numbering, maps = maps, tables = {}, groups = {}, deleted = {} }, true
    end
  end
  return spaces
end

---Translates both graphs into the game's numbering. It changes nothing in the game. If it returns
---anything, the graphs must be matched again.
---@param old HeapGraph
---@param new HeapGraph Matched with `old`.
---@param play PlayChanges
---@param edits Edit[] It gets the deletions that are refused.
---@return table<Node, table>? rewritten The new nodes that have changed, with their fields before.
function ids.translate(old, new, play, edits)
  local spaces, rewritten = renumber(old, new, play), {}
  for _, space in ipairs(spaces) do
    space.fields = {}
    for _, node in ipairs(holders_of(space)) do
      numberings[node.match.object] = space.numbering
    end
    for _, node in ipairs(space.tables) do
      id_tables[node.match.object], node.by_id, node.match.by_id = true, true, true
    end
    for _, group in ipairs(space.groups) do
      space.numbering.names[group.field], space.fields[group.field] = true, true
    end
    local translated = {}
    for side, graph in pairs { old = old, new = new } do
      for _, node in ipairs(graph.list) do
        translated[node] = heap_graph.MUTABLE[node.kind] and translate_fields(space, node, side)
          or nil
        if translated[node] and side == "new" then
          rewritten[node] = rewritten[node] or node.fields
        end
      end
    end
    for node, fields in next, translated do
      node.fields = fields
      heap_graph.rescan(node)
    end
    local counter = space.counter
    if counter then
      counter.node.is_counter, counter.node.match.fields[counter.key] = true, counter.live
      counter.node.fields[counter.key] = space.top + space.offset
    end
    refuse_holes(space, edits)
  end
  return spaces[1] and rewritten
end

---Writes the game's ids into the objects that the new load adds to the game.
---@param rewritten table<Node, table>
function ids.apply(rewritten)
  for node, before in next, rewritten do
    local keys = not node.match and host.differences(before, node.fields)
    if keys then heap_graph.write(node, keys, node.fields) end
  end
end

return ids
