/* A recording is a compact copy of what a set of Lua objects held at one time.
 *
 * The reloader keeps one of the last load, which may have made millions of tables. A copy in Lua
 * tables would be several times their size; a recording takes a few bytes for each field.
 *
 * Objects are numbered from 1 in breadth-first order. Each has a run of bytes that holds three
 * counts, its metatable, and then its entries in three groups:
 *   1. items: the values at the keys 1, 2, 3 and so on, without the keys;
 *   2. fields: the other entries whose keys are plain values, sorted by value_order;
 *   3. members: the entries whose keys are recorded objects, oldest key first.
 * Strings, and objects that are outside the recording, are kept in a table of constants.
 *
 * A Recording is a Lua userdata, so it is in the arena and the collector owns it. Working memory
 * is taken from the arena too. An error leaks it, until the host restores its snapshot. Only
 * src/script includes this. */
#pragma once

#include "script/state.h"

#include <string.h>

#define RECORDING_META "runtime.recording"

/* The user values of a recording. */
enum { RECORDING_OBJECTS = 1, RECORDING_CONSTANTS, RECORDING_INDEX };

typedef enum ValueKind {
    VALUE_NIL,
    VALUE_BOOLEAN,
    VALUE_INTEGER,
    VALUE_LONG_INTEGER, /* Only in the bytes: it is read as VALUE_INTEGER. */
    VALUE_FLOAT,
    VALUE_CONSTANT,
    VALUE_OBJECT
} ValueKind;

#define VALUE_KIND_BITS 3

typedef struct RecordedValue {
    ValueKind kind;
    uint32_t index; /* Of a constant or an object. */
    uint64_t bits;  /* Of a boolean or a number, or the hash of a constant. */
} RecordedValue;

typedef struct Recording {
    uint32_t count;
    const uint32_t *offsets; /* Where each object's bytes start. */
    const uint64_t *constant_hashes;
    const unsigned char *bytes;
} Recording;

/* Reads one object's entries in order. */
typedef struct RecordReader {
    const Recording *recording;
    const unsigned char *at;
    uint32_t items, fields, members; /* How many of each are left. */
    uint32_t items_read;
    RecordedValue metatable;
} RecordReader;

static inline uint64_t record_read_varint(RecordReader *reader) {
    uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
        unsigned char byte = *reader->at++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) return number;
    }
}

static inline RecordedValue record_read_value(RecordReader *reader) {
    uint64_t code = record_read_varint(reader), payload = code >> VALUE_KIND_BITS;
    RecordedValue value = {.kind = (ValueKind)(code & ((1 << VALUE_KIND_BITS) - 1))};
    if (value.kind == VALUE_OBJECT || value.kind == VALUE_CONSTANT) {
        value.index = (uint32_t)payload;
        if (value.kind == VALUE_CONSTANT) value.bits = reader->recording->constant_hashes[payload];
    } else if (value.kind == VALUE_LONG_INTEGER || value.kind == VALUE_FLOAT) {
        memcpy(&value.bits, reader->at, sizeof value.bits);
        reader->at += sizeof value.bits;
        if (value.kind == VALUE_LONG_INTEGER) value.kind = VALUE_INTEGER;
    } else {
        value.bits = payload >> 1 ^ -(payload & 1); /* The sign is kept in the lowest bit. */
    }
    return value;
}

static inline RecordReader record_open(const Recording *recording, uint32_t object) {
    RecordReader reader = {recording, recording->bytes + recording->offsets[object], 0, 0, 0, 0,
                           {0}};
    reader.items = (uint32_t)record_read_varint(&reader);
    reader.fields = (uint32_t)record_read_varint(&reader);
    reader.members = (uint32_t)record_read_varint(&reader);
    reader.metatable = record_read_value(&reader);
    return reader;
}

/* False when no entry is left. */
static inline bool record_next(RecordReader *reader, RecordedValue *key, RecordedValue *value) {
    if (reader->items) {
        reader->items--;
        *key = (RecordedValue){VALUE_INTEGER, 0, ++reader->items_read};
    } else if (reader->fields || reader->members) {
        --*(reader->fields ? &reader->fields : &reader->members);
        *key = record_read_value(reader);
    } else {
        return false;
    }
    *value = record_read_value(reader);
    return true;
}

/* Orders plain values, the same way in every recording. Zero means that they are equal. */
static inline int value_order(RecordedValue a, RecordedValue b) {
    if (a.kind != b.kind) return a.kind < b.kind ? -1 : 1;
    return (a.bits > b.bits) - (a.bits < b.bits);
}

/* Pushes a value, given the stack indices of its recording's objects and constants. */
void recording_push_value(lua_State *L, RecordedValue value, int objects, int constants);

/* As realloc, in the arena. A size of zero frees the block. Raises an error if memory runs out. */
void *scratch_resize(lua_State *L, void *block, size_t old_size, size_t size);

/* Adds `record` to the host table, which is on top of the stack. */
void open_host_recording(lua_State *L);
