-- Finds the game's own object for each product of a call that has been run again.
--
-- If the run made exactly as many objects as the recorded call did, the nth of one is the nth of
-- the other, and stamps tell which that is. If not, as when the first call filled a cache, the
-- objects are matched by where they are held and what they hold.
local calls = require "reload.calls"
local host = require "host"
local match = require "reload.match"

local physics, stamp = host.physics, host.stamp

local products = {}

---How a record stands after an edit has been merged into what it made.
---@class Revised
---@field product_count integer That the present code makes.
---@field callees table<integer, true> As in a TracedRun. The journal has those of the first code.
---@field removed? Removed[] What the last edit took away.
---@field stamps? table<integer, integer> Of the game's object for each of them, if they have moved.

---The game's object for each node of the outcome's graph, or false.
---@param record Record
---@param revised Revised?
---@param outcome Outcome
---@param objects table<integer, any>
---@return any[]? found Nil if the objects do not fit after all.
function products.by_order(record, revised, outcome, objects)
  local found, stamps = {}, revised and revised.stamps
  for i, node in ipairs(outcome.graph and outcome.graph.list or {}) do
    local offset, object = stamp(node.object) - outcome.first_stamp, nil
    if offset < outcome.product_count and node.kind ~= "cell" then
      object = objects[stamps and (stamps[offset] or 0) or record.first_stamp + offset]
    end
    if object and type(object) ~= type(node.object) then return nil end
    found[i] = object or false
  end
  return found
end

---The roots of an outcome, as they are in the game.
---@param record Record
---@param outcome Outcome
---@param objects table<integer, any>
---@return Roots
local function live_roots(record, outcome, objects)
  local function is_product(value)
    return stamp(value) >= record.first_stamp and stamp(value) < record.end_stamp
  end
  local roots = { results = { objects[record.result] }, deposits = {}, members = {} }
  for holder in next, outcome.roots.deposits do
    local deposit = { items = {}, entries = {} }
    local fields = type(holder) == "table" and holder
      or type(holder) == "function" and { value = holder() }
      or physics.fields(holder)
    for key, value in pairs(host.copy(fields)) do
      if is_product(value) and math.type(key) == "integer" then
        table.insert(deposit.items, value)
      end
      if is_product(value) or is_product(key) then deposit.entries[key] = value end
    end
    deposit.others, roots.deposits[holder] = host.copy(deposit.items), deposit
  end
  for world in next, outcome.roots.members do
    roots.members[world] = {}
    for _, member in ipairs(physics.bodies(world)) do
      if is_product(member) then table.insert(roots.members[world], member) end
    end
  end
  return roots
end

---As `by_order`.
---@param record Record
---@param outcome Outcome
---@param objects table<integer, any>
---@return any[]
function products.by_likeness(record, outcome, objects)
  if not outcome.graph then return {} end
  local made = calls.capture(outcome.roots, outcome.first_stamp)
  local roots = live_roots(record, outcome, objects)
  -- The tables of the roots must fall within the graph's range of stamps.
  local function admit(group, depth)
    host.journal.set_stamp(group, record.first_stamp)
    for _, inner in next, depth > 0 and group or {} do
      admit(inner, depth - 1)
    end
  end
  admit(roots.results, 0)
  admit(roots.members, 1)
  admit(roots.deposits, 2)
  host.journal.set_stamp(roots, record.first_stamp)
  local live = calls.capture(roots, record.first_stamp, record.end_stamp - 1)
  match.run(live, made, { { live.root, made.root } })
  local found = {}
  for i, node in ipairs(outcome.graph.list) do
    local partner = node.kind ~= "cell" and made.nodes[node.object].match
    local object = partner and partner.object
    found[i] = object and rawequal(objects[stamp(object)], object) and object or false
  end
  return found
end

---The list with which the game has replaced one that the call made, as it does when it filters one.
---@param node Node Of the old run, with no object in the game.
---@param outcome Outcome
---@param live_of table The game's objects for the nodes before it.
---@return table?
function products.successor(node, outcome, live_of)
  local parent = node.parent
  if not parent or not node.length or node.meta or node.length > 0 and not node.links then
    return nil
  end
  local holder = live_of[parent.object]
  if parent.key == "entries" and rawequal(parent.parent.parent.object, outcome.roots.deposits) then
    holder = parent.parent.key
  end
  local list = type(holder) == "function" and node.key == "value" and holder()
    or type(holder) == "table" and type(node.key) == "string" and rawget(holder, node.key)
  return type(list) == "table"
      and not debug.getmetatable(list)
      and (rawlen(list) > 0 or not next(list))
      and list
    or nil
end

---@param node Node
---@return fun(): any
local function held_by(node)
  local i, links = 0, node.links or {}
  return function()
    i = i + 1
    return links[i] and node.fields[links[i]]
  end
end

---The objects that only the new code makes, and that belong to products which the game has dropped:
---an enemy that is dead must not gain a shield.
---@param outcome Outcome Of the new run, matched with the old one.
---@param live_of table The game's object for each of the old run's.
---@return table<any, true>
function products.orphans(outcome, live_of)
  local graph = outcome.graph
  if not graph then return {} end
  local owner_lives = {} ---@type table<Node, boolean>
  local function spread(node, lives)
    for value in held_by(node) do
      local held = graph.nodes[value]
      if held and not held.match and owner_lives[held] ~= true and owner_lives[held] ~= lives then
        owner_lives[held] = lives
        spread(held, lives)
      end
    end
  end
  local is_dropped = {}
  for _, node in ipairs(graph.list) do
    local is_product = stamp(node.object) < outcome.first_stamp + outcome.product_count
    if node.match and is_product then
      local live = live_of[node.match.object]
      is_dropped[node.object] = not live or node.kind == "body" and live.removed
      spread(node, not is_dropped[node.object])
    end
  end
  local orphans = {}
  for _, node in ipairs(graph.list) do
    local is_orphan = owner_lives[node] == false
    for value in held_by(not node.match and owner_lives[node] == nil and node or {}) do
      is_orphan = is_orphan or is_dropped[value]
    end
    orphans[node.object] = is_orphan or nil
  end
  return orphans
end

---An object of the game's that the new code no longer makes.
---@class Removed
---@field object any
---@field likeness string Of the product that it was.

---@param node Node
---@return string
local function likeness_of(node)
  return node.kind .. node.digest .. (type(node.key) == "string" and node.key or "")
end

---@param old HeapGraph Of the old run, matched with the new one.
---@param live_of table
---@return Removed[]?
function products.removed(old, live_of)
  local removed = {}
  for _, node in ipairs(old.list) do
    local object = not node.match and node.kind ~= "cell" and live_of[node.object]
    removed[#removed + 1] = object and { object = object, likeness = likeness_of(node) } or nil
  end
  return removed[1] and removed or nil
end

---When an edit is taken back, what it removed returns as play left it, and not as new.
---@param removed Removed[]?
---@param new HeapGraph Of the new run, matched with the old one.
---@return table revived The game's object for some of those that only the new code makes.
function products.revive(removed, new)
  local waiting, revived = {}, {}
  for _, each in ipairs(removed or revived) do
    waiting[each.likeness] = waiting[each.likeness] or {}
    table.insert(waiting[each.likeness], each.object)
  end
  for _, node in ipairs(removed and new.list or {}) do
    local equals = not node.match and waiting[likeness_of(node)]
    revived[node.object] = equals and table.remove(equals, 1) or nil
  end
  return revived
end

return products
