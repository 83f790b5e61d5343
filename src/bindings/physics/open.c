/* Builds the table rt.physics, and the metatables of worlds and bodies. */
#include "bindings/physics/open.h"

#include "bindings/physics/body.h"
#include "bindings/physics/fields.h"
#include "bindings/physics/query.h"
#include "bindings/physics/world.h"

static int l_collect_core(lua_State *L) {
    Core *core = (Core *)to_handle(L, 1, CORE_META);
    if (!core || !core->world) return 0;
    world_destroy(core->world);
    core->world = NULL;
    return 0;
}

static void fill_metatable(lua_State *L, int slot, const char *name, const luaL_Reg *functions) {
    lua_rawgeti(L, -1, slot);
    set_physics_functions(L, functions);
    lua_pushstring(L, name);
    lua_setfield(L, -2, "__name");
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "__metatable");
    lua_pop(L, 1);
}

static void fill_keys(lua_State *L, int slot, const char *const *fields, const luaL_Reg *methods,
                      const luaL_Reg *more) {
    lua_rawgeti(L, -1, slot);
    for (int i = 0; fields[i]; i++) {
        lua_pushinteger(L, i);
        lua_setfield(L, -2, fields[i]);
    }
    set_physics_functions(L, methods);
    if (more) set_physics_functions(L, more);
    lua_pop(L, 1);
}

void open_physics(lua_State *L) {
    create_physics_upvalues(L);
    fill_metatable(L, 1, "body", body_metamethods);
    fill_metatable(L, 2, "world", world_metamethods);
    fill_metatable(L, 3, "world core", (const luaL_Reg[]){{"__gc", l_collect_core}, {0}});
    fill_keys(L, 4, body_fields, body_methods, NULL);
    fill_keys(L, 5, world_fields, world_methods, query_methods);
    lua_pop(L, 1);

    lua_newtable(L);
    set_physics_functions(L, (const luaL_Reg[]){{"world", l_new_world}, {0}});
}
