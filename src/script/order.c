/* `pairs` and `table.sort` that give the same order in every run.
 *
 * A loop goes through the keys that the table had when it began, and skips those that have been
 * removed by their turn. */
#include "script/key_order.h"
#include "script/libraries.h"
#include "script/sort.h"

#include <lauxlib.h>

#define LONGEST_BODY_READ 32

/* The upvalues of an iterator. For a table with the keys 1 to n, ORDER is n. */
enum { TABLE, ORDER, POSITION };

static VmValue *upvalues_of(lua_State *L) {
    return ((VmCClosure *)vm_thread(L)->frame->function->pointer)->upvalues;
}

static int next_in_list(lua_State *L) {
    VmValue *upvalues = upvalues_of(L), *position = &upvalues[POSITION];
    const VmTable *table = upvalues[TABLE].pointer;
    while (position->integer < upvalues[ORDER].integer) {
        size_t index = (size_t)position->integer++;
        vm_push(L, position);
        if (index < table->array_limit) {
            vm_push(L, &table->array[index]);
        } else {
            lua_rawgeti(L, lua_upvalueindex(TABLE + 1), position->integer);
        }
        if (vm_type(vm_top(L)) != LUA_TNIL) return 2;
        lua_pop(L, 2);
    }
    lua_pushnil(L);
    return 1;
}

static int next_in_order(lua_State *L) {
    VmValue *upvalues = upvalues_of(L), value;
    const VmUserdata *userdata = upvalues[ORDER].pointer;
    const KeyOrder *order = (const KeyOrder *)(userdata->user_values + 1);
    while (upvalues[POSITION].integer < order->count) {
        const OrderedKey *key = &order->keys[upvalues[POSITION].integer++];
        if (key_order_find(upvalues[TABLE].pointer, key, &value)) {
            vm_push(L, &key->key);
            vm_push(L, &value);
            return 2;
        }
        /* It has been removed, or the table has been laid out anew. */
        vm_push(L, &userdata->user_values[0]);
        lua_rawgeti(L, -1, upvalues[POSITION].integer);
        lua_pushvalue(L, -1);
        if (lua_rawget(L, lua_upvalueindex(TABLE + 1)) != LUA_TNIL) return 2;
        lua_pop(L, 3);
    }
    lua_pushnil(L);
    return 1;
}

/* Whether `pairs` was called by a `for` loop that cannot add a key and then go round again: one
 * that only searches, or that is left in its first turn. Such a loop need not know which keys there
 * were when it began, so it starts in the same time for a table of any size. */
static bool loop_adds_no_key(lua_State *L) {
    const VmFrame *caller = vm_thread(L)->frame->caller;
    if (!vm_is_lua_frame(caller)) return false;
    const uint32_t *code = caller->lua.next_instruction;
    if (vm_operation(code[-1]) != OP_CALL || vm_operation(code[0]) != OP_TFORPREP) return false;
    int length = (int)(code[0] >> 15);
    bool may_add = false, has_branched = false;
    for (int i = 1; i <= length && i <= LONGEST_BODY_READ; i++) {
        int operation = vm_operation(code[i]);
        bool breaks = operation == OP_JMP && i + vm_jump_distance(code[i]) > length + 1;
        bool returns = operation >= OP_TAILCALL && operation <= OP_RETURN1;
        if ((breaks || returns) && !has_branched) return true;
        has_branched |= (operation >= OP_JMP && operation < OP_CALL) ||
                        (operation > OP_RETURN1 && operation <= OP_TFORPREP);
        may_add |= (operation >= OP_SETTABUP && operation <= OP_SETFIELD) || operation == OP_CALL ||
                   operation == OP_TFORPREP;
    }
    return !may_add && length <= LONGEST_BODY_READ;
}

/* If the keys are 1 to n, and lie in the array part, returns n or more. Otherwise returns -1. */
static lua_Integer list_length(const VmTable *table, bool may_be_more) {
    if (table->last_free) return -1; /* It has a hash part. */
    size_t size = vm_array_size(table), length = 0;
    if (may_be_more) return (lua_Integer)size;
    while (length < size && vm_type(&table->array[length]) != LUA_TNIL) length++;
    for (size_t i = length; i < size; i++) {
        if (vm_type(&table->array[i]) != LUA_TNIL) return -1;
    }
    return (lua_Integer)length;
}

/* Upvalues: Lua's own `pairs`, and the cache of orders. */
static int l_pairs(lua_State *L) {
    if (!lua_istable(L, 1) || ((const VmTable *)lua_topointer(L, 1))->metatable) {
        luaL_checkany(L, 1);
        if (luaL_getmetafield(L, 1, "__pairs") != LUA_TNIL)
            return lua_tocfunction(L, lua_upvalueindex(1))(L);
        luaL_checktype(L, 1, LUA_TTABLE);
    }
    lua_settop(L, 1);
    lua_pushvalue(L, 1);
    const VmTable *table = vm_top(L)->pointer;
    bool adds_no_key = loop_adds_no_key(L);
    lua_Integer length = list_length(table, adds_no_key);
    if (length >= 0) {
        lua_pushinteger(L, length);
    } else {
        key_order_push(L, lua_upvalueindex(2), adds_no_key);
    }
    lua_pushinteger(L, 0);
    lua_pushcclosure(L, length >= 0 ? next_in_list : next_in_order, 3);
    lua_pushvalue(L, 1);
    lua_pushnil(L);
    return 3;
}

void open_order(lua_State *L) {
    lua_getfield(L, -1, "pairs");
    key_order_push_cache(L);
    lua_pushcclosure(L, l_pairs, 2);
    lua_setfield(L, -2, "pairs");
    lua_getfield(L, -1, "table");
    lua_pushcfunction(L, l_sort);
    lua_setfield(L, -2, "sort");
    lua_pop(L, 1);
}
