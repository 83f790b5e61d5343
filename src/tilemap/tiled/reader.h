/* What the files that turn Tiled's documents into a Map share. Private to them.
 *
 * A function that finds a fault does not return: it jumps back to tiled_read. So it holds nothing
 * that the Reader or its map does not own. */
#pragma once

#include "tilemap/tiled/tiled.h"

#include <cJSON.h>
#include <setjmp.h>

/* What an error will name. */
typedef struct ReaderPlace {
    const char *file; /* Also what paths are relative to. */
    char part[160];   /* Such as "layer 'sky'", or empty. */
} ReaderPlace;

typedef struct Reader {
    Assets *assets;
    Asset *asset;
    MapImageLoader *load_image;
    Map *map;
    ReaderPlace place;
    cJSON *documents; /* A list of all that have been parsed. */
    struct Template *templates;
    const MapLayer **layer_end; /* Where the next layer is linked. */
    size_t cell_count;
    bool infinite;
    Error *error;
    jmp_buf escape;
} Reader;

/* tiled_reader.c */

_Noreturn void reader_fail(Reader *reader, const char *format, ...) PRINTF_LIKE(2, 3);

/* Names the part that is being read. */
void reader_enter(Reader *reader, const char *format, ...) PRINTF_LIKE(2, 3);
void *reader_allocate(Reader *reader, size_t count, size_t size);
const char *reader_copy(Reader *reader, const char *text);

/* The name in the game's folder of a path in the current file, or NULL if it lies outside. */
const char *reader_try_path(Reader *reader, const char *path);
const char *reader_path(Reader *reader, const char *path);

/* Parses a file, which must be a `type` such as "map", and makes it the current one. */
const cJSON *reader_open(Reader *reader, const char *name, const char *type);

/* Each reads the member `key` of `node`. Where that is absent they give `fallback`, "" or NULL; a
 * fallback of REQUIRED makes it an error. Strings last only as long as the Reader. */
#define REQUIRED NAN
const cJSON *field_of(const cJSON *node, const char *key);
double field_number(Reader *reader, const cJSON *node, const char *key, double fallback, double low,
                    double high);
int field_whole(Reader *reader, const cJSON *node, const char *key, double fallback, int low,
                int high);
bool field_boolean(Reader *reader, const cJSON *node, const char *key, bool fallback);
const char *field_string(Reader *reader, const cJSON *node, const char *key);

/* A number within the range of positions. */
double field_pixels(Reader *reader, const cJSON *node, const char *key, double fallback);

/* The position of the string in `names`, which ends in NULL. Absent, it is 0. */
int field_choice(Reader *reader, const cJSON *node, const char *key, const char *const *names);

/* False if it is absent or empty. */
bool field_color(Reader *reader, const cJSON *node, const char *key, Color *color);

/* The first of a list of objects, and their count if that is not NULL. */
const cJSON *field_list(Reader *reader, const cJSON *node, const char *key, size_t *count);

/* A copy of "class", or of "type" as Tiled has also called it. */
const char *field_class(Reader *reader, const cJSON *node);

/* Loads "image". Its id is 0 if there is none. */
MapImage field_image(Reader *reader, const cJSON *node);

/* tiled_properties.c */

/* The node's own properties, followed by `inherited`. */
const MapProperty *read_properties(Reader *reader, const cJSON *node, const MapProperty *inherited);

/* tiled_tilesets.c */

void read_tilesets(Reader *reader, const cJSON *map);

/* The map's tileset from this file. One that only a template uses is added. */
const Tileset *reader_find_tileset(Reader *reader, const char *file);

/* tiled_objects.c */

/* The objects of a layer, or the shapes of a tile, moved by `offset`. */
const MapObject *read_objects(Reader *reader, const cJSON *group, Vec2 offset, size_t *count);

/* tiled_cells.c */

/* Fills in a tile layer's strips and overhang. */
void read_cells(Reader *reader, const cJSON *node, MapLayer *layer);
