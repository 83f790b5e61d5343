#include "script/comparison.h"

#include "script/recording_match.h"
#include "script/values.h"

#include <lauxlib.h>

#define COMPARISON_META "runtime.comparison"

static uint32_t settled_match(const Matching *matching, uint32_t new) {
    return matching->flags[VERSION_NEW][new] & FLAG_SHOWN ? 0
                                                          : matching->partners[VERSION_NEW][new];
}

/* Sets `flag` on the objects whose numbers are in the list `name` of the table at `options`. */
static void flag_listed(lua_State *L, Matching *matching, Version version, int options,
                        const char *name, ObjectFlag flag) {
    lua_getfield(L, options, name);
    for (lua_Integer i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++, lua_pop(L, 1)) {
        lua_Integer number = lua_tointeger(L, -1);
        luaL_argcheck(L, number >= 1 && number <= matching->recordings[version]->count, options,
                      name);
        matching->flags[version][number] |= (uint8_t)flag;
    }
    lua_pop(L, 2);
}

/* The stack holds both recordings' objects and constants here, in every function below. */
enum { OBJECTS = 5, CONSTANTS = OBJECTS + VERSION_COUNT, RESULTS = CONSTANTS + VERSION_COUNT };

static void push_recorded(lua_State *L, int version, RecordedValue value) {
    recording_push_value(L, value, OBJECTS + version, CONSTANTS + version);
}

/* Goes through the fields to which the source has given new plain values. It stops, and returns
 * false, at one that the game has changed too. With `write`, they get their new values. */
static bool retune(lua_State *L, const Matching *matching, uint32_t new, bool write) {
    RecordReader readers[VERSION_COUNT];
    open_pair(matching, new, readers);
    int top = lua_gettop(L), table = top + 1;
    bool untouched =
        lua_rawgeti(L, OBJECTS + VERSION_OLD, matching->partners[VERSION_NEW][new]) == LUA_TTABLE;
    RecordedValue key = {0}, was = {0}, now = {0};
    while (untouched && record_next(&readers[VERSION_OLD], &key, &was)) {
        record_next(&readers[VERSION_NEW], &key, &now);
        if (key.kind != VALUE_CONSTANT || now.kind == VALUE_OBJECT || value_order(was, now) == 0)
            continue;
        push_recorded(L, VERSION_NEW, key);
        lua_rawget(L, table);
        push_recorded(L, VERSION_OLD, was);
        untouched = script_identical(L, -1, -2);
        lua_pop(L, 2);
        if (!untouched || !write) continue;
        push_recorded(L, VERSION_NEW, key);
        push_recorded(L, VERSION_NEW, now);
        lua_rawset(L, table);
    }
    lua_settop(L, top);
    return untouched;
}

static bool may_retune(lua_State *L, const Matching *matching, uint32_t new) {
    return retune(L, matching, new, false);
}

/* The arguments are a table of options for each side, the known pairs, and a count. */
static int l_compare(lua_State *L) {
    enum { OPTIONS = 1, KNOWN = OPTIONS + VERSION_COUNT, MOST_SHOWN };
    enum { RECORDINGS = RESULTS, SELF = RECORDINGS + VERSION_COUNT };
    lua_Integer most_shown = luaL_checkinteger(L, MOST_SHOWN);
    lua_settop(L, RECORDINGS - 1);
    const Recording *recordings[VERSION_COUNT];
    size_t places = 0;
    for (int version = 0; version < VERSION_COUNT; version++) {
        lua_getfield(L, OPTIONS + version, "recording");
        recordings[version] = luaL_checkudata(L, -1, RECORDING_META);
        lua_getiuservalue(L, -1, RECORDING_OBJECTS);
        lua_replace(L, OBJECTS + version);
        lua_getiuservalue(L, -1, RECORDING_CONSTANTS);
        lua_replace(L, CONSTANTS + version);
        places += (size_t)recordings[version]->count + 1;
    }
    size_t size = sizeof(Matching) + places * (sizeof(uint32_t) + sizeof(uint8_t));
    Matching *matching = memset(lua_newuserdatauv(L, size, VERSION_COUNT), 0, size);
    luaL_setmetatable(L, COMPARISON_META);
    uint32_t *partners = (uint32_t *)(matching + 1);
    uint8_t *flags = (uint8_t *)(partners + places);
    MatchInput input = {.live_objects = OBJECTS + VERSION_OLD, .known = KNOWN};
    for (int version = 0; version < VERSION_COUNT; version++) {
        size_t first = version == VERSION_OLD ? 0 : (size_t)recordings[VERSION_OLD]->count + 1;
        matching->recordings[version] = recordings[version];
        matching->partners[version] = partners + first;
        matching->flags[version] = flags + first;
        flag_listed(L, matching, version, OPTIONS + version, "shown", FLAG_SHOWN);
        flag_listed(L, matching, version, OPTIONS + version, "sealed", FLAG_SEALED | FLAG_SHOWN);
        flag_listed(L, matching, version, OPTIONS + version, "worlds", FLAG_WORLD | FLAG_SHOWN);
        lua_pushvalue(L, RECORDINGS + version);
        lua_setiuservalue(L, SELF, version + 1);
        lua_getfield(L, OPTIONS + version, "tags");
        input.tags[version] = lua_gettop(L);
    }
    matching_run(L, matching, input);
    matching_mark_differences(L, matching, may_retune, most_shown);
    lua_settop(L, SELF);
    return 1;
}

