/* A table is held by setting the flag by which Lua remembers that its metatable has no `__mode`. */
#include "script/weak.h"

#include "script/heap.h"

#include <lauxlib.h>
#include <string.h>

#define MOST_GARBAGE_IN_A_RUN (64 * MEBIBYTE)

/* Their addresses are keys of the registry, for two sets with weak keys: the metatables that are to
 * be held, and the game's objects that have a finalizer. The second set is itself held. */
static const char metatables_key = 0, finalizable_key = 0;

/* And this one is for the table from which all of the game is reached. */
static const char root_key = 0;

static void set_held(VmTable *metatable, bool held) {
    metatable->flags =
        (uint8_t)(held ? metatable->flags | VM_LACKS_MODE : metatable->flags & ~VM_LACKS_MODE);
}

static void set_all_held(lua_State *L, bool held) {
    script_of(L)->holds_weak_tables = held;
    lua_rawgetp(L, LUA_REGISTRYINDEX, &metatables_key);
    for (lua_pushnil(L); lua_next(L, -2);) {
        lua_pop(L, 1);
        set_held(vm_top(L)->pointer, held);
    }
    lua_pop(L, 1);
}

void weak_hold(lua_State *L) {
    script_of(L)->collections = script_of(L)->garbage = 0;
    set_all_held(L, true);
}

/* The finalizer of an object that is always garbage, so it is called in each of the collector's
 * cycles. A cycle begins when there is about as much garbage as there are bytes in use. */
static int on_collection(lua_State *L) {
    Script *script = script_of(L);
    if (script->holds_weak_tables && script->collections++ > 0) {
        script->garbage += vm_bytes_in_use(L);
        if (script->garbage > MOST_GARBAGE_IN_A_RUN) set_all_held(L, false);
    }
    lua_getmetatable(L, 1);
    lua_setmetatable(L, 1);
    return 0;
}

/* Pops a value, and adds it to one of the two sets. */
static void add_to_set(lua_State *L, const char *key) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, key);
    lua_insert(L, -2);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

/* The upvalue is Lua's own. It has looked for `__gc`, and set the flag if there is none. */
static int l_setmetatable(lua_State *L) {
    lua_tocfunction(L, lua_upvalueindex(1))(L);
    VmTable *metatable = ((VmTable *)vm_top(L)->pointer)->metatable;
    if (!metatable) return 1;
    if (!(metatable->flags & VM_LACKS_FINALIZER)) {
        script_of(L)->state->needs_sweeps = true;
        lua_pushvalue(L, 1);
        add_to_set(L, &finalizable_key);
    }
    if (metatable->flags & VM_LACKS_MODE) return 1;
    bool is_weak = luaL_getmetafield(L, 1, "__mode") != LUA_TNIL;
    if (is_weak) {
        script_of(L)->state->needs_sweeps = true;
        lua_getmetatable(L, 1);
        add_to_set(L, &metatables_key);
        lua_settop(L, 1);
    }
    set_held(metatable, !is_weak || script_of(L)->holds_weak_tables);
    return 1;
}

/* Places on the stack during a sweep. The second is a list of the weak tables that it has found. */
enum { FINALIZABLE = 1, FOUND };

typedef enum Weakness { WEAK_KEYS = 1, WEAK_VALUES = 2 } Weakness;

typedef struct Sweep {
    lua_State *L;
    HeapWalk *walk;
    lua_Integer found_count;
    Weakness weakness;             /* Of the object whose slots are being visited. */
    const VmTable *last_metatable; /* Neighbours in the walk often share one. */
    Weakness last_weakness;
} Sweep;

static bool is_alive(const Sweep *sweep, VmValue value) {
    return !heap_is_object(value) || heap_set_has(&sweep->walk->reached, value.pointer) ||
           *arena_stamp(script_of(sweep->L)->arena, value.pointer) < STAMP_LOAD;
}

