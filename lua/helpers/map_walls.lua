-- Keeps the bodies of a changeable map's tiles in step with those tiles.
--
-- Tiles merge into larger boxes only within a square chunk, so changing one tile concerns few
-- bodies. Each body is kept under a hash of its shape and properties, and one that a change leaves
-- as it was is not made again.
local host = require "host"

local CHUNK = 8 -- Cells on a side.

local methods = host.map_methods

---@alias MapChunk table<integer, rt.Body>

---@class MapWalls
---@field world rt.World
---@field x number Where the map is in the world.
---@field y number
---@field layers table<string, { chunks: table<string, MapChunk>, data: table }> By name.

local walls = {}

-- The maps whose walls have changed since `add_to`.
local changed = setmetatable({}, { __mode = "k" })

---Makes the bodies that the chunk around a cell lacks, and removes those that it should not have.
---@param map table
---@param name string The layer.
---@param column integer
---@param row integer
---@param made? rt.Body[] New bodies are added to it.
---@return MapChunk
local function update_chunk(map, name, column, row, made)
  local state = map._walls ---@type MapWalls
  local layer = state.layers[name] or { chunks = {}, data = {} }
  state.layers[name] = layer
  local left, top = column - column % CHUNK, row - row % CHUNK
  local place = left .. "," .. top
  local chunk, wanted = layer.chunks[place] or {}, {}
  for key, body in next, chunk do
    if body.removed then chunk[key] = nil end
  end
  local list = host.map_walls(map, name, left, top, CHUNK, chunk, layer.data)
  for i = 1, #list, 3 do
    local key, shape, options = list[i], list[i + 1], list[i + 2]
    wanted[key] = true
    if not chunk[key] then
      options.x, options.y = options.x + state.x, options.y + state.y
      chunk[key] = state.world[shape](state.world, options)
      if made then made[#made + 1] = chunk[key] end
    end
  end
  for key, body in next, chunk do
    if not wanted[key] then
      chunk[key] = nil
      body:remove()
    end
  end
  layer.chunks[place] = list[1] and chunk or nil
  return chunk
end

---@param map table
---@param visit fun(name: string, column: integer, row: integer) Called for every chunk.
local function for_each_chunk(map, visit)
  local left, top, right, bottom = host.map_extent(map)
  for _, layer in ipairs(methods.layers(map)) do
    for row = top - top % CHUNK, layer.kind == "tiles" and bottom or -math.huge, CHUNK do
      for column = left - left % CHUNK, right, CHUNK do
        visit(layer.name, column, row)
      end
    end
  end
end

---Adds a map to a world, whole or not at all.
---@param map table
---@param world rt.World
---@param x? number
---@param y? number
---@return rt.Body[]
function walls.add(map, world, x, y)
  local made, earlier = methods.add_to(map, world, x, y), map._walls
  map._walls = { world = world, x = x or 0, y = y or 0, layers = {} }
  local ok, problem = pcall(host.map_excuse, for_each_chunk, map, function(name, column, row)
    update_chunk(map, name, column, row, made)
  end)
  if ok then return made end
  for _, body in ipairs(made) do
    body:remove()
  end
  map._walls = earlier
  error(problem, 0)
end

---Call it when a cell has changed.
---@param map table
---@param name string The layer.
---@param column integer
---@param row integer
function walls.follow(map, name, column, row)
  if not map._walls then return end
  changed[map] = true
  update_chunk(map, name, column, row)
end

---@param map table
local function repair(map)
  local kept = {}
  for_each_chunk(map, function(name, column, row)
    for _, body in next, update_chunk(map, name, column, row) do
      kept[body] = true
    end
  end)
  for _, body in ipairs(map._walls.world:bodies()) do
    local data = body.data
    if not kept[body] and type(data) == "table" and rawequal(rawget(data, "map"), map) then
      local layer = map._walls.layers[rawget(data, "layer")]
      for _, shared in next, layer and layer.data or {} do
        if rawequal(shared, data) then body:remove() end
      end
    end
  end
end

---A reload merges tiles and bodies separately, so where the game and the edit have both changed a
---chunk, its bodies may fit neither. This makes them fit the merged tiles.
function walls.repair_all()
  for map in pairs(changed) do
    if map._walls then repair(map) end
  end
end

return walls
