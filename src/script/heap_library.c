/* host.walk, which lists all that a game holds and swaps objects for others throughout it, and the
 * host table's functions for stamps. lua/host.meta.lua describes them. */
#include "script/heap.h"
#include "script/libraries.h"

#include <lauxlib.h>
#include <string.h>

#define SEEN_TYPE "runtime.seen"

/* Places on the stack during a walk. */
enum { ROOT = 1, SWAPS, SEEN, OBJECTS, FUNCTIONS, THREADS };

/* The user values of a Seen. The two sets are userdata that hold a HeapSet and its bits. */
enum { FIRST_SET = 1, WHOLE_SET, FIRST_LIST, LATER_LISTS, SEEN_VALUES = LATER_LISTS };

/* Pushes a set that can hold any object that exists now, and starts as a copy of `from`, if given.
 */
static HeapSet *push_set(lua_State *L, const HeapSet *from) {
    HeapSet shape = heap_set_shape(script_of(L)->arena);
    HeapSet *set = lua_newuserdatauv(L, sizeof *set + heap_set_bytes(&shape), 0);
    *set = shape;
    set->bits = memset(set + 1, 0, heap_set_bytes(set));
    if (from) heap_set_copy(set, from);
    return set;
}

static HeapSet *set_of_seen(lua_State *L, int seen, int which) {
    lua_getiuservalue(L, seen, which);
    HeapSet *set = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return set;
}

static int l_seen_objects(lua_State *L) {
    luaL_checkudata(L, 1, SEEN_TYPE);
    lua_getiuservalue(L, 1, FIRST_LIST);
    return 1;
}

static int l_seen_index(lua_State *L) {
    lua_settop(L, 2);
    const VmValue key = *vm_top(L);
    if (heap_is_object(key) && heap_set_has(set_of_seen(L, 1, WHOLE_SET), key.pointer)) {
        lua_pushboolean(L, heap_set_has(set_of_seen(L, 1, FIRST_SET), key.pointer));
    } else if (lua_type(L, 2) == LUA_TSTRING && strcmp(lua_tostring(L, 2), "objects") == 0) {
        lua_pushcfunction(L, l_seen_objects);
    } else {
        lua_pushnil(L);
    }
    return 1;
}

/* Adds the walk's objects, which are listed at OBJECTS, to the Seen; or makes the Seen from them.
 */
static void extend_seen(lua_State *L, const HeapWalk *walk) {
    bool first = lua_isnil(L, SEEN);
    HeapSet *set = push_set(L, first ? NULL : set_of_seen(L, SEEN, WHOLE_SET));
    for (size_t i = 0; i < walk->visited; i++) heap_set_add(set, walk->objects[i]);
    if (first) {
        lua_newuserdatauv(L, 0, SEEN_VALUES);
        luaL_setmetatable(L, SEEN_TYPE);
        lua_replace(L, SEEN);
        lua_pushvalue(L, -1);
        lua_setiuservalue(L, SEEN, FIRST_SET);
        lua_pushvalue(L, OBJECTS);
        lua_setiuservalue(L, SEEN, FIRST_LIST);
    } else {
        /* Each later list holds the one before it at index 0, so that all stay alive. */
        lua_getiuservalue(L, SEEN, LATER_LISTS);
        lua_rawseti(L, OBJECTS, 0);
        lua_pushvalue(L, OBJECTS);
        lua_setiuservalue(L, SEEN, LATER_LISTS);
    }
    lua_setiuservalue(L, SEEN, WHOLE_SET);
}

typedef struct Swapper {
    lua_State *L;
    HeapWalk *walk;
    const HeapSet *swapped; /* The keys of SWAPS. */
    VmObject *holder;       /* The object whose slots are being visited. */

    /* The part of the walk's objects in which there are tables with keys to swap. */
    size_t rekey_from, rekey_to;
} Swapper;

