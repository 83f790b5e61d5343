#include "script/sort.h"

#include <lauxlib.h>
#include <limits.h>
#include <string.h>

void merge_sort(int *items, int *spare, int count, Before *before, void *context) {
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

int l_sort(lua_State *L) {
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
