/* Makes recordings, and reads them back for Lua. recording.h describes the format. */
#include "script/recording.h"

#include "script/values.h"

#include <lauxlib.h>
#include <math.h>
#include <stdlib.h>

static void *resize_or_fail(lua_State *L, void *block, size_t old_size, size_t size) {
    void *resized = arena_resize(script_of(L)->arena, block, old_size, size);
    if (resized) return resized;
    luaL_error(L, "out of memory (--memory MIB changes the limit)");
    abort(); /* luaL_error does not return, but is not declared so. */
}

void *scratch_resize(lua_State *L, void *block, size_t old_size, size_t size) {
    if (size > 0) return resize_or_fail(L, block, old_size, size);
    arena_free(script_of(L)->arena, block);
    return NULL;
}

typedef struct Buffer {
    void *data;
    size_t size, capacity;
} Buffer;

/* Returns room for `size` more bytes, which the caller then adds to `buffer->size`. */
static void *buffer_reserve(lua_State *L, Buffer *buffer, size_t size) {
    if (buffer->size + size > buffer->capacity) {
        size_t capacity = buffer->capacity + buffer->capacity / 2 + size + 256;
        buffer->data = resize_or_fail(L, buffer->data, buffer->capacity, capacity);
        buffer->capacity = capacity;
    }
    return (char *)buffer->data + buffer->size;
}

static void buffer_append(lua_State *L, Buffer *buffer, const void *bytes, size_t size) {
    memcpy(buffer_reserve(L, buffer, size), bytes, size);
    buffer->size += size;
}

/* A hash table from an object to its number. It holds only the numbers, to stay small, and finds
 * the objects themselves in the Lua list at stack index `objects`. */
typedef struct ObjectIndex {
    uint32_t *slots;
    size_t capacity; /* A power of two. */
} ObjectIndex;

static const void *object_address(lua_State *L, int objects, uint32_t number) {
    lua_rawgeti(L, objects, number);
    const void *address = lua_topointer(L, -1);
    lua_pop(L, 1);
    return address;
}

static size_t home_slot(ObjectIndex index, const void *address) {
    return (size_t)((uint64_t)(uintptr_t)address * 0x9e3779b97f4a7c15 >> 32) & (index.capacity - 1);
}

/* The slot that holds the object's number, or the empty one where it belongs. */
static uint32_t *find_slot(lua_State *L, ObjectIndex index, int objects, const void *address) {
    size_t slot = home_slot(index, address);
    while (index.slots[slot] && object_address(L, objects, index.slots[slot]) != address)
        slot = (slot + 1) & (index.capacity - 1);
    return &index.slots[slot];
}

static size_t index_capacity(uint32_t count) {
    size_t capacity = 64;
    while (capacity < 2 * ((size_t)count + 1)) capacity *= 2;
    return capacity;
}

static void fill_index(lua_State *L, ObjectIndex index, int objects, uint32_t count) {
    memset(index.slots, 0, index.capacity * sizeof *index.slots);
    for (uint32_t number = 1; number <= count; number++) {
        size_t slot = home_slot(index, object_address(L, objects, number));
        while (index.slots[slot]) slot = (slot + 1) & (index.capacity - 1);
        index.slots[slot] = number;
    }
}

/* The fixed places on the stack while a recording is made. */
enum { OBJECTS = 1, FIRST_STAMP, READ, CONSTANTS, CONSTANT_NUMBERS };

typedef struct Recorder {
    lua_State *L;
    uint64_t first_stamp;
    uint32_t count;
    ObjectIndex index;
    Buffer bytes, offsets, constant_hashes, keys;
    bool collected;
} Recorder;

static void grow_index(Recorder *recorder) {
    ObjectIndex *index = &recorder->index;
    scratch_resize(recorder->L, index->slots, 0, 0);
    index->capacity = index_capacity(recorder->count);
    index->slots = scratch_resize(recorder->L, NULL, 0, index->capacity * sizeof *index->slots);
    fill_index(recorder->L, *index, OBJECTS, recorder->count);
}

