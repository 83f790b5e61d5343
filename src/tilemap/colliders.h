/* Works out a map's colliders: the boxes, circles, capsules, polygons and chains that stand for its
 * solid tiles and objects. They are plain geometry, in pixels. map:add_to makes a physics body of
 * each.
 */
#pragma once

#include "tilemap/map.h"

#define MAP_MOST_COLLIDERS 1000000
#define MAP_MOST_CORNERS 2000 /* Of one solid polygon or polyline. */

/* A polygon with more corners than this is cut into several colliders. */
#define COLLIDER_MOST_CORNERS 1024

typedef enum ColliderKind {
    COLLIDER_BOX,
    COLLIDER_CIRCLE,
    COLLIDER_CAPSULE,
    COLLIDER_POLYGON,
    COLLIDER_CHAIN
} ColliderKind;

/* The parts of the map that a collider was made from. All but the layer may be NULL. */
typedef struct ColliderSource {
    const MapLayer *layer;
    const MapObject *object;
    const MapTile *tile;
    const MapObject *shape; /* One of the tile's collision shapes. */
    bool one_way, sensor;
    uint64_t
        merge_key; /* A hash of the class and properties. Cells merge only if theirs are equal. */
} ColliderSource;

typedef struct Collider {
    ColliderKind kind;
    int corner_count;
    size_t first_corner; /* An index into MapColliders' `corners`, which are relative to x, y. */
    double x, y, w, h;   /* Its bounding box, before any turn. */
    double angle;        /* Of a capsule, about its centre. */
    ColliderSource source;
} Collider;

typedef struct MapColliders {
    Collider *all;
    Vec2 *corners;
    size_t count, corner_count;
} MapColliders;

/* Returns the colliders in the order of the layers. Neighbouring cells with the same class and
 * properties are merged into larger boxes. The result is worked out once, and belongs to the map.
 * NULL on failure, with an error that names the map and the part at fault. */
const MapColliders *map_colliders(Map *map, Error *error);

/* Looks for a property on the shape, the object, the tile, the layer and its groups, in that order.
 */
const MapProperty *collider_property(const ColliderSource *source, const char *name);

/* Fills `error` with "level.tmx: layer 'walls': object 3: CAUSE". Returns false. */
bool collider_explain(const Map *map, const ColliderSource *source, const char *cause,
                      Error *error);
