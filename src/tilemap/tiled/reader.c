#include "tilemap/tiled/reader.h"

#include "assets/file.h"
#include "tilemap/tiled/document.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FARTHEST_PIXEL 1e9
#define MOST_WARNINGS 5

static void explain(const Reader *reader, const Error *cause, Error *error) {
    const ReaderPlace *place = &reader->place;
    bool in_map = strcmp(place->file, reader->asset->name) == 0;
    error_set(error, "%s: %s%s%s%s%s", reader->asset->name, in_map ? "" : place->file,
              in_map ? "" : ": ", place->part, place->part[0] ? ": " : "", cause->message);
}

void reader_fail(Reader *reader, const char *format, ...) {
    Error cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    explain(reader, &cause, reader->error);
    longjmp(reader->escape, 1);
}

void reader_warn(Reader *reader, const char *format, ...) {
    if (reader->warning_count++ >= MOST_WARNINGS) return;
    Error cause, line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    explain(reader, &cause, &line);
    const char *earlier = reader->map->warning ? reader->map->warning : "";
    size_t size = strlen(earlier) + strlen(line.message) + sizeof "warning: \n";
    char *all = reader_allocate(reader, size, 1);
    snprintf(all, size, "%swarning: %s\n", earlier, line.message);
    reader->map->warning = all;
}

void reader_enter(Reader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reader->place.part, sizeof reader->place.part, format, arguments);
    va_end(arguments);
}

void *reader_allocate(Reader *reader, size_t count, size_t size) {
    if (reader->map->size + count * size > (size_t)MAP_MOST_MEBIBYTES << 20)
        reader_fail(reader, "the map takes more than the limit of %d MiB", MAP_MOST_MEBIBYTES);
    void *memory = map_allocate(reader->map, count * size);
    if (!memory) reader_fail(reader, "out of memory");
    return memory;
}

const char *reader_copy(Reader *reader, const char *text) {
    size_t size = strlen(text) + 1;
    return size == 1 ? "" : memcpy(reader_allocate(reader, size, 1), text, size);
}

const char *reader_try_path(Reader *reader, const char *path) {
    char joined[PATH_SIZE + 1], clean[PATH_SIZE];
    const char *file = reader->place.file;
    int folder = file_folder_length(file);
    snprintf(joined, sizeof joined, "%.*s%s", folder, file, path);
    for (char *at = joined + folder; (at = strchr(at, '\\'));) *at = '/';
    /* On Windows, Tiled writes a file on another drive as "D:/art/tiles.png". */
    const char *own = joined + folder;
    if (own[0] == '/' || (own[0] && strncmp(own + 1, ":/", 2) == 0)) return NULL;
    Error ignored;
    return folder_clean_name(joined, clean, &ignored) ? reader_copy(reader, clean) : NULL;
}

const char *reader_path(Reader *reader, const char *path) {
    const char *name = reader_try_path(reader, path);
    if (!name) reader_fail(reader, "%.300s: it is outside the game's folder", path);
    return name;
}

/* Reads a file, so that the map is read again when it changes. */
static Bytes read_file(Reader *reader, const char *name) {
    Bytes bytes;
    Error cause;
    if (asset_read(reader->assets, reader->asset, name, &bytes, &cause)) return bytes;
    if (name != reader->asset->name) reader_fail(reader, "%s", cause.message);
    *reader->error = cause;
    longjmp(reader->escape, 1);
}

const cJSON *reader_parse(Reader *reader, const char *name) {
    Bytes text = read_file(reader, name);
    reader->place = (ReaderPlace){.file = name};
    Error cause;
    cJSON *document = tiled_parse(&text, &cause);
    bytes_free(&text);
    if (!document) reader_fail(reader, "%s", cause.message);
    cJSON_AddItemToArray(reader->documents, document);
    return document;
}

const cJSON *reader_open(Reader *reader, const char *name, const char *type) {
    const cJSON *document = reader_parse(reader, name);
    const char *found = field_string(reader, document, "type");
    if (!found[0] && field_of(document, "tilewidth"))
        found = field_of(document, "layers") ? "map" : "tileset";
    if (strcmp(found, type) == 0) return document;
    if (!strcmp(found, "map") || !strcmp(found, "tileset") || !strcmp(found, "template"))
        reader_fail(reader, "it is a %s, not a %s", found, type);
    reader_fail(reader, "it is not a Tiled %s", type);
}

const cJSON *field_of(const cJSON *node, const char *key) {
    const cJSON *value = cJSON_IsObject(node) ? cJSON_GetObjectItemCaseSensitive(node, key) : NULL;
    return cJSON_IsNull(value) ? NULL : value;
}