static RecordedValue take_constant(Recorder *recorder) {
    lua_State *L = recorder->L;
    lua_pushvalue(L, -1);
    lua_rawget(L, CONSTANT_NUMBERS);
    uint32_t number = (uint32_t)lua_tointeger(L, -1);
    lua_pop(L, 1);
    if (number == 0) {
        uint64_t hash = script_hash_value(L, -1);
        number = (uint32_t)(recorder->constant_hashes.size / sizeof hash);
        buffer_append(L, &recorder->constant_hashes, &hash, sizeof hash);
        lua_pushvalue(L, -1);
        lua_rawseti(L, CONSTANTS, number);
        lua_pushvalue(L, -1);
        lua_pushinteger(L, number);
        lua_rawset(L, CONSTANT_NUMBERS);
    }
    const uint64_t *hashes = recorder->constant_hashes.data;
    return (RecordedValue){VALUE_CONSTANT, number, hashes[number]};
}

static bool is_inside(const Recorder *recorder, int index) {
    return script_stamp(recorder->L, index) >= recorder->first_stamp;
}

/* Describes the value on top of the stack, and leaves it there. A new object is given a number. */
static RecordedValue take_value(Recorder *recorder) {
    lua_State *L = recorder->L;
    int type = lua_type(L, -1);
    if (type == LUA_TNIL) return (RecordedValue){VALUE_NIL, 0, 0};
    if (type == LUA_TBOOLEAN) return (RecordedValue){VALUE_BOOLEAN, 0, lua_toboolean(L, -1) != 0};
    if (lua_isinteger(L, -1))
        return (RecordedValue){VALUE_INTEGER, 0, (uint64_t)lua_tointeger(L, -1)};
    if (type == LUA_TNUMBER) {
        double number = lua_tonumber(L, -1);
        if (isnan(number)) number = NAN; /* Of either sign. */
        RecordedValue value = {VALUE_FLOAT, 0, 0};
        memcpy(&value.bits, &number, sizeof number);
        return value;
    }
    if (!is_inside(recorder, -1)) return take_constant(recorder);
    uint32_t *slot = find_slot(L, recorder->index, OBJECTS, lua_topointer(L, -1));
    if (*slot) return (RecordedValue){VALUE_OBJECT, *slot, 0};
    *slot = ++recorder->count;
    lua_pushvalue(L, -1);
    lua_rawseti(L, OBJECTS, recorder->count);
    if (2 * (size_t)recorder->count >= recorder->index.capacity) grow_index(recorder);
    return (RecordedValue){VALUE_OBJECT, recorder->count, 0};
}

static void write_varint(Recorder *recorder, uint64_t number) {
    unsigned char *start = buffer_reserve(recorder->L, &recorder->bytes, 10), *at = start;
    for (; number >= 0x80; number >>= 7) *at++ = (unsigned char)(number | 0x80);
    *at++ = (unsigned char)number;
    recorder->bytes.size += (size_t)(at - start);
}

static void write_value(Recorder *recorder, RecordedValue value) {
    uint64_t payload = value.index;
    if (value.kind == VALUE_INTEGER || value.kind == VALUE_BOOLEAN) {
        payload = value.bits << 1 ^ -(value.bits >> 63);
        if (payload >> (64 - VALUE_KIND_BITS)) value.kind = VALUE_LONG_INTEGER;
    }
    write_varint(recorder, payload << VALUE_KIND_BITS | value.kind);
    if (value.kind == VALUE_LONG_INTEGER || value.kind == VALUE_FLOAT)
        buffer_append(recorder->L, &recorder->bytes, &value.bits, sizeof value.bits);
}

static void write_top(Recorder *recorder) {
    write_value(recorder, take_value(recorder));
    lua_pop(recorder->L, 1);
}

