#include "tilemap/tiled/document.h"

#include "tilemap/tiled/limits.h"

#include <string.h>

#define SPACE " \t\r\n"

bool tiled_check_size(int depth, size_t values, Error *error) {
    if (depth > MAP_DEEPEST_NESTING)
        return error_set(error, "it nests deeper than the limit of %d", MAP_DEEPEST_NESTING);
    return values <= MAP_MOST_VALUES ||
           error_set(error, "it holds more than the limit of %d values", MAP_MOST_VALUES);
}

cJSON *tiled_parse(Bytes *text, Error *error) {
    if (!text_decode(text, error)) return NULL;
    size_t blank = strspn(text->data, SPACE);
    if (text->data[blank] == '<') return tiled_parse_xml(text, error);
    if (text->data[blank] != '{') {
        error_set(error, blank == text->size ? "it is empty" : "it is not XML or JSON from Tiled");
        return NULL;
    }
    int line = text_first_invalid_line(text->data, text->size);
    if (!line) return tiled_parse_json(text, error);
    error_set(error, "line %d is not UTF-8", line);
    return NULL;
}
