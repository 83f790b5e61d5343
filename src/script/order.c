/* `pairs` and `table.sort` that give the same order in every run. Lua's own follow addresses, a
 * random hash seed and the clock. */
#include "script/libraries.h"

#include <lauxlib.h>
#include <limits.h>
#include <string.h>

/* In the order in which `pairs` gives them. Functions of C have no stamp, and go by address. */
typedef enum KeyKind { KIND_NUMBER, KIND_STRING, KIND_BOOLEAN, KIND_ADDRESS, KIND_OBJECT } KeyKind;

typedef struct SortKey {
    uint64_t rank; /* Orders keys of one kind; those that it cannot tell apart need the rest. */
    union {
        const char *text;
        lua_Integer integer;
        uintptr_t address;
    };
    size_t length;
    KeyKind kind;
} SortKey;

/* Maps doubles to unsigned integers in the same order. */
static uint64_t number_rank(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits >> 63 ? ~bits : bits | (uint64_t)1 << 63;
}

static SortKey sort_key(lua_State *L, int index) {
    SortKey key = {0};
    switch (lua_type(L, index)) {
    case LUA_TNUMBER:
        key.kind = KIND_NUMBER;
        key.rank = number_rank(lua_tonumber(L, index));
        /* The one float key that a large integer can round to is 2^63, which is above them all. */
        key.integer = lua_isinteger(L, index) ? lua_tointeger(L, index) : LUA_MAXINTEGER;
        key.length = !lua_isinteger(L, index);
        break;
    case LUA_TSTRING:
        key.kind = KIND_STRING;
        key.text = lua_tolstring(L, index, &key.length);
        for (size_t i = 0; i < 8 && i < key.length; i++) {
            key.rank |= (uint64_t)(unsigned char)key.text[i] << (56 - 8 * i);
        }
        break;
    case LUA_TBOOLEAN:
        key.kind = KIND_BOOLEAN;
        key.rank = (uint64_t)lua_toboolean(L, index);
        break;
    default:
        key.rank = script_stamp(L, index);
        key.kind = key.rank ? KIND_OBJECT : KIND_ADDRESS;
        key.address = (uintptr_t)lua_topointer(L, index);
    }
    return key;
}

static bool key_before(const SortKey *a, const SortKey *b) {
    if (a->kind != b->kind) return a->kind < b->kind;
    if (a->rank != b->rank) return a->rank < b->rank;
    if (a->kind == KIND_STRING) {
        int order = memcmp(a->text, b->text, a->length < b->length ? a->length : b->length);
        if (order) return order < 0;
    } else if (a->kind != KIND_NUMBER) {
        return a->address < b->address;
    } else if (a->integer != b->integer) {
        return a->integer < b->integer;
    }
    return a->length < b->length;
}

/* Whether item `a` goes strictly before item `b`. */
typedef bool Before(void *context, int a, int b);

/* A stable merge sort of `items`, with `spare` of the same size. Sorted input takes one
 * comparison an item. qsort will not do: it calls malloc, and `before` may jump out. */
static void merge_sort(int *items, int *spare, int count, Before *before, void *context) {
    if (count < 2) return;
    int half = count / 2;
    merge_sort(items, spare, half, before, context);
    merge_sort(items + half, spare, count - half, before, context);
    if (!before(context, items[half], items[half - 1])) return;
    memcpy(spare, items, (size_t)half * sizeof *items);
    for (int left = 0, right = half, out = 0; left < half; out++) {
        bool from_right = right < count && before(context, items[right], spare[left]);
        items[out] = from_right ? items[right++] : spare[left++];
    }
}

static bool slot_before(void *context, int a, int b) {
    const SortKey *keys = context;
    return key_before(&keys[a], &keys[b]);
}

