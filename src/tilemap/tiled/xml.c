/* Builds the tree that document.h describes from XML, with expat. */
#include "tilemap/tiled/document.h"
#include "tilemap/tiled/limits.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>

typedef enum Role {
    ROLE_ITEM,    /* An object in the list `key`. */
    ROLE_MEMBER,  /* The object `key`. */
    ROLE_WRAPPER, /* Nothing itself: its attributes and children are its parent's. */
    ROLE_CELL
} Role;

typedef struct Rule {
    const char *element, *parent; /* A parent of NULL is any. */
    Role role;
    const char *key;
    const char *text_key; /* Where its text goes. */
    const char *type;     /* Its "type". */
} Rule;

/* What each element becomes. The first rule that matches is used. An element with none is skipped,
 * with all that it holds. */
static const Rule rules[] = {
    {"tile", "data", .role = ROLE_CELL},
    {"tile", "chunk", .role = ROLE_CELL},
    {"tile", "tileset", ROLE_ITEM, .key = "tiles"},
    {"tileset", "template", ROLE_MEMBER, .key = "tileset"},
    {"tileset", "map", ROLE_ITEM, .key = "tilesets"},
    {"object", "template", ROLE_MEMBER, .key = "object"},
    {"object", "objectgroup", ROLE_ITEM, .key = "objects"},
    {"objectgroup", "tile", ROLE_MEMBER, .key = "objectgroup"},
    {"objectgroup", NULL, ROLE_ITEM, "layers", .type = "objectgroup"},
    {"layer", NULL, ROLE_ITEM, "layers", .type = "tilelayer"},
    {"imagelayer", NULL, ROLE_ITEM, "layers", .type = "imagelayer"},
    {"group", NULL, ROLE_ITEM, "layers", .type = "group"},
    {"data", NULL, ROLE_WRAPPER, .text_key = "data"},
    {"chunk", "data", ROLE_ITEM, "chunks", .text_key = "data"},
    {"image", NULL, ROLE_MEMBER, .key = "image"},
    {"tileoffset", "tileset", ROLE_MEMBER, .key = "tileoffset"},
    {"animation", "tile", .role = ROLE_WRAPPER},
    {"frame", "animation", ROLE_ITEM, .key = "animation"},
    {"properties", NULL, .role = ROLE_WRAPPER},
    {"property", "properties", ROLE_ITEM, "properties", .text_key = "value"},
    {"item", NULL, ROLE_ITEM, "items", .text_key = "value"},
    {"polygon", "object", ROLE_MEMBER, .key = "polygon"},
    {"polyline", "object", ROLE_MEMBER, .key = "polyline"},
    {"ellipse", "object", ROLE_MEMBER, .key = "ellipse"},
    {"capsule", "object", ROLE_MEMBER, .key = "capsule"},
    {"point", "object", ROLE_MEMBER, .key = "point"},
    {"text", "object", ROLE_MEMBER, "text", .text_key = "text"},
};

typedef struct Level {
    const char *element; /* NULL if it is skipped. */
    const char *text_key;
    cJSON *node;
} Level;

typedef struct Builder {
    XML_Parser parser;
    cJSON *root;
    Level levels[MAP_DEEPEST_NESTING + 1]; /* From 1. */
    int depth;
    size_t values;
    Bytes text; /* Of the innermost element that takes any. */
    size_t text_room;
    Error *error;
    bool failed;
} Builder;

static void stop(Builder *builder) {
    builder->failed = true;
    XML_StopParser(builder->parser, XML_FALSE);
}

/* Returns `made`, and records a failure if it is NULL. */
static void *need(Builder *builder, void *made) {
    if (made) return made;
    error_set(builder->error, "out of memory");
    stop(builder);
    return NULL;
}

static void add_text(Builder *builder, const char *text, size_t length) {
    Bytes *all = &builder->text;
    if (all->size + length >= builder->text_room) {
        size_t room = 2 * (all->size + length) + 1;
        char *grown = need(builder, realloc(all->data, room));
        if (!grown) return;
        all->data = grown;
        builder->text_room = room;
    }
    memcpy(all->data + all->size, text, length);
    all->data[all->size += length] = '\0';
}

static void on_text(void *context, const char *text, int length) {
    Builder *builder = context;
    if (!builder->failed && builder->levels[builder->depth].text_key)
        add_text(builder, text, (size_t)length);
}

static void add_cell(Builder *builder, const char **attributes) {
    while (*attributes && strcmp(*attributes, "gid") != 0) attributes += 2;
    const char *id = *attributes ? attributes[1] : "0";
    add_text(builder, id, strlen(id));
    add_text(builder, ",", 1);
}

