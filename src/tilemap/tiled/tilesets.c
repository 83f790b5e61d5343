/* Reads tilesets: those cut from one image, and collections of images. */
#include "tilemap/tiled/reader.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_TILE 16384

static Vec2 read_anchor(Reader *reader, const cJSON *node) {
    static const char *const names[] = {"unspecified", "topleft",     "top",   "topright",
                                        "left",        "center",      "right", "bottomleft",
                                        "bottom",      "bottomright", NULL};
    int choice = field_choice(reader, node, "objectalignment", names);
    if (choice == 0) return (Vec2){reader->map->orientation == MAP_ISOMETRIC ? 0.5 : 0, 1};
    div_t place = div(choice - 1, 3);
    return (Vec2){place.rem / 2.0, place.quot / 2.0};
}

static void make_tiles(Reader *reader, Tileset *tileset, size_t count) {
    Map *map = reader->map;
    if (map->tile_count + count > MAP_MOST_TILES)
        reader_fail(reader, "the tilesets hold more than the limit of %d tiles", MAP_MOST_TILES);
    tileset->tiles = reader_allocate(reader, count, sizeof(MapTile));
    tileset->tile_count = count;
    for (size_t i = 0; i < count; i++) {
        tileset->tiles[i] = (MapTile){tileset->first_id + (uint32_t)i, map->tile_count++, tileset,
                                      .class_name = ""};
    }
}

/* Cuts an image into tiles. As in Tiled, the image's size decides how many there are, since the
 * count in the file may be out of date. */
static void cut_tiles(Reader *reader, const cJSON *node, Tileset *tileset, MapImage image) {
    int w = field_whole(reader, node, "tilewidth", REQUIRED, 1, LARGEST_TILE);
    int h = field_whole(reader, node, "tileheight", REQUIRED, 1, LARGEST_TILE);
    int margin = field_whole(reader, node, "margin", 0, 0, LARGEST_TILE);
    int spacing = field_whole(reader, node, "spacing", 0, 0, LARGEST_TILE);
    int columns = (image.width - margin + spacing) / (w + spacing);
    int rows = (image.height - margin + spacing) / (h + spacing);
    int saved_columns = field_whole(reader, node, "columns", 0, 0, INT_MAX);
    if (saved_columns && saved_columns != columns) {
        reader_warn(reader,
                    "its image now has %d columns of tiles, not %d, which renumbers them; open the "
                    "map in Tiled, and let it adjust the tiles",
                    columns, saved_columns);
    }
    if (columns <= 0 || rows <= 0) return;
    make_tiles(reader, tileset, (size_t)columns * (size_t)rows);
    for (int i = 0; i < columns * rows; i++) {
        MapTile *tile = &tileset->tiles[i];
        tile->image = image.id;
        tile->x = margin + i % columns * (w + spacing);
        tile->y = margin + i / columns * (h + spacing);
        tile->w = w;
        tile->h = h;
    }
}

static uint32_t read_id(Reader *reader, const cJSON *node, const char *key, const Tileset *set) {
    int most = (int)(TILE_ID_MASK - set->first_id);
    return set->first_id + (uint32_t)field_whole(reader, node, key, REQUIRED, 0, most);
}

static int by_id(const void *a, const void *b) {
    const MapTile *first = a, *second = b;
    if (first->id != second->id) return first->id < second->id ? -1 : 1;
    return (first->ordinal > second->ordinal) - (first->ordinal < second->ordinal);
}

static void collect_tiles(Reader *reader, const cJSON *node, Tileset *tileset) {
    size_t count;
    const cJSON *item = field_list(reader, node, "tiles", &count);
    make_tiles(reader, tileset, count);
    MapTile *tile = tileset->tiles;
    for (; item; item = item->next) {
        tile->id = read_id(reader, item, "id", tileset);
        reader_enter(reader, "tile %u of '%s'", tile->id - tileset->first_id, tileset->name);
        MapImage image = field_image(reader, item);
        if (!image.id) continue;
        tile->image = image.id;
        tile->x = field_whole(reader, item, "x", 0, 0, image.width - 1);
        tile->y = field_whole(reader, item, "y", 0, 0, image.height - 1);
        int w = image.width - tile->x, h = image.height - tile->y;
        tile->w = (int)fmin(field_whole(reader, item, "width", w, 1, LARGEST_TILE), w);
        tile->h = (int)fmin(field_whole(reader, item, "height", h, 1, LARGEST_TILE), h);
        tile++;
    }
    tileset->tile_count = (size_t)(tile - tileset->tiles);
    qsort(tileset->tiles, tileset->tile_count, sizeof *tile, by_id);
}

static void read_animation(Reader *reader, const cJSON *node, MapTile *tile) {
    const cJSON *item = field_list(reader, node, "animation", &tile->frame_count);
    if (!item) return;
    TileFrame *frame = reader_allocate(reader, tile->frame_count, sizeof *frame);
    tile->frames = frame;
    for (int64_t end = 0; item; item = item->next, frame++) {
        uint32_t id = read_id(reader, item, "tileid", tile->tileset);
        end += field_whole(reader, item, "duration", REQUIRED, 0, INT_MAX);
        *frame = (TileFrame){tileset_tile(tile->tileset, id), end};
        if (!frame->tile) {
            reader_fail(reader, "its animation shows tile %u, which the tileset does not have",
                        id - tile->tileset->first_id);
        }
    }
}

