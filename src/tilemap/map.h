/* A Tiled map, as read: its tiles, layers and objects.
 *
 * Positions are in pixels. Templates, groups and object alignment have been applied, so each layer
 * and object stands by itself. A map owns all that it points to, and no string is NULL. */
#pragma once

#include "assets/assets.h"
#include "core/color.h"
#include "core/vec2.h"

/* A cell holds a tile's id, or 0, and these. The diagonal flip comes first. */
#define TILE_FLIP_X 0x80000000u
#define TILE_FLIP_Y 0x40000000u
#define TILE_FLIP_DIAGONAL 0x20000000u
#define TILE_ID_MASK 0x0fffffffu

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

/* One of a chain. Of two with one name the first counts: the other is a template's. */
typedef struct MapProperty {
    const char *name;
    PropertyKind kind;
    double number; /* Also a boolean. */
    const char *string;
    const struct MapProperty *members, *next;
} MapProperty;

/* A box that is turned about its centre, and how a picture lies in it. */
typedef struct MapBox {
    double x, y, w, h, angle;
    uint32_t flips;
} MapBox;

/* Where a picture's top-left corner lands, and its two whole edges from there. */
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

typedef struct MapObject {
    int id;
    const char *name, *class_name, *text;
    const MapProperty *properties; /* Without its tile's. */
    MapShape shape;
    MapBox box;         /* A shape with points has no size, and turns about its x, y. */
    const Vec2 *points; /* From the box's x, y. */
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

typedef struct Tileset {
    const char *name, *file; /* The file is "" if the set is inside the map. */
    uint32_t first_id;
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
    uint32_t id;      /* In the map. */
    uint32_t ordinal; /* Below the map's tile_count. */
    const Tileset *tileset;
    AssetId image;
    int x, y, w, h; /* In the image. */
    const char *class_name;
    const MapProperty *properties;
    const MapObject *shapes; /* For collisions, from the picture's top-left corner. */
    const TileFrame *frames;
    size_t shape_count, frame_count;
};

/* Cells side by side. */
typedef struct TileStrip {
    int column, row, count;
    const uint32_t *cells;
} TileStrip;

typedef enum LayerKind { LAYER_TILES, LAYER_OBJECTS, LAYER_IMAGE, LAYER_GROUP } LayerKind;

typedef struct MapLayer {
    LayerKind kind;
    const char *name, *class_name;
    const MapProperty *properties;
    const struct MapLayer *group; /* NULL at the top. */
    const struct MapLayer *next;  /* From back to front; what a group holds follows it. */
    bool visible;                 /* Its own setting, whatever its groups'. */
    Vec2 offset, parallax;
    double opacity;
    Color tint;

    const TileStrip *strips; /* By row, then column. None overlap, and no id in them is unknown. */
    size_t strip_count;
    double overhang; /* No tile's picture reaches further than this out of its cell. */

    const MapObject *objects; /* In the file's order. */
    const MapObject **paint_order;
    size_t object_count;

    MapImage image;
    bool repeats_x, repeats_y;
} MapLayer;

typedef struct Map {
    const char *name, *class_name;
    const MapProperty *properties;
    int column, row, columns, rows; /* Of an infinite map, the box around its tiles. */
    int tile_width, tile_height;
    bool has_background;
    Color background;
    bool paints_leftward, paints_upward;
    Vec2 parallax_origin;
    const MapLayer *layers;
    Tileset **tilesets; /* By first id. */
    size_t tileset_count;
    uint32_t tile_count;

    struct MapSolids *solids; /* Kept by map_solids. */
    struct MapBlock *blocks;
    size_t size; /* Of the blocks, in bytes. */
} Map;

/* Zeroed memory that is freed with the map. NULL if malloc fails. */
void *map_allocate(Map *map, size_t size);
void map_free(Map *map);

/* NULL if there is none, or it is unset. */
const MapProperty *map_property(const MapProperty *chain, const char *name);

/* The tile of a cell or an id, or NULL. */
const MapTile *map_tile(const Map *map, uint32_t cell);
const MapTile *tileset_tile(const Tileset *tileset, uint32_t id);

/* The tile whose picture it shows `seconds` into the game. */
const MapTile *tile_at_time(const MapTile *tile, double seconds);

/* The index of the first strip that holds this cell or comes after it. */
size_t layer_find_strip(const MapLayer *layer, int column, int row);
uint32_t layer_cell(const MapLayer *layer, int column, int row);

/* Where the picture of `tile`, the tile of `cell`, goes. `shift` is its layer's offset. */
MapBox map_cell_box(const Map *map, const MapTile *tile, uint32_t cell, int column, int row,
                    Vec2 shift);

/* Where its tileset's offset moves the picture of a tile that is shown at a size of `w` by `h`. */
Vec2 tile_offset(const MapTile *tile, double w, double h);

/* `tile` is what fills the box, or NULL. */
MapQuad map_quad(MapBox box, const MapTile *tile);

/* `angle` is clockwise. Quarter turns are exact. */
Vec2 map_turn(Vec2 point, double angle);
