#include "physics/joint.h"

#include "physics/collision/hull.h"
#include "physics/dynamics/contact.h"
#include "physics/dynamics/sleep.h"
#include "physics/state.h"

#include <string.h>

/* A motor that is asked for less than this, in radians or pixels a second, is a brake. */
#define SLOWEST_MOTOR 1e-6

static Pose pose_of(const World *world, BodyId id) {
    if (id == NO_BODY) return (Pose){{0, 0}, 0};
    return (Pose){body_pivot(body_at(world, id)), body_at(world, id)->def.angle};
}

JointDef joint_defaults(const World *world, JointKind kind, BodyId a, BodyId b) {
    static const double hertz[JOINT_KIND_COUNT] = {
        [JOINT_SPRING] = 2, [JOINT_WHEEL] = 4, [JOINT_GRAB] = 5};
    return (JointDef){.kind = (uint8_t)kind,
                      .color = {0x64, 0x74, 0x8b, 0xff},
                      .a = a,
                      .b = b,
                      .joint_a = NO_JOINT,
                      .joint_b = NO_JOINT,
                      .pose_a = pose_of(world, a),
                      .pose_b = pose_of(world, b),
                      .axis = kind == JOINT_WHEEL ? (Vec2){0, 1} : (Vec2){1, 0},
                      .ratio = 1,
                      .min = -INFINITY,
                      .max = INFINITY,
                      .max_force = kind == JOINT_GRAB ? INFINITY : 0,
                      .hertz = hertz[kind],
                      .damping = kind == JOINT_SPRING ? 0.2 : 0.7,
                      .break_force = INFINITY};
}

double joint_natural_length(const JointDef *def) {
    if (def->kind != JOINT_PULLEY) return vec2_distance(def->anchor_a, def->anchor_b);
    return vec2_distance(def->anchor_a, def->ground_a) +
           def->ratio * vec2_distance(def->anchor_b, def->ground_b);
}

JointId world_next_joint_id(const World *world) {
    const Dynamics *dynamics = &world->dynamics;
    return dynamics->first_free_joint ? dynamics->first_free_joint - 1 : dynamics->joints.count;
}

static Vec2 unturned(Vec2 way, double angle) {
    return vec2_turned(way, rotation_at(-angle));
}

static double gear_sum(const World *world, const JointDef *def) {
    return joint_coordinate(world, def->joint_a) +
           def->ratio * joint_coordinate(world, def->joint_b);
}

static uint32_t traits_of(const JointDef *def) {
    enum { POINT = 1 << ROW_X | 1 << ROW_Y, SPRING = 1 << ROW_SPRING };
    uint32_t limits = (def->min > -INFINITY) << ROW_LOWER | (def->max < INFINITY) << ROW_UPPER;
    uint32_t freedom = limits | (def->hertz > 0) << ROW_SPRING | (def->max_force > 0) << ROW_MOTOR;
    const uint32_t traits[JOINT_KIND_COUNT] = {
        [JOINT_HINGE] = POINT | freedom,
        [JOINT_SLIDER] = POINT | freedom | TRAIT_UNHURRIED,
        [JOINT_ROD] = SPRING,
        [JOINT_ROPE] = 1 << ROW_UPPER,
        [JOINT_SPRING] = SPRING | TRAIT_UNHURRIED,
        [JOINT_WELD] = POINT | SPRING,
        [JOINT_WHEEL] = POINT | SPRING | limits | TRAIT_ROLLS | TRAIT_UNHURRIED,
        [JOINT_GRAB] = POINT | TRAIT_GRABS | TRAIT_UNHURRIED};
    return traits[def->kind];
}

static JointSettings settings_of(const Joint *joint) {
    const JointDef *def = &joint->def;
    JointSettings settings = {.axis = {(float)joint->axis.x, (float)joint->axis.y},
                              .reference = (float)joint->reference,
                              .reference_rest = (float)(joint->reference - (float)joint->reference),
                              .motor_speed = (float)def->motor_speed,
                              .max_force = (float)def->max_force,
                              .hertz = def->kind == JOINT_ROD ? 0 : (float)def->hertz,
                              .damping = (float)def->damping,
                              .traits = traits_of(def)};
    for (int side = 0; side < 2; side++) {
        settings.anchors[side][0] = (float)joint->anchors[side].x;
        settings.anchors[side][1] = (float)joint->anchors[side].y;
    }
    if (settings.traits & 1 << ROW_LOWER) settings.lower = (float)def->min;
    if (settings.traits & 1 << ROW_UPPER)
        settings.upper = (float)(def->kind == JOINT_ROPE ? def->length : def->max);
    if (!(settings.traits & 1 << ROW_X)) settings.lower = (float)def->length;
    return settings;
}

