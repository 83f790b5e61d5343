/* Queries, rays and casts in a changing world, against trying every body. */
#include "physics/scene.h"
#include "suite.h"

#define TOUCH 1e-6

static bool passes(Filter filter, const BodyDef *def) {
    return filter.layers >> def->layer & 1 && (filter.sensors || !def->sensor);
}

static void change_something(Scene *scene, Vec2 centre) {
    World *world = scene->world;
    BodyList list = world_bodies(world);
    BodyDef def = random_def(scene, centre, 300, 1, between(scene, 0, 1) < 0.9 ? 50 : 2000);
    def.type = (uint8_t)random_up_to(&scene->random, 2);
    def.layer = (uint8_t)(2 + random_up_to(&scene->random, 2));
    def.sensor = between(scene, 0, 1) < 0.2;
    BodyId id = list.count ? list.ids[random_up_to(&scene->random, list.count - 1)] : NO_BODY;
    double choice = between(scene, 0, 1);
    if (list.count < 80) {
        body_create(world, &def);
    } else if (choice < 0.2) {
        body_remove(world, id);
        world_clear_events(world);
        world_reclaim(world);
    } else if (choice < 0.4) {
        body_set(world, id, &def);
    } else if (body_def(world, id)->type != BODY_KINEMATIC) {
        world_step(world, DT);
    } else if (choice < 0.7) {
        body_move(world, id, vec2_sub(def.position, centre));
    } else {
        body_push(world, id, vec2_scale(vec2_sub(def.position, centre), 0.1), 0);
    }
}

static uint32_t check_overlaps(Scene *scene, BodyDef area, Filter filter) {
    World *world = scene->world;
    BodyList all = world_bodies(world);
    BodyList found = area.shape == SHAPE_BOX
                         ? world_query_rect(world, area.position, area.size, filter)
                         : world_query_circle(world, area.position, area.size.x, filter);
    uint32_t next = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        const BodyDef *def = body_def(world, all.ids[i]);
        if (!passes(filter, def) || !is_deeper_than(&area, def, TOUCH)) continue;
        ck_assert(next < found.count && found.ids[next++] == all.ids[i]);
    }
    ck_assert_uint_eq(next, found.count);
    return next;
}

static double depth_at(BodyDef mover, Vec2 delta, double time, const BodyDef *other) {
    mover.position = vec2_add(mover.position, vec2_scale(delta, time));
    return depth_between(&mover, other);
}

/* Depth along a line has one peak, so the way in is found by narrowing down. 2 if there is none. */
static double first_touch(BodyDef mover, Vec2 delta, const BodyDef *other) {
    double low = 0, high = 1;
    for (int i = 0; i < 50; i++) {
        double a = low + (high - low) / 3, b = high - (high - low) / 3;
        bool rising = depth_at(mover, delta, a, other) < depth_at(mover, delta, b, other);
        *(rising ? &low : &high) = rising ? a : b;
    }
    if (depth_at(mover, delta, high, other) <= TOUCH) return 2;
    low = 0;
    for (int i = 0; i < 40; i++) {
        double middle = (low + high) / 2;
        *(depth_at(mover, delta, middle, other) > 0 ? &high : &low) = middle;
    }
    return low;
}

/* `hit` is NULL for a miss. A `cast` is blocked only by static and kinematic bodies. */
static void check_hit(World *world, BodyDef mover, Vec2 delta, Filter filter, bool cast,
                      const Hit *hit) {
    BodyList all = world_bodies(world);
    double first = 2;
    for (uint32_t i = 0; i < all.count; i++) {
        const BodyDef *def = body_def(world, all.ids[i]);
        if (!passes(filter, def) || are_far_apart(&mover, def, delta) ||
            depth_between(&mover, def) > TOUCH)
            continue;
        if (!cast || def->type != BODY_DYNAMIC) first = fmin(first, first_touch(mover, delta, def));
    }
    ck_assert_double_eq_tol(hit ? hit->fraction : 2, first, 1e-6);
    if (!hit) return;
    const BodyDef *struck = body_def(world, hit->body);
    BodyDef point = body_defaults(SHAPE_CIRCLE);
    point.position = hit->point;
    ck_assert_double_eq_tol(depth_between(&point, struck), 0, 1e-5);
    ck_assert_double_eq_tol(depth_at(point, hit->normal, 1, struck), -1, 1e-4);
}

START_TEST(every_query_agrees_with_brute_force) {
    Scene scene = scene_open(10 + (unsigned)_i, (WorldDef){.gravity = {0, 50}, .sleep = true});
    World *world = scene.world;
    Vec2 centre = {_i % 3 * 1e6, _i % 3 * -3e5};
    uint32_t overlaps = 0, rays = 0, casts = 0;
    for (int round = 0; round < (_i < 3 ? 700 : 1000); round++) {
        scene.slanted = _i >= 3;
        change_something(&scene, centre);
        scene.slanted = false;
        Filter filter = {round % 3 ? UINT64_MAX : 12, round % 2};
        BodyDef area = random_def(&scene, centre, 300, 1, 400), tip = body_defaults(SHAPE_CIRCLE);
        tip.position = area.position;
        overlaps += check_overlaps(&scene, area, filter) + check_overlaps(&scene, tip, filter);

        Vec2 delta = {between(&scene, -500, 500), round % 5 ? between(&scene, -500, 500) : 0};
        Hit hit;
        bool found =
            world_raycast(world, tip.position, vec2_add(tip.position, delta), filter, &hit);
        check_hit(world, tip, delta, filter, false, found ? &hit : NULL);
        rays += found;

        scene.slanted = _i >= 3;
        BodyDef mover = random_def(&scene, centre, 600, 2, 30);
        if (!is_clear(world, &mover)) continue;
        BodyId id = body_create(world, &mover);
        found = body_cast(world, id, delta, &hit);
        check_hit(world, mover, delta, (Filter){UINT64_MAX, false}, true, found ? &hit : NULL);
        body_remove(world, id);
        casts += found;
    }
    ck_assert(overlaps > 1000 && rays > 200 && casts > 20);
    scene_close(&scene);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_query_agrees_with_brute_force, 0, 5);
}
