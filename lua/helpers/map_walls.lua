-- Keeps the bodies of a map's tiles in step with those tiles.
--
-- `add_to` merges neighbouring tiles into boxes. A tile that goes is cut out of its box, and a new
-- one joins the boxes beside it. No list of the bodies is kept: the world is asked for those at a
-- cell, and their `data` tells which are the map's (src/bindings/map/bodies.h). So the game and the
-- reloader are free to treat them as any other bodies.
local host = require "host"

local TOUCHING = 1e-4 -- In pixels.

---A body that a map's tiles ask for. `x`, `y`, `w` and `h` are the box around it.
---@class Wall: Box
---@field shape string
---@field options table For the world's method of that name.

---@class Box
---@field x number
---@field y number
---@field w number
---@field h number

---Where a map was last added.
---@class Placement
---@field world? rt.World Held weakly.
---@field x number
---@field y number

local walls = {}

local WEAK_KEYS, WEAK_VALUES = { __mode = "k" }, { __mode = "v" }

-- These are outside the game's state, so that adding a map changes nothing but the world.
---@type table<rt.Map, Placement>
walls.placements = setmetatable({}, WEAK_KEYS)

---@param map rt.Map
---@param world rt.World
---@param x number
---@param y number
function walls.note_placement(map, world, x, y)
  local placement = setmetatable({ world = world, x = x, y = y }, WEAK_VALUES)
  -- A call that a reload runs again would otherwise have this undone.
  local was_paused = host.reloadable and host.journal.pause(true)
  walls.placements[map] = placement
  if host.reloadable then host.journal.pause(was_paused) end
end

---Whether a body is one that the map's tiles made at that place. One that the game has set moving
---no longer counts.
---@param body rt.Body
---@param map rt.Map
---@param placement Placement
---@return boolean
function walls.is_of(body, map, placement)
  local data = body.data
  return type(data) == "table"
    and rawequal(rawget(data, "map"), map)
    and (rawget(data, "_x") or 0) == placement.x
    and (rawget(data, "_y") or 0) == placement.y
    and body.type == "static"
end

---@param value number
---@return integer
local function rounded(value) return math.floor(value * 1000 + 0.3183) end

---A hash that is equal for a wall and the body that was made of it.
---@param shape string
---@param thing table|rt.Body A wall's options, or a body.
---@return integer
function walls.identity(shape, thing)
  local MIX = 0x9e3779b97f4a7c15
  local hash = ((thing.data._kind or 0) * MIX + rounded(thing.x)) * MIX + rounded(thing.y)
  hash = (hash * MIX + rounded(thing.w or thing.r or 0)) * MIX + rounded(thing.h or 0)
  hash = (hash * MIX + rounded(thing.angle or 0)) * MIX + #shape
  local points = thing.points or {}
  for i = 1, #points, 2 do -- A sum, since the physics may list the corners in another order.
    local corner = (rounded(points[i]) * MIX + rounded(points[i + 1])) * MIX
    hash = hash + (corner ~ corner >> 29) * MIX
  end
  return hash
end

