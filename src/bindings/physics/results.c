#include "bindings/physics/results.h"

#include "bindings/args.h"

bool is_plain_table(lua_State *L, int index) {
    if (!lua_istable(L, index)) return false;
    if (!lua_getmetatable(L, index)) return true;
    lua_pop(L, 1);
    return false;
}

void push_result_table(lua_State *L, int index, const char *where, int items, int fields) {
    if (lua_isnoneornil(L, index)) {
        lua_createtable(L, items, fields);
    } else if (is_plain_table(L, index)) {
        lua_pushvalue(L, index);
    } else {
        fail_value(L, index, where, "into", "a table without a metatable");
    }
}

void cut_list(lua_State *L, uint32_t count) {
    for (lua_Integer i = (lua_Integer)count + 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++) {
        lua_pushnil(L);
        lua_rawseti(L, -3, i);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

void fill_list(lua_State *L, int index, BodyList list) {
    cut_list(L, list.count);
    push_core_value(L, index, CORE_BODIES);
    for (uint32_t i = 0; i < list.count; i++) {
        lua_rawgeti(L, -1, (lua_Integer)list.ids[i] + 1);
        lua_rawseti(L, -3, (lua_Integer)i + 1);
    }
    lua_pop(L, 1);
}

void set_number(lua_State *L, const char *name, double value) {
    lua_pushnumber(L, value + 0.0); /* Never -0, which would print as such. */
    lua_setfield(L, -2, name);
}

bool stock_list(lua_State *L, uint32_t count, int fields) {
    bool stocked = true;
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(L, -1, i);
        if (!is_plain_table(L, -1)) {
            lua_createtable(L, 0, fields);
            lua_rawseti(L, -3, i);
            stocked = false;
        }
        lua_pop(L, 1);
    }
    return stocked;
}

void fill_contact(lua_State *L, int index, const Hit *hit) {
    push_member(L, index, CORE_PARTS, hit->part);
    lua_setfield(L, -2, "part");
    push_body(L, index, hit->body);
    lua_setfield(L, -2, "body");
    set_number(L, "x", hit->point.x);
    set_number(L, "y", hit->point.y);
    set_number(L, "nx", hit->normal.x);
    set_number(L, "ny", hit->normal.y);
}

void fill_hit(lua_State *L, int index, const Hit *hit) {
    fill_contact(L, index, hit);
    set_number(L, "fraction", hit->fraction);
}
