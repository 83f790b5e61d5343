-- rt.map.new and map:copy: maps whose tiles the game can change.
--
-- Such a map is a plain table around the handle of an unchanging one, so it is rewound and merged
-- like any other state. src/bindings/map/cells.h describes its fields, and map_walls.lua `_walls`.
local class = require "helpers.class"
local describe = require "helpers.map_description"
local host = require "host"
local walls = require "helpers.map_walls"

local FIELDS = {
  "x", "y", "width", "height", "columns", "rows", "tile_width", "tile_height", "orientation",
  "class", "background", "properties",
}

local methods, computed = {}, {}
for name, method in pairs(host.map_methods) do
  methods[name] = method
end
for _, name in ipairs(FIELDS) do
  computed[name] = function(self) return self._base[name] end
end
local meta = class.define { name = "map", methods = methods, fields = {}, computed = computed }

---@param base rt.Map
---@return table
local function wrap(base)
  return setmetatable({ _base = base, _filled = {}, _changed = {}, _walls = false }, meta)
end

function methods.add_to(self, world, x, y)
  class.check_self(self, "map:add_to", "map")
  return walls.add(self, world, x, y)
end

function methods.set_tile(self, layer, column, row, tile)
  class.check_self(self, "map:set_tile", "map")
  local key, cell = host.map_change(self, layer, column, row, tile)
  if not key then return end
  local changed = self._changed[layer]
  if changed then changed[key] = cell else self._changed[layer] = { [key] = cell } end
  if self._walls then walls.follow(self, layer, math.floor(column), math.floor(row)) end
end

---@param original any A loaded map, or a changeable one.
---@return table
local function copy_of(original)
  if type(original) ~= "table" then return wrap(original) end
  local copy = wrap(original._base)
  for name, cells in next, original._filled do
    copy._filled[name] = cells
  end
  for name, changed in next, original._changed do
    copy._changed[name] = {}
    for key, cell in next, changed do
      copy._changed[name][key] = cell
    end
  end
  return copy
end

host.map_hand_over(copy_of, (require "helpers.map_world"))

---@param map table
---@param tiles any The option of that name.
---@return table[] rows
local function list_rows(map, tiles)
  local columns, rows = map.columns, {}
  if type(tiles) == "table" and not tiles.tile then
    for i, row in ipairs(tiles) do
      if i > map.rows or type(row) == "table" and #row > columns then
        error(string.format("rt.map.new: 'tiles' is larger than %d by %d", columns, map.rows), 3)
      end
    end
    return tiles
  end
  local is_function = type(tiles) == "function"
  for row = 1, map.rows do
    local cells = {}
    for column = 1, columns do
      cells[column] = is_function and (tiles(column - 1, row - 1) or 0) or tiles
    end
    rows[row] = cells
  end
  return rows
end

---@param options rt.MapOptions
---@return rt.Map
return function(options)
  local map = wrap(host.map_describe(describe(options)))
  for _, layer in ipairs(options.layers) do
    if layer.tiles then
      map._filled[layer.name] = host.map_fill(map, list_rows(map, layer.tiles))
    end
  end
  return map
end
