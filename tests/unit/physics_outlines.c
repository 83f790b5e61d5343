/* Capsules, concave polygons, chains and parts, changed at random, against plain sampling. */
#include "physics/scene.h"
#include "suite.h"

#include <string.h>

#define MOST_IDS 256

/* A star, which is concave, and as a chain is open. */
static int make_star(Scene *scene, Vec2 *points) {
    int count = 4 + (int)random_up_to(&scene->random, POINT_LIMIT - 4);
    for (int i = 0; i < count; i++) {
        double angle = 2 * PI * i / count, reach = between(scene, 6, 25);
        points[i] = (Vec2){reach * cos(angle), reach * sin(angle)};
    }
    return count;
}

static BodyDef any_body(Scene *scene) {
    BodyDef def = body_defaults((ShapeKind)random_up_to(&scene->random, SHAPE_CHAIN));
    def.position = (Vec2){between(scene, 30, 370), between(scene, 30, 370)};
    def.angle = between(scene, 0, 1) < 0.5 ? 0 : between(scene, -4, 4);
    def.type = (uint8_t)random_up_to(&scene->random, def.shape == SHAPE_CHAIN ? 1 : 4);
    if (def.type > BODY_DYNAMIC) def.type = BODY_DYNAMIC;
    def.rotates = between(scene, 0, 1) < 0.7;
    def.sensor = between(scene, 0, 1) < 0.15;
    def.extras = scene->extras;
    scene->extras[0] =
        (BodyExtras){.density = between(scene, 0, 1) < 0.3 ? 0.01 : 0, .points = scene->points[0]};
    if (def.shape == SHAPE_POLYGON || def.shape == SHAPE_CHAIN) {
        scene->extras[0].point_count = make_star(scene, scene->points[0]);
    } else {
        def.size =
            (Vec2){between(scene, 6, 20), def.shape == SHAPE_CIRCLE ? 0 : between(scene, 6, 30)};
    }
    return def;
}

static PartDef any_part(Scene *scene) {
    BodyDef like = any_body(scene);
    PartDef def = part_defaults(&like, like.shape == SHAPE_CHAIN ? SHAPE_POLYGON : like.shape);
    def.position = (Vec2){between(scene, -15, 15), between(scene, -15, 15)};
    def.size = like.size;
    def.angle = like.angle;
    def.points = like.extras->points;
    def.point_count = like.extras->point_count;
    def.density = like.extras->density;
    def.has_density = def.density > 0;
    return def;
}

static void meddle(Scene *scene) {
    World *world = scene->world;
    BodyList all = world_bodies(world);
    BodyId id = all.count ? all.ids[random_up_to(&scene->random, all.count - 1)] : NO_BODY;
    PartId part = all.count ? body_first_part(world, id) : NO_PART;
    double choice = between(scene, 0, 1);
    BodyDef def = any_body(scene);
    if (all.count < 25) {
        body_create(world, &def);
    } else if (choice < 0.1) {
        body_remove(world, id);
    } else if (choice < 0.2) {
        body_set(world, id, &def);
    } else if (choice < 0.5 && body_part_count(world, id) < 3) {
        PartDef added = any_part(scene);
        part_create(world, id, &added);
    } else if (choice < 0.6 && part != NO_PART) {
        part_remove(world, part);
    } else if (choice < 0.7 && part != NO_PART) {
        PartDef changed = any_part(scene);
        part_set(world, part, &changed);
    } else if (body_def(world, id)->type == BODY_KINEMATIC) {
        Vec2 delta = vec2_scale(vec2_sub(def.position, body_def(world, id)->position), 0.2);
        if (choice < 0.85) body_move(world, id, delta);
        if (choice >= 0.85) body_push(world, id, delta, def.angle / 8);
    }
}

/* Whether a point is inside some outline of a body, as that is drawn. */
typedef struct Sample {
    Vec2 point;
    bool is_inside;
} Sample;

static void sample_outline(void *context, const DrawnOutline *outline) {
    Sample *sample = context;
    Vec2 point = sample->point;
    bool inside = false;
    for (int i = 0; i < outline->count && outline->radius == 0; i++) {
        Vec2 a = outline->points[i], b = outline->points[(i + 1) % outline->count];
        if ((a.y > point.y) != (b.y > point.y))
            inside ^= point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y);
    }
    if (outline->radius > 0)
        inside = distance_between(&point, 1, outline->points, outline->count) < outline->radius;
    sample->is_inside |= inside && outline->kind != SHAPE_CHAIN;
}

static uint32_t check_point(World *world, Vec2 point) {
    BodyList all = world_bodies(world);
    BodyList found = world_query_circle(world, point, 0, (Filter){UINT64_MAX, true});
    uint32_t next = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        Sample sample = {point, false};
        body_visit_outlines(world, all.ids[i], 1, sample_outline, &sample);
        if (sample.is_inside && (next == found.count || found.ids[next++] != all.ids[i]))
            ck_abort_msg("body %u was not found", all.ids[i]);
    }
    if (next != found.count) ck_abort_msg("body %u is not there", found.ids[next]);
    return next;
}

/* The numbers of a body's own outline and of a part. */
static uint32_t outline_number(BodyId body, PartId part) {
    if (body >= MOST_IDS || (part != NO_PART && part >= MOST_IDS))
        ck_abort_msg("ids are not reused");
    return part == NO_PART ? body : MOST_IDS + part;
}

