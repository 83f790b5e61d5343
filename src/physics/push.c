/* Moving platforms: one goes wherever it is sent, an axis at a time, carrying what stands on it and
 * shoving what is in its way (after Thorson, "Celeste and TowerFall Physics", 2017).
 *
 * `World.found` is used as a stack: the crushed so far, then the riders, then passing lists. */
#include "physics/mover.h"

#include <string.h>

/* The longest row of bodies that one platform shoves. */
#define ROW_LIMIT 256
/* The most parts that a slanting push is made in. */
#define PART_LIMIT 64

typedef struct Push {
    World *world;
    BodyId platform;
    Vec2 direction; /* Along one axis. */
    double length;
    Shape start;
} Push;

static bool is_loose(const Body *body) {
    return body->def.type == BODY_KINEMATIC && !body->pusher;
}

/* How far along the push `shape` goes before it meets the body, or INFINITY if it does not within
 * `length`. It never meets what it is deep inside. */
static double room_before(const Push *push, Shape shape, BodyId id, double length) {
    Mover mover = mover_of(push->world, id);
    Gap gap;
    gap_between(&gap, mover.shape, shape);
    double tolerance = tolerance_at(shape.core.min);
    Impact impact;
    if (gap_sweep(&gap, vec2_scale(push->direction, -length), tolerance, &impact)) {
        return impact.fraction * length;
    }
    Separation start = gap_separation(&gap, (Vec2){0, 0});
    bool shallow = start.distance > -body_girth(body_at(push->world, id)) / 2;
    bool ahead = vec2_dot(start.normal, push->direction) > 0;
    return start.distance < -tolerance && shallow && ahead ? 0 : INFINITY;
}

static double free_length(const Push *push, Mover *mover, double length) {
    Hit hit;
    mover->passes = push->platform;
    return mover_cast(mover, vec2_scale(push->direction, length), &hit) ? hit.fraction * length
                                                                        : length;
}

/* Moves a body along the push until something blocks it. False if something does. */
static bool slide(const Push *push, BodyId id, double length) {
    Mover mover = mover_of(push->world, id);
    double gone = free_length(push, &mover, length);
    Vec2 position = body_def(push->world, id)->position;
    body_travel(push->world, id, vec2_add(position, vec2_scale(push->direction, gone)));
    return gone == length;
}