static void describe_tiles(Reader *reader, const cJSON *node, Tileset *tileset) {
    for (const cJSON *item = field_list(reader, node, "tiles", NULL); item; item = item->next) {
        const MapTile *found = tileset_tile(tileset, read_id(reader, item, "id", tileset));
        if (!found) continue; /* Tiled remembers the tiles of an image that has shrunk. */
        MapTile *tile = &tileset->tiles[found - tileset->tiles];
        reader_enter(reader, "tile %u of '%s'", tile->id - tileset->first_id, tileset->name);
        tile->class_name = field_class(reader, item);
        tile->properties = with_class_defaults(reader, read_properties(reader, item, NULL),
                                               tile->class_name, NULL);
        read_animation(reader, item, tile);
        tile->shapes = read_objects(reader, field_of(item, "objectgroup"), (Vec2){0, 0}, false,
                                    &tile->shape_count);
    }
}

/* Reads the tileset in `file`, or the one embedded in `node` if `file` is "". */
static const Tileset *add_tileset(Reader *reader, const cJSON *node, const char *file,
                                  uint32_t first_id) {
    static const char *const sizes[] = {"tile", "grid", NULL};
    static const char *const fills[] = {"stretch", "preserve-aspect-fit", NULL};
    Map *map = reader->map;
    if (map->tileset_count == MAP_MOST_TILESETS)
        reader_fail(reader, "it has more than the limit of %d tilesets", MAP_MOST_TILESETS);
    Tileset *tileset = reader_allocate(reader, 1, sizeof *tileset);
    *tileset = (Tileset){"", file, first_id, .tiles = reader_allocate(reader, 0, 0)};
    size_t place = map->tileset_count++;
    for (; place > 0 && map->tilesets[place - 1]->first_id > first_id; place--)
        map->tilesets[place] = map->tilesets[place - 1];
    map->tilesets[place] = tileset;

    const ReaderPlace outer = reader->place;
    if (file[0]) node = reader_open(reader, file, "tileset");
    tileset->name = reader_copy(reader, field_string(reader, node, "name"));
    if (!file[0]) reader_enter(reader, "tileset '%s'", tileset->name);
    const cJSON *offset = field_of(node, "tileoffset");
    tileset->offset.x = field_pixels(reader, offset, "x", 0);
    tileset->offset.y = field_pixels(reader, offset, "y", 0);
    tileset->properties = with_class_defaults(reader, read_properties(reader, node, NULL),
                                              field_string(reader, node, "class"), NULL);
    tileset->anchor = read_anchor(reader, node);
    tileset->fits_grid = field_choice(reader, node, "tilerendersize", sizes);
    tileset->keeps_aspect = field_choice(reader, node, "fillmode", fills);
    if (cJSON_IsObject(field_of(node, "tiles")) || field_of(node, "tileproperties"))
        reader_fail(reader, "it is in the JSON of Tiled 1.1 or older; save it from a newer Tiled");
    MapImage image = field_image(reader, node);
    if (image.id) {
        cut_tiles(reader, node, tileset, image);
    } else {
        collect_tiles(reader, node, tileset);
    }
    describe_tiles(reader, node, tileset);
    reader->place = outer;
    return tileset;
}

static uint32_t first_free_id(Reader *reader) {
    const Map *map = reader->map;
    if (map->tileset_count == 0) return 1;
    const Tileset *last = map->tilesets[map->tileset_count - 1];
    uint32_t last_id = last->tile_count ? last->tiles[last->tile_count - 1].id : last->first_id;
    if (last_id >= TILE_ID_MASK) reader_fail(reader, "no tile ids are left for another tileset");
    return last_id + 1;
}

void read_tilesets(Reader *reader, const cJSON *map) {
    reader->map->tilesets = reader_allocate(reader, MAP_MOST_TILESETS, sizeof(Tileset *));
    for (const cJSON *item = field_list(reader, map, "tilesets", NULL); item; item = item->next) {
        /* The tilesets of a description follow each other, since their sizes are not known to it.
         */
        double fallback = reader->map->description ? (double)first_free_id(reader) : REQUIRED;
        int first_id = field_whole(reader, item, "firstgid", fallback, 1, TILE_ID_MASK);
        const char *source = field_string(reader, item, "source");
        add_tileset(reader, item, source[0] ? reader_path(reader, source) : "", (uint32_t)first_id);
    }
}

const Tileset *reader_find_tileset(Reader *reader, const char *file) {
    const Map *map = reader->map;
    for (size_t i = 0; i < map->tileset_count; i++) {
        if (strcmp(map->tilesets[i]->file, file) == 0) return map->tilesets[i];
    }
    return add_tileset(reader, NULL, file, first_free_id(reader));
}
