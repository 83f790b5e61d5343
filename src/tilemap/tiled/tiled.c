/* Reads a map's own fields and its layers. */
#include "tilemap/tiled/tiled.h"

#include "tilemap/grid.h"
#include "tilemap/tiled/reader.h"

#include <ctype.h>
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

/* A mode from a later Tiled is no reason to refuse the map. */
static int read_blend_mode(Reader *reader, const cJSON *node) {
    const char *mode = field_string(reader, node, "mode");
    for (int i = 0; map_blend_modes[i]; i++) {
        if (!mode[0] || strcmp(mode, map_blend_modes[i]) == 0) return i;
    }
    reader_warn(reader, "its blend mode, %.40s, is unknown, and is drawn as normal", mode);
    return 0;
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
    layer->blend = read_blend_mode(reader, node);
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
    bool is_slanted = map_is_slanted(reader->map);
    layer->objects = read_objects(reader, node, layer->offset, is_slanted, &layer->object_count);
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
        layer->properties = with_class_defaults(reader, read_properties(reader, node, NULL),
                                                layer->class_name, NULL);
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

static void measure_tiles(Map *map, bool is_infinite) {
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
    if (is_infinite && left <= right) {
        map->column = left;
        map->row = top;
        map->columns = right - left;
        map->rows = bottom - top;
    }
    map->extent =
        (CellRange){left < map->column ? left : map->column, top < map->row ? top : map->row,
                    right > map->column + map->columns ? right : map->column + map->columns,
                    bottom > map->row + map->rows ? bottom : map->row + map->rows};
}

static void measure_overhang(Map *map) {
    for (size_t i = 0; i < map->tileset_count; i++) {
        for (size_t k = 0; k < map->tilesets[i]->tile_count; k++) {
            const MapTile *tile = &map->tilesets[i]->tiles[k];
            map->overhang = fmax(map->overhang, map_cell_overhang(map, tile, 0));
            map->overhang = fmax(map->overhang, map_cell_overhang(map, tile, TILE_FLIP_DIAGONAL));
        }
    }
}

/* Reads what the grid has besides the size of its cells. */
static void read_grid(Reader *reader, const cJSON *node) {
    static const char *const axes[] = {"y", "x", NULL}, *const parities[] = {"odd", "even", NULL};
    Map *map = reader->map;
    if (map->orientation == MAP_ISOMETRIC) {
        int rows = field_whole(reader, node, "height", 0, 0, MAP_LARGEST_SIDE);
        map->isometric_origin = floor((double)rows * map->tile_width / 2);
    }
    if (map->orientation == MAP_OBLIQUE) {
        map->skew_x = field_whole(reader, node, "skewx", 0, -LARGEST_CELL, LARGEST_CELL);
        map->skew_y = field_whole(reader, node, "skewy", 0, -LARGEST_CELL, LARGEST_CELL);
        if (map->skew_x * map->skew_y == map->tile_width * map->tile_height)
            reader_fail(reader, "its skew flattens the cells to lines");
    }
    if (map->orientation != MAP_STAGGERED && map->orientation != MAP_HEXAGONAL) return;
    if (map->tile_width < 2 || map->tile_height < 2)
        reader_fail(reader, "the cells of a staggered or hexagonal map must be at least 2 by 2");
    map->staggers_columns = field_choice(reader, node, "staggeraxis", axes);
    map->shifts_even = field_choice(reader, node, "staggerindex", parities);
    int longest = map->staggers_columns ? map->tile_width : map->tile_height;
    if (map->orientation == MAP_HEXAGONAL)
        map->hex_side = field_whole(reader, node, "hexsidelength", 0, 0, longest);
}

/* From 1.11 on, Tiled adds the origin to the view's centre, where earlier versions subtract it. A
 * map should look as it did to its author, so this follows the version that saved it. */
static Vec2 read_parallax_origin(Reader *reader, const cJSON *node) {
    Vec2 origin = {field_pixels(reader, node, "parallaxoriginx", 0),
                   field_pixels(reader, node, "parallaxoriginy", 0)};
    char *rest;
    long major = strtol(field_string(reader, node, "tiledversion"), &rest, 10);
    long minor = *rest == '.' ? strtol(rest + 1, NULL, 10) : 0;
    /* Development builds are numbered by their date, as in 2022.03.17. */
    bool adds = major > 2000 ? major > 2024 || (major == 2024 && minor >= 7)
                             : major > 1 || (major == 1 && minor >= 11);
    return adds ? vec2_scale(origin, -1) : origin;
}

static const cJSON *parse_description(Reader *reader, const char *description) {
    reader->map->description = reader_copy(reader, description);
    cJSON *document = cJSON_Parse(description);
    if (!document) reader_fail(reader, "its options nest too deeply");
    cJSON_AddItemToArray(reader->documents, document);
    return document;
}

static void read_map(Reader *reader, const char *description) {
    static const char *const orders[] = {"right-down", "left-down", "right-up", "left-up", NULL};
    Map *map = reader->map;
    const cJSON *node = description ? parse_description(reader, description)
                                    : reader_open(reader, reader->asset->name, "map");
    if (!field_string(reader, node, "orientation")[0])
        reader_fail(reader, "'orientation' is missing");
    map->orientation = (MapOrientation)field_choice(reader, node, "orientation", map_orientations);
    reader->infinite = field_boolean(reader, node, "infinite", false);
    if (!reader->infinite) {
        map->columns = field_whole(reader, node, "width", REQUIRED, 0, MAP_LARGEST_SIDE);
        map->rows = field_whole(reader, node, "height", REQUIRED, 0, MAP_LARGEST_SIDE);
    }
    map->name = reader_copy(reader, reader->asset->name);
    map->class_name = reader_copy(reader, field_string(reader, node, "class"));
    map->tile_width = field_whole(reader, node, "tilewidth", REQUIRED, 1, LARGEST_CELL);
    map->tile_height = field_whole(reader, node, "tileheight", REQUIRED, 1, LARGEST_CELL);
    read_grid(reader, node);
    map->has_background = field_color(reader, node, "backgroundcolor", &map->background);
    int order = field_choice(reader, node, "renderorder", orders);
    map->paints_leftward = order & 1;
    map->paints_upward = order & 2;
    map->parallax_origin = read_parallax_origin(reader, node);
    map->properties =
        with_class_defaults(reader, read_properties(reader, node, NULL), map->class_name, NULL);
    read_tilesets(reader, node);
    reader->layer_end = &map->layers;
    read_layers(reader, node, NULL, 0);
    measure_tiles(map, reader->infinite);
    measure_overhang(map);
}

static void read_world(Reader *reader, MapWorld *world) {
    const cJSON *node = reader_parse(reader, reader->asset->name);
    if (!field_of(node, "maps") && !field_of(node, "patterns"))
        reader_fail(reader, "it is not a Tiled world");
    size_t map_count, pattern_count;
    const cJSON *item = field_list(reader, node, "maps", &map_count);
    const cJSON *pattern = field_list(reader, node, "patterns", &pattern_count);
    world->count = map_count + pattern_count;
    WorldEntry *entry = reader_allocate(reader, world->count, sizeof *entry);
    world->entries = entry;
    for (; item; item = item->next, entry++) {
        const char *file = field_string(reader, item, "fileName");
        if (!file[0]) reader_fail(reader, "'fileName' is missing");
        entry->file = reader_path(reader, file);
        entry->position =
            (Vec2){field_pixels(reader, item, "x", 0), field_pixels(reader, item, "y", 0)};
    }
    for (; pattern; pattern = pattern->next, entry++) {
        entry->regexp = reader_copy(reader, field_string(reader, pattern, "regexp"));
        entry->position = (Vec2){field_pixels(reader, pattern, "offsetX", 0),
                                 field_pixels(reader, pattern, "offsetY", 0)};
        entry->step = (Vec2){field_pixels(reader, pattern, "multiplierX", 1),
                             field_pixels(reader, pattern, "multiplierY", 1)};
    }
}

static bool try_read(Reader *reader, const char *description, bool is_world) {
    if (setjmp(reader->escape)) return false;
    if (is_world) {
        MapWorld *world = reader_allocate(reader, 1, sizeof *world);
        read_world(reader, world);
        reader->map->world = world;
    } else {
        read_map(reader, description);
    }
    return true;
}

bool tiled_is_world(const char *name) {
    const char *ending = strrchr(name, '.');
    const char *wanted = ".world";
    if (!ending) return false;
    for (; *ending && tolower((unsigned char)*ending) == *wanted; ending++) wanted++;
    return !*ending && !*wanted;
}

Map *tiled_read(Assets *assets, Asset *asset, const char *description, MapImageLoader *load_image,
                Error *error) {
    Reader reader = {assets,
                     asset,
                     load_image,
                     calloc(1, sizeof(Map)),
                     {.file = asset->name},
                     cJSON_CreateArray(),
                     .error = error};
    bool read = reader.map && reader.documents
                    ? try_read(&reader, description, tiled_is_world(asset->name))
                    : error_set(error, "%s: out of memory", asset->name);
    cJSON_Delete(reader.documents);
    if (read) return reader.map;
    map_free(reader.map);
    return NULL;
}
