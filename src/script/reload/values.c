/* The bytes are a run of values, each a tag and what the tag needs. A table is TAG_TABLE, a byte of
 * flags, a reference to the table, its metatable, pairs of keys and values, and TAG_END. The whole
 * is the closure, its upvalues, TAG_END, and the locals. */
#include "script/reload/values.h"

#include "core/assert.h"
#include "core/hash.h"

#include <lauxlib.h>
#include <string.h>

#define LONGEST_STRING 64
/* Past this size only references are written, which always fit. */
#define ROOM_FOR_CONTENT 2000
#define MOST_FRESH_FIELDS 64
#define MOST_OLD_FIELDS 32
#define DEEPEST_TABLE 2

typedef enum Tag {
    TAG_NIL,
    TAG_FALSE,
    TAG_TRUE,
    TAG_END,
    TAG_TABLE,
    TAG_INTEGER,
    TAG_FLOAT,
    TAG_STAMP,
    TAG_PIN,
    TAG_STRING
} Tag;

enum { TABLE_IS_FRESH = 1, TABLE_IS_WHOLE = 2 };

static const char pins_key = 0;

void values_push_pins(lua_State *L) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &pins_key) == LUA_TTABLE) return;
    lua_pop(L, 1);
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &pins_key);
}

typedef struct Writer {
    lua_State *L;
    const Journal *journal;
    int pins;
    unsigned char *bytes;
    size_t size;
} Writer;

static void put(Writer *writer, Tag tag, const void *content, size_t size) {
    ASSERT(writer->size + 1 + size <= VALUES_SIZE);
    writer->bytes[writer->size++] = (unsigned char)tag;
    if (size) memcpy(writer->bytes + writer->size, content, size);
    writer->size += size;
}

/* Each reload gives new stamps to what loads have made. */
static bool keeps_its_stamp(const Journal *journal, uint64_t stamp) {
    for (uint32_t i = 0; i < journal->late_load_count; i++) {
        if (stamp >= journal->late_loads[i].first && stamp < journal->late_loads[i].end)
            return false;
    }
    return stamp >= STAMP_PLAY;
}

static void put_pin(Writer *writer, int index) {
    lua_State *L = writer->L;
    lua_pushvalue(L, index);
    lua_rawget(L, writer->pins);
    lua_Integer pin = lua_tointeger(L, -1);
    lua_pop(L, 1);
    if (!pin) {
        pin = (lua_Integer)lua_rawlen(L, writer->pins) + 1;
        lua_pushvalue(L, index);
        lua_rawseti(L, writer->pins, pin);
        lua_pushvalue(L, index);
        lua_pushinteger(L, pin);
        lua_rawset(L, writer->pins);
    }
    put(writer, TAG_PIN, &pin, sizeof pin);
}

/* Writes the value on top of the stack, without a table's content. */
static void put_reference(Writer *writer) {
    lua_State *L = writer->L;
    const VmValue *value = vm_top(L);
    int type = vm_type(value);
    uint64_t stamp = script_stamp(L, -1);
    if (type == LUA_TNIL) {
        put(writer, TAG_NIL, NULL, 0);
    } else if (type == LUA_TBOOLEAN) {
        put(writer, lua_toboolean(L, -1) ? TAG_TRUE : TAG_FALSE, NULL, 0);
    } else if (type == LUA_TNUMBER) {
        put(writer, lua_isinteger(L, -1) ? TAG_INTEGER : TAG_FLOAT, &value->integer, 8);
    } else if (type == LUA_TSTRING && lua_rawlen(L, -1) <= LONGEST_STRING &&
               writer->size < ROOM_FOR_CONTENT) {
        put(writer, TAG_STRING + lua_rawlen(L, -1), lua_tostring(L, -1), lua_rawlen(L, -1));
    } else if (keeps_its_stamp(writer->journal, stamp)) {
        put(writer, TAG_STAMP, &stamp, sizeof stamp);
    } else {
        put_pin(writer, lua_gettop(L));
    }
}

static bool is_fresh_table(const Writer *writer) {
    if (!lua_istable(writer->L, -1)) return false;
    uint64_t stamp = script_stamp(writer->L, -1);
    return stamp >= writer->journal->tick_stamp && keeps_its_stamp(writer->journal, stamp);
}

/* Returns where its flags are. */
static size_t begin_table(Writer *writer) {
    put(writer, TAG_TABLE, "", 1);
    size_t flags_at = writer->size - 1;
    put_reference(writer);
    if (!lua_getmetatable(writer->L, -1)) lua_pushnil(writer->L);
    put_reference(writer);
    lua_pop(writer->L, 1);
    return flags_at;
}

/* For a table that a function shares with others, such as the globals: writes the fields that the
 * function's own code names. */