static const HeapSet *push_swapped_set(lua_State *L) {
    if (!lua_istable(L, SWAPS)) {
        static const HeapSet empty;
        return &empty;
    }
    HeapSet *set = push_set(L, NULL);
    for (lua_pushnil(L); lua_next(L, SWAPS);) {
        lua_pop(L, 1);
        if (script_stamp(L, -1) >= STAMP_LOAD) heap_set_add(set, vm_top(L)->pointer);
    }
    return set;
}

static void push_replacement(lua_State *L, VmValue value) {
    vm_push(L, &value);
    lua_rawget(L, SWAPS);
}

/* Swaps the value in a slot, and returns what the slot then holds. It writes through Lua's API,
 * which tells the collector, and it never allocates. */
static VmValue swap_value(const Swapper *swapper, HeapSlotKind kind, VmValue key, VmValue value) {
    lua_State *L = swapper->L;
    /* A running function cannot be swapped. A body's link to its world mirrors one in C, so only
     * the physics may change it. */
    if (kind == HEAP_RUNNING_FUNCTION ||
        (kind == HEAP_USER_VALUE && vm_type(&value) == LUA_TUSERDATA))
        return value;
    VmValue holder = vm_value_of(swapper->holder);
    vm_push(L, &holder);
    int at = lua_gettop(L);
    if (kind == HEAP_FIELD) vm_push(L, &key);
    push_replacement(L, value);
    VmValue replacement = *vm_top(L);
    if (kind == HEAP_FIELD) lua_rawset(L, at);
    if (kind == HEAP_METATABLE) lua_setmetatable(L, at);
    if (kind == HEAP_UPVALUE) lua_setupvalue(L, at, (int)key.integer);
    if (kind == HEAP_USER_VALUE) lua_setiuservalue(L, at, (int)key.integer);
    if (kind == HEAP_STACK)
        vm_copy(&((VmThread *)swapper->holder)->stack[key.integer], &replacement);
    lua_settop(L, at - 1);
    return replacement;
}

/* Adding a key may resize the table, so keys are only noted here, and swapped after the walk. */
static VmValue note_swapped_key(Swapper *swapper, VmValue key) {
    size_t visited = swapper->walk->visited;
    if (swapper->rekey_to == 0 && visited > 0) swapper->rekey_from = visited - 1;
    swapper->rekey_to = visited;
    push_replacement(swapper->L, key);
    VmValue replacement = *vm_top(swapper->L);
    lua_pop(swapper->L, 1);
    return replacement;
}

static inline __attribute__((always_inline)) void swap_and_reach(void *context, HeapSlotKind kind,
                                                                 VmValue key, VmValue value) {
    Swapper *swapper = context;
    if (heap_is_object(value)) {
        bool swapped = heap_set_has(swapper->swapped, value.pointer);
        heap_walk_reach(swapper->walk, swapped ? swap_value(swapper, kind, key, value) : value);
    }
    if (heap_is_object(key)) {
        bool swapped = heap_set_has(swapper->swapped, key.pointer);
        heap_walk_reach(swapper->walk, swapped ? note_swapped_key(swapper, key) : key);
    }
}

/* For the table on top of the stack, which it pops. All the old keys go before any new one is set,
 * as one key's replacement may be another key that is swapped. */
static void swap_keys(lua_State *L, const HeapSet *swapped) {
    int table = lua_gettop(L), moved = table + 1;
    lua_pushnil(L);
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        VmValue key = vm_top(L)[-1];
        if (!heap_is_object(key) || !heap_set_has(swapped, key.pointer)) continue;
        if (lua_isnil(L, moved)) {
            lua_newtable(L);
            lua_replace(L, moved);
        }
        push_replacement(L, key);
        lua_pushvalue(L, -2);
        lua_rawset(L, moved);
        vm_push(L, &key);
        lua_pushnil(L);
        lua_rawset(L, table);
    }
    for (lua_pushnil(L); !lua_isnil(L, moved) && lua_next(L, moved);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, table);
    }
    lua_settop(L, table - 1);
}

