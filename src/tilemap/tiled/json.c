/* Builds the tree that document.h describes from JSON, with cJSON. */
#include "tilemap/tiled/document.h"

#include "tilemap/tiled/limits.h"

#include <stdlib.h>
#include <string.h>

#define SPACE " \t\r\n"
#define DATA_KEY "\"data\""

/* Turns each "data": [1, 2] into "data": "1, 2". A node of cJSON's takes 64 bytes, which for the
 * cells of the largest map would come to 4 GiB. */
static void quote_cells(char *text) {
    for (char *at = text; (at = strstr(at, DATA_KEY));) {
        bool escaped = at > text && at[-1] == '\\';
        at += strlen(DATA_KEY);
        at += strspn(at, SPACE);
        if (escaped || *at != ':') continue;
        at += 1 + strspn(at + 1, SPACE);
        if (*at != '[') continue;
        char *first = at + 1 + strspn(at + 1, SPACE);
        char *end = first + strspn(first, "0123456789,.-+eE" SPACE);
        if (*end == ']' && end > first) *at = *end = '"';
    }
}

/* These are global because cJSON's allocator takes no context. */
static size_t node_count, node_budget;

/* Stops a file with far too many values before it fills the memory. A string of just the size of a
 * node is counted too, which the budget allows for. */
static void *allocate_within_budget(size_t size) {
    return size == sizeof(cJSON) && ++node_count > node_budget ? NULL : malloc(size);
}

static bool check_tree(const cJSON *node, int depth, size_t *values, Error *error) {
    if (!cJSON_IsArray(node) && !cJSON_IsObject(node)) return true;
    for (const cJSON *child = node->child; child; child = child->next) {
        ++*values;
        if (!check_tree(child, depth + 1, values, error)) return false;
    }
    return tiled_check_size(depth, *values, error);
}

/* cJSON says only where it stopped. This works out why. */
static void explain(const char *text, const char *stop, bool parsed, Error *error) {
    int line = 1, depth = 0;
    for (const char *at = text; at < stop; at++) {
        line += *at == '\n';
        depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
    }
    if (!parsed && !tiled_check_size(depth, node_count, error)) return;
    if (!parsed && !strchr(stop, '}')) {
        error_set(error, "it is cut short");
    } else {
        error_set(error, "line %d is not valid JSON", line);
    }
}

cJSON *tiled_parse_json(Bytes *text, Error *error) {
    quote_cells(text->data);
    node_count = 0;
    node_budget = 1 + MAP_MOST_VALUES + text->size / sizeof(cJSON);
    const char *stop = text->data, *end = text->data + text->size;
    cJSON_InitHooks(&(cJSON_Hooks){allocate_within_budget, free});
    cJSON *tree = cJSON_ParseWithLengthOpts(text->data, text->size + 1, &stop, false);
    cJSON_InitHooks(NULL);
    while (tree && stop < end && (unsigned char)*stop <= ' ') stop++;
    size_t values = 0;
    if (!tree || stop < end) {
        explain(text->data, stop, tree, error);
    } else if (check_tree(tree, 1, &values, error)) {
        return tree;
    }
    cJSON_Delete(tree);
    return NULL;
}
