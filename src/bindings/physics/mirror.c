/* The reloader's view of worlds and their members: flat tables of plain values, which it can
 * compare across worlds and write back. Games never see it. To the reloader, parts and joints are
 * further "bodies" of their world. The bounds have fields, but take no changes.
 *
 * A part or joint may be given to a world before the bodies that it belongs to, or while it still
 * names those of another load. It then waits, outside the world, for the `assign` that names bodies
 * which are in that world. */
#include "bindings/args.h"
#include "bindings/physics/joint.h"
#include "bindings/physics/mirror_fields.h"
#include "bindings/physics/names.h"
#include "bindings/physics/open.h"
#include "bindings/physics/results.h"

#define WORLD_NUMBER_COUNT 6

static const char *const where = "reload";
static const char *const world_numbers[WORLD_NUMBER_COUNT] = {"gravity_x", "gravity_y", "bounds_x",
                                                              "bounds_y",  "bounds_w",  "bounds_h"};

static double *world_number(WorldDef *def, int index) {
    Vec2 *pairs[] = {&def->gravity, &def->bounds_position, &def->bounds_size};
    return index % 2 ? &pairs[index / 2]->y : &pairs[index / 2]->x;
}

static void push_world_fields(lua_State *L) {
    WorldDef def = *world_def(check_world(L, 1, where)->world);
    lua_newtable(L);
    for (int i = 0; i < WORLD_NUMBER_COUNT; i++) {
        if (*world_number(&def, i) != 0) set_number(L, world_numbers[i], *world_number(&def, i));
    }
    if (def.sleep) return;
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "sleep");
}

static int assign_world(lua_State *L) {
    WorldDef def = {.sleep = !push_option(L, 2, "sleep") || lua_toboolean(L, -1)};
    for (int i = 0; i < WORLD_NUMBER_COUNT; i++) {
        if (!push_option(L, 2, world_numbers[i])) continue;
        *world_number(&def, i) = check_number(L, -1, where, world_numbers[i]);
    }
    def.bounded = def.bounds_size.x > 0 && def.bounds_size.y > 0;
    if (!def.bounded) def.bounds_position = def.bounds_size = (Vec2){0, 0};
    Core *core = check_world(L, 1, where);
    world_set(core->world, &def);
    return finish_call(L, core, where, 0);
}

typedef enum MemberKind { MEMBER_BODY, MEMBER_PART, MEMBER_JOINT, MEMBER_NONE } MemberKind;

static MemberKind member_kind(lua_State *L, int index) {
    if (to_handle(L, index, BODY_META)) return MEMBER_BODY;
    if (to_handle(L, index, PART_META)) return MEMBER_PART;
    return to_handle(L, index, JOINT_META) ? MEMBER_JOINT : MEMBER_NONE;
}

static MemberKind check_member_kind(lua_State *L, int index) {
    MemberKind kind = member_kind(L, index);
    if (kind == MEMBER_NONE || !((Handle *)lua_touserdata(L, index))->core)
        fail_value(L, index, where, "member", "a body, a part or a joint");
    return kind;
}

static bool is_attached(lua_State *L, int index, MemberKind kind) {
    const Handle *handle = lua_touserdata(L, index);
    return kind == MEMBER_JOINT ? joint_is_attached(L, (const JointHandle *)handle, where)
                                : handle->id != NO_ID;
}

static int l_kind(lua_State *L) {
    bool is_world = to_handle(L, 1, WORLD_META);
    lua_pushstring(L, is_world ? "world" : member_kind(L, 1) != MEMBER_NONE ? "body" : NULL);
    return 1;
}

static void push_member_fields(lua_State *L, int index) {
    MemberKind kind = check_member_kind(L, index);
    if (kind == MEMBER_JOINT) {
        push_mirror_of_joint(L, index);
    } else {
        push_mirror_of_shape(L, index, kind == MEMBER_PART);
    }
}

static int l_fields(lua_State *L) {
    if (to_handle(L, 1, WORLD_META)) {
        push_world_fields(L);
    } else {
        push_member_fields(L, 1);
    }
    return 1;
}