static Weakness weakness_of(Sweep *sweep, const VmObject *object) {
    const VmTable *metatable = object->tag == LUA_TTABLE ? ((const VmTable *)object)->metatable : 0;
    if (!metatable) return 0;
    if (metatable != sweep->last_metatable) {
        int top = lua_gettop(sweep->L);
        vm_push_object(sweep->L, object);
        bool has_mode = luaL_getmetafield(sweep->L, -1, "__mode") == LUA_TSTRING;
        const char *mode = has_mode ? lua_tostring(sweep->L, -1) : "";
        sweep->last_metatable = metatable;
        sweep->last_weakness =
            (strchr(mode, 'k') ? WEAK_KEYS : 0) | (strchr(mode, 'v') ? WEAK_VALUES : 0);
        lua_settop(sweep->L, top);
    }
    return sweep->last_weakness;
}

static inline __attribute__((always_inline)) void reach_slot(void *context, HeapSlotKind kind,
                                                             VmValue key, VmValue value) {
    const Sweep *sweep = context;
    Weakness weakness = kind == HEAP_FIELD ? sweep->weakness : 0;
    if (!(weakness & WEAK_KEYS)) heap_walk_reach(sweep->walk, key);
    if (!weakness || (weakness == WEAK_KEYS && is_alive(sweep, key)))
        heap_walk_reach(sweep->walk, value);
}

static const VmObject *found_table(const Sweep *sweep, lua_Integer index) {
    lua_rawgeti(sweep->L, FOUND, index);
    const VmObject *table = vm_top(sweep->L)->pointer;
    lua_pop(sweep->L, 1);
    return table;
}

/* Walks on from what has been reached. A value under a weak key is reached only once its key is, so
 * tables with weak keys are looked at again until they give nothing new. */
static void reach_all(Sweep *sweep) {
    while (sweep->walk->next < sweep->walk->count) {
        for (const VmObject *object; (object = heap_walk_next(sweep->walk));) {
            sweep->weakness = weakness_of(sweep, object);
            if (sweep->weakness) {
                vm_push_object(sweep->L, object);
                lua_rawseti(sweep->L, FOUND, ++sweep->found_count);
            }
            heap_visit_slots(object, reach_slot, sweep);
        }
        for (lua_Integer i = 1; i <= sweep->found_count; i++) {
            const VmObject *table = found_table(sweep, i);
            sweep->weakness = weakness_of(sweep, table);
            if (sweep->weakness == WEAK_KEYS) heap_visit_slots(table, reach_slot, sweep);
        }
    }
}

/* Removes from the table on top of the stack each entry that is dead on a side named by `sides`,
 * and pops it. */
static void remove_dead(const Sweep *sweep, Weakness sides) {
    lua_State *L = sweep->L;
    for (lua_pushnil(L); lua_next(L, -2);) {
        bool is_dead = (sides & WEAK_VALUES && !is_alive(sweep, vm_top(L)[0])) ||
                       (sides & WEAK_KEYS && !is_alive(sweep, vm_top(L)[-1]));
        lua_pop(L, 1);
        if (!is_dead) continue;
        lua_pushvalue(L, -1);
        lua_pushnil(L);
        lua_rawset(L, -4);
    }
    lua_pop(L, 1);
}

/* A weak table that is not held is the runtime's, and is left to the collector. */
static void clear_found_tables(Sweep *sweep, Weakness sides) {
    for (lua_Integer i = 1; i <= sweep->found_count; i++) {
        const VmObject *table = found_table(sweep, i);
        if (!weak_is_held(((const VmTable *)table)->metatable)) continue;
        Weakness weakness = weakness_of(sweep, table);
        vm_push_object(sweep->L, table);
        remove_dead(sweep, sides & weakness);
    }
    /* A table that is its own metatable has lost the flag by being written to. */
    set_all_held(sweep->L, true);
}

/* In Lua's own order: an object that awaits its finalizer is gone from weak values, but stays a
 * weak key, as does all that it holds. Returns whether there is any such object. */