/* Works out from the def where the joint is on each of its bodies. */
static void place_joint(const World *world, Joint *joint, bool is_new_ratio) {
    const JointDef *def = &joint->def;
    joint->break_force = (float)def->break_force;
    if (def->kind == JOINT_GEAR) {
        if (is_new_ratio) joint->reference = gear_sum(world, def);
        return;
    }
    int of_a = def->b == NO_BODY;
    Pose poses[2];
    poses[of_a] = def->pose_a;
    poses[!of_a] = of_a ? (Pose){{0, 0}, 0} : def->pose_b;
    for (int side = 0; side < 2; side++) {
        Vec2 anchor = side == of_a ? def->anchor_a : def->anchor_b;
        joint->anchors[side] = unturned(vec2_sub(anchor, poses[side].pivot), poses[side].angle);
    }
    double largest = vec2_extent(def->axis);
    Vec2 axis = largest > 0 ? (Vec2){def->axis.x / largest, def->axis.y / largest} : (Vec2){1, 0};
    joint->axis = unturned(vec2_scale(axis, 1 / vec2_length(axis)), poses[0].angle);
    joint->reference = poses[1].angle - poses[0].angle;
    joint->settings = settings_of(joint);
}

int joint_bodies(const World *world, JointId id, BodyId bodies[4]) {
    const Joint *joint = joint_at(world, id);
    int count = 0;
    for (int i = 0; i < (joint->kind == JOINT_GEAR ? 2 : 1); i++) {
        const Joint *own = joint;
        if (joint->kind == JOINT_GEAR)
            own = joint_at(world, i ? joint->def.joint_b : joint->def.joint_a);
        if (own->bodies[0] != NO_BODY) bodies[count++] = own->bodies[0];
        bodies[count++] = own->bodies[1];
    }
    return count;
}

/* Wakes a joint's bodies. If `renews`, also has it worked out again whether they collide. */
static void disturb(World *world, JointId id, bool renews) {
    BodyId bodies[4];
    for (int left = joint_bodies(world, id, bodies); left-- > 0;) {
        const Body *body = body_at(world, bodies[left]);
        if (body->def.type != BODY_DYNAMIC) continue;
        body_wake(world, bodies[left]);
        ShapeId shape = renews ? body->first_shape : NO_SHAPE;
        for (; shape != NO_SHAPE; shape = shape_at(world, shape)->next)
            contacts_renew(world, shape);
    }
}

/* Adds a joint to the end of the list that has these ends. */
static void append(World *world, JointId id, uint32_t *oldest, uint32_t *newest) {
    joint_at(world, id)->older = *newest - 1;
    joint_at(world, id)->newer = NO_JOINT;
    if (*newest) joint_at(world, *newest - 1)->newer = id;
    if (!*oldest) *oldest = id + 1;
    *newest = id + 1;
}

static void unlist(World *world, JointId id, uint32_t *oldest, uint32_t *newest) {
    const Joint *joint = joint_at(world, id);
    if (joint->older != NO_JOINT) joint_at(world, joint->older)->newer = joint->newer;
    if (joint->newer != NO_JOINT) joint_at(world, joint->newer)->older = joint->older;
    if (*oldest == id + 1) *oldest = joint->newer + 1;
    if (*newest == id + 1) *newest = joint->older + 1;
}

JointId joint_create(World *world, const JointDef *def) {
    Dynamics *dynamics = &world->dynamics;
    Joint made = {.kind = def->kind, .def = *def, .next = {NO_JOINT, NO_JOINT}};
    JointId id = world_next_joint_id(world);
    if (!array_reserve(&world->pool, &dynamics->joints, (size_t)id + 1)) return NO_JOINT;
    if (dynamics->first_free_joint) {
        dynamics->first_free_joint = joint_at(world, id)->newer + 1;
    } else {
        dynamics->joints.count++;
    }
    made.bodies[0] = made.def.b == NO_BODY ? NO_BODY : made.def.a;
    made.bodies[1] = made.def.b == NO_BODY ? made.def.a : made.def.b;
    if (made.kind == JOINT_GEAR) {
        made.bodies[0] = joint_at(world, made.def.joint_a)->bodies[1];
        made.bodies[1] = joint_at(world, made.def.joint_b)->bodies[1];
        if (made.bodies[0] == made.bodies[1]) made.bodies[0] = NO_BODY;
        dynamics->gear_count++;
    }
    place_joint(world, &made, true);
    for (int side = 0; side < 2; side++) {
        if (made.bodies[side] == NO_BODY) continue;
        made.next[side] = body_at(world, made.bodies[side])->first_joint;
        body_at(world, made.bodies[side])->first_joint = id;
    }
    *joint_at(world, id) = made;
    append(world, id, &dynamics->oldest_joint, &dynamics->newest_joint);
    dynamics->joint_count++;
    dynamics->awake_joints_are_listed = false;
    disturb(world, id, true);
    return id;
}