/* Copies a field of the table at `table` to a user value of the member at `index`. */
static void copy_value(lua_State *L, int table, const char *name, int index, int value) {
    lua_getfield(L, table, name);
    lua_setiuservalue(L, index, value);
}

static void assign_body(lua_State *L, int index, int table) {
    const Handle *handle = lua_touserdata(L, index);
    Fields fields = read_mirror_of_shape(L, table, index, false);
    if (handle->id == NO_ID) {
        copy_value(L, table, "name", index, HANDLE_NAME);
        store_remains(L, index, &fields);
        return;
    }
    lua_getfield(L, table, "name");
    BodyRef body = check_body(L, index, where);
    rename_body(L, index);
    body_set(body.world, body.id, fields_body_def(&fields));
}

static void assign_part(lua_State *L, int index, int table) {
    Handle *handle = lua_touserdata(L, index);
    Fields fields = read_mirror_of_shape(L, table, index, true);
    lua_getfield(L, table, "body");
    int body = lua_gettop(L);
    const Handle *owner = to_handle(L, body, BODY_META);
    if (!owner) fail_value(L, body, where, "body", "a body");
    if (handle->id != NO_ID) {
        World *world = check_core(L, handle, where)->world;
        if (owner->core == handle->core && owner->id == part_body(world, handle->id)) {
            PartDef def = fields_part_def(&fields);
            part_set(world, handle->id, &def);
            return;
        }
        detach_part(L, index, where);
        handle->is_waiting = true;
    }
    store_remains(L, index, &fields);
    copy_value(L, table, "body", index, HANDLE_A);
    if (handle->is_waiting && owner->core == handle->core && owner->id != NO_ID)
        attach_part(L, index, body, &fields, where);
}

static void assign_joint(lua_State *L, int index, int table) {
    JointHandle *joint = lua_touserdata(L, index);
    Handle *handle = &joint->handle;
    JointDef def = read_mirror_of_joint(L, table, check_core(L, handle, where)->world);
    lua_getfield(L, table, "a");
    lua_getfield(L, table, "b");
    World *world = check_core(L, handle, where)->world;
    Error error;
    bool can_join =
        read_joint_ends(L, lua_absindex(L, -2), lua_absindex(L, -1), handle->core, &def, &error);
    lua_setiuservalue(L, index, HANDLE_B);
    lua_setiuservalue(L, index, HANDLE_A);
    if (can_join) give_motor_strength(world, &def);
    if (can_join && joint_is_attached(L, joint, where)) {
        const JointDef *old = joint_def(world, handle->id);
        bool joins_the_same = def.kind == JOINT_GEAR
                                  ? old->joint_a == def.joint_a && old->joint_b == def.joint_b
                                  : old->a == def.a && old->b == def.b;
        if (old->kind == def.kind && joins_the_same) {
            joint_set(world, handle->id, &def);
            joint->last = joint_state(L, joint, where);
        } else {
            replace_joint(L, index, &def, where);
        }
        return;
    }
    handle->is_waiting |= joint_is_attached(L, joint, where);
    detach_joint(L, index, where);
    joint->last.def = def;
    if (can_join && handle->is_waiting) attach_joint(L, index, index, &def, where);
}

static int assign_member(lua_State *L, int index, int table) {
    MemberKind kind = check_member_kind(L, index);
    const Handle *handle = lua_touserdata(L, index);
    if (kind == MEMBER_BODY && handle->id < BOUND_COUNT) return 0;
    (kind == MEMBER_BODY   ? assign_body
     : kind == MEMBER_PART ? assign_part
                           : assign_joint)(L, index, table);
    if (kind != MEMBER_BODY) copy_value(L, table, "name", index, HANDLE_NAME);
    copy_value(L, table, "data", index, HANDLE_DATA);
    return handle->core->world ? finish_call(L, handle->core, where, 0) : 0;
}

