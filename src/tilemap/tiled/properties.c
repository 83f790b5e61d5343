/* Reads custom properties. */
#include "tilemap/tiled/reader.h"

#include <float.h>
#include <limits.h>
#include <string.h>

enum { STRING, INT, FLOAT, BOOL, COLOR, PATH, OBJECT, CLASS, LIST };
static const char *const types[] = {"string", "int",    "float", "bool", "color",
                                    "file",   "object", "class", "list", NULL};

/* In JSON, the members of a class do not say what type they are. */
static void read_untyped(Reader *reader, const cJSON *value, MapProperty *property) {
    if (cJSON_IsString(value)) {
        property->kind = PROPERTY_STRING;
        property->string = reader_copy(reader, value->valuestring);
    } else if (cJSON_IsNumber(value)) {
        double number = property->number = value->valuedouble;
        bool whole = number == floor(number) && fabs(number) <= NUMBER_LIMIT;
        property->kind = whole ? PROPERTY_INTEGER : PROPERTY_FLOAT;
    } else if (cJSON_IsBool(value)) {
        property->kind = PROPERTY_BOOLEAN;
        property->number = cJSON_IsTrue(value);
    } else if (!cJSON_IsNull(value)) {
        property->kind = cJSON_IsArray(value) ? PROPERTY_LIST : PROPERTY_CLASS;
        property->members = read_chain(reader, value, NULL);
    }
}

static void read_text(Reader *reader, const cJSON *node, int type, MapProperty *property) {
    const char *text = field_string(reader, node, "value"), *path;
    char formatted[10];
    Color color;
    if (type != STRING && !text[0]) return;
    if (type == COLOR && field_color(reader, node, "value", &color)) {
        color_format(color, formatted);
        text = formatted;
    }
    bool is_url = strstr(text, "://");
    path = type == PATH && !is_url ? reader_try_path(reader, text) : NULL;
    property->kind = PROPERTY_STRING;
    property->string = path ? path : reader_copy(reader, text);
}

static void read_typed(Reader *reader, const cJSON *node, MapProperty *property) {
    int type = field_choice(reader, node, "type", types);
    const cJSON *value = field_of(node, "value");
    if (type == CLASS || type == LIST) {
        const cJSON *children = field_of(node, type == CLASS ? "properties" : "items");
        property->kind = type == CLASS ? PROPERTY_CLASS : PROPERTY_LIST;
        const char *key = field_of(node, "propertyType") ? "propertyType" : "propertytype";
        property->class_name = reader_copy(reader, field_string(reader, node, key));
        property->members = read_chain(reader, children ? children : value, NULL);
    } else if (type == BOOL) {
        property->kind = PROPERTY_BOOLEAN;
        property->number = field_boolean(reader, node, "value", false);
    } else if (type == FLOAT) {
        property->kind = PROPERTY_FLOAT;
        property->number = field_number(reader, node, "value", 0, -DBL_MAX, DBL_MAX);
    } else if (type == INT || type == OBJECT) {
        property->number = field_whole(reader, node, "value", 0, INT_MIN, INT_MAX);
        if (type == INT || property->number != 0) property->kind = PROPERTY_INTEGER;
    } else if (value && !field_of(node, "type")) {
        read_untyped(reader, value, property);
    } else {
        read_text(reader, node, type, property);
    }
}

const MapProperty *read_chain(Reader *reader, const cJSON *holder, const MapProperty *inherited) {
    if (!holder || !holder->child) return inherited;
    MapProperty *first = reader_allocate(reader, (size_t)cJSON_GetArraySize(holder), sizeof *first);
    MapProperty *property = first;
    const ReaderPlace outer = reader->place;
    for (const cJSON *node = holder->child; node; node = node->next, property++) {
        const char *name = node->string ? node->string : field_string(reader, node, "name");
        *property = (MapProperty){reader_copy(reader, name), .string = "", .class_name = "",
                                  .next = node->next ? property + 1 : inherited};
        if (name[0])
            reader_enter(reader, "%s%sproperty '%s'", outer.part, outer.part[0] ? ": " : "", name);
        if (!node->string && cJSON_IsObject(node)) {
            read_typed(reader, node, property);
        } else {
            read_untyped(reader, node, property);
        }
        reader->place = outer;
    }
    return first;
}

const MapProperty *read_properties(Reader *reader, const cJSON *node,
                                   const MapProperty *inherited) {
    const cJSON *holder = field_of(node, "properties");
    if (!cJSON_IsObject(holder)) field_list(reader, node, "properties", NULL);
    return read_chain(reader, holder, inherited);
}
