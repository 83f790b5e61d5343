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

/* Both fill in `colliders`, which the caller frees with colliders_free. Neighbouring cells with the
 * same class and properties are merged into larger boxes. On failure there is nothing to free, and
 * the error names the map and the part at fault.
 *
 * The first does all layers in order, or only their objects. The second does a part of one tile
 * layer, whose cells it gets by calling `read` with `cells`. */
bool colliders_of_map(const Map *map, bool with_cells, MapColliders *colliders, Error *error);
bool colliders_of_cells(const Map *map, const MapLayer *layer, CellRange range, CellReader *read,
                        const void *cells, MapColliders *colliders, Error *error);
void colliders_free(MapColliders *colliders);

/* Within a tile layer, colliders with equal hashes make the same body. */
uint64_t collider_hash(const MapColliders *colliders, const Collider *collider);
