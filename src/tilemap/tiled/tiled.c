/* Reads a map's own fields and its layers. */
#include "tilemap/tiled/tiled.h"

#include "tilemap/tiled/reader.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_CELL 16384
#define LARGEST_PARALLAX 1000

static const MapLayer outermost = {.parallax = {1, 1}, .opacity = 1, .tint = {255, 255, 255, 255}};

static uint8_t multiply(uint8_t a, uint8_t b) {
    return (uint8_t)((a * b + 127) / 255);
}

static double read_parallax(Reader *reader, const cJSON *node, const char *key) {
    return field_number(reader, node, key, 1, -LARGEST_PARALLAX, LARGEST_PARALLAX);
}

/* Reads what every kind of layer has, and applies its group's. */
static void read_appearance(Reader *reader, const cJSON *node, MapLayer *layer) {
    const MapLayer *group = layer->group ? layer->group : &outermost;
    layer->visible = field_boolean(reader, node, "visible", true);
    layer->offset.x = group->offset.x + field_pixels(reader, node, "offsetx", 0);
    layer->offset.y = group->offset.y + field_pixels(reader, node, "offsety", 0);
    layer->parallax.x = group->parallax.x * read_parallax(reader, node, "parallaxx");
    layer->parallax.y = group->parallax.y * read_parallax(reader, node, "parallaxy");
    layer->opacity = group->opacity * field_number(reader, node, "opacity", 1, 0, 1);
    Color own = outermost.tint, outer = group->tint;
    field_color(reader, node, "tintcolor", &own);
    layer->tint = (Color){multiply(own.r, outer.r), multiply(own.g, outer.g),
                          multiply(own.b, outer.b), multiply(own.a, outer.a)};
}

static int by_depth(const void *first, const void *second) {
    const MapObject *a = *(const MapObject *const *)first, *b = *(const MapObject *const *)second;
    if (a->depth != b->depth) return a->depth < b->depth ? -1 : 1;
    return (a > b) - (a < b);
}

static void read_object_layer(Reader *reader, const cJSON *node, MapLayer *layer) {
    static const char *const orders[] = {"topdown", "index", NULL};
    layer->objects = read_objects(reader, node, layer->offset, &layer->object_count);
    layer->paint_order = reader_allocate(reader, layer->object_count, sizeof(MapObject *));
    for (size_t i = 0; i < layer->object_count; i++) layer->paint_order[i] = &layer->objects[i];
    if (field_choice(reader, node, "draworder", orders) == 0)
        qsort(layer->paint_order, layer->object_count, sizeof(MapObject *), by_depth);
}

static void read_layers(Reader *reader, const cJSON *parent, const MapLayer *group, int depth) {
    static const char *const kinds[] = {"tilelayer", "objectgroup", "imagelayer", "group", NULL};
    if (depth > MAP_DEEPEST_GROUP)
        reader_fail(reader, "groups nest deeper than the limit of %d", MAP_DEEPEST_GROUP);
    for (const cJSON *node = field_list(reader, parent, "layers", NULL); node; node = node->next) {
        MapLayer *layer = reader_allocate(reader, 1, sizeof *layer);
        *reader->layer_end = layer;
        reader->layer_end = &layer->next;
        layer->group = group;
        layer->name = reader_copy(reader, field_string(reader, node, "name"));
        reader_enter(reader, "layer '%s'", layer->name);
        layer->kind = (LayerKind)field_choice(reader, node, "type", kinds);
        layer->class_name = reader_copy(reader, field_string(reader, node, "class"));
        layer->properties = read_properties(reader, node, NULL);
        read_appearance(reader, node, layer);
        if (layer->kind == LAYER_TILES) read_cells(reader, node, layer);
        if (layer->kind == LAYER_OBJECTS) read_object_layer(reader, node, layer);
        if (layer->kind == LAYER_GROUP) read_layers(reader, node, layer, depth + 1);
        if (layer->kind != LAYER_IMAGE) continue;
        layer->image = field_image(reader, node);
        layer->repeats_x = field_boolean(reader, node, "repeatx", false);
        layer->repeats_y = field_boolean(reader, node, "repeaty", false);
    }
}

static void measure_tiles(Map *map) {
    int left = INT_MAX, top = INT_MAX, right = INT_MIN, bottom = INT_MIN;
    for (const MapLayer *layer = map->layers; layer; layer = layer->next) {
        for (size_t i = 0; i < layer->strip_count; i++) {
            const TileStrip *strip = &layer->strips[i];
            if (strip->column < left) left = strip->column;
            if (strip->column + strip->count > right) right = strip->column + strip->count;
            if (strip->row < top) top = strip->row;
            if (strip->row >= bottom) bottom = strip->row + 1;
        }
    }
    if (left > right) left = top = right = bottom = 0;
    map->column = left;
    map->row = top;
    map->columns = right - left;
    map->rows = bottom - top;
}

static void read_map(Reader *reader) {
    static const char *const orders[] = {"right-down", "left-down", "right-up", "left-up", NULL};
    Map *map = reader->map;
    const cJSON *node = reader_open(reader, reader->asset->name, "map");
    const char *orientation = field_string(reader, node, "orientation");
    if (!orientation[0]) reader_fail(reader, "'orientation' is missing");
    if (strcmp(orientation, "orthogonal") != 0)
        reader_fail(reader, "it is %.40s, and only orthogonal maps can be used", orientation);
    reader->infinite = field_boolean(reader, node, "infinite", false);
    if (!reader->infinite) {
        map->columns = field_whole(reader, node, "width", REQUIRED, 0, MAP_LARGEST_SIDE);
        map->rows = field_whole(reader, node, "height", REQUIRED, 0, MAP_LARGEST_SIDE);
    }
    map->name = reader_copy(reader, reader->asset->name);
    map->class_name = reader_copy(reader, field_string(reader, node, "class"));
    map->tile_width = field_whole(reader, node, "tilewidth", REQUIRED, 1, LARGEST_CELL);
    map->tile_height = field_whole(reader, node, "tileheight", REQUIRED, 1, LARGEST_CELL);
    map->has_background = field_color(reader, node, "backgroundcolor", &map->background);
    int order = field_choice(reader, node, "renderorder", orders);
    map->paints_leftward = order & 1;
    map->paints_upward = order & 2;
    map->parallax_origin.x = field_pixels(reader, node, "parallaxoriginx", 0);
    map->parallax_origin.y = field_pixels(reader, node, "parallaxoriginy", 0);
    map->properties = read_properties(reader, node, NULL);
    read_tilesets(reader, node);
    reader->layer_end = &map->layers;
    read_layers(reader, node, NULL, 0);
    if (reader->infinite) measure_tiles(map);
}

static bool try_read_map(Reader *reader) {
    if (setjmp(reader->escape)) return false;
    read_map(reader);
    return true;
}

Map *tiled_read(Assets *assets, Asset *asset, MapImageLoader *load_image, Error *error) {
    Reader reader = {assets,
                     asset,
                     load_image,
                     calloc(1, sizeof(Map)),
                     {.file = asset->name},
                     cJSON_CreateArray(),
                     .error = error};
    bool read = reader.map && reader.documents ? try_read_map(&reader)
                                               : error_set(error, "%s: out of memory", asset->name);
    cJSON_Delete(reader.documents);
    if (read) return reader.map;
    map_free(reader.map);
    return NULL;
}
