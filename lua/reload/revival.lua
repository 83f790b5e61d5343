-- Brings back what a recent edit deleted, with the state that it had, if the source has it again.
-- Commenting an enemy out and in again then leaves the game as it was.
local heap_graph = require "reload.heap_graph"
local similarity = require "reload.similarity"

local revival = {}

local MOST_SAVES = 8 -- For how many merges a deleted object is remembered.
local MOST_NODES = 5000
local NONE = {}

---An object that the source has deleted.
---@class Deleted
---@field node Node
---@field holder any The game's object that held it.
---@field age integer In merges.
---@field was_gone boolean The game had already taken it out of its list or its world.

---@param node Node
---@return boolean
local function is_gone(node)
  if node.kind == "body" then return heap_graph.get(node, "removed") == true end
  if not math.type(node.key) or node.parent.kind ~= "table" then return false end
  for _, value in next, node.parent.object do
    if rawequal(value, node.object) then return false end
  end
  return true
end

---The objects that this merge deletes, and those of earlier merges that are still remembered.
---It must be called before the merge is applied.
---@param old HeapGraph
---@param earlier Deleted[]
---@return Deleted[]
function revival.find_deleted(old, earlier)
  local deleted, unmatched = {}, 0
  for _, each in ipairs(earlier) do
    each.age = each.age + 1
    if each.age < MOST_SAVES and not each.node.match then deleted[#deleted + 1] = each end
  end
  for _, node in ipairs(old.list) do
    if node.number and not node.match then unmatched = unmatched + 1 end
  end
  for _, node in ipairs(unmatched <= MOST_NODES and old.list or NONE) do
    local parent = node.parent
    if
      (node.kind == "table" or node.kind == "body")
      and not node.match
      and parent
      and parent.match
    then
      deleted[#deleted + 1] =
        { node = node, holder = parent.object, age = 0, was_gone = is_gone(node) }
    end
  end
  return deleted
end

---Keeps an item that the game had dropped from coming back to life, by counting it in the base.
---@param node Node
---@param old HeapGraph
---@param holder Node
local function keep_gone(node, old, holder)
  for _, world in ipairs(node.kind == "body" and old.worlds or NONE) do
    if world == holder or #old.worlds == 1 then table.insert(world.bodies, node.object) end
  end
  if holder.length then
    holder.fields[holder.length + 1] = node.object
    heap_graph.rescan(holder)
  end
end

---Matches the objects that the new load adds with equal ones that were deleted from the same place.
---@param old HeapGraph It has the nodes of the deleted objects.
---@param new HeapGraph
---@param matcher Matcher
---@param deleted Deleted[]
function revival.match(old, new, matcher, deleted)
  if not deleted[1] then return end
  local scorer, waiting = similarity.scorer(old, new, matcher.pairs_made), {}
  for i = #deleted, 1, -1 do
    local signature = scorer.signature(deleted[i].node)
    waiting[signature] = waiting[signature] or {}
    table.insert(waiting[signature], deleted[i])
  end
  local revived = {}
  for _, node in ipairs(new.list) do
    local holder = not node.match and node.parent and node.parent.match
    for _, each in ipairs(holder and waiting[scorer.signature(node)] or NONE) do
      if holder and rawequal(each.holder, holder.object) and matcher:pair(each.node, node) then
        revived[each] = holder
        break
      end
    end
  end
  matcher:finish()
  for each, holder in pairs(revived) do
    if each.was_gone then
      keep_gone(each.node, old, holder)
      for _, key in ipairs(each.node.links or NONE) do
        local part = old.nodes[each.node.fields[key]]
        if part and part.kind == "body" and part.match then keep_gone(part, old, part) end
      end
    end
  end
end

return revival
