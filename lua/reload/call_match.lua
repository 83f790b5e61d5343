-- Pairs the products of a call's old run with those of its new run. It adds what is known about two
-- runs of one call to the matching that loads use.
local host = require "host"
local match = require "reload.match"

local stamp = host.stamp

local call_match = {}

---The old run saw the game's functions before they got their new code, and the new run after.
---@param graph HeapGraph Of the old run.
---@param replaced table<function, function>
local function update_functions(graph, replaced)
  for _, node in ipairs(graph.list) do
    for _, key in ipairs(node.links or {}) do
      local value = node.fields[key]
      if type(value) == "function" and not graph.nodes[value] then
        node.fields[key] = replaced[value] or value
      end
    end
  end
end

---The product that a run stored in a field of an older object.
---@param outcome Outcome
---@param holder any
---@param key any
---@return Node?
local function deposited(outcome, holder, key)
  local deposit = outcome.roots.deposits[holder]
  return deposit and outcome.graph.nodes[deposit.entries[key]]
end

---Pairs the objects that were made at the same point of the two runs, and are held in the same way.
---@param before Outcome
---@param after Outcome
---@param known { [1]: Node?, [2]: Node? }[]
local function pair_in_order(before, after, known)
  local by_offset = {}
  for _, node in ipairs(before.graph.list) do
    if node.kind ~= "cell" then by_offset[stamp(node.object) - before.first_stamp] = node end
  end
  for _, node in ipairs(after.graph.list) do
    local offset = stamp(node.object) - after.first_stamp
    local old = offset < after.product_count and node.kind ~= "cell" and by_offset[offset]
    if old and old.key == node.key then known[#known + 1] = { old, node } end
  end
end

---A coroutine that the game holds is never replaced, however far the new run has taken its own.
---@param old HeapGraph
---@param new HeapGraph
local function pair_coroutines(old, new)
  for _, kind in ipairs { "thread", "native" } do
    local sides = { {}, {} }
    for side, graph in ipairs { old, new } do
      for _, node in ipairs(graph.list) do
        if node.kind == kind and not node.match then table.insert(sides[side], node) end
      end
    end
    for i, node in ipairs(#sides[1] == #sides[2] and sides[1] or {}) do
      node.match, sides[2][i].match = sides[2][i], node
    end
  end
end

---Sets the `match` of the nodes. Both runs must have graphs.
---@param job Job
---@param after Outcome
---@param tally Tally
function call_match.run(job, after, tally)
  local before = job.outcome
  local old, new = assert(before.graph), assert(after.graph)
  update_functions(old, tally.replaced)
  local known = { { old.root, new.root } } ---@type { [1]: Node?, [2]: Node? }[]
  if job.place.site.stop == 0 then
    known[2] = { old.nodes[before.results[1]], new.nodes[after.results[1]] }
  end
  for _, edit in ipairs(tally.moves) do
    local from, to = edit.moved.from, edit.moved.to
    known[#known + 1] =
      { deposited(before, from.holder.object, from.key), deposited(after, edit.holder, to.key) }
  end
  if tally.keeps_order and before.product_count == after.product_count then
    pair_in_order(before, after, known)
  end
  match.run(old, new, known)
  pair_coroutines(old, new)
end

return call_match
