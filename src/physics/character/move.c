#include "physics/character/move.h"

#include "physics/character/mover.h"
#include "physics/character/neighbours.h"
#include "physics/character/slide.h"
#include "physics/character/travel.h"
#include "physics/character/walk.h"
#include "physics/collision/distance.h"

/* The seconds for which belts have run since they last had their turn at a character. That is the
 * time that the world has been stepped by, or in a world that is not being stepped, a tick. So it
 * makes no difference how many moves a character takes in a tick. */
static double take_belt_time(World *world, Character *character) {
    const Characters *characters = &world->characters;
    uint32_t ticks = world->tick - character->belt_tick;
    double seconds = ticks ? characters->tick_length : 0;
    if (world->last_dt > 0 && world->tick - characters->stepped_tick <= 1) {
        double most = greater(world->last_dt, characters->tick_length);
        seconds = ticks > 1 ? world->last_dt
                            : lesser(characters->stepped_time - character->belt_time, most);
    }
    character->belt_tick = world->tick;
    character->belt_time = characters->stepped_time;
    return seconds;
}

/* How far the belt that a character stands on takes it. */
static Vec2 belt_carry(World *world, BodyId id) {
    Mover mover = mover_of(world, id);
    if (mover.body->character == NO_INDEX) return (Vec2){0, 0};
    double seconds = take_belt_time(world, &world->characters.all.items[mover.body->character]);
    Block floor;
    if (seconds == 0 || !mover_cast(&mover, (Vec2){0, LIP}, &floor) ||
        !mover_can_stand_on(&mover, floor.normal))
        return (Vec2){0, 0};
    double length = def_extras(&body_at(world, floor.other->body)->def)->surface_speed * seconds;
    /* One that walks follows the floor by itself. */
    return (Vec2){-floor.normal.y * length, body_walks(mover.body) ? 0 : floor.normal.x * length};
}

/* A move that may meet something. `box` is around the body. */
static MoveResult move_carefully(World *world, BodyId id, Aabb box, Vec2 delta) {
    Body *body = body_at(world, id);
    double reach =
        vec2_extent(delta) + (body->def.extras ? body->def.extras->step_height + 2 * LIP : 0);
    neighbours_update(world, body, aabb_swept(aabb_grown(box, reach), delta), delta);
    if (world->characters.has_belts)
        delta = vec2_within_limit(vec2_add(delta, belt_carry(world, id)));
    return body_walks(body) ? body_walk(world, id, delta) : body_slide(world, id, delta);
}

MoveResult body_move(World *world, BodyId id, Vec2 delta) {
    Body *body = body_at(world, id);
    MoveResult result = {NO_BODY, NO_BODY, {0, 0}};
    Aabb box = body->is_compound ? body_bounds(world, body)
                                 : convex_bounds(body_first_shape(world, body)->convex);
    bool is_simple = !body_walks(body) && !world->characters.has_belts;
    if (!body_is_solid(world, body) ||
        (is_simple && neighbours_are_clear(world, body, aabb_swept(box, delta)))) {
        body_travel(world, id, vec2_add(body->def.position, delta));
    } else {
        result = move_carefully(world, id, box, delta);
    }
    body->carrier = NO_BODY;
    if (body->dropping && (delta.y < 0 || result.blocked_y != NO_BODY)) body->dropping = false;
    return result;
}

bool body_cast(World *world, BodyId id, Vec2 delta, Hit *hit) {
    Mover mover = mover_of(world, id);
    Block block;
    if (!mover_cast(&mover, delta, &block)) return false;
    Convex there = convex_moved(mover_convex(&mover, block.own), vec2_scale(delta, block.fraction));
    Vec2 point = convex_contact_point(there, block.other->convex, block.normal);
    *hit = (Hit){block.other->body, block.other->part, point, block.normal, block.fraction};
    return true;
}

typedef struct OverlapSearch {
    Probe probe;
    const Mover *mover;
    const Shape *own, *oldest;
    Convex convex;
} OverlapSearch;

static void try_overlap(Probe *probe, ShapeId id) {
    OverlapSearch *search = (OverlapSearch *)probe;
    const World *world = search->mover->world;
    const Shape *other = shape_at(world, id);
    if (!mover_collides_with(search->mover, search->own, other)) return;
    if (search->oldest && shape_is_older(world, search->oldest, other)) return;
    if (convex_overlap(search->convex, other->convex)) search->oldest = other;
}

BodyId body_overlaps(World *world, BodyId id, Vec2 offset) {
    Mover mover = mover_of(world, id);
    mover.position = vec2_add(mover.position, offset);
    mover.shrink = mover.sunk;
    mover.passes_one_way = true;
    OverlapSearch search = {.mover = &mover};
    /* A sensor can ask too, though a body's sensors do not count beside its solids. */
    bool is_solid = body_is_solid(world, mover.body);
    for (const Shape *own = body_first_shape(world, mover.body); own;
         own = shape_next(world, own)) {
        if (is_solid && own->sensor) continue;
        search.own = own;
        search.convex = mover_convex(&mover, own);
        search.probe =
            (Probe){convex_bounds(search.convex), {0, 0}, 1, 0, try_overlap, own->ignore};
        neighbours_search(world, mover.body, &search.probe);
    }
    return search.oldest ? search.oldest->body : NO_BODY;
}

/* A one-way platform does not block what is already in it, so a nudge is all that it takes. */
bool body_drop_through(World *world, BodyId id) {
    Body *body = body_at(world, id);
    Mover mover = mover_of(world, id);
    Vec2 nudge = {0, 3 * slop_for(body->min_extent)};
    Block block;
    if (!mover_cast(&mover, nudge, &block)) return false;
    mover.passes_one_way = true;
    if (mover_cast(&mover, nudge, &block)) return false;
    body_travel(world, id, vec2_add(body->def.position, nudge));
    body->dropping = true;
    return true;
}
