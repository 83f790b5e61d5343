/* A loaded Tiled map: its tiles, layers and objects. tiled/tiled.h reads one from a file.
 *
 * Positions are in pixels, and angles in radians. Templates, the settings of groups and object
 * alignment have already been applied, so each layer and object can be used by itself. A map owns
 * all that it points to, and no name in it is NULL. grid.h says where its cells are. */
#pragma once

#include "assets/assets.h"
#include "core/color.h"
#include "core/vec2.h"

/* A cell holds a tile's id, or 0 for none, together with these flags. The diagonal flip is applied
 * first. */
#define TILE_FLIP_X 0x80000000u
#define TILE_FLIP_Y 0x40000000u
#define TILE_FLIP_DIAGONAL 0x20000000u
#define TILE_ID_MASK 0x0fffffffu

/* A hexagonal map has these clockwise turns in place of the diagonal flip. They are applied last.
 */
#define TILE_TURN_60 TILE_FLIP_DIAGONAL
#define TILE_TURN_120 0x10000000u

typedef struct CellPlace {
    int column, row;
} CellPlace;

/* A range of columns and rows. `right` and `bottom` are one past the end. */
typedef struct CellRange {
    int left, top, right, bottom;
} CellRange;

static inline double cell_range_count(CellRange range) {
    return (double)(range.right - range.left) * (range.bottom - range.top);
}

/* Gives the cell at a place, from wherever a layer's cells are kept. */
typedef uint32_t CellReader(const void *cells, int column, int row);

typedef enum PropertyKind {
    PROPERTY_UNSET, /* A colour, file or object that was left empty. */
    PROPERTY_BOOLEAN,
    PROPERTY_INTEGER,
    PROPERTY_FLOAT,
    PROPERTY_STRING, /* Also a colour, as color_format writes it, or a path from the game's folder.
                      */
    PROPERTY_CLASS,
    PROPERTY_LIST
} PropertyKind;

/* A custom property, in a linked list. If two have the same name, the first overrides the second,
 * which came from a template. */
typedef struct MapProperty {
    const char *name;
    PropertyKind kind;
    double number; /* Also a boolean. */
    const char *string;
    const char *class_name; /* Of a class, if the file says; otherwise "". */
    const struct MapProperty *members, *next;
} MapProperty;

/* A box that is rotated about its centre. `flips` has the TILE_FLIP flags of the image that fills
 * it. */
typedef struct MapBox {
    double x, y, w, h, angle;
    uint32_t flips;
} MapBox;

/* A parallelogram: where an image's top-left corner goes, and the vectors of its top and left
 * edges. */
typedef struct MapQuad {
    Vec2 origin, right, down;
} MapQuad;

typedef enum MapShape {
    MAP_RECT,
    MAP_ELLIPSE,
    MAP_CAPSULE,
    MAP_POINT,
    MAP_POLYGON,
    MAP_POLYLINE,
    MAP_TEXT,
    MAP_TILE
} MapShape;

typedef struct MapTile MapTile;

/* How a text object looks. */
typedef struct MapTextStyle {
    const char *family; /* Of its font; it may be empty. */
    bool bold, italic;
    int size;
    Color color;
    bool wraps;
    int align, vertical_align; /* 0 for left or top, 1 for the centre, 2 for right or bottom. */
} MapTextStyle;

typedef struct MapObject {
    int id;
    const char *name, *class_name, *text;
    const MapProperty *properties; /* Those of its tile are not included. */
    MapShape shape;
    MapTextStyle text_style;
    MapBox box;         /* A polygon or polyline has no size, and rotates about x, y. */
    const Vec2 *points; /* Relative to the box's x, y. */
    size_t point_count;
    const MapTile *tile;
    double opacity;
    double depth; /* The y by which Tiled sorts it. */
    bool visible;
} MapObject;

typedef struct MapImage {
    AssetId id; /* 0 for none. */
    int width, height;
} MapImage;

/* Loads an image, with the colour `key` made clear unless that is NULL. An error names the file. */
typedef bool MapImageLoader(Assets *assets, const char *name, const Color *key, MapImage *image,
                            Error *error);

typedef struct Tileset {
    const char *name, *file; /* The file is "" if the set is inside the map. */
    uint32_t first_id;
    const MapProperty *properties;
    MapTile *tiles; /* By id. */
    size_t tile_count;
    Vec2 offset;
    Vec2 anchor; /* The point of a tile object that its position names, from 0 to 1. */
    bool fits_grid, keeps_aspect;
} Tileset;

typedef struct TileFrame {
    const MapTile *tile;
    int64_t end; /* In milliseconds from the start of the animation. */
} TileFrame;

struct MapTile {
    uint32_t id;      /* Its global id in this map. */
    uint32_t ordinal; /* An index below the map's tile_count. */
    const Tileset *tileset;
    AssetId image;
    int x, y, w, h; /* In the image. */
    const char *class_name;
    const MapProperty *properties;
    const MapObject *shapes; /* Collision shapes, relative to the tile's top-left corner. */
    const TileFrame *frames;
    size_t shape_count, frame_count;
};

