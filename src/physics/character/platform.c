/* A platform goes wherever it is sent, one axis at a time. It carries what stands on it and shoves
 * what is in its way (after Thorson, "Celeste and TowerFall Physics", 2017). A platform that
 * rotates moves in small parts, and after each part moves other bodies out of itself.
 *
 * `World.found` serves as a stack. It holds the crushed bodies so far, then the riders, then
 * short-lived lists. */
#include "physics/character/platform.h"

#include "physics/character/mover.h"
#include "physics/character/riders.h"
#include "physics/character/travel.h"
#include "physics/outline.h"
#include "physics/search.h"

/* The most parts that a slanting push is made in, and one that turns. */
#define MOST_PARTS 64
#define MOST_TURNING_PARTS 256
/* How many of a turning platform's shapes a body is moved out of, one after the other. */
#define MOST_OVERLAPS 4

typedef struct WallSearch {
    Probe probe;
    const Push *push;
    bool found;
} WallSearch;

static void note_wall(Probe *probe, ShapeId id) {
    WallSearch *search = (WallSearch *)probe;
    search->found |= shape_at(search->push->world, id)->body != search->push->platform;
}

/* The kinds of body that the platform has to look at, within `box`. The solver shoves the dynamic
 * ones, so they matter only if there is some wall near enough to crush one against. A shove is no
 * longer than `length`. */
static unsigned kinds_to_shove(const Push *push, Aabb box, double length) {
    World *world = push->world;
    if (!world->dynamic_count) return KIND_KINEMATIC;
    box = aabb_grown(box, 2 * world->largest_reach + 4 * length);
    WallSearch search = {{box, {0, 0}, 1, KINDS_BLOCKING, note_wall, 0}, push, false};
    world_search(world, &search.probe);
    return KIND_KINEMATIC | (search.found ? KINDS_DYNAMIC : 0);
}

/* Clears one body from the platform's way. False if it is crushed. */
static bool make_way(const Push *push, BodyId id) {
    World *world = push->world;
    bool one_way = body_at(world, push->platform)->def.one_way;
    if (id == push->platform || body_at(world, id)->def.one_way) return true;
    if (one_way && (push->direction.y >= 0 || bodies_overlap(world, id, push->platform)))
        return true;
    double length = push->length - push_room_before(push, push->platform, id, push->length);
    return length <= 0 || push_shove(push, id, length) || one_way;
}

static void push_along(World *world, BodyId platform, Vec2 delta) {
    double length = vec2_extent(delta);
    if (length == 0) return;
    const Body *body = body_at(world, platform);
    Push push = {world, platform, {delta.x / length, delta.y / length}, length, false};
    uint32_t crushed = world->found.count;
    riders_list(&push);
    riders_carry(&push, crushed);

    Aabb box = body_bounds(world, body);
    world_gather(world, kinds_to_shove(&push, aabb_swept(box, delta), length), box, delta);
    push_sort_front_first(&push, crushed);
    for (uint32_t i = crushed; i < world->found.count; i++) {
        BodyId id = world->found.items[i];
        if (!make_way(&push, id)) world->found.items[crushed++] = id;
    }
    world->found.count = crushed;
    push_forget_jams(world);
    body_travel(world, platform, vec2_add(body->def.position, delta));
}

static void push_straight(World *world, BodyId id, Vec2 delta) {
    const Body *body = body_at(world, id);
    if (!body_is_solid(world, body)) return;
    int parts = 1;
    if (!vec2_is_axis_aligned(delta))
        parts = (int)clamp(ceil(vec2_length(delta) / body_stride(body)), 1, MOST_PARTS);
    for (int i = 0; i < parts; i++) {
        push_along(world, id, (Vec2){delta.x / parts, 0});
        push_along(world, id, (Vec2){0, delta.y / parts});
    }
}

/* One part of a push that turns. */
typedef struct Swing {
    Vec2 pivot, delta; /* The pivot is where the part starts. */
    double turn;
    double travel; /* The farthest that any point of the platform goes. */
} Swing;

/* How far the swing takes the platform's point that is at `point`. */
static Vec2 swing_at(const Swing *swing, Vec2 point) {
    Vec2 arm = vec2_sub(point, swing->pivot);
    return vec2_add(swing->delta, vec2_sub(vec2_turned(arm, rotation_at(swing->turn)), arm));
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
    riders_list(push);
    uint32_t end = world->found.count;
    for (uint32_t i = first; i < end; i++) {
        BodyId id = world->found.items[i];
        if (body_at(world, id)->carrier != push->platform) break;
        for (uint32_t j = i; j < end; j++) {
            BodyId other = world->found.items[j];
            if (lowest_under(push, other) == id)
                (void)array_push(&world->pool, &world->found, other);
        }
        Vec2 point = body_centre(body_at(world, id));
        body_stands_on(world, id, push->platform, &point);
        Vec2 delta = swing_at(swing, point);
        push->length = vec2_length(delta);
        push->direction = vec2_scale(delta, 1 / greater(push->length, 1e-40));
        riders_carry(push, end);
    }
    world->found.count = first;
}

