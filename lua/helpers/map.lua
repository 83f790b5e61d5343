-- rt.map.new, and the parts of rt.map that are written in Lua.
local changes = require "helpers.map_changes"
local describe = require "helpers.map_description"
local host = require "host"
local walls = require "helpers.map_walls"

host.map_hand_over {
  copy = changes.copy,
  load_again = changes.load_again,
  load_world = require "helpers.map_world",
  note_placement = walls.note_placement,
  set = changes.set,
}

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
  local map = changes.wrap(host.map_describe(describe(options)))
  for _, layer in ipairs(options.layers) do
    if layer.tiles then
      map._filled[layer.name] = host.map_fill(map, list_rows(map, layer.tiles))
    end
  end
  return map
end