static int sweep_game(lua_State *L) {
    Sweep sweep = {L, .walk = heap_walk_of(L)};
    lua_rawgetp(L, LUA_REGISTRYINDEX, &root_key);
    heap_walk_reach(sweep.walk, *vm_top(L));
    lua_pop(L, 1);
    heap_visit_other_slots((const VmObject *)script_of(L)->state->thread, reach_slot, &sweep);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &finalizable_key);
    lua_newtable(L);
    /* If this runs in a coroutine, its stack would lead to that list. */
    heap_set_add(&sweep.walk->reached, lua_topointer(L, FOUND));
    reach_all(&sweep);
    clear_found_tables(&sweep, WEAK_VALUES);

    /* The objects that await their finalizers are listed first, as one may hold another. */
    lua_newtable(L);
    lua_Integer count = 0;
    for (lua_pushnil(L); lua_next(L, FINALIZABLE);) {
        lua_pop(L, 1);
        if (is_alive(&sweep, *vm_top(L))) continue;
        lua_pushvalue(L, -1);
        lua_rawseti(L, -3, ++count);
    }
    lua_pushvalue(L, FINALIZABLE);
    remove_dead(&sweep, WEAK_KEYS);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(L, -1, i);
        heap_walk_reach(sweep.walk, *vm_top(L));
        lua_pop(L, 1);
    }
    reach_all(&sweep);
    clear_found_tables(&sweep, WEAK_KEYS | WEAK_VALUES);
    lua_pushboolean(L, count > 0);
    return 1;
}

/* Returns whether a collection would now run some finalizer. */
static bool sweep_if_needed(lua_State *L) {
    if (!script_of(L)->state->needs_sweeps) return false;
    heap_walk_call(L, sweep_game, 0, 1);
    bool any = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return any;
}

/* After a sweep, the collector finds no more dead entries than that did. But it must see weak keys
 * as weak, to finalize the objects that are no more than that. */
static void collect(lua_State *L) {
    bool held = script_of(L)->holds_weak_tables;
    set_all_held(L, false);
    lua_gc(L, LUA_GCCOLLECT);
    set_all_held(L, held);
}

void weak_sweep(lua_State *L) {
    if (lua_gc(L, LUA_GCISRUNNING) && sweep_if_needed(L)) collect(L);
}

/* The upvalue is Lua's own. Within a finalizer it refuses every request. */
static int l_collectgarbage(lua_State *L) {
    if (script_of(L)->drawing || lua_gc(L, LUA_GCISRUNNING) < 0 ||
        strcmp(luaL_optstring(L, 1, "collect"), "collect") != 0) {
        return lua_tocfunction(L, lua_upvalueindex(1))(L);
    }
    if (script_of(L)->holds_weak_tables) sweep_if_needed(L);
    collect(L);
    lua_pushinteger(L, 0);
    return 1;
}

static int l_set_root(lua_State *L) {
    lua_settop(L, 1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &root_key);
    return 0;
}

/* Replaces the value on top of the stack by a table that has it as its field `event`. */
static void push_metatable(lua_State *L, const char *event) {
    lua_newtable(L);
    lua_insert(L, -2);
    lua_setfield(L, -2, event);
}

/* Leaves the set's metatable on the stack. */
static void make_set(lua_State *L, const char *key) {
    lua_pushliteral(L, "k");
    push_metatable(L, "__mode");
    lua_newtable(L);
    lua_pushvalue(L, -2);
    lua_setmetatable(L, -2);
    lua_rawsetp(L, LUA_REGISTRYINDEX, key);
}

void open_host_weak(lua_State *L) {
    static const luaL_Reg replacements[] = {{"setmetatable", l_setmetatable},
                                            {"collectgarbage", l_collectgarbage}};
    for (size_t i = 0; i < sizeof replacements / sizeof *replacements; i++) {
        lua_getglobal(L, replacements[i].name);
        lua_pushcclosure(L, replacements[i].func, 1);
        lua_setfield(L, -2, replacements[i].name);
    }
    lua_pushcfunction(L, l_set_root);
    lua_setfield(L, -2, "set_root");

    make_set(L, &metatables_key);
    lua_pop(L, 1);
    make_set(L, &finalizable_key);
    add_to_set(L, &metatables_key);

    lua_newuserdatauv(L, 0, 0);
    lua_pushcfunction(L, on_collection);
    push_metatable(L, "__gc");
    lua_setmetatable(L, -2);
    lua_pop(L, 1);
}
