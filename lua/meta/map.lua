---@meta
-- Annotations for rt.map. Units are pixels and radians, and y points down.

---@class rt.map
rt.map = {}

---Loads a Tiled map, in XML or JSON. Loading a path again returns the same value, until
---`set_tile` changes that; from then on, it returns a new map with the file's tiles.
---A path that ends in `.world` gives a new rt.MapWorld instead.
---@param path string
---@return rt.Map
function rt.map.load(path) end

---A tile's id; a table such as `{ tile = 5, flip_x = true }`; or nil, false or 0 for none.
---@alias rt.Tile integer|rt.TilePicture|false|nil

---A tileset that is cut from one image. Its tiles are numbered row by row.
---@class rt.TilesetOptions
---@field image string A path.
---@field tile_width? integer The map's by default, as is `tile_height`.
---@field tile_height? integer
---@field margin? integer Pixels around the tiles.
---@field spacing? integer Pixels between them.
---@field x? number Moves each tile's picture. Without it, a tile stands on its cell's bottom left.
---@field y? number
---@field tiles? table<integer, { class?: string, properties?: rt.Properties }> By number, from 1.
---@field properties? rt.Properties

---@alias rt.LayerTiles rt.Tile|rt.Tile[][]|fun(column: integer, row: integer): rt.Tile

---@class rt.MapLayerOptions
---@field name string
---@field tiles? rt.LayerTiles One for all cells, a list of rows, or a function of each cell.
---@field solid? boolean Short for the property of that name.
---@field properties? rt.Properties
---@field x? number Its offset.
---@field y? number
---@field visible? boolean
---@field opacity? number
---@field parallax? number 1 moves with the world, and 0 stays on the screen.

---@class rt.MapOptions
---@field columns integer
---@field rows integer
---@field tile_width integer
---@field tile_height? integer The width by default.
---@field tileset? string|rt.TilesetOptions The path of an image or of a Tiled tileset, or a table.
---@field tilesets? (string|rt.TilesetOptions)[] Several, whose ids follow each other from 1.
---@field layers rt.MapLayerOptions[] From back to front.
---@field properties? rt.Properties
---@field orientation? rt.MapOrientation
---@field stagger_axis? "x"|"y" "y", the default, shifts every other row; "x" shifts columns.
---@field stagger_index? "odd"|"even" Which of them are shifted. "odd" by default.
---@field hex_side? integer The length of a hexagon's straight sides. Half a cell by default.
---@field skew_x? integer How far each row of an oblique map is to the right of the one above.
---@field skew_y? integer How far each column is below the one to its left.

---@alias rt.MapOrientation "orthogonal"|"isometric"|"staggered"|"hexagonal"|"oblique"

---Makes a map with no file.
---@param options rt.MapOptions
---@return rt.Map
function rt.map.new(options) end

---Custom properties by name. A colour is "#rrggbb" or "#rrggbbaa", a file is a path from the game's
---folder, an object is its id, and a class or a list is a table.
---@alias rt.Properties table<string, any>

---A map. It changes when its files are saved. Its methods and fields return new tables each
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
---@field orientation rt.MapOrientation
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
---@param layer? string Only this layer or group, even if hidden. Of objects, tiles and text show.
---@param x? number Moves the whole map, as `y` does.
---@param y? number
function map:draw(layer, x, y) end

---Paints one tile, such as a tile object that the game has moved.
---@param tile rt.TilePicture
---@param x? number Used in place of the tile's own x, as `y` is for its y.
---@param y? number
function map:draw_tile(tile, x, y) end

---Makes static bodies of collision shapes, and of layers, tiles and objects marked `solid`,
---`one_way` or `sensor`. A body's `data` is its object's table; for tiles, it is a table of their
---`map`, `layer`, `class` and `properties`.
---@param world rt.World
---@param x? number Moves all the bodies, as `y` does.
---@param y? number
---@return rt.Body[]
function map:add_to(world, x, y) end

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

---The id of the tile in a cell, or nil. Columns and rows count from 0, as in Tiled.
---@param layer string
---@param column integer
---@param row integer
---@return integer?
function map:get_tile(layer, column, row) end

---Changes a cell. Its bodies follow at once, in the world that the map was last added to.
---@param layer string
---@param column integer
---@param row integer
---@param tile rt.Tile
function map:set_tile(layer, column, row, tile) end

---A map with the same tiles, which changes apart from this one. It is in no world yet.
---@return rt.Map
function map:copy() end

---The cell that holds a point, which may be outside the map. Layers' offsets are not counted.
---@param x number
---@param y number
---@return integer column
---@return integer row
function map:cell_at(x, y) end

---The middle of a cell. Layers' offsets are not counted.
---@param column integer
---@param row integer
---@return number x
---@return number y
function map:cell_center(column, row) end

---One map of a Tiled world.
---@class rt.MapWorldPart
---@field name string Its path.
---@field map rt.Map The game may replace it, as with a copy.
---@field x number Where its 0, 0 is.
---@field y number

---Several maps, laid out by a `.world` file.
---@class rt.MapWorld
---@field maps rt.MapWorldPart[]
---@field x number The box around all the maps.
---@field y number
---@field width number
---@field height number
local map_world = {}

---Paints each map in its place.
---@param layer? string Only this layer, of the maps that have it.
function map_world:draw(layer) end

---Adds the bodies of each map, in its place.
---@param world rt.World
---@return rt.Body[]
function map_world:add_to(world) end

---The last map whose box holds a point.
---@param x number
---@param y number
---@return rt.MapWorldPart?
function map_world:map_at(x, y) end