static int compare_keys(const void *a, const void *b) {
    return value_order(*(const RecordedValue *)a, *(const RecordedValue *)b);
}

/* Fills `recorder->keys` with the keys of the table at `table` other than its first `items`, in
 * the order of the format. Keys that are objects are not numbered yet: they are put in a new list
 * on the stack, with `index` as their place in it and `bits` as their stamp. Returns how many. */
static uint32_t sort_keys(Recorder *recorder, int table, lua_Integer items) {
    lua_State *L = recorder->L;
    uint32_t members = 0;
    recorder->keys.size = 0;
    lua_pushnil(L);
    for (lua_pushnil(L); lua_next(L, table);) {
        lua_pop(L, 1);
        lua_Integer position = lua_isinteger(L, -1) ? lua_tointeger(L, -1) : 0;
        if (position >= 1 && position <= items) continue;
        RecordedValue key;
        if (is_inside(recorder, -1)) {
            if (members == 0) {
                lua_newtable(L);
                lua_replace(L, -3);
            }
            key = (RecordedValue){VALUE_OBJECT, ++members, script_stamp(L, -1)};
            lua_pushvalue(L, -1);
            lua_rawseti(L, -3, members);
        } else {
            key = take_value(recorder);
        }
        buffer_append(L, &recorder->keys, &key, sizeof key);
    }
    size_t count = recorder->keys.size / sizeof(RecordedValue);
    if (count > 1) qsort(recorder->keys.data, count, sizeof(RecordedValue), compare_keys);
    return members;
}

/* Writes the table on top of the stack. */
static void write_entries(Recorder *recorder, bool with_metatable) {
    lua_State *L = recorder->L;
    int table = lua_gettop(L), member_keys = table + 1;
    RecordedValue metatable = {VALUE_NIL, 0, 0};
    if (with_metatable && lua_getmetatable(L, table)) {
        /* What a weak table holds must not depend on when the collector last ran. */
        lua_pushliteral(L, "__mode");
        if (lua_rawget(L, -2) != LUA_TNIL && !recorder->collected) {
            lua_gc(L, LUA_GCCOLLECT);
            recorder->collected = true;
        }
        lua_pop(L, 1);
        metatable = take_value(recorder);
        lua_pop(L, 1);
    }
    lua_Integer items = 0;
    for (; lua_rawgeti(L, table, items + 1) != LUA_TNIL; lua_pop(L, 1)) items++;
    lua_pop(L, 1);
    uint32_t members = sort_keys(recorder, table, items);
    size_t key_count = recorder->keys.size / sizeof(RecordedValue);
    write_varint(recorder, (uint64_t)items);
    write_varint(recorder, key_count - members);
    write_varint(recorder, members);
    write_value(recorder, metatable);
    for (lua_Integer position = 1; position <= items; position++) {
        lua_rawgeti(L, table, position);
        write_top(recorder);
    }
    const RecordedValue *keys = recorder->keys.data;
    for (size_t i = 0; i < key_count; i++) {
        recording_push_value(L, keys[i], member_keys, CONSTANTS);
        write_value(recorder, keys[i].kind == VALUE_OBJECT ? take_value(recorder) : keys[i]);
        lua_rawget(L, table);
        write_top(recorder);
    }
}

/* Moves a buffer's bytes to `*at`, and advances that. */
static const void *move_buffer(lua_State *L, Buffer *buffer, char **at) {
    const void *start = *at;
    if (buffer->data) memcpy(*at, buffer->data, buffer->size);
    *at += buffer->size;
    scratch_resize(L, buffer->data, 0, 0);
    return start;
}