/* Upvalues: the table; its keys in order, or their count if they are 1 to n; the last position. */
static int pairs_step(lua_State *L) {
    bool listed = lua_istable(L, lua_upvalueindex(2));
    lua_Integer position = lua_tointeger(L, lua_upvalueindex(3));
    lua_Integer count = listed ? LUA_MAXINTEGER : lua_tointeger(L, lua_upvalueindex(2));
    while (position++ < count) {
        lua_settop(L, 0);
        if (!listed) {
            lua_pushinteger(L, position);
        } else if (lua_rawgeti(L, lua_upvalueindex(2), position) == LUA_TNIL) {
            break;
        }
        lua_pushvalue(L, 1);
        if (lua_rawget(L, lua_upvalueindex(1)) == LUA_TNIL) continue;
        lua_pushinteger(L, position);
        lua_replace(L, lua_upvalueindex(3));
        return 2;
    }
    lua_pushnil(L);
    return 1;
}

static void push_sorted_keys(lua_State *L, int count) {
    /* All is allocated first, since a finalizer could change the table during any allocation. */
    lua_createtable(L, count, 0);
    lua_createtable(L, count, 0);
    int sorted = lua_gettop(L) - 1, found = sorted + 1, filled = 0;
    SortKey *keys = lua_newuserdatauv(L, (size_t)count * (sizeof(SortKey) + 2 * sizeof(int)), 0);
    int *order = (int *)(keys + count);
    for (lua_pushnil(L); filled < count && lua_next(L, 1); filled++) {
        lua_copy(L, -2, -1);
        keys[filled] = sort_key(L, -1);
        order[filled] = filled;
        lua_rawseti(L, found, filled + 1);
    }
    merge_sort(order, order + count, filled, slot_before, keys);
    for (int i = 0; i < filled; i++) {
        lua_rawgeti(L, found, order[i] + 1);
        lua_rawseti(L, sorted, i + 1);
    }
    lua_settop(L, sorted);
}

static int l_pairs(lua_State *L) {
    luaL_checkany(L, 1);
    if (luaL_getmetafield(L, 1, "__pairs") != LUA_TNIL) {
        return lua_tocfunction(L, lua_upvalueindex(1))(L);
    }
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 1);
    int count = 0;
    bool sequence = true;
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
        count++;
        sequence = sequence && lua_isinteger(L, -2) && lua_tointeger(L, -2) == count;
    }
    lua_pushvalue(L, 1);
    if (sequence) {
        lua_pushinteger(L, count);
    } else {
        push_sorted_keys(L, count);
    }
    lua_pushinteger(L, 0);
    lua_pushcclosure(L, pairs_step, 3);
    lua_pushvalue(L, 1);
    lua_pushnil(L);
    return 3;
}

/* The stack holds the list, the comparison or nil, and a copy of the list's values. */
static bool value_before(void *context, int a, int b) {
    lua_State *L = context;
    bool custom = !lua_isnil(L, 2);
    if (custom) lua_pushvalue(L, 2);
    lua_rawgeti(L, 3, a);
    lua_rawgeti(L, 3, b);
    if (custom) lua_call(L, 2, 1);
    bool before = custom ? lua_toboolean(L, -1) : lua_compare(L, -2, -1, LUA_OPLT);
    lua_pop(L, custom ? 1 : 2);
    return before;
}

static int l_sort(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    if (!lua_isnoneornil(L, 2)) luaL_checktype(L, 2, LUA_TFUNCTION);
    lua_Integer length = luaL_len(L, 1);
    if (length < 2) return 0;
    luaL_argcheck(L, length < INT_MAX, 1, "array too big");
    int count = (int)length;
    lua_settop(L, 2);
    lua_createtable(L, count, 0);
    int *order = lua_newuserdatauv(L, (size_t)count * 2 * sizeof(int), 0);
    for (int i = 0; i < count; i++) {
        order[i] = i + 1;
        lua_geti(L, 1, i + 1);
        lua_rawseti(L, 3, i + 1);
    }
    merge_sort(order, order + count, count, value_before, L);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, 3, order[i]);
        lua_seti(L, 1, i + 1);
    }
    return 0;
}

void open_order(lua_State *L) {
    lua_getfield(L, -1, "pairs");
    lua_pushcclosure(L, l_pairs, 1);
    lua_setfield(L, -2, "pairs");
    lua_getfield(L, -1, "table");
    lua_pushcfunction(L, l_sort);
    lua_setfield(L, -2, "sort");
    lua_pop(L, 1);
}
