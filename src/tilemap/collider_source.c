#include "tilemap/collider_source.h"

#include "core/hash.h"

#include <stdio.h>
#include <string.h>

const MapProperty *collider_property(const ColliderSource *source, const char *name) {
    const MapProperty *found = source->shape ? map_property(source->shape->properties, name) : NULL;
    if (!found && source->object) found = map_property(source->object->properties, name);
    if (!found && source->tile) found = map_property(source->tile->properties, name);
    if (!found && source->tile) found = map_property(source->tile->tileset->properties, name);
    for (const MapLayer *layer = source->layer; layer && !found; layer = layer->group)
        found = map_property(layer->properties, name);
    return found;
}

bool collider_explain(const Map *map, const ColliderSource *source, const char *cause,
                      Error *error) {
    char object[40] = "", tile[160] = "";
    if (source->object) snprintf(object, sizeof object, "object %d: ", source->object->id);
    if (source->tile) {
        const Tileset *tileset = source->tile->tileset;
        snprintf(tile, sizeof tile, "tile %u of '%.100s': ", source->tile->id - tileset->first_id,
                 tileset->name);
    }
    return error_set(error, "%s: layer '%s': %s%s%s", map->name, source->layer->name, object, tile,
                     cause);
}

/* 1 for true, -1 for false and 0 for absent. Maps from before Tiled had types use strings. */
static int read_flag(const MapProperty **wrong, const MapProperty *property) {
    if (!property) return 0;
    if (property->kind == PROPERTY_BOOLEAN) return property->number != 0 ? 1 : -1;
    if (!strcmp(property->string, "true")) return 1;
    if (!strcmp(property->string, "false")) return -1;
    *wrong = property;
    return 0;
}

/* Whether a set of properties asks for a body (1), forbids one (-1) or says nothing (0). `own`
 * overrides `inherited`, as an object does its tile. */
static int read_body_flag(const MapProperty **wrong, const MapProperty *own,
                          const MapProperty *inherited) {
    static const char *const names[] = {"sensor", "solid", "one_way"};
    int flags[3];
    for (int i = 0; i < 3; i++) {
        const MapProperty *property = map_property(own, names[i]);
        flags[i] = read_flag(wrong, property ? property : map_property(inherited, names[i]));
    }
    return flags[0] > 0 ? 1 : flags[1] ? flags[1] : flags[2] > 0;
}

static uint64_t hash_more(uint64_t hash, const void *bytes, size_t size) {
    return hash_combine(hash, hash_bytes(bytes, size));
}

static uint64_t hash_properties(uint64_t hash, const MapProperty *property) {
    for (; property; property = property->next) {
        hash = hash_more(hash + property->kind, property->name, strlen(property->name));
        hash = hash_more(hash, property->string, strlen(property->string));
        hash = hash_more(hash, &property->number, sizeof property->number);
        hash = hash_combine(hash, hash_properties(1, property->members));
    }
    return hash;
}

bool collider_resolve(ColliderSource *source, const MapProperty **wrong) {
    const MapObject *shape = source->shape;
    const MapTile *tile = source->tile;
    int wanted = read_body_flag(wrong, source->object ? source->object->properties : NULL,
                                tile ? tile->properties : NULL);
    if (!wanted && tile) wanted = read_body_flag(wrong, tile->tileset->properties, NULL);
    bool forbidden = wanted < 0 || (shape && read_body_flag(wrong, shape->properties, NULL) < 0);
    for (const MapLayer *layer = source->layer; layer; layer = layer->group) {
        int flag = read_body_flag(wrong, layer->properties, NULL);
        forbidden |= flag < 0;
        wanted |= flag > 0;
    }
    if (forbidden || !(wanted || shape)) return false;
    source->one_way = read_flag(wrong, collider_property(source, "one_way")) > 0;
    source->sensor = read_flag(wrong, collider_property(source, "sensor")) > 0;
    if (source->object || !tile) return true;
    const char *class_name = shape && shape->class_name[0] ? shape->class_name : tile->class_name;
    source->merge_key =
        hash_properties(hash_more(0, class_name, strlen(class_name)), tile->properties);
    source->merge_key = hash_properties(source->merge_key, tile->tileset->properties);
    source->merge_key = hash_properties(source->merge_key, shape ? shape->properties : NULL);
    return true;
}

uint64_t collider_layer_hash(const MapLayer *layer) {
    uint64_t hash = hash_bytes(layer->name, strlen(layer->name));
    for (; layer; layer = layer->group) hash = hash_properties(hash, layer->properties);
    return hash;
}
