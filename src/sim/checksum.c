/* Each slot of each object that the game can reach is hashed, and the hashes are added up, so
 * neither addresses nor the order of the walk matter. An object in a slot counts only as its type
 * there.
 *
 * What depends on frames is left out. That is what only drawing code holds, such as a reused table
 * of options: the walk enters no function that ticks have never run. It is also shaders, lights and
 * the other objects of rt.gfx, which a game may set while it draws; their metatables have the field
 * `__drawing`. The runtime's own weak tables are left out too, as they depend on the collector.
 *
 * Checksums are compared only within one version of the runtime, so a new one may change this. */
#include "sim/checksum.h"

#include "bindings/args.h"
#include "bindings/environment.h"
#include "bindings/host.h"
#include "bindings/physics/inspect.h"
#include "core/hash.h"
#include "core/hash_inline.h"
#include "script/coverage.h"
#include "script/heap.h"
#include "script/weak.h"

#include <lauxlib.h>
#include <string.h>

#define CACHED_STRINGS 512

typedef struct Checksum {
    StateVisitor physics; /* First, so that its callbacks can find the rest. */
    lua_State *L;
    HeapWalk *walk;
    ChecksumScope scope;
    VmObject *object; /* The one being hashed. */
    uint64_t hash;    /* Of its slots so far. */
    const VmTable *last_metatable;
    bool last_was_left_out;

    /* Most strings are the names of fields, which come again and again. */
    struct {
        const VmString *string;
        uint64_t hash;
    } strings[CACHED_STRINGS];
} Checksum;

static inline uint64_t string_hash(Checksum *checksum, const VmString *string) {
    size_t at = string->hash % CACHED_STRINGS;
    if (checksum->strings[at].string != string) {
        checksum->strings[at].string = string;
        checksum->strings[at].hash = hash_bytes(string->text, vm_string_length(string));
    }
    return checksum->strings[at].hash;
}

static inline uint64_t number_bits(double number) {
    uint64_t bits = 0;
    if (!isnan(number)) memcpy(&bits, &number, sizeof bits); /* Processors make different NaNs. */
    return bits;
}

/* Returns bits that stand for the value, and queues it if it is an object. */
static inline uint64_t take(Checksum *checksum, VmValue value) {
    if (value.tag == VM_INTEGER) return (uint64_t)value.integer;
    if (value.tag == VM_FLOAT) return ~number_bits(value.number);
    int type = vm_type(&value);
    if (type == LUA_TSTRING) return string_hash(checksum, value.pointer);
    heap_walk_reach(checksum->walk, value);
    /* These are the bits of no number that a game is likely to have. */
    return (uint64_t)(type == LUA_TBOOLEAN ? value.tag : type) << 48 | 1;
}

static uint64_t pop_and_take(Checksum *checksum) {
    VmValue value = *vm_top(checksum->L);
    lua_pop(checksum->L, 1);
    return take(checksum, value);
}

static void push_object(const Checksum *checksum, const void *object) {
    VmValue value = vm_value_of(object);
    vm_push(checksum->L, &value);
}

static bool is_in_scope(const Checksum *checksum, const VmObject *object) {
    return checksum->scope == CHECKSUM_ALL_CODE || object->tag != VM_LUA_CLOSURE ||
           coverage_has(checksum->L, (const VmClosure *)object);
}

static inline __attribute__((always_inline)) void hash_slot(void *context, HeapSlotKind kind,
                                                            VmValue key, VmValue value) {
    Checksum *checksum = context;
    (void)kind;
    checksum->hash += hash_mix_pair(take(checksum, key), take(checksum, value));
}

/* Neighbours in the walk often share a metatable, so the last answer is kept. */
static bool is_left_out(Checksum *checksum, const VmTable *table) {
    if (!table->metatable) return false;
    if (table->metatable != checksum->last_metatable) {
        int top = lua_gettop(checksum->L);
        push_object(checksum, table);
        checksum->last_metatable = table->metatable;
        checksum->last_was_left_out =
            luaL_getmetafield(checksum->L, top + 1, "__drawing") != LUA_TNIL ||
            (luaL_getmetafield(checksum->L, top + 1, "__mode") != LUA_TNIL &&
             !weak_is_held(table->metatable));
        lua_settop(checksum->L, top);
    }
    return checksum->last_was_left_out;
}