static void put_named_fields(Writer *writer, const VmPrototype *prototype) {
    lua_State *L = writer->L;
    begin_table(writer);
    for (int i = 0; i < prototype->constant_count && writer->size < ROOM_FOR_CONTENT; i++) {
        if (vm_type(&prototype->constants[i]) != LUA_TSTRING) continue;
        vm_push(L, &prototype->constants[i]);
        int type = lua_rawget(L, -2);
        if (type != LUA_TNIL && type != LUA_TFUNCTION) {
            vm_push(L, &prototype->constants[i]);
            put_reference(writer);
            lua_pop(L, 1);
            put_reference(writer);
        }
        lua_pop(L, 1);
    }
    put(writer, TAG_END, NULL, 0);
}

/* A table that was made in this tick is written whole if it is small, since it may be garbage by
 * the time of an edit, as options are, or have been filled in, as `self` is. Of an older one only
 * the named fields that are not functions are written. */
static void put_table(Writer *writer, int depth) {
    lua_State *L = writer->L;
    bool fresh = is_fresh_table(writer), whole = true;
    size_t flags_at = begin_table(writer);
    int left = fresh ? MOST_FRESH_FIELDS : MOST_OLD_FIELDS;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        bool named = lua_type(L, -2) == LUA_TSTRING;
        if (left-- == 0 || writer->size >= ROOM_FOR_CONTENT || !(fresh || named)) {
            whole = false;
            lua_pop(L, 2);
            break;
        }
        if (!fresh && lua_isfunction(L, -1)) continue;
        lua_pushvalue(L, -2);
        put_reference(writer);
        lua_pop(L, 1);
        if (fresh && depth < DEEPEST_TABLE && is_fresh_table(writer)) {
            put_table(writer, depth + 1);
        } else {
            put_reference(writer);
        }
    }
    put(writer, TAG_END, NULL, 0);
    writer->bytes[flags_at] = (fresh ? TABLE_IS_FRESH : 0) | (whole ? TABLE_IS_WHOLE : 0);
}

/* `sharer` is the function of which the value is an upvalue, or NULL for a local. */
static void put_value(Writer *writer, const VmValue *value, const VmPrototype *sharer) {
    vm_push(writer->L, value);
    if (vm_type(value) != LUA_TTABLE || writer->size >= ROOM_FOR_CONTENT) {
        put_reference(writer);
    } else if (sharer && !is_fresh_table(writer)) {
        put_named_fields(writer, sharer);
    } else {
        put_table(writer, 0);
    }
    lua_pop(writer->L, 1);
}

static int extra_argument_count(const VmFrame *frame, const Site *site) {
    return vm_closure(frame)->prototype->is_vararg && !site->stop ? frame->lua.extra_argument_count
                                                                  : 0;
}

size_t values_write(lua_State *L, const VmFrame *frame, const Site *site,
                    unsigned char bytes[static VALUES_SIZE]) {
    const VmClosure *closure = vm_closure(frame);
    int extra = extra_argument_count(frame, site);
    if (closure->upvalue_count + site->registers + extra > MOST_RECORDED_VALUES) return 0;
    values_push_pins(L);
    Writer writer = {L, journal_of(L), lua_gettop(L), NULL, 0};
    writer.bytes = bytes;
    put_value(&writer, frame->function, NULL);
    for (int i = 0; i < closure->upvalue_count; i++)
        put_value(&writer, closure->upvalues[i]->value, closure->prototype);
    put(&writer, TAG_END, NULL, 0);
    for (int i = 1; i <= site->registers; i++) put_value(&writer, frame->function + i, NULL);
    for (int i = extra; i > 0; i--) put_value(&writer, frame->function - i, NULL);
    lua_pop(L, 1);
    return writer.size;
}

uint64_t values_fingerprint(lua_State *L, const VmFrame *frame, const Site *site) {
    uint64_t hash = site->key;
    for (int i = 1; i <= site->registers; i++) {
        const VmValue *value = frame->function + i;
        if (vm_type(value) == LUA_TNUMBER) hash = hash_combine(hash, (uint64_t)value->integer);
        if (vm_type(value) != LUA_TSTRING) continue;
        vm_push(L, value);
        size_t length = lua_rawlen(L, -1);
        hash += hash_bytes(lua_tostring(L, -1), length < LONGEST_STRING ? length : LONGEST_STRING);
        lua_pop(L, 1);
    }
    return hash;
}

/* How many bytes follow a tag. */
static size_t content_size(unsigned char tag) {
    if (tag >= TAG_STRING) return tag - TAG_STRING;
    return tag == TAG_TABLE ? 1 : tag > TAG_TABLE ? 8 : 0;
}

typedef struct Reader {
    lua_State *L;
    const unsigned char *at;
    int objects, pins, tables, stand_ins; /* Places on the stack. */
} Reader;

static void push_next(Reader *reader);

/* An object that is gone reads as a light userdata. But a table whose fields were written is
 * replaced by an empty one, which the caller can fill. */
