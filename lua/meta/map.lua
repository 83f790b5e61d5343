---@meta
-- Annotations for rt.map. Units are pixels and radians, and y points down.

---@class rt.map
rt.map = {}

---Loads an orthogonal Tiled map, in XML or JSON. Loading a path again returns the same value.
---@param path string
---@return rt.Map
function rt.map.load(path) end

---Custom properties by name. A colour is "#rrggbb" or "#rrggbbaa", a file is a path from the game's
---folder, an object is its id, and a class or a list is a table.
---@alias rt.Properties table<string, any>

---A Tiled map. It changes when its files are saved. Its methods and fields return new tables each
---time, which the game may keep and change.
---@class rt.Map
---@field x integer 0, except in an infinite map, whose size is that of the box around its tiles.
---@field y integer
---@field width integer
---@field height integer
---@field columns integer
---@field rows integer
---@field tile_width integer
---@field tile_height integer
---@field class? string
---@field background? string A colour. `draw` does not paint it.
---@field properties rt.Properties
local map = {}

---@class rt.MapLayer
---@field name string
---@field kind "tiles"|"objects"|"image"|"group"
---@field class? string
---@field group? string The name of the group that it is in.
---@field visible boolean
---@field opacity number Multiplied by that of the groups that it is in.
---@field x number Its offset, plus that of the groups that it is in.
---@field y number
---@field properties rt.Properties

---A tile, and where to draw it.
---@class rt.TilePicture
---@field tile? integer Its id in the map.
---@field x? number The top-left corner when unturned.
---@field y? number
---@field w? number The tile's own by default.
---@field h? number
---@field angle? number Clockwise, about the centre.
---@field flip_x? boolean
---@field flip_y? boolean
---@field flip_diagonal? boolean Swaps x and y, before the other two flips.
---@field opacity? number

---@class rt.MapTile: rt.TilePicture
---@field tile integer
---@field tileset string
---@field index integer Its id in the tileset, as Tiled shows it.
---@field class? string
---@field layer string
---@field column integer
---@field row integer
---@field x number
---@field y number
---@field w number
---@field h number
---@field properties rt.Properties

---@class rt.MapObject: rt.TilePicture
---@field id integer
---@field name? string
---@field class? string Its own, or else its template's, or else its tile's.
---@field layer string
---@field shape "rect"|"ellipse"|"capsule"|"point"|"polygon"|"polyline"|"text"|"tile"
---@field x number The top-left corner when unturned, also of a tile object.
---@field y number
---@field w number
---@field h number
---@field angle number
---@field visible boolean
---@field opacity number Multiplied by that of its layer.
---@field points? number[] Of a polygon or a polyline: x, y, x, y and so on, from its own x, y.
---@field text? string
---@field tileset? string
---@field index? integer
---@field properties rt.Properties Including those inherited from its template and its tile.

---Paints the visible tile and image layers.
---@param layer? string Only this layer or group, even if hidden. An object layer paints its tiles.
function map:draw(layer) end

---Paints one tile, such as a tile object that the game has moved.
---@param tile rt.TilePicture
---@param x? number Used in place of the tile's own x, as `y` is for its y.
---@param y? number
function map:draw_tile(tile, x, y) end

---Makes static bodies of collision shapes, and of layers, tiles and objects marked `solid`,
---`one_way` or `sensor`. A body's `data` is its object's table; for tiles, it is a table of their
---`layer`, `class` and `properties`.
---@param world rt.World
---@return rt.Body[]
function map:add_to(world) end

---Lists the layers from back to front. Each group is followed by the layers that are in it.
---@return rt.MapLayer[]
function map:layers() end

---@param name string
---@return rt.MapLayer?
function map:layer(name) end

---@param layer? string List only the objects of this layer or group.
---@return rt.MapObject[]
function map:objects(layer) end

---The first object with this name, or the one with this id.
---@param key string|integer
---@return rt.MapObject?
function map:object(key) end

---The frontmost tile whose cell holds a point.
---@param x number
---@param y number
---@param layer? string Only in this layer or group.
---@return rt.MapTile?
function map:tile_at(x, y, layer) end