---The bodies that touch a box, and have the wall's layer, class and properties.
---@param map rt.Map
---@param placement Placement
---@param wall Wall
---@param box Box
---@return rt.Body[]
local function find_alike(map, placement, wall, box)
  local found = {}
  for _, body in ipairs(placement.world:query_rect(box.x - 1, box.y - 1, box.w + 2, box.h + 2)) do
    if walls.is_of(body, map, placement) and body.data._kind == wall.options.data._kind then
      found[#found + 1] = body
    end
  end
  return found
end

---The part that two boxes share. Where there is none, `w` or `h` is not positive.
---@param a Box|rt.Body
---@param b Box|rt.Body
---@return Box
function walls.overlap(a, b)
  local x, y = math.max(a.x, b.x), math.max(a.y, b.y)
  local right, bottom = math.min(a.x + a.w, b.x + b.w), math.min(a.y + a.h, b.y + b.h)
  return { x = x, y = y, w = right - x, h = bottom - y }
end

---@param box Box
---@return boolean
function walls.has_area(box) return box.w > TOUCHING and box.h > TOUCHING end

---@param world rt.World
---@param wall Wall Gives all but the place and the size.
---@param box Box
local function add_box(world, wall, box)
  if not walls.has_area(box) then return end
  local options = wall.options
  options.x, options.y, options.w, options.h = box.x, box.y, box.w, box.h
  world:box(options)
end

---Replaces a box by what is left above a hole, on each side of it, and below it.
---@param world rt.World
---@param wall Wall
---@param body rt.Body
---@param hole Box
local function cut(world, wall, body, hole)
  local x, y, w, h = body.x, body.y, body.w, body.h
  local right, bottom = hole.x + hole.w, hole.y + hole.h
  body:remove()
  add_box(world, wall, { x = x, y = y, w = w, h = hole.y - y })
  add_box(world, wall, { x = x, y = hole.y, w = hole.x - x, h = hole.h })
  add_box(world, wall, { x = right, y = hole.y, w = x + w - right, h = hole.h })
  add_box(world, wall, { x = x, y = bottom, w = w, h = y + h - bottom })
end

---@param a number
---@param b number
---@return boolean
local function near(a, b) return math.abs(a - b) < TOUCHING end

---@param map rt.Map
---@param placement Placement
---@param wall Wall
local function take_out(map, placement, wall)
  local world, bodies, holes = assert(placement.world), find_alike(map, placement, wall, wall), {}
  for i, body in ipairs(bodies) do
    if wall.shape == "box" and body.shape == "box" then
      holes[i] = walls.overlap(body, wall)
      if near(holes[i].w, wall.w) and near(holes[i].h, wall.h) then
        return cut(world, wall, body, holes[i])
      end
    elseif walls.identity(body.shape, body) == walls.identity(wall.shape, wall.options) then
      return body:remove()
    end
  end
  -- An earlier cut, for a tile of another height, has gone through this one.
  for i, hole in pairs(holes) do
    if walls.has_area(hole) then cut(world, wall, bodies[i], hole) end
  end
end

---Grows a box by the bodies that continue it along one axis, and removes those.
---@param box Box
---@param bodies rt.Body[]
---@param along "x"|"y"
local function join(box, bodies, along)
  local across, length, breadth = "y", "w", "h"
  if along == "y" then
    across, length, breadth = "x", "h", "w"
  end
  for _, body in ipairs(bodies) do
    local is_level = not body.removed
      and body.shape == "box"
      and near(body[across], box[across])
      and near(body[breadth], box[breadth])
    local is_before = is_level and near(body[along] + body[length], box[along])
    if is_before or is_level and near(box[along] + box[length], body[along]) then
      box[along], box[length] = math.min(box[along], body[along]), box[length] + body[length]
      body:remove()
    end
  end
end

---@param map rt.Map
---@param placement Placement
---@param wall Wall
local function put_in(map, placement, wall)
  local world = assert(placement.world)
  -- It is made first, so that an error in its properties comes before any neighbour is removed.
  local body = world[wall.shape](world, wall.options)
  if wall.shape ~= "box" then return end
  local box, neighbours = host.copy(wall), find_alike(map, placement, wall, wall)
  join(box, neighbours, "x")
  -- One-way boxes stay apart, since each has a top to stand on.
  if not wall.options.one_way then join(box, neighbours, "y") end
  if box.w == wall.w and box.h == wall.h then return end
  body:remove()
  add_box(world, wall, box)
end

---The walls of one list that are not in another.
---@param list Wall[]
---@param other Wall[]
---@return Wall[]
local function without(list, other)
  if not list[1] or not other[1] then return list end
  local is_in_other, rest = {}, {}
  for _, wall in ipairs(other) do
    is_in_other[walls.identity(wall.shape, wall.options)] = true
  end
  for _, wall in ipairs(list) do
    if not is_in_other[walls.identity(wall.shape, wall.options)] then rest[#rest + 1] = wall end
  end
  return rest
end

---Changes the bodies for a cell that is about to change.
---@param map rt.Map
---@param layer string
---@param column integer
---@param row integer
---@param old integer The cell as it is.
---@param new integer
function walls.follow(map, layer, column, row, old, new)
  local placement = walls.placements[map]
  local world = placement and placement.world -- Held here, so that it is not collected meanwhile.
  if not world then return end
  local before = host.map_cell_walls(map, placement.x, placement.y, layer, column, row, old)
  local after = host.map_cell_walls(map, placement.x, placement.y, layer, column, row, new)
  local gone, come = without(before, after), without(after, before)
  -- A trial, so that an error in a wall's properties comes before anything has changed.
  for _, wall in ipairs(#gone + #come > 1 and come or {}) do
    world[wall.shape](world, wall.options):remove()
  end
  for _, wall in ipairs(gone) do
    take_out(map, placement, wall)
  end
  for _, wall in ipairs(come) do
    put_in(map, placement, wall)
  end
end

return walls
