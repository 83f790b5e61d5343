/* Moving platforms (body:push).
 *
 * A platform goes wherever it is sent, one axis at a time. It carries what stands on it and shoves
 * what is in its way (after Thorson, "Celeste and TowerFall Physics", 2017). A platform that
 * rotates moves in small parts, and after each part moves other bodies out of itself.
 *
 * `World.found` serves as a stack. It holds the crushed bodies so far, then the riders, then
 * short-lived lists. */
#include "physics/character/mover.h"

#include <string.h>

/* The longest row of bodies that one platform shoves. */
#define ROW_LIMIT 256
/* The most parts that a slanting push is made in. */
#define PART_LIMIT 64
/* And one that turns. */
#define TURN_PART_LIMIT 256
/* The cosine of the steepest ramp that a body is shoved up. */
#define SHOVE_COSINE 0.5

typedef struct Push {
    World *world;
    BodyId platform;
    Vec2 direction; /* Along one axis, unless it turns. */
    double length;
    Convex start;
    bool turns;
} Push;

static bool is_loose(const Body *body) {
    return body->def.type == BODY_KINEMATIC && !body->pusher;
}

/* How far along the push `shape` goes before it meets the body, or INFINITY if it does not within
 * `length`. It never meets what it is deep inside. */
static double room_before(const Push *push, Convex shape, BodyId id, double length) {
    Mover mover = mover_of(push->world, id);
    Difference gap;
    difference_of(&gap, mover.shape, shape);
    double tolerance = tolerance_at(shape.core.min);
    Impact impact;
    if (difference_cast(&gap, vec2_scale(push->direction, -length), tolerance, &impact)) {
        return impact.fraction * length;
    }
    Separation start = difference_separation(&gap, (Vec2){0, 0});
    bool shallow = start.distance > -body_min_extent(body_at(push->world, id)) / 2;
    bool ahead = vec2_dot(start.normal, push->direction) > 0;
    return start.distance < -tolerance && shallow && ahead ? 0 : INFINITY;
}

/* Takes a mover `length` along the push, over any surface whose angle to that has at least this
 * cosine. Returns the length that it falls short by. */
static double shortfall(const Push *push, Mover *mover, double length, double cosine) {
    Vec2 way = push->direction, last = {0, 0};
    mover->passes = push->platform;
    for (int i = 0; i < SLIDE_LIMIT; i++) {
        Vec2 delta = vec2_scale(way, length);
        Hit hit;
        if (!mover_approach(mover, &delta, &hit)) return 0;
        length *= 1 - hit.fraction;
        way = vec2_along(push->direction, hit.normal);
        double share = vec2_dot(way, push->direction);
        if (share <= cosine * cosine || vec2_dot(way, last) < -TOUCH_TOLERANCE) break;
        way = vec2_scale(way, 1 / share);
        last = hit.normal;
    }
    return length;
}

/* Moves a body in that way. False if something stops it. */
static bool slide(const Push *push, BodyId id, double length, double cosine) {
    Mover mover = mover_of(push->world, id);
    double left = shortfall(push, &mover, length, cosine);
    body_travel(push->world, id, mover_position(&mover));
    return left == 0;
}

/* A rider that is carried into a slope goes up it if it could walk up it. */
static void carry(const Push *push, BodyId id) {
    double cosine = -mover_of(push->world, id).steepest.y;
    bool level = fabs(push->direction.x) > fabs(push->direction.y);
    slide(push, id, push->length, level && cosine > 0 ? cosine : 1);
}

/* Whether a dynamic body, which it is for the solver to move, has room to go `length`. */
static bool has_room(const Push *push, BodyId id, double length) {
    Mover mover = mover_of(push->world, id);
    return shortfall(push, &mover, length, SHOVE_COSINE) < 2 * mover.sunk;
}

/* As `slide`, but first shoves the loose bodies ahead. */
static bool shove(const Push *push, BodyId id, double length, int depth) {
    World *world = push->world;
    Body *body = body_at(world, id);
    Convex shape = body_convex(body);
    uint32_t first = world->found.count;
    if (depth + 1 < ROW_LIMIT) {
        world_gather(world, KIND_KINEMATIC, convex_bounds(shape),
                     vec2_scale(push->direction, length));
        world_sort_found(world, first);
    }
    for (uint32_t i = first; i < world->found.count; i++) {
        BodyId next = world->found.items[i];
        const Body *other = body_at(world, next);
        if (next == id || !is_loose(other) || other->jammed || other->def.one_way) continue;
        if (!bodies_interact(body, other)) continue;
        double room = room_before(push, shape, next, length);
        if (room < length) shove(push, next, length - room, depth + 1);
    }
    world->found.count = first;
    if (slide(push, id, length, SHOVE_COSINE)) return true;
    /* Remembering dead ends keeps a jammed heap from being tried by every route. */
    body->jammed = array_push(&world->pool, &world->jammed, id);
    return false;
}