/* The deepest overlap of a body with the platform, and where it is. The distance is zero if there
 * is none. */
static Separation deepest_overlap(const Push *push, BodyId id, Vec2 *point) {
    Separation deepest = {0, {0, 0}};
    for (ShapePairs pair = shape_pairs(push->world, id, push->platform, (Vec2){0, 0}, 0);
         shape_pairs_next(&pair);) {
        Separation gap = convex_separation(pair.a->convex, pair.b->convex);
        if (gap.distance >= deepest.distance) continue;
        deepest = gap;
        *point = convex_contact_point(pair.a->convex, pair.b->convex, gap.normal);
    }
    return deepest;
}

/* Clears one body out of the platform, which has just swung. False if it is crushed. */
static bool swing_aside(Push *push, const Swing *swing, BodyId id) {
    Mover mover = mover_of(push->world, id);
    const Body *platform = body_at(push->world, push->platform), *body = mover.body;
    bool is_kinematic = body->def.type == BODY_KINEMATIC, one_way = platform->def.one_way;
    int rounds = is_kinematic && (platform->is_compound || body->is_compound) ? MOST_OVERLAPS : 1;
    for (int i = 0; i < rounds; i++) {
        Vec2 point = {0, 0};
        Separation gap = deepest_overlap(push, id, &point);
        if (gap.distance >= (i ? -tolerance_at(point) : 0)) break;
        bool is_on_top = mover_can_stand_on(&mover, gap.normal);
        bool is_approached = vec2_dot(swing_at(swing, point), gap.normal) > 0;
        bool is_glancing = is_kinematic && gap.distance > -swing->travel;
        if ((!is_approached && !is_glancing) || (one_way && !is_on_top)) break;
        /* A rider goes straight up, or it would creep down the slope. */
        push->direction = is_on_top && body->carrier == push->platform ? (Vec2){0, -1} : gap.normal;
        if (!push_shove(push, id, -gap.distance / vec2_dot(push->direction, gap.normal)))
            return one_way;
    }
    return true;
}

/* Appends to `World.found` the bodies within `margin` of the platform that it could shove. */
static void list_shovable(const Push *push, double margin) {
    World *world = push->world;
    const Body *platform = body_at(world, push->platform);
    uint32_t kept = world->found.count;
    Aabb box = aabb_grown(body_bounds(world, platform), margin);
    world_gather(world, kinds_to_shove(push, box, margin), box, (Vec2){0, 0});
    world_sort_found(world, kept);
    for (uint32_t i = kept; i < world->found.count; i++) {
        BodyId id = world->found.items[i];
        if (id == push->platform || body_at(world, id)->def.one_way) continue;
        if (platform->def.one_way && bodies_overlap(world, id, push->platform)) continue;
        world->found.items[kept++] = id;
    }
    world->found.count = kept;
}

static void push_round(World *world, BodyId platform, Swing swing) {
    const Body *body = body_at(world, platform);
    Push push = {.world = world, .platform = platform, .turns = true};
    uint32_t crushed = world->found.count;
    swing.pivot = body_pivot(body);
    if (body_is_solid(world, body)) {
        list_shovable(&push, swing.travel);
        swing_riders(&push, &swing);
    }
    body_swing(world, platform, vec2_add(body->def.position, swing.delta), swing.turn);
    for (uint32_t i = crushed; i < world->found.count; i++) {
        BodyId id = world->found.items[i];
        if (!swing_aside(&push, &swing, id)) world->found.items[crushed++] = id;
        push_forget_jams(world);
    }
    world->found.count = crushed;
}

static void push_turning(World *world, BodyId id, Vec2 delta, double turn) {
    Body *body = body_at(world, id);
    double goal = body->def.angle + turn;
    double travel = vec2_length(delta) + fabs(turn) * (body->reach + vec2_length(body->centroid));
    int parts = (int)clamp(ceil(2 * travel / body_stride(body)), 1, MOST_TURNING_PARTS);
    Swing swing = {.delta = {delta.x / parts, delta.y / parts}, .travel = travel / parts};
    for (int left = parts; left > 0; left--) {
        swing.turn = (goal - body->def.angle) / left;
        push_round(world, id, swing);
    }
    body_set_angle(body, goal);
    body_place(world, id);
}

BodyList body_push(World *world, BodyId id, Vec2 delta, double turn) {
    Body *body = body_at(world, id);
    Vec2 start = body->def.position;
    world->found.count = 0;
    bool needs_geometry = turn != 0 && body->def.shape == SHAPE_BOX;
    if (needs_geometry && !body_give_geometry(world, id)) return (BodyList){NULL, 0};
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