/* Only named locals count, because the rest of a stack may hold leftovers that the collector
 * clears. */
static void hash_coroutine(Checksum *checksum, lua_State *thread) {
    lua_Debug frame;
    if (lua_status(thread) != LUA_YIELD || !lua_checkstack(thread, 1)) return;
    for (int level = 0; lua_getstack(thread, level, &frame); level++) {
        lua_getinfo(thread, "f", &frame);
        VmValue function = *vm_top(thread);
        lua_pop(thread, 1);
        if (heap_is_object(function) && !is_in_scope(checksum, function.pointer)) continue;
        take(checksum, function);
        const char *name;
        for (int i = 1; (name = lua_getlocal(thread, &frame, i)); i++) {
            if (name[0] != '(')
                checksum->hash = hash_combine(checksum->hash, take(checksum, *vm_top(thread)));
            lua_pop(thread, 1);
        }
    }
}

static void hash_physics_number(StateVisitor *visitor, double number) {
    Checksum *checksum = (Checksum *)visitor;
    checksum->hash = hash_combine(checksum->hash, number_bits(number));
}

static void hash_physics_value(StateVisitor *visitor) {
    Checksum *checksum = (Checksum *)visitor;
    checksum->hash = hash_combine(checksum->hash, pop_and_take(checksum));
}

/* For such as rt.gfx.pixels, whose metatable says where their bytes start. 0 for anything else. */
static uint64_t hash_plain_data(lua_State *L, int index) {
    if (luaL_getmetafield(L, index, "__drawing") != LUA_TNIL ||
        luaL_getmetafield(L, index, "__plain_data") == LUA_TNIL) {
        return 0;
    }
    size_t start = (size_t)lua_tointeger(L, -1);
    return hash_bytes((const char *)lua_touserdata(L, index) + start, lua_rawlen(L, index) - start);
}

/* A body, part or joint only leads to its world, whose hash covers all its members. */
static void hash_userdata(Checksum *checksum) {
    int top = lua_gettop(checksum->L);
    push_object(checksum, checksum->object);
    if (!inspect_state(checksum->L, top + 1, &checksum->physics))
        checksum->hash = hash_plain_data(checksum->L, top + 1);
    lua_settop(checksum->L, top);
}

static void hash_object(Checksum *checksum) {
    VmObject *object = checksum->object;
    checksum->hash = 0;
    if (object->tag == LUA_TTHREAD) {
        hash_coroutine(checksum, (lua_State *)object);
    } else if (object->tag == LUA_TUSERDATA) {
        hash_userdata(checksum);
    } else if (object->tag == LUA_TTABLE ? !is_left_out(checksum, (const VmTable *)object)
                                         : is_in_scope(checksum, object)) {
        heap_visit_slots(object, hash_slot, checksum);
    }
}

static int hash_game(lua_State *L) {
    Checksum checksum = {{hash_physics_number, hash_physics_value},
                         L,
                         .walk = heap_walk_of(L),
                         .scope = (ChecksumScope)lua_tointeger(L, 1)};
    /* Of `rt`, only the update counts: the rest is the runtime's. */
    environment_push(L, ENVIRONMENT_RT);
    heap_set_add(&checksum.walk->reached, lua_topointer(L, -1));
    if (push_option(L, -1, "update")) pop_and_take(&checksum);
    const RunState *now = &script_of(L)->state->now;
    uint64_t sum = hash_combine(hash_bytes(&now->random, sizeof now->random), (uint64_t)now->tick);
    while ((checksum.object = heap_walk_next(checksum.walk))) {
        hash_object(&checksum);
        /* Hashing again makes it matter which object a slot is in. */
        if (checksum.hash) sum += hash_combine_inline(checksum.hash, 0);
    }
    lua_pushinteger(L, (lua_Integer)sum);
    return 1;
}

uint64_t checksum_game(lua_State *L, ChecksumScope scope) {
    weak_hold(L); /* Writing to a metatable may have released its tables. */
    lua_pushinteger(L, scope);
    heap_walk_call(L, hash_game, 1, 1);
    uint64_t sum = (uint64_t)lua_tointeger(L, -1);
    lua_pop(L, 1);
    return sum;
}