static bool stands_on(World *world, BodyId id, const Body *base) {
    const Body *body = body_at(world, id);
    bool dynamic = body->def.type == BODY_DYNAMIC;
    if (dynamic && body_gravity(world, body).y <= 0) return false;
    Convex shape = body_convex(body), under = body_convex(base);
    double tolerance = tolerance_at(shape.core.min);
    double slack = dynamic ? 2 * body_slop(body) : 2 * tolerance;
    Separation gap = convex_separation(shape, under);
    if (fabs(gap.distance) > slack) return false;
    Mover mover = mover_of(world, id);
    if (!mover_can_stand_on(&mover, gap.normal)) return false;
    Aabb beside = convex_bounds(rounded_difference(shape, under));
    return beside.min.x < -tolerance && beside.max.x > tolerance;
}

static bool rides(const Push *push, BodyId id, BodyId base_id) {
    World *world = push->world;
    const Body *body = body_at(world, id), *base = body_at(world, base_id);
    if (push->turns && body->def.type == BODY_DYNAMIC) return false;
    if (body->marked || !bodies_interact(body, base)) return false;
    if (body->dropping && base->def.one_way) {
        /* Or a falling platform would get under it again. */
        return push->direction.y > 0 && convex_overlap(body_convex(body), body_convex(base));
    }
    if (body->def.type == BODY_KINEMATIC && base->def.type == BODY_DYNAMIC) return false;
    if (body->pusher || !stands_on(world, id, base)) return false;
    if (body->carrier == NO_BODY || body->carrier == base_id) return true;
    /* A body astride two platforms is carried once. */
    const Body *carrier = body_at(world, body->carrier);
    return carrier->removed || carrier->marked || carrier->moved_tick != world->tick ||
           !stands_on(world, id, carrier);
}

/* Appends the riders of `base` to `World.found`, and marks them. */
static void find_riders(const Push *push, BodyId base) {
    World *world = push->world;
    uint32_t kept = world->found.count;
    Aabb box = aabb_grown(body_bounds(body_at(world, base)), 0.25);
    world_gather(world, KIND_KINEMATIC | KINDS_DYNAMIC, box, (Vec2){0, 0});
    for (uint32_t i = kept; i < world->found.count; i++) {
        BodyId id = world->found.items[i];
        Body *body = body_at(world, id);
        if (!rides(push, id, base)) continue;
        /* The platform's speed, which landing gave the body, is now in the carrying. */
        bool boards = body->def.type == BODY_DYNAMIC && !body->rode && body->supported;
        if (boards && push->direction.y < 0)
            body->def.velocity.y = greater(body->def.velocity.y, 0);
        body->marked = true;
        body->carrier = base;
        world->found.items[kept++] = id;
    }
    world->found.count = kept;
}

/* Puts `World.found`, from `first` on, in order of how far ahead they are, the farthest first. */
static void sort_front_first(const Push *push, uint32_t first) {
    World *world = push->world;
    uint32_t count = world->found.count - first;
    world_sort_found(world, first);
    if (count < 2 || !array_reserve(&world->pool, &world->keys, count)) return;
    for (uint32_t i = 0; i < count; i++) {
        BodyId id = world->found.items[first + i];
        Vec2 offset = vec2_sub(body_def(world, id)->position, push->start.core.min);
        float behind = (float)-vec2_dot(offset, push->direction);
        uint32_t bits;
        memcpy(&bits, &behind, sizeof bits);
        world->keys.items[i] = (uint64_t)(bits >> 31 ? ~bits : bits | 1U << 31) << 32 | id;
    }
    sort_keys(world->keys.items, count);
    for (uint32_t i = 0; i < count; i++)
        world->found.items[first + i] = (BodyId)world->keys.items[i];
}

/* Appends all that the platform carries to `World.found`, each after what it stands on. */
static void list_riders(const Push *push) {
    World *world = push->world;
    uint32_t first = world->found.count;
    body_at(world, push->platform)->marked = true;
    find_riders(push, push->platform);
    for (uint32_t i = first; i < world->found.count; i++) find_riders(push, world->found.items[i]);
    body_at(world, push->platform)->marked = false;
    for (uint32_t i = first; i < world->found.count; i++) {
        body_at(world, world->found.items[i])->marked = false;
    }
}