static void push_recording(Recorder *recorder) {
    lua_State *L = recorder->L;
    scratch_resize(L, recorder->index.slots, 0, 0);
    scratch_resize(L, recorder->keys.data, 0, 0);
    size_t size = recorder->constant_hashes.size + recorder->offsets.size + recorder->bytes.size;
    Recording *recording = lua_newuserdatauv(L, sizeof(Recording) + size, RECORDING_INDEX);
    char *at = (char *)(recording + 1);
    recording->count = recorder->count;
    recording->constant_hashes = move_buffer(L, &recorder->constant_hashes, &at);
    recording->offsets = move_buffer(L, &recorder->offsets, &at);
    recording->bytes = move_buffer(L, &recorder->bytes, &at);
    luaL_setmetatable(L, RECORDING_META);
    lua_pushvalue(L, OBJECTS);
    lua_setiuservalue(L, -2, RECORDING_OBJECTS);
    lua_pushvalue(L, CONSTANTS);
    lua_setiuservalue(L, -2, RECORDING_CONSTANTS);
}

static int l_record(lua_State *L) {
    luaL_checktype(L, OBJECTS, LUA_TTABLE);
    Recorder recorder = {.L = L,
                         .first_stamp = (uint64_t)luaL_checkinteger(L, FIRST_STAMP),
                         .count = (uint32_t)lua_rawlen(L, OBJECTS)};
    luaL_argcheck(L, recorder.count > 0, OBJECTS, "nothing to record");
    lua_settop(L, READ);
    lua_newtable(L);
    lua_newtable(L);
    grow_index(&recorder);
    /* Numbers start at 1. */
    buffer_append(L, &recorder.constant_hashes, &(uint64_t){0}, sizeof(uint64_t));
    buffer_append(L, &recorder.offsets, &(uint32_t){0}, sizeof(uint32_t));
    for (uint32_t number = 1; number <= recorder.count; number++) {
        if (recorder.bytes.size > UINT32_MAX) return luaL_error(L, "too much data to reload");
        uint32_t offset = (uint32_t)recorder.bytes.size;
        buffer_append(L, &recorder.offsets, &offset, sizeof offset);
        bool is_table = lua_rawgeti(L, OBJECTS, number) == LUA_TTABLE;
        if (!is_table) {
            lua_pushvalue(L, READ);
            lua_insert(L, -2);
            lua_pushinteger(L, number);
            lua_call(L, 2, 1);
            luaL_checktype(L, -1, LUA_TTABLE);
        }
        write_entries(&recorder, is_table);
        lua_settop(L, CONSTANT_NUMBERS);
    }
    push_recording(&recorder);
    return 1;
}

void recording_push_value(lua_State *L, RecordedValue value, int objects, int constants) {
    double number;
    switch (value.kind) {
    case VALUE_BOOLEAN:
        lua_pushboolean(L, value.bits != 0);
        break;
    case VALUE_INTEGER:
        lua_pushinteger(L, (lua_Integer)value.bits);
        break;
    case VALUE_FLOAT:
        memcpy(&number, &value.bits, sizeof number);
        lua_pushnumber(L, number);
        break;
    case VALUE_CONSTANT:
        lua_rawgeti(L, constants, value.index);
        break;
    case VALUE_OBJECT:
        lua_rawgeti(L, objects, value.index);
        break;
    default:
        lua_pushnil(L);
    }
}

/* The stack of a method, after `open_method`: the recording, two arguments, and then these. */
enum { SELF_OBJECTS = 4, SELF_CONSTANTS };

static const Recording *open_method(lua_State *L) {
    const Recording *recording = luaL_checkudata(L, 1, RECORDING_META);
    lua_settop(L, SELF_OBJECTS - 1);
    lua_getiuservalue(L, 1, RECORDING_OBJECTS);
    lua_getiuservalue(L, 1, RECORDING_CONSTANTS);
    return recording;
}

static void push_own(lua_State *L, RecordedValue value) {
    recording_push_value(L, value, SELF_OBJECTS, SELF_CONSTANTS);
}

static RecordReader open_argument(lua_State *L, const Recording *recording) {
    lua_Integer number = luaL_checkinteger(L, 2);
    luaL_argcheck(L, number >= 1 && number <= recording->count, 2, "no such object");
    return record_open(recording, (uint32_t)number);
}