static Matching *open_method(lua_State *L) {
    Matching *matching = luaL_checkudata(L, 1, COMPARISON_META);
    lua_settop(L, OBJECTS - 1);
    for (int part = RECORDING_OBJECTS; part <= RECORDING_CONSTANTS; part++) {
        for (int version = 0; version < VERSION_COUNT; version++) {
            lua_getiuservalue(L, 1, version + 1);
            lua_getiuservalue(L, -1, part);
            lua_remove(L, -2);
        }
    }
    return matching;
}

/* Pushes a value of one side, or the game's object if it is settled. */
static void push_settled(lua_State *L, const Matching *matching, int version, RecordedValue value) {
    bool is_new_object = version == VERSION_NEW && value.kind == VALUE_OBJECT;
    uint32_t old = is_new_object ? settled_match(matching, value.index) : 0;
    if (old) {
        lua_rawgeti(L, OBJECTS + VERSION_OLD, old);
    } else {
        push_recorded(L, version, value);
    }
}

/* Adds a settled object of the new load to the table of swaps at stack index `swaps`. */
static void add_swap(lua_State *L, const Matching *matching, uint32_t new, int swaps) {
    if (!settled_match(matching, new)) return;
    lua_rawgeti(L, OBJECTS + VERSION_NEW, new);
    lua_rawgeti(L, OBJECTS + VERSION_OLD, settled_match(matching, new));
    lua_rawset(L, swaps);
}

static int l_new_fields(lua_State *L) {
    const int swaps = 3;
    const Matching *matching = open_method(L);
    lua_Integer new = luaL_checkinteger(L, 2);
    luaL_argcheck(L, new >= 1 && new <= matching->recordings[VERSION_NEW]->count, 2,
                  "no such object");
    /* Only an unmatched object can become part of the game, and take its references along. */
    bool may_join = !(matching->flags[VERSION_NEW][new] & FLAG_MATCHED);
    RecordReader reader = record_open(matching->recordings[VERSION_NEW], (uint32_t) new);
    lua_createtable(L, (int)reader.items, (int)(reader.fields + reader.members));
    for (RecordedValue key, value; record_next(&reader, &key, &value); lua_rawset(L, -3)) {
        if (may_join && key.kind == VALUE_OBJECT) add_swap(L, matching, key.index, swaps);
        if (may_join && value.kind == VALUE_OBJECT) add_swap(L, matching, value.index, swaps);
        push_settled(L, matching, VERSION_NEW, key);
        push_settled(L, matching, VERSION_NEW, value);
    }
    if (may_join && reader.metatable.kind == VALUE_OBJECT)
        add_swap(L, matching, reader.metatable.index, swaps);
    push_settled(L, matching, VERSION_NEW, reader.metatable);
    return 2;
}

/* The lists that `shown` returns. They have a place for each object that is shown or on a path. */
enum { NUMBERS = RESULTS, PARENTS, KEYS, MATCHES, LISTS_END };

/* Adds an object to the lists. It pops the key under which its parent holds it. */
static void list_child(lua_State *L, Matching *matching, int version, uint32_t child,
                       lua_Integer parent_place, lua_Integer *count) {
    lua_rawseti(L, KEYS, ++*count);
    lua_pushinteger(L, child);
    lua_rawseti(L, NUMBERS, *count);
    lua_pushinteger(L, parent_place);
    lua_rawseti(L, PARENTS, *count);
    uint8_t flags = matching->flags[version][child];
    lua_Integer match = flags & FLAG_MATCHED ? matching->partners[version][child] : 0;
    lua_pushinteger(L, flags & FLAG_SHOWN ? match : -match);
    lua_rawseti(L, MATCHES, *count);
}

