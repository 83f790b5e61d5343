#include "bindings/gfx/object.h"

#include "core/assert.h"

#include <stddef.h>
#include <string.h>

#define OPTIONS "options"

void option_number(lua_State *L, const char *where, const Option *option, void *field) {
    *(double *)field = check_range(L, -1, where, option->name, option->low, option->high);
}

void option_whole(lua_State *L, const char *where, const Option *option, void *field) {
    *(int *)field = check_whole(L, -1, where, option->name, (int)option->low, (int)option->high);
}

void option_boolean(lua_State *L, const char *where, const Option *option, void *field) {
    *(bool *)field = check_boolean(L, -1, where, option->name);
}

void option_color(lua_State *L, const char *where, const Option *option, void *field) {
    *(Color *)field = check_color(L, -1, where, option->name);
}

static void push_default(lua_State *L, const Option *option) {
    bool numeric = option->numeric || option->read == option_number || option->read == option_whole;
    if (option->text) {
        lua_pushstring(L, option->text);
    } else if (option->read == option_boolean) {
        lua_pushboolean(L, option->number != 0);
    } else if (!numeric) {
        lua_pushnil(L);
    } else if (isfinite(option->number) && option->number == floor(option->number)) {
        lua_pushinteger(L, (lua_Integer)option->number);
    } else {
        lua_pushnumber(L, option->number);
    }
}

static void read_option(lua_State *L, const char *where, const Option *option, void *field) {
    int top = lua_gettop(L);
    if (option->required || !lua_isnil(L, -1)) option->read(L, where, option, field);
    lua_settop(L, top);
}

/* Pops a value, checks it, and stores it in the table of options at `index`. */
static void set_option(lua_State *L, int index, const char *where, const Option *option) {
    union {
        max_align_t alignment;
        char bytes[LARGEST_OPTION];
    } unused = {0};
    if (lua_isnil(L, -1)) {
        lua_pop(L, 1);
        push_default(L, option);
    }
    read_option(L, where, option, &unused);
    lua_pushstring(L, option->name);
    lua_insert(L, -2);
    lua_rawset(L, index);
}

bool object_is(lua_State *L, int index, const ObjectClass *class) {
    if (!lua_istable(L, index) || !lua_getmetatable(L, index)) return false;
    lua_rawgetp(L, LUA_REGISTRYINDEX, class);
    bool same = lua_rawequal(L, -1, -2);
    lua_pop(L, 2);
    return same;
}

void fail_self(lua_State *L, int index, const char *where, const char *name) {
    char expected[80];
    snprintf(expected, sizeof expected, "the %s (call it with a colon)", name);
    fail_value(L, index, where, "self", expected);
}

/* Pushes the table of options, and returns its index. */
static int push_options(lua_State *L, const ObjectClass *class, int index, const char *where) {
    if (!object_is(L, index, class) || !push_option(L, index, OPTIONS) || !lua_istable(L, -1))
        fail_self(L, index, where, class->name);
    return lua_gettop(L);
}

int object_push_option(lua_State *L, int index, const char *name) {
    if (!push_option(L, index, OPTIONS)) lua_pushnil(L);
    if (!lua_istable(L, -1) || !push_option(L, -1, name)) lua_pushnil(L);
    lua_remove(L, -2);
    return lua_type(L, -1);
}

void object_read(lua_State *L, const ObjectClass *class, int index, const char *where,
                 void *fields) {
    int options = push_options(L, class, lua_absindex(L, index), where);
    for (const Option *option = class->options; option->name; option++) {
        if (!push_option(L, options, option->name)) push_default(L, option);
        read_option(L, where, option, (char *)fields + option->offset);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

typedef struct Names {
    const char *all[2 * MOST_OPTIONS];
} Names;

static Names names_of(const ObjectClass *class, bool with_functions) {
    Names names = {0};
    int count = 0;
    for (const Option *option = class->options; option->name; option++)
        names.all[count++] = option->name;
    ASSERT(count <= MOST_OPTIONS);
    const luaL_Reg *lists[] = {class->methods, class->computed};
    for (int i = 0; with_functions && i < 2; i++) {
        for (const luaL_Reg *each = lists[i]; each && each->name; each++)
            names.all[count++] = each->name;
    }
    return names;
}

void object_new(lua_State *L, const ObjectClass *class, int index, const char *where) {
    bool given = !lua_isnoneornil(L, index);
    index = lua_absindex(L, index);
    if (given) {
        Names names = names_of(class, false);
        check_options(L, index, where, names.all);
    }
    lua_newtable(L);
    lua_newtable(L);
    int options = lua_gettop(L);
    for (const Option *option = class->options; option->name; option++) {
        if (!given || !push_option(L, index, option->name)) lua_pushnil(L);
        set_option(L, options, where, option);
    }
    lua_setfield(L, -2, OPTIONS);
    lua_rawgetp(L, LUA_REGISTRYINDEX, class);
    lua_setmetatable(L, -2);
}

static lua_CFunction find_function(const luaL_Reg *list, const char *name) {
    for (; list && list->name; list++) {
        if (strcmp(list->name, name) == 0) return list->func;
    }
    return NULL;
}

/* The option that the key at index 2 names. Anything else is an error. */
static const Option *check_option_key(lua_State *L, const ObjectClass *class, const char *key) {
    for (const Option *option = class->options; option->name; option++) {
        if (strcmp(option->name, key) == 0) return option;
    }
    Names names = names_of(class, true);
    fail_unknown(L, 2, class->name, "field", names.all);
}

static const char *key_of(lua_State *L) {
    return lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : "";
}

static int l_index(lua_State *L) {
    const ObjectClass *class = lua_touserdata(L, lua_upvalueindex(1));
    lua_CFunction function = find_function(class->methods, key_of(L));
    if (function) {
        lua_pushcfunction(L, function);
        return 1;
    }
    function = find_function(class->computed, key_of(L));
    if (function) return function(L);
    const Option *option = check_option_key(L, class, key_of(L));
    if (object_push_option(L, 1, option->name) == LUA_TNIL) push_default(L, option);
    return 1;
}

static int l_newindex(lua_State *L) {
    const ObjectClass *class = lua_touserdata(L, lua_upvalueindex(1));
    if (find_function(class->methods, key_of(L)) || find_function(class->computed, key_of(L)))
        fail(L, class->name, "'%s' can only be read", key_of(L));
    const Option *option = check_option_key(L, class, key_of(L));
    int options = push_options(L, class, 1, class->name);
    lua_pushvalue(L, 3);
    set_option(L, options, class->name, option);
    return 0;
}

void push_drawing_metatable(lua_State *L, const char *name, const luaL_Reg *metamethods) {
    luaL_newmetatable(L, name);
    luaL_setfuncs(L, metamethods, 0);
    lua_pushstring(L, name);
    lua_setfield(L, -2, "__metatable");
    lua_pushboolean(L, true);
    lua_setfield(L, -2, "__drawing");
}

void object_define(lua_State *L, const ObjectClass *class) {
    static const luaL_Reg metamethods[] = {{"__index", l_index}, {"__newindex", l_newindex}, {0}};
    push_drawing_metatable(L, class->name, (const luaL_Reg[]){{0}});
    lua_pushlightuserdata(L, (void *)class);
    luaL_setfuncs(L, metamethods, 1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, class);
}
