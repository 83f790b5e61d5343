/* Builds the tree that document.h describes from JSON, with cJSON.
 *
 * cJSON makes a node of 64 bytes for every value, and has no limit on their number. So the text is
 * scanned first, to refuse a file that is past a limit at once, and to keep cells out of the tree:
 * those of the largest map would take 4 GiB. Whether the JSON is valid is left to cJSON. */
#include "tilemap/tiled/document.h"

#include <string.h>

#define SPACE " \t\r\n"

/* `at` is just after the key "data". If its value is a list of numbers, such as [1, 2], this turns
 * it into the string "1, 2". */
static void quote_cells(char *at) {
    at += strspn(at, SPACE);
    if (*at++ != ':') return;
    at += strspn(at, SPACE);
    if (*at != '[') return;
    char *first = at + 1 + strspn(at + 1, SPACE);
    char *end = first + strspn(first, "0123456789,.-+eE" SPACE);
    if (*end == ']' && end > first) *at = *end = '"';
}

/* Counts the brackets and commas outside strings. Fails if the outermost object never closes. */
static bool scan(char *text, Error *error) {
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

cJSON *tiled_parse_json(Bytes *text, Error *error) {
    if (!scan(text->data, error)) return NULL;
    const char *end = text->data;
    cJSON *tree = cJSON_ParseWithLengthOpts(text->data, text->size + 1, &end, true);
    if (tree) return tree;
    int line = 1;
    for (const char *at = text->data; at < end; at++) line += *at == '\n';
    error_set(error, "line %d is not valid JSON", line);
    return NULL;
}
