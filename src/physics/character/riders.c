#include "physics/character/riders.h"

#include "physics/character/mover.h"
#include "physics/search.h"

/* Every body that stands on another is within this many pixels of it. */
#define STANDING_MARGIN 0.25

bool body_stands_on(World *world, BodyId id, BodyId base, Vec2 *point) {
    Mover mover = mover_of(world, id);
    bool dynamic = mover.body->def.type == BODY_DYNAMIC;
    if (dynamic && body_gravity(world, mover.body).y <= 0) return false;
    body_place(world, base);
    for (ShapePairs pair = shape_pairs(world, id, base, (Vec2){0, 0}, STANDING_MARGIN);
         shape_pairs_next(&pair);) {
        Convex shape = pair.a->convex, under = pair.b->convex;
        double tolerance = tolerance_at(shape.core.min);
        Separation gap = convex_separation(shape, under);
        if (fabs(gap.distance) > 2 * (dynamic ? mover.sunk : tolerance) ||
            !mover_can_stand_on(&mover, gap.normal))
            continue;
        Aabb beside = convex_bounds(rounded_difference(shape, under));
        if (beside.min.x >= -tolerance || beside.max.x <= tolerance) continue;
        if (point) *point = convex_contact_point(shape, under, gap.normal);
        return true;
    }
    return false;
}

static bool rides(const Push *push, BodyId id, BodyId base_id) {
    World *world = push->world;
    const Body *body = body_at(world, id), *base = body_at(world, base_id);
    if (body->marked) return false;
    if (body->dropping && base->def.one_way) {
        /* Or a falling platform would get under it again. */
        return push->direction.y > 0 && bodies_overlap(world, id, base_id);
    }
    if (body->def.type == BODY_KINEMATIC && base->def.type == BODY_DYNAMIC) return false;
    if (body->pusher || !body_stands_on(world, id, base_id, NULL)) return false;
    if (body->carrier == NO_BODY || body->carrier == base_id) return true;
    /* A body astride two platforms is carried once. */
    const Body *carrier = body_at(world, body->carrier);
    return carrier->removed || carrier->marked || carrier->moved_tick != world->tick ||
           !body_stands_on(world, id, body->carrier, NULL);
}

/* Appends the riders of `base` to `World.found`, and marks them. */
static void find_riders(const Push *push, BodyId base) {
    World *world = push->world;
    uint32_t kept = world->found.count;
    Aabb box = aabb_grown(body_bounds(world, body_at(world, base)), STANDING_MARGIN);
    /* A platform that turns leaves dynamic bodies to the solver. */
    world_gather(world, KIND_KINEMATIC | (push->turns ? 0 : KINDS_DYNAMIC), box, (Vec2){0, 0});
    world_sort_found(world, kept);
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

void riders_list(const Push *push) {
    World *world = push->world;
    uint32_t first = world->found.count;
    body_at(world, push->platform)->marked = true;
    find_riders(push, push->platform);
    for (uint32_t i = first; i < world->found.count; i++) find_riders(push, world->found.items[i]);
    body_at(world, push->platform)->marked = false;
    for (uint32_t i = first; i < world->found.count; i++)
        body_at(world, world->found.items[i])->marked = false;
}

void riders_carry(const Push *push, uint32_t first) {
    World *world = push->world;
    push_sort_front_first(push, first);
    bool level = fabs(push->direction.x) > fabs(push->direction.y);
    for (uint32_t i = first; i < world->found.count; i++) {
        BodyId id = world->found.items[i];
        /* A rider that is carried into a slope goes up it if it could walk up it. */
        double cosine = -mover_of(world, id).steepest.y;
        push_slide(push, id, push->length, level && cosine > 0 ? cosine : 1);
    }
    world->found.count = first;
}
