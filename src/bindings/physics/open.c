/* Builds the table rt.physics, and the metatables of worlds and their members. */
#include "bindings/physics/open.h"

#include "bindings/physics/body.h"
#include "bindings/physics/body_index.h"
#include "bindings/physics/joint.h"
#include "bindings/physics/new_joint.h"
#include "bindings/physics/part.h"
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

/* Enters each of the `count` names that is not NULL under its number, and each list of methods. */
static void fill_keys(lua_State *L, int slot, const char *const *names, int count,
                      const luaL_Reg *const *lists) {
    lua_rawgeti(L, -1, slot);
    for (int i = 0; i < count; i++) {
        if (!names[i]) continue;
        lua_pushinteger(L, i);
        lua_setfield(L, -2, names[i]);
    }
    for (; *lists; lists++) set_physics_functions(L, *lists);
    lua_pop(L, 1);
}

static void fill_shape_keys(lua_State *L, int slot, bool is_part, const luaL_Reg *const *lists) {
    const char *names[FIELD_COUNT];
    for (Field field = 0; field < FIELD_COUNT; field++)
        names[field] = member_has_field(is_part, field) ? field_names[field] : NULL;
    fill_keys(L, slot, names, FIELD_COUNT, lists);
}

void open_physics(lua_State *L) {
    create_physics_upvalues(L);
    fill_metatable(L, UPVALUE_BODY_META, "body", body_metamethods);
    fill_metatable(L, UPVALUE_PART_META, "part", part_metamethods);
    fill_metatable(L, UPVALUE_JOINT_META, "joint", joint_metamethods);
    fill_metatable(L, UPVALUE_WORLD_META, "world", world_metamethods);
    fill_metatable(L, UPVALUE_CORE_META, "world core",
                   (const luaL_Reg[]){{"__gc", l_collect_core}, {0}});
    fill_shape_keys(L, UPVALUE_BODY_KEYS, false,
                    (const luaL_Reg *[]){body_methods, body_part_methods, NULL});
    fill_shape_keys(L, UPVALUE_PART_KEYS, true, (const luaL_Reg *[]){part_methods, NULL});
    fill_keys(L, UPVALUE_JOINT_KEYS, joint_field_names, JOINT_FIELD_COUNT,
              (const luaL_Reg *[]){joint_methods, NULL});
    fill_keys(L, UPVALUE_WORLD_KEYS, world_fields, WORLD_FIELD_COUNT,
              (const luaL_Reg *[]){world_methods, query_methods, world_joint_methods, NULL});
    lua_pop(L, 1);

    lua_newtable(L);
    set_physics_functions(L, (const luaL_Reg[]){{"world", l_new_world}, {0}});
}
