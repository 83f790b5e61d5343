/* Hashes a game's state, for the checks of a replay.
 *
 * Each object that the game can reach adds a hash of its plain contents to a sum, so neither
 * addresses nor the order of the walk matter. What depends on frames or on the collector is left
 * out: weak tables, and what only drawing functions hold, such as a reused table of options. A
 * drawing function is one that is stored under a name which begins with "draw".
 *
 * Checks are compared only within one version of the runtime, so a new version may change this. */
#include "sim/checksum.h"

#include "bindings/args.h"
#include "bindings/environment.h"
#include "bindings/host.h"
#include "bindings/physics/inspect.h"
#include "core/hash.h"

#include <lauxlib.h>
#include <string.h>

typedef struct Checksum {
    lua_State *L;
    int seen, queue, current; /* Places on the stack. */
    lua_Integer queued;
} Checksum;

static uint64_t hash_number(uint64_t hash, double number) {
    uint64_t bits = 0;
    if (!isnan(number)) memcpy(&bits, &number, sizeof bits); /* Processors make different NaNs. */
    return hash_combine(hash, bits);
}

/* Pops a value and returns its hash. An object counts as its type here, and is queued. */
static uint64_t take(Checksum *walk) {
    lua_State *L = walk->L;
    int type = lua_type(L, -1);
    uint64_t hash = (uint64_t)type;
    if (lua_isinteger(L, -1)) {
        hash = hash_combine(0, (uint64_t)lua_tointeger(L, -1));
    } else if (type == LUA_TNUMBER) {
        hash = hash_number(hash, lua_tonumber(L, -1));
    } else if (type == LUA_TSTRING) {
        hash = hash_bytes(lua_tostring(L, -1), lua_rawlen(L, -1));
    } else if (type == LUA_TBOOLEAN) {
        hash = hash_combine(hash, (uint64_t)lua_toboolean(L, -1));
    } else if (script_stamp(L, -1) >= STAMP_LOAD) {
        lua_pushvalue(L, -1);
        if (lua_rawget(L, walk->seen) == LUA_TNIL) {
            lua_pushvalue(L, -2);
            lua_pushboolean(L, true);
            lua_rawset(L, walk->seen);
            lua_pushvalue(L, -2);
            lua_rawseti(L, walk->queue, ++walk->queued);
        }
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return hash;
}

/* Likewise. `name` may be NULL. */
static uint64_t take_named(Checksum *walk, const char *name) {
    if (!name || !lua_isfunction(walk->L, -1) || strncmp(name, "draw", 4) != 0) return take(walk);
    lua_pop(walk->L, 1);
    return LUA_TFUNCTION;
}

static uint64_t hash_table(Checksum *walk) {
    lua_State *L = walk->L;
    if (luaL_getmetafield(L, walk->current, "__mode") != LUA_TNIL) return 0;
    uint64_t sum = 0;
    for (lua_pushnil(L); lua_next(L, walk->current);) {
        const char *name = lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : NULL;
        uint64_t value = take_named(walk, name);
        lua_pushvalue(L, -1);
        sum += hash_combine(hash_combine(0, take(walk)), value);
    }
    return sum;
}

static uint64_t hash_function(Checksum *walk) {
    uint64_t hash = 0;
    const char *name;
    for (int i = 1; (name = lua_getupvalue(walk->L, walk->current, i)); i++)
        hash = hash_combine(hash, take_named(walk, name));
    return hash;
}

static uint64_t hash_thread(Checksum *walk) {
    lua_State *thread = lua_tothread(walk->L, walk->current);
    uint64_t hash = 0;
    lua_Debug frame;
    if (lua_status(thread) != LUA_YIELD || !lua_checkstack(thread, 1)) return hash;
    for (int level = 0; lua_getstack(thread, level, &frame); level++) {
        const char *name;
        for (int i = 1; (name = lua_getlocal(thread, &frame, i)); i++) {
            lua_xmove(thread, walk->L, 1);
            if (name[0] == '(') {
                lua_pop(walk->L, 1); /* A temporary may hold anything. */
            } else {
                hash = hash_combine(hash, take_named(walk, name));
            }
        }
        lua_getinfo(thread, "f", &frame);
        lua_xmove(thread, walk->L, 1);
        take(walk);
    }
    return hash;
}

typedef struct PhysicsHash {
    StateVisitor visitor;
    Checksum *walk;
    uint64_t hash;
} PhysicsHash;

static void hash_physics_number(StateVisitor *visitor, double number) {
    PhysicsHash *physics = (PhysicsHash *)visitor;
    physics->hash = hash_number(physics->hash, number);
}

static void hash_physics_value(StateVisitor *visitor) {
    PhysicsHash *physics = (PhysicsHash *)visitor;
    physics->hash = hash_combine(physics->hash, take(physics->walk));
}

/* A body, part or joint leads to its world, whose hash covers all its members. */
static uint64_t hash_userdata(Checksum *walk) {
    PhysicsHash physics = {{hash_physics_number, hash_physics_value}, walk, 0};
    return inspect_state(walk->L, walk->current, &physics.visitor) ? physics.hash : 0;
}

uint64_t checksum_game(lua_State *L) {
    int top = lua_gettop(L);
    bool collecting = lua_gc(L, LUA_GCISRUNNING);
    lua_gc(L, LUA_GCSTOP); /* No finalizer may change what is being counted. */
    Checksum walk = {L, top + 1, top + 2, top + 3, 0};
    lua_newtable(L);
    lua_newtable(L);
    /* Of `rt`, only the update counts: the rest is the runtime's. */
    environment_push(L, ENVIRONMENT_RT);
    if (push_option(L, -1, "update")) take(&walk);
    lua_pushboolean(L, true);
    lua_rawset(L, walk.seen);
    const RunState *now = &script_of(L)->state->now;
    uint64_t sum = hash_combine(hash_bytes(&now->random, sizeof now->random), (uint64_t)now->tick);
    for (lua_Integer next = 1; next <= walk.queued; next++) {
        int type = lua_rawgeti(L, walk.queue, next);
        if (lua_getmetatable(L, walk.current)) take(&walk);
        uint64_t hash = type == LUA_TTABLE      ? hash_table(&walk)
                        : type == LUA_TFUNCTION ? hash_function(&walk)
                        : type == LUA_TTHREAD   ? hash_thread(&walk)
                                                : hash_userdata(&walk);
        if (hash) sum += hash_combine(hash, 0);
        lua_settop(L, walk.queue);
    }
    lua_settop(L, top);
    if (collecting) lua_gc(L, LUA_GCRESTART);
    return sum;
}