static int l_assign(lua_State *L) {
    luaL_checktype(L, 2, LUA_TTABLE);
    return to_handle(L, 1, WORLD_META) ? assign_world(L) : assign_member(L, 1, 2);
}

static int l_owner(lua_State *L) {
    check_member_kind(L, 1);
    push_core_value(L, 1, CORE_WORLD);
    return 1;
}

/* Each body is followed by its parts, and the joints come last. */
static int l_members(lua_State *L) {
    lua_createtable(L, (int)world_bodies(check_world(L, 1, where)->world).count, 0);
    World *world = check_world(L, 1, where)->world;
    BodyList bodies = world_bodies(world);
    lua_Integer count = 0;
    for (uint32_t i = 0; i < bodies.count; i++) {
        push_body(L, 1, bodies.ids[i]);
        lua_rawseti(L, -2, ++count);
        for (PartId id = body_first_part(world, bodies.ids[i]); id != NO_PART;
             id = part_next(world, id)) {
            push_member(L, 1, CORE_PARTS, id);
            lua_rawseti(L, -2, ++count);
        }
    }
    for (JointId id = world_first_joint(world); id != NO_JOINT; id = joint_next(world, id)) {
        push_member(L, 1, CORE_JOINTS, id);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

/* Moves a member to a world, from another world or from having been removed. */
static int l_adopt(lua_State *L) {
    enum { WORLD = 1, MEMBER, FIELDS };
    lua_settop(L, MEMBER);
    MemberKind kind = check_member_kind(L, MEMBER);
    Handle *handle = lua_touserdata(L, MEMBER);
    Core *core = check_world(L, WORLD, where);
    if (kind == MEMBER_BODY && handle->id < BOUND_COUNT) return 0;
    if (handle->core == core && is_attached(L, MEMBER, kind)) return 0;
    push_member_fields(L, MEMBER);
    if (kind == MEMBER_BODY) {
        Fields fields = read_mirror_of_shape(L, FIELDS, WORLD, false);
        detach_body(L, MEMBER, where);
        attach_body(L, MEMBER, WORLD, &fields, where);
        return finish_call(L, core, where, 0);
    }
    (kind == MEMBER_PART ? detach_part : detach_joint)(L, MEMBER, where);
    share_core(L, MEMBER, WORLD);
    handle->is_waiting = true;
    return assign_member(L, MEMBER, FIELDS);
}

/* A listed part or joint that went with a removed body is meant to stay, so it waits for another.
 */
static void move_to_end(lua_State *L, int index, MemberKind kind, const Core *core) {
    Handle *handle = lua_touserdata(L, index);
    if (handle->core != core) return;
    if (!is_attached(L, index, kind)) {
        handle->is_waiting = true;
    } else {
        (kind == MEMBER_PART ? part_make_newest : joint_make_newest)(core->world, handle->id);
    }
}

static int l_reorder(lua_State *L) {
    luaL_checktype(L, 2, LUA_TTABLE);
    size_t count = lua_rawlen(L, 2);
    BodyId *ids = lua_newuserdatauv(L, count * sizeof *ids, 0);
    Core *core = check_world(L, 1, where);
    uint32_t body_count = 0;
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 2, (lua_Integer)i + 1);
        MemberKind kind = check_member_kind(L, lua_gettop(L));
        const Handle *handle = lua_touserdata(L, -1);
        if (kind == MEMBER_BODY) {
            ids[body_count++] = handle->core == core ? handle->id : NO_BODY;
        } else {
            move_to_end(L, lua_gettop(L), kind, core);
        }
        lua_pop(L, 1);
    }
    if (!world_reorder(core->world, (BodyList){ids, body_count}))
        fail(L, where, "the list must hold each of the world's bodies once");
    forget_oldest_names(L, 1);
    return 0;
}

void physics_push_mirror(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"kind", l_kind},      {"fields", l_fields}, {"assign", l_assign},   {"owner", l_owner},
        {"bodies", l_members}, {"adopt", l_adopt},   {"reorder", l_reorder}, {0}};
    lua_newtable(L);
    set_physics_functions(L, functions);
}