/* As `slide`, but first shoves the loose bodies ahead. */
static bool shove(const Push *push, BodyId id, double length, int depth) {
    World *world = push->world;
    Body *body = body_at(world, id);
    Shape shape = body_shape(body);
    uint32_t first = world->found.count;
    if (depth < ROW_LIMIT) {
        world_gather(world, KIND_KINEMATIC, shape_bounds(shape),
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
    if (slide(push, id, length)) return true;
    /* Remembering dead ends keeps a jammed heap from being tried by every route. */
    body->jammed = array_push(&world->pool, &world->jammed, id);
    return false;
}

static bool stands_on(const World *world, const Body *body, const Body *base) {
    bool dynamic = body->def.type == BODY_DYNAMIC;
    if (dynamic && body_gravity(world, body).y <= 0) return false;
    Shape shape = body_shape(body), under = body_shape(base);
    double tolerance = tolerance_at(shape.core.min);
    double slack = dynamic ? 2 * body_slop(body) : 2 * tolerance;
    Separation gap = shapes_separation(shape, under);
    if (fabs(gap.distance) > slack || -gap.normal.y < fabs(gap.normal.x)) return false;
    Aabb beside = shape_bounds(rounded_difference(shape, under));
    return beside.min.x < -tolerance && beside.max.x > tolerance;
}

static bool rides(const Push *push, const Body *body, BodyId base_id) {
    const World *world = push->world;
    const Body *base = body_at(world, base_id);
    if (body->marked || !bodies_interact(body, base)) return false;
    if (body->dropping && base->def.one_way) {
        /* Or a falling platform would get under it again. */
        return push->direction.y > 0 && shapes_overlap(body_shape(body), body_shape(base));
    }
    if (body->def.type == BODY_KINEMATIC && base->def.type == BODY_DYNAMIC) return false;
    if (body->pusher || !stands_on(world, body, base)) return false;
    if (body->carrier == NO_BODY || body->carrier == base_id) return true;
    /* A body astride two platforms is carried once. */
    const Body *carrier = body_at(world, body->carrier);
    return carrier->removed || carrier->marked || carrier->moved_tick != world->tick ||
           !stands_on(world, body, carrier);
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
        if (!rides(push, body, base)) continue;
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

static void carry_riders(const Push *push) {
    World *world = push->world;
    uint32_t first = world->found.count;
    body_at(world, push->platform)->marked = true;
    find_riders(push, push->platform);
    for (uint32_t i = first; i < world->found.count; i++) find_riders(push, world->found.items[i]);
    body_at(world, push->platform)->marked = false;
    for (uint32_t i = first; i < world->found.count; i++) {
        body_at(world, world->found.items[i])->marked = false;
    }
    sort_front_first(push, first);
    for (uint32_t i = first; i < world->found.count; i++) {
        slide(push, world->found.items[i], push->length);
    }
    world->found.count = first;
}

/* Clears one body from the platform's way. False if it is crushed. */
static bool make_way(const Push *push, BodyId id) {
    World *world = push->world;
    const Body *platform = body_at(world, push->platform), *body = body_at(world, id);
    if (id == push->platform || !bodies_interact(platform, body) || body->def.one_way) return true;
    if (platform->def.one_way &&
        (push->direction.y >= 0 || shapes_overlap(push->start, body_shape(body)))) {
        return true;
    }
    double length = push->length - room_before(push, push->start, id, push->length);
    if (length <= 0) return true;
    if (body->def.type == BODY_KINEMATIC)
        return shove(push, id, length, 0) || platform->def.one_way;
    /* The solver shoves a dynamic body, which so gains the platform's speed. */
    Mover mover = mover_of(world, id);
    return platform->def.one_way || free_length(push, &mover, length) > length - 2 * mover.sunk;
}

static void push_along(World *world, BodyId platform, Vec2 delta) {
    double length = vec2_extent(delta);
    if (length == 0) return;
    Push push = {world,
                 platform,
                 {delta.x / length, delta.y / length},
                 length,
                 body_shape(body_at(world, platform))};
    carry_riders(&push);

    uint32_t crushed = world->found.count;
    world_gather(world, KIND_KINEMATIC | KINDS_DYNAMIC, shape_bounds(push.start), delta);
    sort_front_first(&push, crushed);
    for (uint32_t i = crushed; i < world->found.count; i++) {
        BodyId id = world->found.items[i];
        if (!make_way(&push, id)) world->found.items[crushed++] = id;
    }
    world->found.count = crushed;
    while (world->jammed.count) {
        body_at(world, world->jammed.items[--world->jammed.count])->jammed = false;
    }
    body_travel(world, platform, vec2_add(body_def(world, platform)->position, delta));
}

BodyList body_push(World *world, BodyId id, Vec2 delta) {
    Body *body = body_at(world, id);
    Vec2 start = body->def.position;
    body->pusher = true;
    world->found.count = 0;
    int parts = 1;
    if (delta.x != 0 && delta.y != 0) {
        parts = (int)clamp(ceil(vec2_length(delta) / body_girth(body)), 1, PART_LIMIT);
    }
    for (int i = 0; i < parts && !body->def.sensor; i++) {
        push_along(world, id, (Vec2){delta.x / parts, 0});
        push_along(world, id, (Vec2){0, delta.y / parts});
    }
    body_travel(world, id, vec2_add(start, delta));
    world_sort_found(world, 0);
    return (BodyList){world->found.items, world->found.count};
}
