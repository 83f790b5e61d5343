/* What must hold of any scene of dynamic bodies. */
#include "physics/scene.h"
#include "suite.h"

#include <string.h>

static const WorldDef room = {{0, 980}, {0, 0}, {400, 400}, true, true};

static double energy_of(World *world) {
    BodyList all = world_bodies(world);
    double energy = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        const BodyDef *def = body_def(world, all.ids[i]);
        Vec2 centre;
        double spin = def->spin, turning = gyration_of(def, &centre) * spin * spin;
        double height = 400 - centre.y;
        energy += def->mass * ((vec2_dot(def->velocity, def->velocity) + turning) / 2 +
                               world_def(world)->gravity.y * height);
    }
    return energy;
}

static Vec2 momentum_of(World *world) {
    BodyList all = world_bodies(world);
    Vec2 sum = {0, 0};
    for (uint32_t i = 0; i < all.count; i++) {
        const BodyDef *def = body_def(world, all.ids[i]);
        sum = vec2_add(sum, vec2_scale(def->velocity, def->mass));
    }
    return sum;
}

START_TEST(momentum_is_conserved) {
    Scene scene = scene_open(50 + (unsigned)_i, (WorldDef){0});
    double speed = 100 * pow(2, _i % 5);
    scene.slanted = scene.rotating = _i >= 10;
    scatter_bodies(&scene, 120, 400, speed);
    Vec2 before = momentum_of(scene.world);
    for (int tick = 0; tick < 120; tick++) world_step(scene.world, DT);
    ck_assert_uint_gt(world_count_events(scene.world), 100);
    ck_assert_double_lt(vec2_length(vec2_sub(momentum_of(scene.world), before)), speed * 1e-3);
    scene_close(&scene);
}
END_TEST

/* Easing an overlap apart lifts bodies a little, which is all that the allowance is for. */
START_TEST(energy_never_grows) {
    WorldDef def = room;
    def.gravity.y *= _i % 2;
    Scene scene = scene_open(60 + (unsigned)_i, def);
    scene.slanted = scene.rotating = _i >= 10;
    scatter_bodies(&scene, 100, 400, 100 * pow(2, _i % 5));
    double start = energy_of(scene.world), least = start;
    for (int tick = 0; tick < 300; tick++) {
        world_step(scene.world, DT);
        ck_assert_double_le(energy_of(scene.world), least + start * (_i % 2 ? 1e-3 : 1e-6));
        least = fmin(least, energy_of(scene.world));
    }
    ck_assert_double_lt(least, start * 0.9);
    scene_close(&scene);
}
END_TEST

START_TEST(an_elastic_gas_keeps_its_energy_and_needs_no_more_memory) {
    Scene scene = scene_open(70, (WorldDef){.bounds_size = {600, 600}, .bounded = true});
    scatter_bodies(&scene, 300, 600, 200);
    for (BodyId id = BOUND_COUNT; id < BOUND_COUNT + 300; id++) {
        BodyDef def = *body_def(scene.world, id);
        def.restitution = 1;
        def.friction = 0;
        body_set(scene.world, id, &def);
    }
    double start = energy_of(scene.world);
    size_t bytes = 0;
    for (uint32_t tick = 1; tick <= 600; tick++) {
        world_set_tick(scene.world, tick);
        world_step(scene.world, DT);
        if (tick == 400) bytes = world_bytes(scene.world);
    }
    /* A tick busier than any before it may still lengthen a list. */
    ck_assert_uint_lt(world_bytes(scene.world), bytes + bytes / 50);
    ck_assert_double_eq_tol(energy_of(scene.world) / start, 1, 1e-3);
    scene_close(&scene);
}
END_TEST

/* Plays a scene with a paddle and a sensor, and returns a hash of all that happened. */
static uint64_t play(World *world) {
    BodyDef def = body_defaults(SHAPE_BOX);
    def.type = BODY_KINEMATIC;
    def.position = (Vec2){0, 360};
    def.size = (Vec2){30, 30};
    BodyId paddle = body_create(world, &def);
    def.sensor = true;
    def.position.x = 200;
    body_create(world, &def);
    uint64_t digest = 0;
    for (uint32_t tick = 1; tick <= 200; tick++) {
        world_set_tick(world, tick);
        body_move(world, paddle, (Vec2){tick < 100 ? 3 : 0, 0});
        if (tick > 150) body_push(world, paddle, (Vec2){0, -2}, 0.25);
        world_step(world, DT);
        digest = digest * 31 + world_digest(world);
    }
    return digest;
}

START_TEST(every_vector_path_gives_the_same_bits) {
    uint64_t digests[PATH_COUNT] = {0};
    for (VectorPath path = 0; path < PATH_COUNT; path++) {
        Scene scene = scene_open(80 + (unsigned)_i, room);
        scene.slanted = scene.rotating = _i >= 2;
        scatter_bodies(&scene, 150, 400, 400);
        bool available = world_use_path(scene.world, path);
#ifdef __x86_64__
        bool expected[PATH_COUNT] = {true, __builtin_cpu_supports("avx2"),
                                     __builtin_cpu_supports("avx512vl")};
        ck_assert(available == expected[path]);
#endif
        digests[path] = play(scene.world);
        ck_assert(!available || digests[path] == digests[PATH_BASELINE]);
        scene_close(&scene);
    }
}
END_TEST

