#include "bindings/physics/members.h"

#include "bindings/args.h"
#include "bindings/physics/names.h"

typedef struct Remains {
    Fields fields;
    Vec2 points[];
} Remains;

void release_members(lua_State *L, int index, World *world) {
    for (BodyId id; (id = world_reclaim(world)) != NO_BODY;)
        reserve_member(L, index, CORE_BODIES, id);
    for (PartId id; (id = world_reclaim_part(world)) != NO_PART;)
        reserve_member(L, index, CORE_PARTS, id);
    for (JointId id; (id = world_reclaim_joint(world)) != NO_JOINT;) {
        push_member(L, index, CORE_JOINTS, id);
        JointHandle *joint = lua_touserdata(L, -1);
        Handle *owner = lua_touserdata(L, index);
        /* The userdata may have gone on to stand for another joint. */
        if (joint->handle.core == owner->core && joint->handle.id == id) {
            joint->last.force = joint_force(world, id);
            joint->handle.id = NO_ID;
        }
        lua_pop(L, 1);
        reserve_member(L, index, CORE_JOINTS, id);
    }
}

void attach_body(lua_State *L, int index, int world, Fields *fields, const char *where) {
    World *target = check_world(L, world, where)->world;
    release_members(L, world, target);
    reserve_member(L, world, CORE_BODIES, world_next_id(target));
    enrol_member(L, index, world, CORE_BODIES, body_create(target, fields_body_def(fields)), where);
    add_name(L, index);
}

void attach_part(lua_State *L, int index, int body, const Fields *fields, const char *where) {
    BodyRef owner = check_body(L, body, where);
    if (owner.id < BOUND_COUNT) fail(L, where, "cannot add a part to the bounds");
    if (body_part_count(owner.world, owner.id) == PART_LIMIT)
        fail(L, where, "a body can have only %d parts; use several bodies", PART_LIMIT);
    PartDef def = fields_part_def(fields);
    release_members(L, body, owner.world);
    reserve_member(L, body, CORE_PARTS, world_next_part_id(owner.world));
    enrol_member(L, index, body, CORE_PARTS, part_create(owner.world, owner.id, &def), where);
    lua_pushvalue(L, body);
    lua_setiuservalue(L, index, HANDLE_A);
}

void attach_joint(lua_State *L, int index, int owner, const JointDef *def, const char *where) {
    World *world = check_core(L, lua_touserdata(L, owner), where)->world;
    release_members(L, owner, world);
    reserve_member(L, owner, CORE_JOINTS, world_next_joint_id(world));
    enrol_member(L, index, owner, CORE_JOINTS, joint_create(world, def), where);
    JointHandle *joint = lua_touserdata(L, index);
    joint->last = joint_state(L, joint, where);
}

static Remains *push_remains(lua_State *L, int point_count) {
    return lua_newuserdatauv(L, sizeof(Remains) + (size_t)point_count * sizeof(Vec2), 0);
}

/* Pops the remains, and gives them to the member at `index`. */
static void fill_remains(lua_State *L, int index, const Fields *fields) {
    Remains *remains = lua_touserdata(L, -1);
    remains->fields = *fields;
    remains->fields.extras.points = remains->points;
    for (int i = 0; i < fields->extras.point_count; i++)
        remains->points[i] = fields->extras.points[i];
    lua_setiuservalue(L, index, HANDLE_REMAINS);
}

void store_remains(lua_State *L, int index, const Fields *fields) {
    push_remains(L, fields->extras.point_count);
    fill_remains(L, index, fields);
}

/* Whether the member at `index` has remains with room for its points. If so they are filled in. If
 * not, it is given some, which may run code that changes anything. */