static int l_fields(lua_State *L) {
    RecordReader reader = open_argument(L, open_method(L));
    lua_createtable(L, (int)reader.items, (int)(reader.fields + reader.members));
    for (RecordedValue key, value; record_next(&reader, &key, &value); lua_rawset(L, -3)) {
        push_own(L, key);
        push_own(L, value);
    }
    push_own(L, reader.metatable);
    return 2;
}

static int l_size(lua_State *L) {
    RecordReader reader = open_argument(L, open_method(L));
    lua_pushinteger(L, (lua_Integer)reader.items + reader.fields + reader.members);
    return 1;
}

static int l_number(lua_State *L) {
    const Recording *recording = open_method(L);
    ObjectIndex index = {.capacity = index_capacity(recording->count)};
    if (lua_getiuservalue(L, 1, RECORDING_INDEX) == LUA_TNIL) {
        index.slots = lua_newuserdatauv(L, index.capacity * sizeof *index.slots, 0);
        fill_index(L, index, SELF_OBJECTS, recording->count);
        lua_setiuservalue(L, 1, RECORDING_INDEX);
    } else {
        index.slots = lua_touserdata(L, -1);
    }
    uint32_t number = *find_slot(L, index, SELF_OBJECTS, lua_topointer(L, 2));
    if (number == 0) return 0;
    lua_pushinteger(L, number);
    return 1;
}

/* Pops two values, and tells whether they are the same. */
static bool pop_identical(lua_State *L) {
    bool same = script_identical(L, -1, -2);
    lua_pop(L, 2);
    return same;
}

/* Whether the table on top of the stack differs from what `reader` reads. */
static bool table_differs(lua_State *L, RecordReader reader) {
    int table = lua_gettop(L);
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) count++;
    if (count != (size_t)reader.items + reader.fields + reader.members) return true;
    if (!lua_getmetatable(L, table)) lua_pushnil(L);
    push_own(L, reader.metatable);
    if (!pop_identical(L)) return true;
    for (RecordedValue key, value; record_next(&reader, &key, &value);) {
        push_own(L, key);
        lua_rawget(L, table);
        push_own(L, value);
        if (!pop_identical(L)) return true;
    }
    return false;
}

static int l_changed_tables(lua_State *L) {
    const Recording *recording = open_method(L);
    bool only_collections = lua_toboolean(L, 2);
    lua_newtable(L);
    lua_Integer found = 0;
    for (uint32_t number = 1; number <= recording->count; number++) {
        RecordReader reader = record_open(recording, number);
        bool changed = lua_rawgeti(L, SELF_OBJECTS, number) == LUA_TTABLE &&
                       (!only_collections || reader.items || reader.members || lua_rawlen(L, -1)) &&
                       table_differs(L, reader);
        lua_pop(L, 1);
        if (!changed) continue;
        lua_pushinteger(L, number);
        lua_rawseti(L, -2, ++found);
    }
    return 1;
}

static int l_replace(lua_State *L) {
    open_argument(L, open_method(L));
    lua_pushvalue(L, 3);
    lua_rawseti(L, SELF_OBJECTS, lua_tointeger(L, 2));
    lua_pushnil(L);
    lua_setiuservalue(L, 1, RECORDING_INDEX);
    return 0;
}

void open_host_recording(lua_State *L) {
    static const luaL_Reg methods[] = {{"fields", l_fields},
                                       {"size", l_size},
                                       {"number", l_number},
                                       {"replace", l_replace},
                                       {"changed_tables", l_changed_tables},
                                       {0}};
    luaL_newmetatable(L, RECORDING_META);
    lua_newtable(L);
    luaL_setfuncs(L, methods, 0);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
    lua_pushcfunction(L, l_record);
    lua_setfield(L, -2, "record");
}
