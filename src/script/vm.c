#include "script/vm.h"

#include <lauxlib.h>

const VmObject *vm_push_newest_object(lua_State *L) {
    lua_newuserdatauv(L, 0, 0);
    return vm_top(L)->pointer;
}

static bool data_layout_is_known(lua_State *L) {
    lua_createtable(L, 2, 1);
    const VmTable *table = vm_top(L)->pointer;
    lua_newuserdatauv(L, 0, 2);
    VmUserdata *userdata = vm_top(L)->pointer;
    if (vm_userdata_memory(userdata) != lua_touserdata(L, -1)) return false;
    lua_pushliteral(L, "abc");
    const VmString *string = vm_top(L)->pointer;
    bool known = string->text == lua_tostring(L, -1) && vm_string_length(string) == 3;
    lua_setiuservalue(L, -2, 2);
    lua_rawseti(L, -2, 2);
    lua_pushnumber(L, 0.5);
    lua_rawseti(L, -2, 7);
    size_t bytes = (size_t)lua_gc(L, LUA_GCCOUNT) * 1024 + (size_t)lua_gc(L, LUA_GCCOUNTB);
    known = known && vm_bytes_in_use(L) == bytes && vm_array_size(table) == 2 &&
            table->node_count_log2 == 0 && table->array[1].pointer == userdata &&
            table->nodes->key == 7 && table->nodes->key_tag == VM_INTEGER &&
            table->nodes->value_tag == VM_FLOAT && userdata->user_values[1].pointer == string;
    lua_pushliteral(L, "");
    known = known && ((const VmString *)vm_top(L)->pointer)->hash == VM_SEED;
    lua_pop(L, 2);
    return known;
}

bool vm_layout_is_known(lua_State *L) {
    const VmThread *thread = vm_thread(L);
    lua_Debug frame;
    bool known = LUA_VERSION_RELEASE_NUM >= 50403 && lua_getstack(L, 0, &frame) &&
                 (void *)frame.i_ci == thread->frame && !vm_is_lua_frame(thread->frame) &&
                 thread->top - thread->frame->function == lua_gettop(L) + 1 &&
                 thread->first_frame.function == thread->stack && thread->hook == lua_gethook(L);
    if (!known || luaL_loadstring(L, "return 0.5, function(a, b) end") != LUA_OK) return false;
    const VmClosure *closure = lua_topointer(L, -1);
    const VmPrototype *chunk = closure->prototype;
    known = closure->upvalues[0] == lua_upvalueid(L, -1, 1) && chunk->is_vararg &&
            chunk->constant_count == 1 && chunk->child_count == 1 &&
            chunk->constants[0].number == 0.5 && chunk->children[0]->parameter_count == 2;
    lua_pop(L, 1);
    return known && data_layout_is_known(L);
}
