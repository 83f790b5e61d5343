#include "bindings/physics/inspect.h"

#include "bindings/physics/handle.h"

#include <string.h>

/* In the registry: every world, held weakly, by its Core. */
static const char worlds_key = 0;

void inspect_add_world(lua_State *L, const void *core) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &worlds_key) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_newtable(L);
        lua_newtable(L);
        lua_pushliteral(L, "v");
        lua_setfield(L, -2, "__mode");
        lua_setmetatable(L, -2);
        lua_pushvalue(L, -1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &worlds_key);
    }
    lua_pushvalue(L, -2);
    lua_rawsetp(L, -2, core);
    lua_pop(L, 1);
}

/* Pushes the table of worlds and nil, and returns false if there is no such table yet. */
static bool start_listing(lua_State *L) {
    bool any = lua_rawgetp(L, LUA_REGISTRYINDEX, &worlds_key) != LUA_TNIL;
    lua_pushnil(L);
    return any;
}

Worlds inspect_worlds(lua_State *L) {
    Worlds worlds = {0};
    int top = lua_gettop(L);
    int64_t latest = 0;
    for (int pass = 0; pass < 2 && start_listing(L); pass++) {
        for (; lua_next(L, -2); lua_pop(L, 1)) {
            const Core *core = lua_touserdata(L, -2);
            if (core->used_tick > latest) latest = core->used_tick;
            /* One that only rt.draw uses is a tick behind. */
            if (pass && core->world && core->used_tick >= latest - 1 && worlds.count < MOST_WORLDS)
                worlds.all[worlds.count++] = core->world;
        }
    }
    lua_settop(L, top);
    return worlds;
}

void inspect_push_body(lua_State *L, BodyPlace body) {
    int top = lua_gettop(L);
    bool found = false;
    for (bool any = start_listing(L); any && !found && lua_next(L, top + 1);) {
        found = ((const Core *)lua_touserdata(L, -2))->world == body.world;
        if (!found) lua_pop(L, 1);
    }
    if (found) {
        push_body(L, lua_gettop(L), body.id);
    } else {
        lua_pushnil(L);
    }
    lua_replace(L, top + 1);
    lua_settop(L, top + 1);
}

typedef struct StateWalk {
    lua_State *L;
    int index;
    const World *world;
    StateVisitor *visitor;
} StateWalk;

static void visit_numbers(const StateWalk *walk, const double *numbers, size_t size) {
    for (size_t i = 0; i < size / sizeof *numbers; i++)
        walk->visitor->number(walk->visitor, numbers[i]);
}

static void visit_data(const StateWalk *walk, int table, uint32_t id) {
    push_member(walk->L, walk->index, table, id);
    lua_getiuservalue(walk->L, -1, HANDLE_DATA);
    walk->visitor->value(walk->visitor);
    lua_pop(walk->L, 1);
}

static void visit_body(void *context, BodyId id) {
    const StateWalk *walk = context;
    const BodyDef *def = body_def(walk->world, id);
    const double numbers[] = {def->position.x, def->position.y, def->size.x,
                              def->size.y,     def->velocity.x, def->velocity.y,
                              def->angle,      def->spin,       def->mass};
    visit_numbers(walk, numbers, sizeof numbers);
    visit_data(walk, CORE_BODIES, id);
    for (PartId at = body_first_part(walk->world, id); at != NO_PART;
         at = part_next(walk->world, at)) {
        const PartDef *part = part_def(walk->world, at);
        const double of_part[] = {part->shape,  part->position.x, part->position.y,  part->size.x,
                                  part->size.y, part->angle,      part->point_count, part->sensor};
        visit_numbers(walk, of_part, sizeof of_part);
        visit_data(walk, CORE_PARTS, at);
    }
}

static void visit_joint(const StateWalk *walk, JointId id) {
    const JointDef *def = joint_def(walk->world, id);
    const double numbers[] = {def->kind,
                              def->anchor_a.x,
                              def->anchor_a.y,
                              def->anchor_b.x,
                              def->anchor_b.y,
                              def->axis.x,
                              def->axis.y,
                              def->length,
                              def->ratio,
                              def->min,
                              def->max,
                              def->motor_speed,
                              def->max_force,
                              def->hertz,
                              def->damping,
                              def->break_force,
                              joint_force(walk->world, id)};
    visit_numbers(walk, numbers, sizeof numbers);
    visit_data(walk, CORE_JOINTS, id);
}

bool inspect_state(lua_State *L, int index, StateVisitor *visitor) {
    if (luaL_getmetafield(L, index, "__name") != LUA_TSTRING) return false;
    const char *name = lua_tostring(L, -1);
    if (!strcmp(name, "body") || !strcmp(name, "part") || !strcmp(name, "joint")) {
        push_core_value(L, index, CORE_WORLD);
        visitor->value(visitor);
    }
    if (strcmp(name, "world") != 0) return false;
    const World *world = ((const Handle *)lua_touserdata(L, index))->core->world;
    if (!world) return true;
    StateWalk walk = {L, index, world, visitor};
    world_visit_bodies(world, visit_body, &walk);
    for (JointId id = world_first_joint(world); id != NO_JOINT; id = joint_next(world, id))
        visit_joint(&walk, id);
    return true;
}