_Noreturn static void fail_field(Reader *reader, const cJSON *value, const char *expected) {
    const char *key = value->string;
    if (cJSON_IsString(value))
        reader_fail(reader, "'%s' must be %s, not '%.40s'", key, expected, value->valuestring);
    if (cJSON_IsNumber(value))
        reader_fail(reader, "'%s' must be %s, not %.14g", key, expected, value->valuedouble);
    reader_fail(reader, "'%s' must be %s", key, expected);
}

double field_number(Reader *reader, const cJSON *node, const char *key, double fallback, double low,
                    double high) {
    const cJSON *value = field_of(node, key);
    if (!value && isnan(fallback)) reader_fail(reader, "'%s' is missing", key);
    if (!value) return fallback;
    double number = cJSON_GetNumberValue(value);
    if (cJSON_IsString(value)) {
        char *end;
        number = strtod(value->valuestring, &end);
        if (end == value->valuestring || end[strspn(end, " ")]) number = NAN;
    }
    if (number >= low && number <= high) return number;
    char expected[80] = "a number";
    if (!isnan(number)) snprintf(expected, sizeof expected, "from %.14g to %.14g", low, high);
    fail_field(reader, value, expected);
}

int field_whole(Reader *reader, const cJSON *node, const char *key, double fallback, int low,
                int high) {
    double number = field_number(reader, node, key, fallback, low, high);
    if (number != floor(number)) fail_field(reader, field_of(node, key), "a whole number");
    return (int)number;
}

double field_pixels(Reader *reader, const cJSON *node, const char *key, double fallback) {
    return field_number(reader, node, key, fallback, -FARTHEST_PIXEL, FARTHEST_PIXEL);
}

bool field_boolean(Reader *reader, const cJSON *node, const char *key, bool fallback) {
    const cJSON *value = field_of(node, key);
    if (!value) return fallback;
    if (cJSON_IsBool(value)) return cJSON_IsTrue(value);
    const char *text = cJSON_IsString(value) ? value->valuestring : "";
    double number = cJSON_GetNumberValue(value);
    if (number == 1 || !strcmp(text, "1") || !strcmp(text, "true")) return true;
    if (number == 0 || !strcmp(text, "0") || !strcmp(text, "false")) return false;
    fail_field(reader, value, "true or false");
}

const char *field_string(Reader *reader, const cJSON *node, const char *key) {
    const cJSON *value = field_of(node, key);
    if (value && !cJSON_IsString(value)) fail_field(reader, value, "a string");
    return value ? value->valuestring : "";
}

int field_choice(Reader *reader, const cJSON *node, const char *key, const char *const *names) {
    const char *text = field_string(reader, node, key);
    for (int i = 0; names[i]; i++) {
        if (!text[0] || strcmp(text, names[i]) == 0) return i;
    }
    reader_fail(reader, "unknown %s '%.40s'", key, text);
}

bool field_color(Reader *reader, const cJSON *node, const char *key, Color *color) {
    const char *text = field_string(reader, node, key);
    if (!text[0]) return false;
    char marked[12];
    snprintf(marked, sizeof marked, "#%s", text + (text[0] == '#'));
    size_t length = strlen(marked);
    if (!color_parse(marked, length, color)) fail_field(reader, field_of(node, key), "a colour");
    /* Tiled puts alpha first. */
    if (length == 9) *color = (Color){color->g, color->b, color->a, color->r};
    return true;
}

const cJSON *field_list(Reader *reader, const cJSON *node, const char *key, size_t *count) {
    const cJSON *list = field_of(node, key);
    if (list && !cJSON_IsArray(list)) fail_field(reader, list, "a list");
    const cJSON *first = list ? list->child : NULL;
    for (const cJSON *item = first; item; item = item->next) {
        if (!cJSON_IsObject(item)) fail_field(reader, list, "a list of objects");
    }
    if (count) *count = (size_t)cJSON_GetArraySize(list);
    return first;
}

const char *field_class(Reader *reader, const cJSON *node) {
    const char *name = field_string(reader, node, "class");
    return reader_copy(reader, name[0] ? name : field_string(reader, node, "type"));
}

MapImage field_image(Reader *reader, const cJSON *node) {
    const cJSON *element = field_of(node, "image");
    bool in_xml = cJSON_IsObject(element);
    if (in_xml) node = element;
    if (in_xml && field_of(node, "data"))
        reader_fail(reader, "its image is embedded; save that as a PNG file, and use the file");
    const char *path = field_string(reader, node, in_xml ? "source" : "image");
    MapImage image = {0};
    if (!path[0]) return image;
    const char *name = reader_path(reader, path);
    Color key;
    bool keyed = field_color(reader, node, in_xml ? "trans" : "transparentcolor", &key);
    /* The image's size decides where its tiles are, so the map depends on its file too. */
    Bytes bytes = read_file(reader, name);
    bytes_free(&bytes);
    Error cause;
    if (!reader->load_image(reader->assets, name, keyed ? &key : NULL, &image, &cause))
        reader_fail(reader, "%s", cause.message);
    return image;
}
