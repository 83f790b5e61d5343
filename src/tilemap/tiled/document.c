#include "tilemap/tiled/document.h"

#include "tilemap/tiled/tiled.h"

#include <string.h>

#define SPACE " \t\r\n"

bool tiled_check_size(int depth, size_t values, Error *error) {
    if (depth > MAP_DEEPEST_NESTING)
        return error_set(error, "it nests deeper than the limit of %d", MAP_DEEPEST_NESTING);
    return values <= MAP_MOST_VALUES ||
           error_set(error, "it holds more than the limit of %d values", MAP_MOST_VALUES);
}

/* `at` follows the key "data". Turns a list of numbers there into a string. */
static void quote_cells(char *at) {
    at += strspn(at, SPACE);
    if (*at++ != ':') return;
    at += strspn(at, SPACE);
    if (*at != '[') return;
    char *first = at + 1 + strspn(at + 1, SPACE);
    char *end = first + strspn(first, "0123456789,.-+eE" SPACE);
    if (*end == ']' && end > first) *at = *end = '"';
}

/* cJSON has no limits fit for a map, and cannot tell a mistake from a file that ends early. */
static bool survey_json(char *text, Error *error) {
    int depth = 0;
    size_t values = 0;
    for (char *at = text; *(at += strcspn(at, "\"[]{},")); at++) {
        if (*at == '"') {
            const char *string = at++;
            while (*(at += strcspn(at, "\"\\")) == '\\' && at[1]) at += 2;
            if (*at != '"') break;
            if (strncmp(string, "\"data\"", 6) == 0) quote_cells(at + 1);
        } else if (*at == ']' || *at == '}') {
            if (--depth == 0) return true;
        } else {
            depth += *at != ',';
            if (!tiled_check_size(depth, ++values, error)) return false;
        }
    }
    return error_set(error, "it is cut short");
}

static cJSON *parse_json(Bytes *text, Error *error) {
    if (!survey_json(text->data, error)) return NULL;
    const char *end = text->data;
    cJSON *tree = cJSON_ParseWithLengthOpts(text->data, text->size + 1, &end, true);
    if (tree) return tree;
    int line = 1;
    for (const char *at = text->data; at < end; at++) line += *at == '\n';
    error_set(error, "line %d is not valid JSON", line);
    return NULL;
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
    if (!line) return parse_json(text, error);
    error_set(error, "line %d is not UTF-8", line);
    return NULL;
}
