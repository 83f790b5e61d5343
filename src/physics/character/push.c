#include "physics/character/push.h"

#include "physics/character/mover.h"
#include "physics/character/travel.h"
#include "physics/search.h"

#include <string.h>

/* The longest row of bodies that one platform shoves. */
#define ROW_LIMIT 256
/* The cosine of the steepest ramp that a body is shoved up. */
#define SHOVE_COSINE 0.5

bool bodies_overlap(const World *world, BodyId a, BodyId b) {
    for (ShapePairs pair = shape_pairs(world, a, b, (Vec2){0, 0}, 0); shape_pairs_next(&pair);) {
        if (convex_overlap(pair.a->convex, pair.b->convex)) return true;
    }
    return false;
}

static double room_between(const Push *push, const Shape *pusher, const Shape *shape,
                           double length) {
    Difference difference;
    difference_of(&difference, shape->convex, pusher->convex);
    double tolerance = tolerance_at(pusher->convex.core.min);
    Impact impact;
    if (difference_cast(&difference, vec2_scale(push->direction, -length), tolerance, &impact))
        return impact.fraction * length;
    Separation start = difference_separation(&difference, (Vec2){0, 0});
    bool shallow = start.distance > -shape->min_extent / 2;
    bool ahead = vec2_dot(start.normal, push->direction) > 0;
    return start.distance < -tolerance && shallow && ahead ? 0 : INFINITY;
}

double push_room_before(const Push *push, BodyId pusher, BodyId id, double length) {
    double room = INFINITY;
    Vec2 back = vec2_scale(push->direction, -length);
    for (ShapePairs pair = shape_pairs(push->world, id, pusher, back, 0); shape_pairs_next(&pair);)
        room = lesser(room, room_between(push, pair.b, pair.a, length));
    return room;
}

/* Takes a mover `length` along the push, as `push_slide` says. Returns the length that it falls
 * short by. */
static double shortfall(const Push *push, Mover *mover, double length, double cosine) {
    Vec2 way = push->direction, last = {0, 0};
    mover->passes = push->platform;
    for (int i = 0; i < SLIDE_LIMIT; i++) {
        Vec2 delta = vec2_scale(way, length);
        Block block;
        if (!mover_approach(mover, &delta, &block)) return 0;
        length *= 1 - block.fraction;
        way = vec2_along(push->direction, block.normal);
        double share = vec2_dot(way, push->direction);
        if (share <= cosine * cosine || vec2_dot(way, last) < -TOUCH_TOLERANCE) break;
        way = vec2_scale(way, 1 / share);
        last = block.normal;
    }
    return length;
}

bool push_slide(const Push *push, BodyId id, double length, double cosine) {
    Mover mover = mover_of(push->world, id);
    double left = shortfall(push, &mover, length, cosine);
    body_travel(push->world, id, mover.position);
    return left == 0;
}

static bool shove_row(const Push *push, BodyId id, double length, int depth) {
    World *world = push->world;
    Body *body = body_at(world, id);
    uint32_t first = world->found.count;
    if (depth + 1 < ROW_LIMIT) {
        world_gather(world, KIND_KINEMATIC, body_bounds(world, body),
                     vec2_scale(push->direction, length));
        world_sort_found(world, first);
    }
    /* Two bodies that hook into each other are each ahead of the other. */
    bool was_marked = body->marked;
    body->marked = true;
    for (uint32_t i = first; i < world->found.count; i++) {
        BodyId next = world->found.items[i];
        const Body *other = body_at(world, next);
        if (other->marked || other->pusher || other->jammed || other->def.one_way) continue;
        double room = push_room_before(push, id, next, length);
        if (room < length) shove_row(push, next, length - room, depth + 1);
    }
    body->marked = was_marked;
    world->found.count = first;
    if (push_slide(push, id, length, SHOVE_COSINE)) return true;
    /* Remembering dead ends keeps a jammed heap from being tried by every route. */
    body->jammed = array_push(&world->pool, &world->jammed, id);
    return false;
}

bool push_shove(const Push *push, BodyId id, double length) {
    if (body_at(push->world, id)->def.type == BODY_KINEMATIC) return shove_row(push, id, length, 0);
    Mover mover = mover_of(push->world, id);
    return shortfall(push, &mover, length, SHOVE_COSINE) < 2 * mover.sunk;
}

void push_forget_jams(World *world) {
    while (world->jammed.count)
        body_at(world, world->jammed.items[--world->jammed.count])->jammed = false;
}

void push_sort_front_first(const Push *push, uint32_t first) {
    World *world = push->world;
    world_sort_found(world, first);
    uint32_t count = world->found.count - first;
    if (count < 2 || !array_reserve(&world->pool, &world->keys, count)) return;
    Vec2 origin = body_at(world, push->platform)->def.position;
    for (uint32_t i = 0; i < count; i++) {
        BodyId id = world->found.items[first + i];
        float behind =
            (float)-vec2_dot(vec2_sub(body_at(world, id)->def.position, origin), push->direction);
        /* Flipping these bits makes floats sort as unsigned integers. */
        uint32_t bits;
        memcpy(&bits, &behind, sizeof bits);
        world->keys.items[i] = (uint64_t)(bits >> 31 ? ~bits : bits | 1U << 31) << 32 | id;
    }
    sort_keys(world->keys.items, count);
    for (uint32_t i = 0; i < count; i++)
        world->found.items[first + i] = (BodyId)world->keys.items[i];
}
