-- Keeps the walls of maps right through a reload.
--
-- A reload merges a map's tiles and its bodies separately. So where the game and the edit have both
-- changed a map, its bodies may fit neither, and they are then made to fit the merged tiles. This
-- also follows where each map is: the shadow load, and the calls that are run again, add maps to
-- worlds that only stand for the game's.
local changes = require "helpers.map_changes"
local host = require "host"
local sources = require "reload.sources"
local walls = require "helpers.map_walls"

local maps = {}

---A map as it was before the reload.
---@class MapBefore
---@field copy table
---@field is_own boolean
---@field placement Placement
---@field world rt.World
---@field bodies table<integer, Box|true> By walls.identity. For a box, it says where that was.

local game_placements ---@type table<rt.Map, Placement>
local before ---@type table<rt.Map, MapBefore>
local sorted ---@type table<rt.World, table> What `bodies_by_map` has found.

---Sorts a world's bodies by their maps, once however many maps the world holds.
---@param world rt.World
---@return table<any, rt.Body[]>
local function bodies_by_map(world)
  if sorted[world] then return sorted[world] end
  local lists = {}
  for _, body in ipairs(world:bodies()) do
    local map = type(body.data) == "table" and rawget(body.data, "map")
    if host.stamp(map) > 0 then
      lists[map] = lists[map] or {}
      table.insert(lists[map], body)
    end
  end
  sorted[world] = lists
  return lists
end

---@param map rt.Map
---@param placement Placement
---@param visit fun(body: rt.Body, identity: integer)
local function for_each_body(map, placement, visit)
  for _, body in ipairs(bodies_by_map(placement.world)[map] or {}) do
    if not body.removed and walls.is_of(body, map, placement) then
      visit(body, walls.identity(body.shape, body))
    end
  end
end

---@param placement Placement
---@return boolean
local function is_from_play(placement) return host.stamp(placement) >= host.STAMP_PLAY end

---A world that the game has dropped can be finalized, and yet be found here, until its map is
---collected too.
---@param world rt.World
---@return boolean
local function is_usable(world) return (pcall(host.physics.fields, world)) end

---Call it before the shadow load.
function maps.begin()
  game_placements, before, sorted = walls.placements, {}, {}
  walls.placements = setmetatable({}, { __mode = "k" })
end

---Call it before any of the edit is applied, if the edit could change a map.
function maps.remember()
  for map, placement in pairs(game_placements) do
    local world, bodies = placement.world, {}
    -- The edit may have the load change a map that play has added.
    if world and (changes.is_own(map) or is_from_play(placement)) and is_usable(world) then
      for_each_body(map, placement, function(body, identity)
        bodies[identity] = not body.w or { x = body.x, y = body.y, w = body.w, h = body.h }
      end)
      before[map] = {
        copy = changes.copy(map),
        is_own = changes.is_own(map),
        placement = placement,
        world = world,
        bodies = bodies,
      }
    end
  end
end

---@param swaps table From the objects of new runs to the game's.
function maps.follow(swaps)
  for map, placement in pairs(host.copy(walls.placements)) do
    placement.world = swaps[placement.world] or placement.world
    walls.placements[map] = nil
    walls.placements[swaps[map] or map] = placement
  end
end

---@param seen table<any, boolean>
local function adopt_placements(seen)
  for map, new in pairs(walls.placements) do
    local old = game_placements[map]
    local is_vacant = not old or not old.world or not seen[old.world]
    local is_same = old and old.world == new.world and (is_from_play(new) or not is_from_play(old))
    if new.world and seen[new.world] and (is_vacant or is_same) then game_placements[map] = new end
  end
  walls.placements = game_placements
end

---The walls that the map had, but whose bodies the game had removed, as it does a coin's.
---@param was MapBefore
---@param edited SourceChanges
---@return table<integer, true> By walls.identity.
local function find_removed(was, edited)
  sources.show_earlier(edited)
  local all = host.map_walls(was.copy, was.placement.x, was.placement.y)
  sources.show_earlier(nil)
  local lacking, pieces, removed = {}, host.copy(was.bodies), {}
  for _, wall in ipairs(all) do
    local identity = walls.identity(wall.shape, wall.options)
    lacking[identity], pieces[identity] = not was.bodies[identity] and wall or nil, nil
  end
  -- A box may also be lacking because digging has cut up its area in another way.
  local scratch = host.rt.physics.world()
  for _, piece in next, pieces do
    if piece ~= true then scratch:box(piece) end
  end
  for identity, wall in next, lacking do
    removed[identity] = true
    local near = wall.shape == "box" and scratch:query_rect(wall.x, wall.y, wall.w, wall.h)
    for _, piece in ipairs(near or {}) do
      if walls.has_area(walls.overlap(piece, wall)) then removed[identity] = nil end
    end
  end
  return removed
end

---@param map rt.Map
---@param was MapBefore
---@param edited SourceChanges
local function repair(map, was, edited)
  local placement, old = game_placements[map], was.placement
  local world = assert(placement.world)
  local has_moved = world ~= was.world or placement.x ~= old.x or placement.y ~= old.y
  if not has_moved and not edited.data and changes.are_equal(map, was.copy) then return end
  if has_moved and old.world then for_each_body(map, old, function(body) body:remove() end) end

  local all, wanted, needless = host.map_walls(map, placement.x, placement.y), {}, {}
  local identities = {}
  for i, wall in ipairs(all) do
    identities[i] = walls.identity(wall.shape, wall.options)
    wanted[identities[i]] = (wanted[identities[i]] or 0) + 1
  end
  for_each_body(map, placement, function(body, identity)
    wanted[identity] = (wanted[identity] or 0) - 1
    if wanted[identity] < 0 then needless[#needless + 1] = body end
  end)
  for _, body in ipairs(needless) do
    body:remove()
  end
  local removed
  for i, wall in ipairs(all) do
    local identity = identities[i]
    if wanted[identity] > 0 then
      wanted[identity], removed = wanted[identity] - 1, removed or find_removed(was, edited)
      if not removed[identity] then world[wall.shape](world, wall.options) end
    end
  end
end

---Whether an edit went to the body of a tile that `finish` has made right in any case.
---@param object any
---@return boolean
function maps.has_repaired(object)
  local data = host.physics.kind(object) == "body" and host.physics.fields(object).data or object
  return type(data) == "table" and before[rawget(data, "map") or false] ~= nil
end

---@param seen table<any, boolean> True for what the game holds.
---@param edited SourceChanges
function maps.finish(seen, edited)
  adopt_placements(seen)
  sorted = {}
  for map, was in pairs(before) do
    if (was.is_own or changes.is_own(map)) and seen[game_placements[map].world] then
      repair(map, was, edited)
    else
      before[map] = nil
    end
  end
end

---Lets go of the game's objects, once the report is written.
function maps.forget()
  before, sorted = {}, {}
end

return maps