static void unlink_from(World *world, BodyId body, JointId id) {
    JointId *link = &body_at(world, body)->first_joint;
    while (*link != id) {
        Joint *joint = joint_at(world, *link);
        link = &joint->next[joint->bodies[1] == body];
    }
    *link = joint_next_of(joint_at(world, id), body);
}

/* A gear that uses a joint is among those of the joint's second body. */
static JointId find_gear_of(const World *world, JointId id) {
    BodyId body = joint_at(world, id)->bodies[1];
    JointId next = world->dynamics.gear_count ? body_at(world, body)->first_joint : NO_JOINT;
    for (; next != NO_JOINT; next = joint_next_of(joint_at(world, next), body)) {
        const JointDef *def = &joint_at(world, next)->def;
        if (def->kind == JOINT_GEAR && (def->joint_a == id || def->joint_b == id)) break;
    }
    return next;
}

static void remove_alone(World *world, JointId id) {
    Dynamics *dynamics = &world->dynamics;
    Joint *joint = joint_at(world, id);
    disturb(world, id, true);
    for (int side = 0; side < 2; side++) {
        if (joint->bodies[side] != NO_BODY) unlink_from(world, joint->bodies[side], id);
    }
    unlist(world, id, &dynamics->oldest_joint, &dynamics->newest_joint);
    append(world, id, &dynamics->oldest_removed, &dynamics->newest_removed);
    joint->removed = true;
    joint->removed_tick = world->tick;
    dynamics->joint_count--;
    dynamics->gear_count -= joint->kind == JOINT_GEAR;
    dynamics->awake_joints_are_listed = false;
}

void joint_remove(World *world, JointId id) {
    if (joint_at(world, id)->removed) return;
    for (JointId gear; (gear = find_gear_of(world, id)) != NO_JOINT;) remove_alone(world, gear);
    remove_alone(world, id);
}

void joints_remove_all(World *world, BodyId id) {
    while (body_at(world, id)->first_joint != NO_JOINT)
        joint_remove(world, body_at(world, id)->first_joint);
}

void joints_note_type(World *world) {
    world->dynamics.awake_joints_are_listed = false;
}

JointId world_reclaim_joint(World *world) {
    Dynamics *dynamics = &world->dynamics;
    JointId id = dynamics->oldest_removed - 1;
    if (id == NO_JOINT || world->tick - joint_at(world, id)->removed_tick < 2) return NO_JOINT;
    unlist(world, id, &dynamics->oldest_removed, &dynamics->newest_removed);
    joint_at(world, id)->newer = dynamics->first_free_joint - 1;
    dynamics->first_free_joint = id + 1;
    return id;
}

bool joint_is_removed(const World *world, JointId id) {
    return joint_at(world, id)->removed;
}

const JointDef *joint_def(const World *world, JointId id) {
    return &joint_at(world, id)->def;
}

double joint_force(const World *world, JointId id) {
    return joint_at(world, id)->force;
}

/* Compares the numbers from `pose_a` on, which are all doubles. */
static bool numbers_differ(const JointDef *a, const JointDef *b) {
    for (size_t at = offsetof(JointDef, pose_a); at < sizeof(JointDef); at += sizeof(double)) {
        double first, second;
        memcpy(&first, (const char *)a + at, sizeof first);
        memcpy(&second, (const char *)b + at, sizeof second);
        if (first != second) return true;
    }
    return false;
}

void joint_set(World *world, JointId id, const JointDef *def) {
    Joint *joint = joint_at(world, id);
    JointDef old = joint->def;
    joint->def = *def;
    if (old.collide == def->collide && !numbers_differ(&old, def)) return;
    place_joint(world, joint, old.ratio != def->ratio);
    world->dynamics.awake_joints_are_listed &= old.collide == def->collide;
    disturb(world, id, old.collide != def->collide);
}

static Vec2 anchor_at(const World *world, const Joint *joint, int side, double alpha) {
    if (joint->bodies[side] == NO_BODY) return joint->anchors[side];
    const Body *body = body_at(world, joint->bodies[side]);
    double back = body->moved_tick == world->tick ? 1 - alpha : 0;
    Vec2 pivot = vec2_add(body_pivot(body), (Vec2){body->back[0] * back, body->back[1] * back});
    Vec2 rotation =
        back == 0 ? body->rotation : rotation_at(body->def.angle + body->back_turn * back);
    return vec2_add(pivot, vec2_turned(joint->anchors[side], rotation));
}

