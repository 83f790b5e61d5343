/* The boxes, circles and convex polygons that a map's solid tiles and objects come to. */
#pragma once

#include "tilemap/map.h"

#define MAP_MOST_SOLIDS 1000000
#define MAP_MOST_CORNERS 2000 /* Of one solid polygon or polyline. */

typedef enum SolidKind { SOLID_BOX, SOLID_CIRCLE, SOLID_POLYGON } SolidKind;

/* What a solid was made from. All but the layer may be NULL. */
typedef struct SolidSource {
    const MapLayer *layer;
    const MapObject *object;
    const MapTile *tile;
    const MapObject *shape; /* One of the tile's. */
    bool one_way, sensor;
    uint64_t likeness; /* Equal for the cells of a layer that have one class and properties. */
} SolidSource;

typedef struct Solid {
    SolidKind kind;
    int corner_count;
    size_t first_corner; /* In `corners`; they are relative to x, y. */
    double x, y, w, h;   /* The box around it. */
    SolidSource source;
} Solid;

typedef struct MapSolids {
    Solid *all;
    Vec2 *corners;
    size_t count, corner_count, room, corner_room;
} MapSolids;

/* Layer by layer, with boxes that adjoin and are alike made one. It is worked out once and kept
 * with the map. NULL on failure, with an error that names the map and the part at fault. */
const MapSolids *map_solids(Map *map, Error *error);
void map_solids_free(MapSolids *solids);

/* The property of the shape, the object, the tile, the layer or a group: the first that has it. */
const MapProperty *solid_property(const SolidSource *source, const char *name);

/* Fills `error` with "level.tmx: layer 'walls': object 3: CAUSE". Returns false. */
bool solid_explain(const Map *map, const SolidSource *source, const char *cause, Error *error);