/* Fills OBJECTS, FUNCTIONS and THREADS. */
static void list_objects(lua_State *L, const HeapWalk *walk) {
    /* If memory is short, Lua collects even now, and may free an object that the walk found in a
     * weak table. Once they are all in the list they are safe. */
    size_t expected = vm_bytes_in_use(L) + sizeof(VmTable) + walk->visited * sizeof(VmValue);
    lua_createtable(L, (int)walk->visited, 0);
    if (vm_bytes_in_use(L) < expected) luaL_error(L, "not enough memory");
    lua_replace(L, OBJECTS);
    /* The collector has not seen the new table, so it need not be told of these writes. */
    VmValue *values = ((const VmTable *)lua_topointer(L, OBJECTS))->array;
    for (size_t i = 0; i < walk->visited; i++) {
        values[i].pointer = walk->objects[i];
        values[i].tag = walk->objects[i]->tag | VM_COLLECTABLE;
    }
    lua_Integer functions = 0, threads = 0;
    for (const VmValue *value = values; value != values + walk->visited; value++) {
        if (value->tag == (VM_LUA_CLOSURE | VM_COLLECTABLE)) {
            vm_push(L, value);
            lua_rawseti(L, FUNCTIONS, ++functions);
        } else if (vm_type(value) == LUA_TTHREAD && lua_status(value->pointer) <= LUA_YIELD) {
            vm_push(L, value);
            lua_rawseti(L, THREADS, ++threads);
        }
    }
}

static int walk_and_swap(lua_State *L) {
    HeapWalk *walk = heap_walk_of(L);
    while (lua_gettop(L) < THREADS) lua_newtable(L);
    Swapper swapper = {L, walk, push_swapped_set(L), (VmObject *)lua_topointer(L, ROOT), 0, 0};
    if (!lua_isnil(L, SEEN)) heap_set_copy(&walk->reached, set_of_seen(L, SEEN, WHOLE_SET));
    /* The root is entered even if it is one of the runtime's objects. */
    do {
        heap_visit_slots(swapper.holder, swap_and_reach, &swapper);
    } while ((swapper.holder = heap_walk_next(walk)));
    list_objects(L, walk);
    lua_pushvalue(L, ROOT);
    swap_keys(L, swapper.swapped);
    for (size_t i = swapper.rekey_from; i < swapper.rekey_to; i++) {
        if (walk->objects[i]->tag != LUA_TTABLE || walk->objects[i] == lua_topointer(L, ROOT))
            continue;
        lua_rawgeti(L, OBJECTS, (lua_Integer)i + 1);
        swap_keys(L, swapper.swapped);
    }
    extend_seen(L, walk);
    lua_settop(L, THREADS);
    lua_remove(L, OBJECTS);
    return 3;
}

static int l_walk(lua_State *L) {
    lua_settop(L, SEEN);
    luaL_checktype(L, ROOT, LUA_TTABLE);
    if (!lua_isnil(L, SEEN)) luaL_checkudata(L, SEEN, SEEN_TYPE);
    heap_walk_call(L, walk_and_swap, 3, 3);
    return 3;
}

static int l_stamp(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)script_stamp(L, 1));
    return 1;
}

static int l_copy_stamp(lua_State *L) {
    uint64_t stamp = script_stamp(L, 1);
    luaL_argcheck(L, stamp && script_stamp(L, 2), 2, "not stamped");
    *arena_stamp(script_of(L)->arena, lua_topointer(L, 2)) = stamp;
    return 0;
}

static int l_first_function(lua_State *L) {
    lua_State *thread = lua_tothread(L, 1);
    lua_Debug frame;
    if (lua_status(thread) != LUA_OK || lua_getstack(thread, 0, &frame)) return 0;
    if (lua_gettop(thread) == 0 || !lua_checkstack(thread, 1)) return 0;
    lua_pushvalue(thread, 1);
    lua_xmove(thread, L, 1);
    return 1;
}

void open_host_heap(lua_State *L) {
    static const luaL_Reg functions[] = {{"walk", l_walk},
                                         {"stamp", l_stamp},
                                         {"copy_stamp", l_copy_stamp},
                                         {"first_function", l_first_function},
                                         {0}};
    luaL_setfuncs(L, functions, 0);
    luaL_newmetatable(L, SEEN_TYPE);
    lua_pushcfunction(L, l_seen_index);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
}