/* Whether `value` is a wanted object that was first reached from `parent`. True only once. */
static bool take_child(const uint8_t *flags, uint32_t *parents, uint32_t parent,
                       RecordedValue value) {
    if (value.kind != VALUE_OBJECT || parents[value.index] != parent) return false;
    parents[value.index] = 0;
    return flags[value.index] & (FLAG_SHOWN | FLAG_ON_PATH);
}

static int l_shown(lua_State *L) {
    static const char *const versions[] = {"old", "new", NULL};
    Matching *matching = open_method(L);
    int version = luaL_checkoption(L, 2, NULL, versions);
    const Recording *recording = matching->recordings[version];
    uint8_t *flags = matching->flags[version];
    uint32_t *parents = recording_parents(L, recording);
    for (uint32_t object = recording->count; object > 1; object--) {
        if (flags[object] & (FLAG_SHOWN | FLAG_ON_PATH)) flags[parents[object]] |= FLAG_ON_PATH;
    }
    while (lua_gettop(L) < LISTS_END - 1) lua_newtable(L);
    lua_Integer count = 0;
    lua_pushboolean(L, false);
    list_child(L, matching, version, 1, 0, &count);
    for (lua_Integer place = 1; place <= count; place++) {
        lua_rawgeti(L, NUMBERS, place);
        uint32_t parent = (uint32_t)lua_tointeger(L, -1);
        lua_pop(L, 1);
        if (!(flags[parent] & FLAG_ON_PATH)) continue;
        RecordReader reader = record_open(recording, parent);
        if (take_child(flags, parents, parent, reader.metatable)) {
            lua_pushliteral(L, "(metatable)");
            list_child(L, matching, version, reader.metatable.index, place, &count);
        }
        for (RecordedValue key, value; record_next(&reader, &key, &value);) {
            if (take_child(flags, parents, parent, key)) {
                lua_pushliteral(L, "(key)");
                list_child(L, matching, version, key.index, place, &count);
            }
            if (take_child(flags, parents, parent, value)) {
                push_settled(L, matching, version, key);
                list_child(L, matching, version, value.index, place, &count);
            }
        }
    }
    scratch_resize(L, parents, 0, 0);
    return LISTS_END - NUMBERS;
}

static int l_swap_settled(lua_State *L) {
    const Matching *matching = open_method(L);
    luaL_checktype(L, 2, LUA_TTABLE);
    for (uint32_t new = 1; new <= matching->recordings[VERSION_NEW]->count; new ++)
        add_swap(L, matching, new, 2);
    return 0;
}

static int l_adopt_settled(lua_State *L) {
    const Matching *matching = open_method(L);
    Arena *arena = script_of(L)->arena;
    lua_Integer retuned = 0;
    for (uint32_t new = 1; new <= matching->recordings[VERSION_NEW]->count; new ++) {
        uint32_t old = settled_match(matching, new);
        if (!old) continue;
        if (matching->flags[VERSION_NEW][new] & FLAG_RETUNED)
            retuned += retune(L, matching, new, true);
        /* The new object is about to be garbage, and its finalizer would run against the game. */
        if (lua_rawgeti(L, OBJECTS + VERSION_NEW, new) == LUA_TTABLE) {
            lua_pushnil(L);
            lua_setmetatable(L, -2);
        }
        lua_rawgeti(L, OBJECTS + VERSION_OLD, old);
        *arena_stamp(arena, lua_topointer(L, -1)) = script_stamp(L, -2);
        lua_rawseti(L, OBJECTS + VERSION_NEW, new);
        lua_pop(L, 1);
    }
    lua_pushinteger(L, retuned);
    return 1;
}

void open_host_comparison(lua_State *L) {
    static const luaL_Reg methods[] = {{"shown", l_shown},
                                       {"new_fields", l_new_fields},
                                       {"swap_settled", l_swap_settled},
                                       {"adopt_settled", l_adopt_settled},
                                       {0}};
    luaL_newmetatable(L, COMPARISON_META);
    lua_newtable(L);
    luaL_setfuncs(L, methods, 0);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
    lua_pushcfunction(L, l_compare);
    lua_setfield(L, -2, "compare");
}