START_TEST(a_restored_world_runs_on_to_the_same_bits) {
    Scene scene = scene_open(90, room);
    scene.slanted = scene.rotating = true;
    scatter_bodies(&scene, 150, 400, 400);
    for (int tick = 0; tick < 40; tick++) world_step(scene.world, DT);
    ArenaSnapshot snapshot = {0};
    ck_assert(arena_snapshot(scene.arena, &snapshot));
    uint64_t first = play(scene.world);
    ck_assert_uint_ne(play(scene.world), first);
    arena_restore(scene.arena, &snapshot);
    ck_assert_uint_eq(play(scene.world), first);
    arena_snapshot_free(&snapshot);
    scene_close(&scene);
}
END_TEST

/* The second run is of a thousand boxes. */
START_TEST(ten_thousand_bodies_on_one_point_part) {
    Scene scene = scene_open(0, (WorldDef){0});
    BodyDef def = body_defaults(_i ? SHAPE_BOX : SHAPE_CIRCLE);
    def.type = BODY_DYNAMIC;
    def.size = (Vec2){4, _i ? 4 : 0};
    BodyId count = _i ? 1000 : 10000;
    for (BodyId i = 0; i < count; i++) body_create(scene.world, &def);
    for (uint32_t tick = 1; tick <= 200; tick++) {
        world_set_tick(scene.world, tick);
        world_step(scene.world, DT);
    }
    for (BodyId id = BOUND_COUNT; id < BOUND_COUNT + count; id++) {
        const BodyDef *body = body_def(scene.world, id);
        Vec2 centre = vec2_add(body->position, (Vec2){_i * 2, _i * 2});
        Filter all = {UINT64_MAX, true};
        uint32_t found = world_query_circle(scene.world, centre, _i ? 1.5 : 3.5, all).count;
        if (found != 1 || vec2_length(body->velocity) > 1000) ck_abort_msg("%u: %u", id, found);
    }
    scene_close(&scene);
}
END_TEST

#define CHURN_IDS 400

/* Reads the events into a table of which pairs are touching. Returns how many there were. */
static uint32_t follow_events(World *world, bool touching[CHURN_IDS][CHURN_IDS]) {
    uint32_t count = world_count_events(world);
    for (uint32_t i = 0; i < count; i++) {
        ContactEvent event = world_event(world, i);
        ck_assert(event.a < CHURN_IDS && event.b < CHURN_IDS);
        if (touching[event.a][event.b] == event.begins || !body_is_older(world, event.a, event.b)) {
            ck_abort_msg("%u and %u", event.a, event.b);
        }
        touching[event.a][event.b] = event.begins;
    }
    world_clear_events(world);
    while (world_reclaim(world) != NO_BODY) continue;
    return count;
}

static void meddle(Scene *scene) {
    World *world = scene->world;
    BodyList all = world_bodies(world);
    BodyDef def = random_def(scene, (Vec2){200, 200}, 180, 6, 40);
    double choice = between(scene, 0, 1);
    def.type = choice < 0.03 ? BODY_STATIC : choice < 0.06 ? BODY_KINEMATIC : BODY_DYNAMIC;
    def.sensor = between(scene, 0, 1) < 0.15;
    def.one_way = between(scene, 0, 1) < 0.1;
    def.ignore = between(scene, 0, 1) < 0.1;
    def.rotates = scene->slanted && between(scene, 0, 1) < 0.7;
    BodyId id = all.count ? all.ids[random_up_to(&scene->random, all.count - 1)] : NO_BODY;
    choice = between(scene, 0, 1);
    if (all.count < 60 || choice < 0.1) {
        body_create(world, &def);
    } else if (body_def(world, id)->type == BODY_KINEMATIC && choice < 0.8) {
        Vec2 delta = vec2_sub(def.position, body_def(world, id)->position);
        if (choice < 0.5) body_move(world, id, delta);
        if (choice >= 0.5) body_push(world, id, delta, scene->slanted ? between(scene, -2, 2) : 0);
    } else if (choice < 0.2) {
        body_remove(world, id);
    } else if (choice < 0.3) {
        body_set(world, id, &def);
    }
}

START_TEST(each_begin_has_one_end_whatever_the_game_does) {
    static bool touching[CHURN_IDS][CHURN_IDS];
    memset(touching, 0, sizeof touching);
    Scene scene = scene_open(100 + (unsigned)_i, room);
    uint32_t events = 0;
    scene.slanted = _i >= 4;
    for (uint32_t tick = 1; tick < 1200; tick++) {
        world_set_tick(scene.world, tick);
        /* With pauses, in which bodies fall asleep. */
        for (int i = 0; i < 3 && tick % 400 < 150; i++) meddle(&scene);
        world_step(scene.world, tick % 50 ? DT : 0.1);
        events += follow_events(scene.world, touching);
    }
    while (world_bodies(scene.world).count)
        body_remove(scene.world, world_bodies(scene.world).ids[0]);
    follow_events(scene.world, touching);
    ck_assert_ptr_null(memchr(touching, true, sizeof touching));
    ck_assert_uint_gt(events, 500);
    scene_close(&scene);
}
END_TEST

