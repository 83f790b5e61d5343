/* Decides from a map's properties which of its parts make bodies, and of what kind. */
#pragma once

#include "tilemap/map.h"

/* The parts of the map that a collider was made from. All but the layer may be NULL. */
typedef struct ColliderSource {
    const MapLayer *layer;
    const MapObject *object;
    const MapTile *tile;
    const MapObject *shape; /* One of the tile's collision shapes. */
    bool one_way, sensor;
    /* A hash of the class and properties. Cells merge only if theirs are equal. */
    uint64_t merge_key;
} ColliderSource;

/* Fills in the fields of `source` from `one_way` on. Returns false if it makes no body. If one of
 * the properties that decide that is not a bool, `*wrong` is set to it. */
bool collider_resolve(ColliderSource *source, const MapProperty **wrong);

/* Looks for a property on the shape, the object, the tile, its tileset, the layer and its groups,
 * in that order. */
const MapProperty *collider_property(const ColliderSource *source, const char *name);

/* A hash of a layer's name, and of the properties that it and its groups have. */
uint64_t collider_layer_hash(const MapLayer *layer);

/* Fills `error` with "level.tmx: layer 'walls': object 3: CAUSE". Returns false. */
bool collider_explain(const Map *map, const ColliderSource *source, const char *cause,
                      Error *error);