static void push_table(Reader *reader, int flags) {
    lua_State *L = reader->L;
    luaL_checkstack(L, 8, NULL);
    lua_Integer stamp;
    memcpy(&stamp, reader->at + 1, sizeof stamp);
    push_next(reader);
    push_next(reader);
    bool is_gone = lua_islightuserdata(L, -2);
    if (is_gone) {
        lua_newtable(L);
        lua_copy(L, -1, -3);
        lua_rawseti(L, reader->stand_ins, stamp);
    }
    lua_createtable(L, 0, 5);
    lua_insert(L, -2);
    lua_setfield(L, -2, "metatable");
    lua_pushvalue(L, -2);
    lua_setfield(L, -2, "object");
    lua_pushboolean(L, is_gone);
    lua_setfield(L, -2, "is_gone");
    lua_pushboolean(L, flags & TABLE_IS_FRESH);
    lua_setfield(L, -2, "is_fresh");
    lua_pushboolean(L, flags & TABLE_IS_WHOLE);
    lua_setfield(L, -2, "is_whole");
    lua_newtable(L);
    while (*reader->at != TAG_END) {
        push_next(reader);
        push_next(reader);
        if (lua_isnil(L, -2) || lua_islightuserdata(L, -2)) {
            lua_pop(L, 2);
        } else {
            lua_rawset(L, -3);
        }
    }
    reader->at++;
    lua_setfield(L, -2, "fields");
    lua_rawseti(L, reader->tables, (lua_Integer)lua_rawlen(L, reader->tables) + 1);
}

static void push_next(Reader *reader) {
    lua_State *L = reader->L;
    unsigned char tag = *reader->at++;
    const unsigned char *content = reader->at;
    reader->at += content_size(tag);
    VmValue value = {0};
    if (content_size(tag) == 8) memcpy(&value.integer, content, 8);
    if (tag >= TAG_STRING) {
        lua_pushlstring(L, (const char *)content, content_size(tag));
    } else if (tag == TAG_TABLE) {
        push_table(reader, *content);
    } else if (tag == TAG_INTEGER) {
        lua_pushinteger(L, value.integer);
    } else if (tag == TAG_FLOAT) {
        lua_pushnumber(L, value.number);
    } else if (tag == TAG_PIN) {
        lua_rawgeti(L, reader->pins, value.integer);
    } else if (tag == TAG_STAMP) {
        if (lua_rawgeti(L, reader->objects, value.integer) != LUA_TNIL) return;
        lua_pop(L, 1);
        if (lua_rawgeti(L, reader->stand_ins, value.integer) != LUA_TNIL) return;
        lua_pop(L, 1);
        lua_pushlightuserdata(L, NULL);
    } else if (tag == TAG_NIL) {
        lua_pushnil(L);
    } else {
        lua_pushboolean(L, tag == TAG_TRUE);
    }
}

/* Pushes the values up to TAG_END or `end` as a list, with their count in "n". */
static void push_list(Reader *reader, const unsigned char *end) {
    lua_Integer count = 0;
    lua_newtable(reader->L);
    while (reader->at < end && *reader->at != TAG_END) {
        push_next(reader);
        lua_rawseti(reader->L, -2, ++count);
    }
    lua_pushinteger(reader->L, count);
    lua_setfield(reader->L, -2, "n");
}

void values_read(lua_State *L, const unsigned char *bytes, size_t size, int objects) {
    int call = lua_gettop(L);
    values_push_pins(L);
    lua_newtable(L);
    lua_newtable(L);
    Reader reader = {L, bytes, objects, call + 1, call + 2, call + 3};
    push_next(&reader);
    lua_setfield(L, call, "closure");
    push_list(&reader, bytes + size);
    lua_setfield(L, call, "upvalues");
    reader.at++;
    push_list(&reader, bytes + size);
    lua_setfield(L, call, "locals");
    lua_pop(L, 1);
    lua_setfield(L, call, "tables");
    lua_pop(L, 1);
}

bool values_mention(lua_State *L, const unsigned char *bytes, size_t size, int objects) {
    if (!lua_istable(L, objects)) return false;
    values_push_pins(L);
    bool found = false, in_locals = false;
    int depth = 0;
    for (const unsigned char *at = bytes; at < bytes + size && !found;
         at += 1 + content_size(*at)) {
        in_locals |= *at == TAG_END && depth == 0;
        depth += (*at == TAG_TABLE) - (*at == TAG_END && depth > 0);
        if (*at != TAG_PIN || !in_locals) continue;
        lua_Integer pin;
        memcpy(&pin, at + 1, sizeof pin);
        lua_rawgeti(L, -1, pin);
        found = lua_rawget(L, objects) != LUA_TNIL;
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return found;
}

void values_release_pins(lua_State *L, const Journal *journal) {
    values_push_pins(L);
    lua_newtable(L);
    for (const Record *record = journal->records; record < journal->records + journal->count;
         record++) {
        const unsigned char *at = journal->bytes + record->values_at;
        for (const unsigned char *end = at + record->values_size; at < end;
             at += 1 + content_size(*at)) {
            if (*at != TAG_PIN) continue;
            lua_Integer pin;
            memcpy(&pin, at + 1, sizeof pin);
            lua_rawgeti(L, -2, pin);
            lua_pushvalue(L, -1);
            lua_rawseti(L, -3, pin);
            lua_pushinteger(L, pin);
            lua_rawset(L, -3);
        }
    }
    lua_rawsetp(L, LUA_REGISTRYINDEX, &pins_key);
    lua_pop(L, 1);
}