START_TEST(past_the_limit_the_older_half_of_the_events_is_dropped) {
    Scene scene = scene_open(0, (WorldDef){0});
    BodyDef def = body_defaults(SHAPE_BOX);
    def.size = (Vec2){1, 1};
    def.type = BODY_KINEMATIC;
    BodyId mover = body_create(scene.world, &def);
    def.position.x = 5;
    def.sensor = true;
    body_create(scene.world, &def);
    for (uint32_t i = 0; i < EVENT_LIMIT / 2; i++)
        body_move(scene.world, mover, (Vec2){i % 2 ? -10 : 10, 0});
    ck_assert_uint_eq(world_count_events(scene.world), EVENT_LIMIT);
    body_move(scene.world, mover, (Vec2){5, 0});
    ck_assert_uint_eq(world_count_events(scene.world), EVENT_LIMIT / 2 + 1);
    ck_assert(world_event(scene.world, EVENT_LIMIT / 2).begins);
    scene_close(&scene);
}
END_TEST

START_TEST(a_world_that_runs_out_of_memory_stays_valid) {
    Scene scene = {.arena = arena_create(MIB),
                   .random = random_seeded(110 + (unsigned)_i, 0),
                   .slanted = _i % 2};
    void *reserve = arena_alloc(scene.arena, MIB - (size_t)(16 + 2 * _i) * 16384);
    scene.world = world_create(scene.arena, &room);
    ck_assert(reserve && scene.world);
    int failures = 0;
    for (int round = 0; failures < 30; round++) {
        ck_assert_int_lt(round, 5000);
        BodyDef def = random_def(&scene, (Vec2){200, 200}, 180, 6, 20);
        def.type = BODY_DYNAMIC;
        body_create(scene.world, &def);
        meddle(&scene);
        world_step(scene.world, DT);
        failures += world_take_starved(scene.world);
    }
    arena_free(scene.arena, reserve);
    world_clear_events(scene.world);
    while (world_bodies(scene.world).count > 100) {
        body_remove(scene.world, world_bodies(scene.world).ids[0]);
    }
    for (int tick = 0; tick < 5; tick++) world_step(scene.world, DT);
    Filter all = {UINT64_MAX, true};
    ck_assert_uint_eq(world_query_circle(scene.world, (Vec2){0, 0}, 1e9, all).count,
                      world_bodies(scene.world).count);
    ck_assert(!world_take_starved(scene.world));
    scene_close(&scene);
}
END_TEST

START_TEST(memory_stays_flat_in_a_long_fall_and_a_long_walk) {
    Scene scene = scene_open(0, (WorldDef){.gravity = {0, 980}, .sleep = true});
    BodyDef def = body_defaults(SHAPE_BOX);
    def.size = (Vec2){8, 8};
    def.type = BODY_DYNAMIC;
    BodyId faller = body_create(scene.world, &def);
    def.type = BODY_KINEMATIC;
    def.position.x = 100;
    BodyId walker = body_create(scene.world, &def);
    size_t bytes = 0;
    for (uint32_t tick = 1; tick <= 1000000; tick++) {
        world_set_tick(scene.world, tick);
        world_step(scene.world, DT);
        body_move(scene.world, walker, (Vec2){3, 5});
        if (tick % 100 == 0) world_query_circle(scene.world, (Vec2){0, 0}, 1, (Filter){1, true});
        if (tick == 1000) bytes = world_bytes(scene.world);
    }
    ck_assert_double_eq_tol(body_def(scene.world, faller)->position.y, 490 * pow(1e6 / 60, 2), 1e3);
    ck_assert_uint_eq(world_bytes(scene.world), bytes);
    scene_close(&scene);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, momentum_is_conserved, 0, 13);
    tcase_add_loop_test(tests, energy_never_grows, 0, 14);
    tcase_add_test(tests, an_elastic_gas_keeps_its_energy_and_needs_no_more_memory);
    tcase_add_loop_test(tests, every_vector_path_gives_the_same_bits, 0, 3);
    tcase_add_test(tests, a_restored_world_runs_on_to_the_same_bits);
    tcase_add_loop_test(tests, ten_thousand_bodies_on_one_point_part, 0, 2);
    tcase_add_loop_test(tests, each_begin_has_one_end_whatever_the_game_does, 0, 5);
    tcase_add_test(tests, past_the_limit_the_older_half_of_the_events_is_dropped);
    tcase_add_loop_test(tests, a_world_that_runs_out_of_memory_stays_valid, 0, 8);
    tcase_add_test(tests, memory_stays_flat_in_a_long_fall_and_a_long_walk);
}