/* Carries `World.found`, from `first` on, and drops them from it. */
static void carry_together(const Push *push, uint32_t first) {
    World *world = push->world;
    sort_front_first(push, first);
    for (uint32_t i = first; i < world->found.count; i++) carry(push, world->found.items[i]);
    world->found.count = first;
}

static void forget_jams(World *world) {
    while (world->jammed.count) {
        body_at(world, world->jammed.items[--world->jammed.count])->jammed = false;
    }
}

/* Clears one body from the platform's way. False if it is crushed. */
static bool make_way(const Push *push, BodyId id) {
    World *world = push->world;
    const Body *platform = body_at(world, push->platform), *body = body_at(world, id);
    if (id == push->platform || !bodies_interact(platform, body) || body->def.one_way) return true;
    if (platform->def.one_way &&
        (push->direction.y >= 0 || convex_overlap(push->start, body_convex(body)))) {
        return true;
    }
    double length = push->length - room_before(push, push->start, id, push->length);
    if (length <= 0) return true;
    if (body->def.type == BODY_KINEMATIC)
        return shove(push, id, length, 0) || platform->def.one_way;
    /* The solver shoves a dynamic body, which so gains the platform's speed. */
    return platform->def.one_way || has_room(push, id, length);
}

static void push_along(World *world, BodyId platform, Vec2 delta) {
    double length = vec2_extent(delta);
    if (length == 0) return;
    Push push = {world,
                 platform,
                 {delta.x / length, delta.y / length},
                 length,
                 body_convex(body_at(world, platform)),
                 false};
    uint32_t crushed = world->found.count;
    list_riders(&push);
    carry_together(&push, crushed);

    world_gather(world, KIND_KINEMATIC | KINDS_DYNAMIC, convex_bounds(push.start), delta);
    sort_front_first(&push, crushed);
    for (uint32_t i = crushed; i < world->found.count; i++) {
        BodyId id = world->found.items[i];
        if (!make_way(&push, id)) world->found.items[crushed++] = id;
    }
    world->found.count = crushed;
    forget_jams(world);
    body_travel(world, platform, vec2_add(body_def(world, platform)->position, delta));
}

/* One part of a push that turns. */
typedef struct Swing {
    Vec2 pivot, delta; /* The pivot is where the part starts. */
    double turn;
    double travel; /* Of any point, at most. */
} Swing;

/* Where the swing takes the platform's point that is at `point`, from there. */
static Vec2 swing_at(const Swing *swing, Vec2 point) {
    Vec2 arm = vec2_sub(point, swing->pivot);
    return vec2_add(swing->delta, vec2_sub(vec2_turned(arm, rotation_at(swing->turn)), arm));
}

static void aim(Push *push, Vec2 delta) {
    push->length = vec2_length(delta);
    push->direction = vec2_scale(delta, 1 / greater(push->length, 1e-40));
}

static BodyId lowest_under(const Push *push, BodyId id) {
    while (body_at(push->world, id)->carrier != push->platform)
        id = body_at(push->world, id)->carrier;
    return id;
}

/* Riders stay upright, and each stack of them goes with the point that it stands on. */
static void swing_riders(Push *push, const Swing *swing) {
    World *world = push->world;
    uint32_t first = world->found.count;
    list_riders(push);
    uint32_t end = world->found.count;
    for (uint32_t i = first; i < end; i++) {
        BodyId id = world->found.items[i];
        if (body_at(world, id)->carrier != push->platform) break;
        for (uint32_t j = i; j < end; j++) {
            BodyId other = world->found.items[j];
            if (lowest_under(push, other) == id)
                (void)array_push(&world->pool, &world->found, other);
        }
        Convex shape = body_convex(body_at(world, id));
        Vec2 normal = convex_separation(shape, push->start).normal;
        aim(push, swing_at(swing, convex_contact_point(shape, push->start, normal)));
        carry_together(push, end);
    }
    world->found.count = first;
}

