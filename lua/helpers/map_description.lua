-- Checks the options of rt.map.new, and writes them as a map in Tiled's JSON. So a map made in Lua
-- is read by the same code as one from a file. The cells are not part of that description.
local check = require("host").check

local WHERE = "rt.map.new"
local MAP_OPTIONS = {
  "columns", "rows", "tile_width", "tile_height", "tileset", "tilesets", "layers", "properties",
  "orientation", "stagger_axis", "stagger_index", "hex_side", "skew_x", "skew_y",
}
local TILESET_OPTIONS = {
  "image", "tile_width", "tile_height", "margin", "spacing", "x", "y", "tiles", "properties",
}
local TILE_OPTIONS = { "class", "properties" }
local LAYER_OPTIONS = {
  "name", "tiles", "solid", "properties", "x", "y", "visible", "opacity", "parallax",
}
local ORIENTATIONS = { "orthogonal", "isometric", "staggered", "hexagonal", "oblique" }
local TILESET_ENDINGS = { tsx = true, tsj = true, json = true, xml = true }
local LARGEST_SIDE, MOST_CELLS, LARGEST_TILE, DEEPEST = 65536, 4096 * 4096, 16384, 32

---@param value any
---@param depth integer
---@param is_property? boolean
---@return string json
local function encode(value, depth, is_property)
  local kind = type(value)
  if kind == "string" then
    local function escape(character) return string.format("\\u%04x", string.byte(character)) end
    return '"' .. string.gsub(value, '[%c"\\]', escape) .. '"'
  elseif kind == "boolean" then
    return tostring(value)
  elseif kind == "number" then
    return string.format("%.17g", check.number(value, WHERE, "properties"))
  elseif kind ~= "table" or depth > DEEPEST then
    check.wrong(value, WHERE, "properties", "booleans, numbers, strings or shallow tables of them")
  end
  local parts = {}
  for i, item in ipairs(value) do
    parts[i] = encode(item, depth + 1, is_property)
    if is_property then parts[i] = '{"value":' .. parts[i] .. "}" end -- As in Tiled's lists.
  end
  if parts[1] then return "[" .. table.concat(parts, ",") .. "]" end
  for key, item in next, value do
    if type(key) ~= "string" then check.wrong(key, WHERE, "properties", "named by strings") end
    parts[#parts + 1] = encode(key, depth) .. ":"
      .. encode(item, depth + 1, is_property or key == "properties")
  end
  table.sort(parts)
  return "{" .. table.concat(parts, ",") .. "}"
end

---Returns an option that is nil or of the given type.
---@param options table
---@param name string
---@param kind type
---@return any
local function optional(options, name, kind)
  local value = options[name]
  if value ~= nil and type(value) ~= kind then check.wrong(value, WHERE, name, "a " .. kind) end
  return value
end

---@param options table
---@param name string
---@param choices string[] The first is the default.
---@return string
local function choice(options, name, choices)
  return check.choice(options[name] or choices[1], WHERE, name, choices)
end

---@param given any A path, or a table of options.
---@param map table The description so far.
---@return table
local function describe_tileset(given, map)
  if type(given) == "string" then
    local ending = string.match(string.lower(given), "%.(%w+)$")
    if TILESET_ENDINGS[ending] then return { source = given } end
    given = { image = given }
  end
  if type(given) ~= "table" then check.wrong(given, WHERE, "tileset", "a path or a table") end
  check.options(given, WHERE, TILESET_OPTIONS)
  if type(given.image) ~= "string" then check.wrong(given.image, WHERE, "image", "a path") end
  local function size(name, default, least)
    return check.whole(given[name] or default, WHERE, name, least, LARGEST_TILE)
  end
  local tiles = {}
  for number, tile in next, optional(given, "tiles", "table") or {} do
    check.options(tile, WHERE, TILE_OPTIONS)
    tiles[#tiles + 1] = {
      id = check.whole(number, WHERE, "tiles", 1, 1000000) - 1,
      class = optional(tile, "class", "string"),
      properties = optional(tile, "properties", "table"),
    }
  end
  table.sort(tiles, function(a, b) return a.id < b.id end)
  return {
    name = given.image,
    image = given.image,
    tilewidth = size("tile_width", map.tilewidth, 1),
    tileheight = size("tile_height", map.tileheight, 1),
    margin = size("margin", 0, 0),
    spacing = size("spacing", 0, 0),
    tileoffset = { x = optional(given, "x", "number"), y = optional(given, "y", "number") },
    properties = optional(given, "properties", "table"),
    tiles = tiles[1] and tiles,
  }
end

---@param given table
---@return table
local function describe_layer(given)
  check.options(given, WHERE, LAYER_OPTIONS)
  if type(given.name) ~= "string" then check.wrong(given.name, WHERE, "name", "a string") end
  local properties = { solid = optional(given, "solid", "boolean") }
  for name, value in next, optional(given, "properties", "table") or {} do
    properties[name] = value
  end
  local parallax = optional(given, "parallax", "number")
  return {
    type = "tilelayer",
    name = given.name,
    properties = properties,
    offsetx = optional(given, "x", "number"),
    offsety = optional(given, "y", "number"),
    visible = optional(given, "visible", "boolean"),
    opacity = optional(given, "opacity", "number"),
    parallaxx = parallax,
    parallaxy = parallax,
  }
end

---@param options rt.MapOptions
---@return string json
return function(options)
  check.options(options, WHERE, MAP_OPTIONS)
  local width = check.whole(options.tile_width, WHERE, "tile_width", 1, LARGEST_TILE)
  local map = {
    width = check.whole(options.columns, WHERE, "columns", 1, LARGEST_SIDE),
    height = check.whole(options.rows, WHERE, "rows", 1, LARGEST_SIDE),
    tilewidth = width,
    tileheight = check.whole(options.tile_height or width, WHERE, "tile_height", 1, LARGEST_TILE),
    orientation = choice(options, "orientation", ORIENTATIONS),
    staggeraxis = choice(options, "stagger_axis", { "y", "x" }),
    staggerindex = choice(options, "stagger_index", { "odd", "even" }),
    skewx = check.whole(options.skew_x or 0, WHERE, "skew_x", -LARGEST_TILE, LARGEST_TILE),
    skewy = check.whole(options.skew_y or 0, WHERE, "skew_y", -LARGEST_TILE, LARGEST_TILE),
    properties = optional(options, "properties", "table"),
  }
  local longest = map.staggeraxis == "x" and map.tilewidth or map.tileheight
  map.hexsidelength = check.whole(options.hex_side or longest // 2, WHERE, "hex_side", 0, longest)

  if options.tileset and options.tilesets then
    error(WHERE .. ": give 'tileset' or 'tilesets', not both", 3)
  end
  local tilesets = optional(options, "tilesets", "table") or { options.tileset }
  map.tilesets = {}
  for i = 1, math.max(#tilesets, 1) do
    map.tilesets[i] = describe_tileset(tilesets[i], map)
  end

  if type(options.layers) ~= "table" or #options.layers == 0 then
    check.wrong(options.layers, WHERE, "layers", 'a list such as { { name = "ground" } }')
  end
  if map.width * map.height * #options.layers > MOST_CELLS then
    error(WHERE .. ": the limit is 4096 by 4096 tiles in all layers together", 3)
  end
  local is_taken = {}
  map.layers = {}
  for i, layer in ipairs(options.layers) do
    map.layers[i] = describe_layer(layer)
    if is_taken[layer.name] then
      error(WHERE .. ": two layers are named '" .. layer.name .. "'", 3)
    end
    is_taken[layer.name] = true
  end
  return encode(map, 0)
end