static const Rule *find_rule(const char *element, const char *parent) {
    for (const Rule *rule = rules; parent && rule < rules + sizeof rules / sizeof *rules; rule++) {
        if (!strcmp(rule->element, element) && (!rule->parent || !strcmp(rule->parent, parent)))
            return rule;
    }
    return NULL;
}

static cJSON *add_node(const Rule *rule, cJSON *parent) {
    if (rule->role == ROLE_WRAPPER) return parent;
    if (rule->role == ROLE_MEMBER) return cJSON_AddObjectToObject(parent, rule->key);
    cJSON *list = cJSON_GetObjectItemCaseSensitive(parent, rule->key);
    if (!list) list = cJSON_AddArrayToObject(parent, rule->key);
    cJSON *node = list ? cJSON_CreateObject() : NULL;
    cJSON_AddItemToArray(list, node);
    return node;
}

static void on_start(void *context, const char *element, const char **attributes) {
    Builder *builder = context;
    if (builder->failed) return;
    if (!tiled_check_size(builder->depth + 1, builder->values, builder->error)) {
        stop(builder);
        return;
    }
    const Level *parent = &builder->levels[builder->depth];
    const Rule *rule = find_rule(element, parent->element);
    Level *level = &builder->levels[++builder->depth];
    *level = (Level){0};
    if (builder->depth == 1) {
        const cJSON *type = need(builder, cJSON_AddStringToObject(builder->root, "type", element));
        if (type) *level = (Level){type->valuestring, .node = builder->root};
    } else if (rule && rule->role == ROLE_CELL) {
        add_cell(builder, attributes);
    } else if (rule) {
        *level =
            (Level){rule->element, rule->text_key, need(builder, add_node(rule, parent->node))};
        if (rule->type) need(builder, cJSON_AddStringToObject(level->node, "type", rule->type));
        builder->text.size = 0;
        builder->values++;
    }
    for (; level->node && *attributes; attributes += 2, builder->values++)
        need(builder, cJSON_AddStringToObject(level->node, attributes[0], attributes[1]));
}

static void on_end(void *context, const char *element) {
    (void)element;
    Builder *builder = context;
    if (builder->failed) return;
    const Level *level = &builder->levels[builder->depth--];
    if (!level->text_key) return;
    if (builder->text.size)
        need(builder, cJSON_AddStringToObject(level->node, level->text_key, builder->text.data));
    builder->text.size = 0;
}

static void explain(const Builder *builder, int blank_lines, int invalid_line) {
    enum XML_Error code = XML_GetErrorCode(builder->parser);
    int line = blank_lines + (int)XML_GetCurrentLineNumber(builder->parser);
    if (code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN ||
        code == XML_ERROR_PARTIAL_CHAR || code == XML_ERROR_UNCLOSED_CDATA_SECTION) {
        error_set(builder->error, "it is cut short");
    } else if (invalid_line && (line == invalid_line || code == XML_ERROR_UNKNOWN_ENCODING)) {
        error_set(builder->error, "line %d is not UTF-8", invalid_line);
    } else {
        error_set(builder->error, "line %d is not valid XML: %s", line, XML_ErrorString(code));
    }
}

cJSON *tiled_parse_xml(const Bytes *text, Error *error) {
    /* Editors can change a file's encoding without updating its declaration, so text that is valid
     * UTF-8 is read as that, whatever it declares. */
    int invalid_line = text_first_invalid_line(text->data, text->size);
    /* XML allows nothing before its declaration, but a blank line there is no reason to refuse. */
    size_t blank = strcspn(text->data, "<");
    const char *start = text->data + blank;
    int blank_lines = 0;
    for (const char *at = text->data; at < start; at++) blank_lines += *at == '\n';
    Builder builder = {XML_ParserCreate(invalid_line ? NULL : "UTF-8"), cJSON_CreateObject(),
                       .error = error};
    bool parsed = (builder.parser && builder.root) || error_set(error, "out of memory");
    if (parsed) {
        XML_SetUserData(builder.parser, &builder);
        XML_SetElementHandler(builder.parser, on_start, on_end);
        XML_SetCharacterDataHandler(builder.parser, on_text);
        parsed = XML_Parse(builder.parser, start, (int)(text->size - blank), true) == XML_STATUS_OK;
        if (!parsed && !builder.failed) explain(&builder, blank_lines, invalid_line);
    }
    XML_ParserFree(builder.parser);
    bytes_free(&builder.text);
    if (parsed) return builder.root;
    cJSON_Delete(builder.root);
    return NULL;
}
