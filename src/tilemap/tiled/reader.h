/* The Reader, which turns Tiled's parsed documents into a Map. Only this folder includes it.
 *
 * A function that finds a fault does not return: reader_fail jumps back to tiled_read with longjmp.
 * So these functions must hold no memory except what the Reader or its map owns. */
#pragma once

#include "tilemap/map.h"
#include "tilemap/tiled/limits.h"

#include <cJSON.h>
#include <setjmp.h>

/* Where the reader is, for error messages. */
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
    struct Project *project;    /* NULL until a class is met. */
    const MapLayer **layer_end; /* Where the next layer is linked. */
    size_t cell_count;
    int warning_count;
    bool infinite;
    Error *error;
    jmp_buf escape;
} Reader;

/* In reader.c */

_Noreturn void reader_fail(Reader *reader, const char *format, ...) PRINTF_LIKE(2, 3);

/* Adds a line to the map's `warning`. Only the first few are kept. */
void reader_warn(Reader *reader, const char *format, ...) PRINTF_LIKE(2, 3);

/* Names the part that is now being read, for error messages. */
void reader_enter(Reader *reader, const char *format, ...) PRINTF_LIKE(2, 3);

/* Both return memory that the map owns. That of reader_allocate is zeroed. */
void *reader_allocate(Reader *reader, size_t count, size_t size);
const char *reader_copy(Reader *reader, const char *text);

/* Both turn a path in the current file into a name in the game's folder. If it leads outside, the
 * first returns NULL and the second fails. */
const char *reader_try_path(Reader *reader, const char *path);
const char *reader_path(Reader *reader, const char *path);

/* Parses a file, and makes it the current one. */
const cJSON *reader_parse(Reader *reader, const char *name);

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

/* The index of the string in `names`, which ends in NULL. An absent member gives 0. */
int field_choice(Reader *reader, const cJSON *node, const char *key, const char *const *names);

/* False if it is absent or empty. */
bool field_color(Reader *reader, const cJSON *node, const char *key, Color *color);

/* The first item of a list of objects, or NULL. `count`, unless NULL, gets the length of the list.
 */
const cJSON *field_list(Reader *reader, const cJSON *node, const char *key, size_t *count);

/* A copy of "class", or of "type" as Tiled has also called it. */
const char *field_class(Reader *reader, const cJSON *node);

/* Loads "image". Its id is 0 if there is none. */
MapImage field_image(Reader *reader, const cJSON *node);

/* In properties.c */

/* The node's own properties, followed by `inherited`. */
const MapProperty *read_properties(Reader *reader, const cJSON *node, const MapProperty *inherited);

/* A list of typed properties, or an object of bare values, followed by `inherited`. */
const MapProperty *read_chain(Reader *reader, const cJSON *holder, const MapProperty *inherited);

/* In project.c */

/* Returns `own`, followed by the defaults that the Tiled project gives that class, except for those
 * named in `overriding`. Properties that are themselves of a class are completed too. */
const MapProperty *with_class_defaults(Reader *reader, const MapProperty *own,
                                       const char *class_name, const MapProperty *overriding);

/* In tilesets.c */

void read_tilesets(Reader *reader, const cJSON *map);

/* The map's tileset that came from `file`. If there is none, as when only a template uses it, it is
 * loaded and added. */
const Tileset *reader_find_tileset(Reader *reader, const char *file);

/* In objects.c */

/* The objects of a layer, or the shapes of a tile, moved by `offset`. With `is_slanted`, they
 * go through map_project. */
const MapObject *read_objects(Reader *reader, const cJSON *group, Vec2 offset, bool is_slanted,
                              size_t *count);

/* In cells.c */

/* Fills in a tile layer's strips and overhang. */
void read_cells(Reader *reader, const cJSON *node, MapLayer *layer);