/* Clears one body out of the platform, which has just swung. False if it is crushed. */
static bool swing_aside(Push *push, const Swing *swing, BodyId id) {
    World *world = push->world;
    const Body *platform = body_at(world, push->platform), *body = body_at(world, id);
    Convex shape = body_convex(body), solid = body_convex(platform);
    Separation gap = convex_separation(shape, solid);
    if (gap.distance >= 0) return true;
    Mover mover = mover_of(world, id);
    bool rides = body->carrier == push->platform && mover_can_stand_on(&mover, gap.normal);
    Vec2 thrust = swing_at(swing, convex_contact_point(shape, solid, gap.normal));
    bool glancing = gap.distance > -swing->travel;
    if (!glancing && vec2_dot(thrust, gap.normal) <= 0) return true;
    if (platform->def.one_way && !mover_can_stand_on(&mover, gap.normal)) return true;
    /* A rider goes straight up, or it would creep down the slope. */
    push->direction = rides ? (Vec2){0, -1} : gap.normal;
    double length = -gap.distance / vec2_dot(push->direction, gap.normal);
    if (body->def.type == BODY_KINEMATIC)
        return shove(push, id, length, 0) || platform->def.one_way;
    return platform->def.one_way || vec2_dot(thrust, gap.normal) <= 0 || has_room(push, id, length);
}

/* Appends to `World.found` the bodies within `margin` of the platform that it could shove. */
static void list_shovable(const Push *push, double margin) {
    World *world = push->world;
    const Body *platform = body_at(world, push->platform);
    uint32_t kept = world->found.count;
    world_gather(world, KIND_KINEMATIC | KINDS_DYNAMIC,
                 aabb_grown(convex_bounds(push->start), margin), (Vec2){0, 0});
    world_sort_found(world, kept);
    for (uint32_t i = kept; i < world->found.count; i++) {
        BodyId id = world->found.items[i];
        const Body *body = body_at(world, id);
        if (id == push->platform || !bodies_interact(platform, body) || body->def.one_way) continue;
        if (platform->def.one_way && convex_overlap(body_convex(body), push->start)) continue;
        world->found.items[kept++] = id;
    }
    world->found.count = kept;
}

static void push_round(World *world, BodyId platform, Swing swing) {
    const Body *body = body_at(world, platform);
    Push push = {.world = world, .platform = platform, .start = body_convex(body), .turns = true};
    uint32_t crushed = world->found.count;
    swing.pivot = vec2_add(body->def.position, body_geometry(body)->pivot);
    if (!body->def.sensor) {
        list_shovable(&push, swing.travel);
        swing_riders(&push, &swing);
    }
    body_swing(world, platform, vec2_add(body->def.position, swing.delta), swing.turn);
    for (uint32_t i = crushed; i < world->found.count; i++) {
        BodyId id = world->found.items[i];
        if (!swing_aside(&push, &swing, id)) world->found.items[crushed++] = id;
        forget_jams(world);
    }
    world->found.count = crushed;
}

static void push_turning(World *world, BodyId id, Vec2 delta, double turn) {
    const Body *body = body_at(world, id);
    const Geometry *geometry = body_geometry(body);
    double goal = geometry->extras.angle + turn;
    double travel =
        vec2_length(delta) + fabs(turn) * greater(geometry->swing, geometry->mass_data.reach);
    int parts = (int)clamp(ceil(2 * travel / body_min_extent(body)), 1, TURN_PART_LIMIT);
    Swing swing = {.delta = {delta.x / parts, delta.y / parts}, .travel = travel / parts};
    for (int left = parts; left > 0; left--) {
        swing.turn = (goal - geometry->extras.angle) / left;
        push_round(world, id, swing);
    }
    geometry_set_angle(body_geometry(body), goal);
}

static void push_straight(World *world, BodyId id, Vec2 delta) {
    const Body *body = body_at(world, id);
    int parts = 1;
    if (delta.x != 0 && delta.y != 0) {
        parts = (int)clamp(ceil(vec2_length(delta) / body_min_extent(body)), 1, PART_LIMIT);
    }
    for (int i = 0; i < parts && !body->def.sensor; i++) {
        push_along(world, id, (Vec2){delta.x / parts, 0});
        push_along(world, id, (Vec2){0, delta.y / parts});
    }
}

BodyList body_push(World *world, BodyId id, Vec2 delta, double turn) {
    Body *body = body_at(world, id);
    Vec2 start = body->def.position;
    world->found.count = 0;
    if (turn != 0 && !body_give_geometry(world, id)) return (BodyList){NULL, 0};
    body->pusher = true;
    if (turn != 0) {
        push_turning(world, id, delta, turn);
    } else {
        push_straight(world, id, delta);
    }
    body_travel(world, id, vec2_add(start, delta));
    world_sort_found(world, 0);
    return (BodyList){world->found.items, world->found.count};
}