/* Consecutive cells of one row. */
typedef struct TileStrip {
    int column, row, count;
    const uint32_t *cells;
} TileStrip;

typedef enum LayerKind { LAYER_TILES, LAYER_OBJECTS, LAYER_IMAGE, LAYER_GROUP } LayerKind;

/* Tiled's names for the blend modes, in the order of render's Blend, followed by NULL. */
extern const char *const map_blend_modes[];

typedef struct MapLayer {
    LayerKind kind;
    const char *name, *class_name;
    const MapProperty *properties;
    const struct MapLayer *group; /* NULL at the top. */
    const struct MapLayer *next;  /* From back to front; what a group holds follows it. */
    bool visible;                 /* Its own setting. A hidden group hides it too. */
    Vec2 offset, parallax;
    double opacity;
    Color tint;
    int blend; /* An index into map_blend_modes. */

    const TileStrip *strips; /* By row, then column. None overlap. An id may be unknown. */
    size_t strip_count;
    double overhang; /* How far any tile's image reaches out of its cell. */

    const MapObject *objects; /* In the file's order. */
    const MapObject **paint_order;
    size_t object_count;

    MapImage image;
    bool repeats_x, repeats_y;
} MapLayer;

typedef enum MapOrientation {
    MAP_ORTHOGONAL,
    MAP_ISOMETRIC,
    MAP_STAGGERED,
    MAP_HEXAGONAL,
    MAP_OBLIQUE
} MapOrientation;

/* Tiled's names for the orientations, followed by NULL. */
extern const char *const map_orientations[];

/* One map of a world, or a pattern for the names of several. */
typedef struct WorldEntry {
    const char *file, *regexp; /* One of them is NULL. */
    Vec2 position;
    Vec2 step; /* A pattern's two numbers are multiplied by it, and added to the position. */
} WorldEntry;

typedef struct MapWorld {
    const WorldEntry *entries;
    size_t count;
} MapWorld;

typedef struct Map {
    const char *name, *class_name;
    const MapProperty *properties;
    int column, row, columns, rows; /* Of an infinite map, the box around its tiles. */
    CellRange extent;               /* Holds those cells, and any that a layer has outside them. */
    int tile_width, tile_height;
    MapOrientation orientation;
    bool staggers_columns, shifts_even; /* Otherwise it is the rows, and the odd ones. */
    int hex_side;                       /* 0 unless it is hexagonal. */
    int skew_x,
        skew_y; /* How far an oblique grid moves right for each row, and down for each column. */
    double isometric_origin; /* The x of the top corner of cell 0, 0; otherwise 0. */
    double overhang;         /* The most that any tile could reach out of a cell. */
    bool has_background;
    Color background;
    bool paints_leftward, paints_upward;
    Vec2 parallax_origin;
    const MapLayer *layers;
    Tileset **tilesets; /* By first id. */
    size_t tileset_count;
    uint32_t tile_count;

    const MapWorld *world;   /* NULL unless the file is a world, which has no other fields. */
    const char *description; /* The JSON that it was read from, if that is not in a file. */
    const char *warning;     /* Lines about faults that did not stop it loading, or NULL. */

    struct MapBlock *blocks;
    size_t size; /* Of the blocks, in bytes. */
} Map;

static inline bool map_has_cell(const Map *map, int column, int row) {
    return column >= map->column && column < map->column + map->columns && row >= map->row &&
           row < map->row + map->rows;
}

/* Whether its cells are in straight rows, which are painted in its render order. */
static inline bool map_has_plain_rows(const Map *map) {
    return map->orientation == MAP_ORTHOGONAL || map->orientation == MAP_OBLIQUE;
}

/* Whether this row or column of a staggered or hexagonal map is moved by half a cell. */
static inline bool map_line_is_shifted(const Map *map, int line) {
    return (line % 2 == 0) == map->shifts_even;
}

/* Zeroed memory that is freed with the map. NULL if malloc fails. */
void *map_allocate(Map *map, size_t size);
void map_free(Map *map);

/* Finds a property by name. NULL if there is none, or it is unset. */
const MapProperty *map_property(const MapProperty *chain, const char *name);

/* The tile of a cell or an id, or NULL. */
const MapTile *map_tile(const Map *map, uint32_t cell);
const MapTile *tileset_tile(const Tileset *tileset, uint32_t id);

/* The frame of an animated tile that shows after `seconds` of play. Any other tile gives itself. */
const MapTile *tile_at_time(const MapTile *tile, double seconds);

/* The index of the first strip that holds this cell or comes after it. */
size_t layer_find_strip(const MapLayer *layer, int column, int row);
uint32_t layer_cell(const MapLayer *layer, int column, int row);

/* The tileset's drawing offset, scaled for a tile that is shown at a size of `w` by `h`. */
Vec2 tile_offset(const MapTile *tile, double w, double h);

/* Applies the rotation and flips of a box. `tile` is what fills it, or NULL. */
MapQuad map_quad(MapBox box, const MapTile *tile);

/* Rotates a point clockwise about the origin. Quarter turns are exact. */
Vec2 map_turn(Vec2 point, double angle);