double joint_coordinate(const World *world, JointId id) {
    const Joint *joint = joint_at(world, id);
    double first = pose_of(world, joint->bodies[0]).angle;
    if (joint->kind != JOINT_SLIDER && joint->kind != JOINT_WHEEL)
        return pose_of(world, joint->bodies[1]).angle - first - joint->reference;
    Vec2 apart = vec2_sub(anchor_at(world, joint, 1, 1), anchor_at(world, joint, 0, 1));
    return vec2_dot(apart, vec2_turned(joint->axis, rotation_at(first)));
}

void joint_anchors(const World *world, JointId id, double alpha, Vec2 anchors[2]) {
    const Joint *joint = joint_at(world, id);
    if (joint->kind == JOINT_GEAR) {
        anchors[0] = anchor_at(world, joint_at(world, joint->def.joint_a), 1, alpha);
        anchors[1] = anchor_at(world, joint_at(world, joint->def.joint_b), 1, alpha);
        return;
    }
    int of_a = joint->bodies[0] == NO_BODY;
    anchors[0] = anchor_at(world, joint, of_a, alpha);
    anchors[1] = anchor_at(world, joint, !of_a, alpha);
}

bool joint_is_driving(const World *world, JointId id) {
    const Joint *joint = joint_at(world, id);
    const JointDef *def = &joint->def;
    if (def->kind == JOINT_GRAB || def->max_force == 0) return false;
    /* A motor that is stalled, at its greatest force, may sleep. */
    float force = joint->forces[def->kind == JOINT_WHEEL ? ROW_Y : ROW_MOTOR];
    return fabs(def->motor_speed) > SLOWEST_MOTOR && fabsf(force) < 0.999 * def->max_force;
}

static void note_mates(World *world, const Joint *joint) {
    if (joint->def.collide || joint->bodies[0] == NO_BODY) return;
    const Body *a = body_at(world, joint->bodies[0]), *b = body_at(world, joint->bodies[1]);
    if (a->def.type != BODY_DYNAMIC || b->def.type != BODY_DYNAMIC) return;
    uint32_t *mates = world->dynamics.mates.items, first = a->list_index, second = b->list_index;
    if (mates[second] == NO_INDEX) {
        mates[second] = first;
    } else if (mates[first] == NO_INDEX) {
        mates[first] = second;
    } else {
        mates[second] = MANY_MATES;
    }
}

bool joints_list_awake(World *world) {
    Dynamics *dynamics = &world->dynamics;
    if (dynamics->awake_joints_are_listed) return true;
    uint32_t mate_count = dynamics->joint_count ? world->awake.count : 0;
    if (!array_reserve(&world->pool, &dynamics->awake_joints, dynamics->joint_count) ||
        !array_reserve(&world->pool, &dynamics->mates, mate_count)) {
        return false;
    }
    for (uint32_t i = 0; i < mate_count; i++) dynamics->mates.items[i] = NO_INDEX;
    dynamics->awake_joints.count = 0;
    for (JointId id = 0; id < dynamics->joints.count; id++) {
        BodyId bodies[4];
        bool is_awake = false;
        for (int left = joint_at(world, id)->removed ? 0 : joint_bodies(world, id, bodies);
             left-- > 0;) {
            const Body *body = body_at(world, bodies[left]);
            is_awake |= body->def.type == BODY_DYNAMIC && !body_sleeps(body);
        }
        if (!is_awake) continue;
        const Joint *joint = joint_at(world, id);
        note_mates(world, joint);
        AwakeJoint awake = {id, joint->kind, {NO_INDEX, NO_INDEX}};
        if (joint->kind != JOINT_GEAR && joint->bodies[0] != NO_BODY) {
            const Body *a = body_at(world, joint->bodies[0]), *b = body_at(world, joint->bodies[1]);
            if (a->def.type == BODY_DYNAMIC && b->def.type == BODY_DYNAMIC)
                awake = (AwakeJoint){id, joint->kind, {a->list_index, b->list_index}};
        }
        dynamics->awake_joints.items[dynamics->awake_joints.count++] = awake;
    }
    return dynamics->awake_joints_are_listed = true;
}

JointId world_first_joint(const World *world) {
    return world->dynamics.oldest_joint - 1;
}

JointId joint_next(const World *world, JointId id) {
    return joint_at(world, id)->newer;
}

void joint_make_newest(World *world, JointId id) {
    unlist(world, id, &world->dynamics.oldest_joint, &world->dynamics.newest_joint);
    append(world, id, &world->dynamics.oldest_joint, &world->dynamics.newest_joint);
}
