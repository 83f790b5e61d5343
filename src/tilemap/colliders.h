/* Works out a map's colliders: the boxes, circles, capsules, polygons and chains that stand for its
 * solid tiles and objects. They are plain geometry, in pixels. map:add_to makes a physics body of
 * each.
 */
#pragma once

#include "tilemap/collider_source.h"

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

/* The cells of a tile layer that count, in place of those in its file. */
typedef struct CellSource {
    CellRange range;
    CellReader *read;
    const void *cells;
} CellSource;

/* Fills in `colliders`, which the caller frees with colliders_free. `cells` may be NULL.
 * Neighbouring cells with the same class and properties are merged into larger boxes. Making more
 * than `most` is a failure. On failure there is nothing to free, and the error names the map and
 * the part at fault. */
bool colliders_of_layer(const Map *map, const MapLayer *layer, const CellSource *cells, size_t most,
                        MapColliders *colliders, Error *error);
void colliders_free(MapColliders *colliders);