static bool touching[2 * MOST_IDS][2 * MOST_IDS];

static uint32_t follow_events(World *world) {
    uint32_t count = world_count_events(world);
    for (uint32_t i = 0; i < count; i++) {
        ContactEvent event = world_event(world, i);
        bool *pair =
            &touching[outline_number(event.a, event.part_a)][outline_number(event.b, event.part_b)];
        if (*pair == event.begins)
            ck_abort_msg("%u and %u %s twice", event.a, event.b, event.begins ? "begin" : "end");
        *pair = event.begins;
    }
    world_clear_events(world);
    while (world_reclaim(world) != NO_BODY || world_reclaim_part(world) != NO_PART) continue;
    return count;
}

START_TEST(shapes_are_where_they_are_drawn_and_each_begin_has_one_end) {
    Scene scene =
        scene_open(200 + (unsigned)_i, (WorldDef){{0, 400}, {0, 0}, {400, 400}, true, true});
    memset(touching, 0, sizeof touching);
    uint32_t events = 0, hits = 0;
    for (uint32_t tick = 1; tick < 500; tick++) {
        world_set_tick(scene.world, tick);
        for (int i = 0; i < 3 && tick % 250 < 150; i++) meddle(&scene);
        world_step(scene.world, DT);
        /* Enough searches, at times, for the awake bodies to be put back in the hash. */
        for (uint32_t i = 0; i < (tick % 8 ? 2 : 30); i++)
            hits += check_point(scene.world,
                                (Vec2){between(&scene, 0, 400), between(&scene, 200, 400)});
        events += follow_events(scene.world);
    }
    while (world_bodies(scene.world).count)
        body_remove(scene.world, world_bodies(scene.world).ids[0]);
    follow_events(scene.world);
    ck_assert_ptr_null(memchr(touching, true, sizeof touching));
    ck_assert(events > 500 && hits > 200);
    scene_close(&scene);
}
END_TEST

START_TEST(running_out_of_memory_leaves_every_outline_whole) {
    Scene scene = {.arena = arena_create(MIB), .random = random_seeded(210 + (unsigned)_i, 0)};
    scene.world = world_create(scene.arena, &(WorldDef){0});
    for (int i = 0; i < 60; i++) meddle(&scene);
    void *reserve[256];
    int reserved = 0, failures = 0;
    while (reserved < 256 && (reserve[reserved] = arena_alloc(scene.arena, 4096))) reserved++;
    for (int round = 0; round < 1500; round++) {
        BodyDef def = any_body(&scene);
        if (round % 4 == 0) body_create(scene.world, &def);
        meddle(&scene);
        failures += world_take_starved(scene.world);
        if (round % 100 == 99) arena_free(scene.arena, reserve[--reserved]);
    }
    while (reserved) arena_free(scene.arena, reserve[--reserved]);
    for (int i = 0; i < 300; i++)
        check_point(scene.world, (Vec2){between(&scene, 0, 400), between(&scene, 0, 400)});
    ck_assert_int_gt(failures, 50);
    scene_close(&scene);
}
END_TEST

/* Bodies of every shape are fired about inside a loop of chain, which has no thickness. */
START_TEST(no_dynamic_body_passes_through_a_chain) {
    Scene scene = scene_open(220 + (unsigned)_i, (WorldDef){.gravity = {0, 980}});
    Vec2 ring[24];
    for (int i = 0; i < 24; i++)
        ring[i] = (Vec2){200 + 330 * cos(i * PI / 12), 200 + 330 * sin(i * PI / 12)};
    BodyDef def = body_defaults(SHAPE_CHAIN);
    def.extras = &(BodyExtras){.points = ring, .point_count = 24, .loop = true};
    body_create(scene.world, &def);
    BodyId ids[12];
    for (int made = 0; made < 12;) {
        def = any_body(&scene);
        if (def.type != BODY_DYNAMIC || def.sensor) continue;
        ids[made++] = body_create(scene.world, &def);
        PartDef part = any_part(&scene);
        part.sensor = false; /* A sensor may reach outside, and take the centre of mass with it. */
        if (made % 3 == 0) part_create(scene.world, ids[made - 1], &part);
    }
    for (int round = 0; round < 400; round++) {
        double speed = pow(10, between(&scene, 2, 4.5));
        body_set_velocity(scene.world, ids[round % 12],
                          (Vec2){between(&scene, -speed, speed), between(&scene, -speed, speed)},
                          between(&scene, -30, 30));
        world_step(scene.world, DT);
        for (int i = 0; i < 12; i++) {
            if (vec2_distance(body_centre_of_mass(scene.world, ids[i]), (Vec2){200, 200}) > 330)
                ck_abort_msg("round %d: body %d, a shape %d with %u parts, is outside", round, i,
                             body_def(scene.world, ids[i])->shape,
                             body_part_count(scene.world, ids[i]));
        }
    }
    scene_close(&scene);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, shapes_are_where_they_are_drawn_and_each_begin_has_one_end, 0, 4);
    tcase_add_loop_test(tests, running_out_of_memory_leaves_every_outline_whole, 0, 3);
    tcase_add_loop_test(tests, no_dynamic_body_passes_through_a_chain, 0, 48);
}