static bool try_saving(lua_State *L, int index, bool is_part, const char *where) {
    Fields fields = fields_at(L, index, is_part, where);
    size_t size = sizeof(Remains) + (size_t)fields.extras.point_count * sizeof(Vec2);
    lua_getiuservalue(L, index, HANDLE_REMAINS);
    if (lua_rawlen(L, -1) >= size) {
        fill_remains(L, index, &fields);
        return true;
    }
    lua_pop(L, 1);
    push_remains(L, fields.extras.point_count);
    if (((Handle *)lua_touserdata(L, index))->id == NO_ID) {
        lua_pop(L, 1);
    } else {
        lua_setiuservalue(L, index, HANDLE_REMAINS);
    }
    return false;
}

/* Likewise for all the parts of the body at `index`. It starts again if a finalizer gets in its
 * way. */
static bool try_saving_parts(lua_State *L, int index, const char *where) {
    BodyRef body = check_body(L, index, where);
    bool saved = true;
    for (PartId id = body_first_part(body.world, body.id); id != NO_PART;
         id = part_next(body.world, id)) {
        push_member(L, index, CORE_PARTS, id);
        const Handle *part = lua_touserdata(L, -1);
        saved &= try_saving(L, lua_gettop(L), true, where);
        bool is_intact = body.core->world && part->id == id && part->core == body.core;
        lua_pop(L, 1);
        if (!is_intact) return false;
    }
    return saved;
}

void detach_body(lua_State *L, int index, const char *where) {
    Handle *handle = lua_touserdata(L, index);
    do {
        if (handle->id == NO_ID) return;
    } while (!try_saving(L, index, false, where) || !try_saving_parts(L, index, where));
    World *world = handle->core->world;
    for (PartId id = body_first_part(world, handle->id); id != NO_PART; id = part_next(world, id)) {
        push_member(L, index, CORE_PARTS, id);
        ((Handle *)lua_touserdata(L, -1))->id = NO_ID;
        lua_pop(L, 1);
    }
    drop_name(L, index);
    body_remove(world, handle->id);
    handle->id = NO_ID;
    release_members(L, index, world);
}

void detach_part(lua_State *L, int index, const char *where) {
    Handle *handle = lua_touserdata(L, index);
    do {
        if (handle->id == NO_ID) return;
    } while (!try_saving(L, index, true, where));
    part_remove(handle->core->world, handle->id);
    handle->id = NO_ID;
    release_members(L, index, handle->core->world);
}

void detach_joint(lua_State *L, int index, const char *where) {
    JointHandle *joint = lua_touserdata(L, index);
    if (joint->handle.id == NO_ID) return;
    joint->last = joint_state(L, joint, where);
    joint_remove(joint->handle.core->world, joint->handle.id);
    joint->handle.id = NO_ID;
}

bool joint_is_attached(lua_State *L, const JointHandle *joint, const char *where) {
    const Handle *handle = &joint->handle;
    return handle->id != NO_ID &&
           !joint_is_removed(check_core(L, handle, where)->world, handle->id);
}

JointState joint_state(lua_State *L, const JointHandle *joint, const char *where) {
    JointId id = joint->handle.id;
    JointState state = joint->last;
    if (id == NO_ID) return state;
    const World *world = check_core(L, &joint->handle, where)->world;
    state.force = joint_force(world, id);
    if (joint_is_removed(world, id)) return state;
    const JointDef *def = joint_def(world, id);
    state.def = *def;
    if (def->kind == JOINT_GEAR) return state;
    JointDef now = joint_defaults(world, def->kind, def->a, def->b);
    state.anchors[0] = pose_transfer(def->pose_a, now.pose_a, def->anchor_a);
    state.anchors[1] = pose_transfer(def->pose_b, now.pose_b, def->anchor_b);
    /* The axis turns with `a`, unless `a` slides along a line of the world. */
    double turn = def->b == NO_BODY ? 0 : now.pose_a.angle - def->pose_a.angle;
    state.axis = pose_transfer((Pose){{0, 0}, 0}, (Pose){{0, 0}, turn}, def->axis);
    state.coordinate = joint_coordinate(world, id);
    return state;
}
