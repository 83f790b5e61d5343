-- Measures how similar an object of the base is to an object of the new load.
local definitions = require "reload.definitions"
local host = require "host"
local heap_graph = require "reload.heap_graph"

local hash, identical = host.hash, host.identical

local similarity = {}

local SPREAD = 0x2545f4914f6cdd1d -- An odd number, to spread bits upward.
local SIGNATURE_DEPTH = 4
local SCORE_DEPTH = 2
local MOST_FIELDS_SCORED = 40

-- Fields that usually say what a thing is, rather than how it is.
local IDENTIFYING_FIELDS = { "kind", "type", "class", "name", "shape", "layer", "sensor" }

---@class Scorer
---@field compatible fun(old: Node, new: Node): boolean Whether they may be matched at all.
---@field signature fun(node: Node): integer Equal for equal content.
---@field score fun(old: Node, new: Node): number From 0 to 1.
---@field differ_in_kind fun(old: Node, new: Node): boolean

---@param old Definition?
---@param new Definition?
---@return boolean
local function may_succeed(old, new)
  local latest = definitions.latest(old)
  if latest then return latest == new end
  return not (new and new.previous)
end

---A scorer caches signatures, so they take account only of the first `pairs_made` matches.
---@param base HeapGraph
---@param new HeapGraph
---@param pairs_made integer
---@return Scorer
function similarity.scorer(base, new, pairs_made)
  local base_nodes, new_nodes = base.nodes, new.nodes
  local memos = {}
  for depth = 1, SIGNATURE_DEPTH do
    memos[depth] = {}
  end

  local function compatible(old, fresh)
    local kind = old.kind
    if kind ~= fresh.kind then return false end
    if kind == "function" then return may_succeed(old.definition, fresh.definition) end
    if kind == "table" then return true end
    if kind == "body" then
      if old.fields.member ~= fresh.fields.member then return false end
      return old.digest == fresh.digest or old.fields.removed == fresh.fields.removed
    end
    if kind == "opaque" then
      local same_type = debug.getmetatable(old.object) == debug.getmetatable(fresh.object)
      return same_type and old.digest == fresh.digest
    end
    if kind ~= "thread" and kind ~= "native" then return true end
    -- Neither can be edited, so it stays only while it is made from the same thing.
    local key = kind == "thread" and "function 1" or "upvalue 1"
    local a, b = base_nodes[old.fields[key]], new_nodes[fresh.fields[key]]
    if kind == "native" and old.digest ~= fresh.digest then return false end
    if a and b then return compatible(a, b) end
    return identical(old.fields[key], fresh.fields[key])
  end

  local sign

  local function sign_value(value, depth)
    local node = base_nodes[value] or new_nodes[value]
    if not node then return hash(value) end
    local number = node.match_number
    if number and number <= pairs_made then return number * SPREAD end
    return depth > 0 and sign(node, depth) or hash(node.kind)
  end

  function sign(node, depth)
    local links, meta, kind = node.links, node.meta, node.kind
    if not links and not meta and (kind == "table" or kind == "body") then return node.digest end
    local signature = memos[depth][node]
    if signature then return signature end
    signature = node.digest
    if meta then signature = signature + sign_value(meta, 0) * 5 end
    if kind == "function" then signature = signature + hash(definitions.latest(node.definition)) end
    for i = 1, links and #links or 0 do
      local key = links[i]
      local entry = sign_value(key, depth - 1) * 3 + sign_value(node.fields[key], depth - 1)
      signature = signature + (entry ~ entry >> 29) * SPREAD
    end
    for i = 1, kind == "world" and #node.bodies or 0 do
      signature = signature + sign_value(node.bodies[i], depth - 1)
    end
    memos[depth][node] = signature
    return signature
  end

  local sizes = {}
  local function size(node)
    sizes[node] = sizes[node] or heap_graph.size(node)
    return sizes[node]
  end

  local score

  -- Having the same key counts for half, and the same value for the rest.
  local function score_values(a, b, depth)
    if b == nil then return 0 end
    if identical(a, b) then return 1 end
    local old, fresh = base_nodes[a], new_nodes[b]
    if not (old and fresh) then return type(a) == type(b) and 0.5 or 0.25 end
    if old.match or fresh.match then return old.match == fresh and 1 or 0.4 end
    if depth == 0 or not compatible(old, fresh) then return 0.5 end
    return 0.5 + score(old, fresh, depth - 1) / 2
  end

  function score(old, fresh, depth)
    local total, scored, shared = 0, 0, 0
    for key, value in next, old.fields do
      local other = fresh.fields[key]
      total, scored = total + score_values(value, other, depth), scored + 1
      if other ~= nil then shared = shared + 1 end
      if scored == MOST_FIELDS_SCORED then break end
    end
    if scored == 0 then return next(fresh.fields) == nil and 1 or 0.3 end
    local share = scored < MOST_FIELDS_SCORED and 1 or scored / size(old)
    local only_new = math.max(size(fresh) * share - shared, 0)
    return total / (scored + only_new)
  end

  local function differ_in_kind(old, fresh)
    for _, key in ipairs(IDENTIFYING_FIELDS) do
      if
        score_values(old.fields[key], fresh.fields[key], 1) <= 0.5
        and (old.fields[key] ~= nil or fresh.fields[key] ~= nil)
      then
        return true
      end
    end
    local meta = base_nodes[old.meta]
    return meta ~= nil and meta.match ~= nil and meta.match.object ~= fresh.meta
  end

  return {
    compatible = compatible,
    differ_in_kind = differ_in_kind,
    signature = function(node) return sign(node, SIGNATURE_DEPTH) end,
    score = function(old, fresh)
      local result = score(old, fresh, SCORE_DEPTH)
      if old.kind == "function" then return 0.5 + result / 2 end
      return differ_in_kind(old, fresh) and result * 0.7 or result
    end,
  }
end

return similarity
