/* What must hold of joints, however badly they are used. The Lua tests hold each kind against its
 * closed form. */
#include "physics/dynamics/validate.h"
#include "physics/scene.h"
#include "suite.h"

static BodyId add_box(World *world, Vec2 centre, Vec2 size, BodyType type, double mass) {
    BodyDef def = body_defaults(SHAPE_BOX);
    def.type = (uint8_t)type;
    def.rotates = true;
    def.position = vec2_sub(centre, vec2_scale(size, 0.5));
    def.size = size;
    def.mass = mass;
    return body_create(world, &def);
}

static JointId add_hinge(World *world, BodyId a, BodyId b, Vec2 at) {
    JointDef def = joint_defaults(world, JOINT_HINGE, a, b);
    def.anchor_a = def.anchor_b = at;
    return joint_create(world, &def);
}

/* Links of 20 px run to the right from the origin, and the last is the weight. The first is hinged
 * to the world if `is_hung`. Returns the first. */
static BodyId add_chain(World *world, int count, double weight, bool is_hung) {
    BodyId first = world_next_id(world), previous = NO_BODY;
    for (int i = 0; i < count; i++) {
        BodyId link = add_box(world, (Vec2){20 * i + 10, 0}, (Vec2){20, 4}, BODY_DYNAMIC,
                              i == count - 1 ? weight : 1);
        if (i > 0 || is_hung) add_hinge(world, link, previous, (Vec2){20 * i, 0});
        previous = link;
    }
    return first;
}

static double energy_of(World *world) {
    BodyList all = world_bodies(world);
    double energy = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        const BodyDef *def = body_def(world, all.ids[i]);
        Vec2 centre;
        double turning = gyration_of(def, &centre) * def->spin * def->spin;
        energy += def->mass * ((vec2_dot(def->velocity, def->velocity) + turning) / 2 -
                               world_def(world)->gravity.y * centre.y);
    }
    return energy;
}

START_TEST(a_great_mass_ratio_gains_no_energy) {
    Scene scene = scene_open(0, (WorldDef){.gravity = {0, 980}});
    double weight = pow(100, _i + 1);
    add_chain(scene.world, 12, weight, true);
    for (int tick = 0; tick < 900; tick++) {
        world_step(scene.world, DT);
        /* Less than the weight would have from a fall of one link. */
        ck_assert_double_lt(energy_of(scene.world), weight * 980 * 20);
    }
    scene_close(&scene);
}
END_TEST

/* A triangle of rods, of which one is longer than the other two together. */
START_TEST(an_impossible_loop_stays_calm) {
    Scene scene = scene_open(0, (WorldDef){0});
    const Vec2 corners[] = {{0, 0}, {100, 0}, {50, 80}};
    for (int i = 0; i < 3; i++)
        add_box(scene.world, corners[i], (Vec2){10, 10}, BODY_DYNAMIC, 1 + i * _i);
    for (BodyId i = 0; i < 3; i++) {
        JointDef def =
            joint_defaults(scene.world, JOINT_ROD, BOUND_COUNT + i, BOUND_COUNT + (i + 1) % 3);
        def.anchor_a = vec2_add(corners[i], (Vec2){_i, 0});
        def.anchor_b = corners[(i + 1) % 3];
        def.length = i ? 20 : 500;
        joint_create(scene.world, &def);
    }
    double early = 0, late = 0;
    for (int tick = 0; tick < 1200; tick++) {
        world_step(scene.world, DT);
        double *most = tick < 600 ? &early : &late;
        *most = fmax(*most, energy_of(scene.world));
    }
    ck_assert_double_le(late, early * 1.5);
    ck_assert_double_lt(late, 1e9);
    scene_close(&scene);
}
END_TEST

/* A chain in a pen of thin walls is hauled at one of them by a grab of unlimited force, or thrown.
 */
START_TEST(no_jointed_body_passes_through_a_wall) {
    Scene scene = scene_open(300 + (unsigned)_i, (WorldDef){.gravity = {0, 980}});
    for (int side = -1; side <= 1; side += 2) {
        add_box(scene.world, (Vec2){side * 200.5, 0}, (Vec2){1, 402}, BODY_STATIC, 1);
        add_box(scene.world, (Vec2){0, side * 200.5}, (Vec2){402, 1}, BODY_STATIC, 1);
    }
    BodyId first = add_chain(scene.world, 8, _i % 3 ? 1 : 50, false);
    JointDef def = joint_defaults(scene.world, JOINT_GRAB, first, NO_BODY);
    JointId grab = _i % 2 ? joint_create(scene.world, &def) : NO_JOINT;
    for (int tick = 0; tick < 300; tick++) {
        Vec2 far = {between(&scene, -2000, 2000), between(&scene, -2000, 2000)};
        if (tick % 20 == 0 && grab != NO_JOINT) {
            def.anchor_b = far;
            joint_set(scene.world, grab, &def);
        } else if (tick % 20 == 0) {
            body_set_velocity(scene.world, first + 7, vec2_scale(far, 15), 0);
        }
        world_step(scene.world, DT);
        for (BodyId id = first; id < first + 8; id++) {
            Vec2 centre = body_centre_of_mass(scene.world, id);
            ck_assert_double_lt(fmax(fabs(centre.x), fabs(centre.y)), 200);
        }
    }
    scene_close(&scene);
}
END_TEST

static JointId random_joint(Scene *scene, JointKind first, JointKind last) {
    JointId chosen = NO_JOINT;
    for (JointId id = world_first_joint(scene->world); id != NO_JOINT;
         id = joint_next(scene->world, id)) {
        JointKind kind = joint_def(scene->world, id)->kind;
        if (kind >= first && kind <= last && between(scene, 0, 1) < 0.3) chosen = id;
    }
    return chosen;
}

static void add_random_joint(Scene *scene, BodyId a, BodyId b) {
    JointKind kind = (JointKind)random_up_to(&scene->random, JOINT_KIND_COUNT - 1);
    if (a == b || kind == JOINT_GRAB) b = NO_BODY;
    JointDef def = joint_defaults(scene->world, kind, a, b);
    def.anchor_a = def.anchor_b = body_centre_of_mass(scene->world, a);
    if (kind == JOINT_ROD || kind == JOINT_ROPE || kind == JOINT_SPRING || kind == JOINT_PULLEY)
        def.anchor_b = b == NO_BODY ? (Vec2){200, 0} : body_centre_of_mass(scene->world, b);
    def.length = joint_natural_length(&def);
    def.collide = between(scene, 0, 1) < 0.5;
    if (between(scene, 0, 1) < 0.3) def.break_force = 2000;
    if (kind == JOINT_GEAR) {
        def.a = def.b = NO_BODY;
        def.joint_a = random_joint(scene, JOINT_HINGE, JOINT_SLIDER);
        def.joint_b = random_joint(scene, JOINT_HINGE, JOINT_SLIDER);
        if (def.joint_a == NO_JOINT || def.joint_b == NO_JOINT || def.joint_a == def.joint_b)
            return;
    }
    joint_create(scene->world, &def);
}

static void meddle(Scene *scene) {
    World *world = scene->world;
    BodyList all = world_bodies(world);
    BodyId a = all.ids[random_up_to(&scene->random, all.count - 1)];
    BodyId b = all.ids[random_up_to(&scene->random, all.count - 1)];
    JointId joint = random_joint(scene, 0, JOINT_KIND_COUNT);
    BodyDef def = *body_def(world, a);
    double choice = between(scene, 0, 1);
    if (choice < 0.4) {
        add_random_joint(scene, a, b);
    } else if (choice < 0.7 && joint != NO_JOINT) {
        joint_remove(world, joint);
    } else if (choice < 0.8) {
        def.type = (uint8_t)(choice < 0.77 ? BODY_DYNAMIC : random_up_to(&scene->random, 1));
        body_set(world, a, &def);
    } else if (choice < 0.85) {
        body_remove(world, a);
        scatter_bodies(scene, 1, 400, 0);
    } else if (def.type == BODY_KINEMATIC) {
        body_push(world, a, (Vec2){2, -1}, 0.05);
    }
}

static uint64_t play(Scene *scene, uint32_t from, uint32_t to) {
    uint64_t digest = 0;
    for (uint32_t tick = from; tick < to; tick++) {
        world_set_tick(scene->world, tick);
        /* With pauses, in which bodies fall asleep. */
        if (tick % 300 < 100) meddle(scene);
        world_step(scene->world, DT);
        if (!dynamics_are_valid(scene->world)) ck_abort_msg("tick %u", tick);
        digest = digest * 31 + world_digest(scene->world);
        while (world_reclaim_joint(scene->world) != NO_JOINT) continue;
    }
    return digest;
}

START_TEST(joints_stay_valid_whatever_the_game_does_and_can_be_restored) {
    Scene scene =
        scene_open(400 + (unsigned)_i, (WorldDef){{0, 980}, {0, 0}, {400, 400}, true, true});
    scene.slanted = scene.rotating = true;
    scatter_bodies(&scene, 30, 400, 50);
    play(&scene, 1, 650);
    ck_assert_uint_ne(world_first_joint(scene.world), NO_JOINT);
    ArenaSnapshot snapshot = {0};
    ck_assert(arena_snapshot(scene.arena, &snapshot));
    Scene before = scene;
    uint64_t digest = play(&scene, 650, 950);
    arena_restore(scene.arena, &snapshot);
    scene = before;
    ck_assert_uint_eq(play(&scene, 650, 950), digest);
    arena_snapshot_free(&snapshot);
    scene_close(&scene);
}
END_TEST

/* Enough joints and contacts to fill the widest vectors, with limits, motors and drag in some lanes
 * and not in their neighbours. Many anchors are far outside their bodies. The odd seeds add masses
 * and speeds near their limits. */
static Scene open_machines(unsigned seed) {
    Scene scene = scene_open(seed, (WorldDef){{0, 980}, {0, 0}, {500, 500}, true, true});
    World *world = scene.world;
    scene.slanted = scene.rotating = true;
    BodyId first = world_next_id(world);
    scatter_bodies(&scene, 200, 500, 100);
    for (BodyId id = first + 1; id < first + 200; id++) {
        JointId joint = world_next_joint_id(world);
        add_random_joint(&scene, id, id - 1 - random_up_to(&scene.random, (id - first) > 1));
        BodyDef body = *body_def(world, id);
        body.drag = id % 5 ? 0 : 2;
        if (seed % 2 && id % 16 == 0) body.mass = id % 32 ? 1e12 : 1e-9;
        if (seed % 2 && id % 23 == 0) body.velocity = (Vec2){1e12, -1e9};
        body_set(world, id, &body);
        if (joint == world_next_joint_id(world) || id % 3) continue;
        JointDef def = *joint_def(world, joint);
        def.min = -0.1;
        def.max = 0.2;
        def.motor_speed = 1;
        def.max_force = id % 2 ? 3000 : 0;
        joint_set(world, joint, &def);
    }
    return scene;
}

static void step_machines(World *world, uint32_t tick) {
    world_set_tick(world, tick);
    if (tick < 30) body_add_force(world, BOUND_COUNT + tick, (Vec2){500, -2000}, 4000);
    world_step(world, DT);
}

static uint64_t play_machines(unsigned seed, VectorPath path) {
    Scene scene = open_machines(seed);
    if (!world_use_path(scene.world, path)) world_use_path(scene.world, PATH_BASELINE);
    uint64_t digest = 0;
    for (uint32_t tick = 1; tick <= 30; tick++) {
        step_machines(scene.world, tick);
        digest = digest * 31 + world_digest(scene.world);
    }
    scene_close(&scene);
    return digest;
}

/* About one such machine in five blows up, and these seeds are among them. */
START_TEST(a_machine_that_blows_up_calms_down) {
    static const unsigned seeds[] = {508, 520, 538, 554};
    Scene scene = open_machines(seeds[_i]);
    double energy = energy_of(scene.world);
    for (uint32_t tick = 1; tick <= 150; tick++) step_machines(scene.world, tick);
    ck_assert(dynamics_are_valid(scene.world));
    ck_assert_double_lt(energy_of(scene.world), energy + fabs(energy));
    scene_close(&scene);
}
END_TEST

START_TEST(machines_give_the_same_bits_with_vectors_of_every_width) {
    uint64_t expected = play_machines(500 + (unsigned)_i, PATH_BASELINE);
    ck_assert_uint_eq(play_machines(500 + (unsigned)_i, PATH_AVX2), expected);
    ck_assert_uint_eq(play_machines(500 + (unsigned)_i, PATH_AVX512), expected);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_great_mass_ratio_gains_no_energy, 0, 3);
    tcase_add_loop_test(tests, an_impossible_loop_stays_calm, 0, 3);
    tcase_add_loop_test(tests, no_jointed_body_passes_through_a_wall, 0, 6);
    tcase_add_loop_test(tests, joints_stay_valid_whatever_the_game_does_and_can_be_restored, 0, 4);
    tcase_add_loop_test(tests, machines_give_the_same_bits_with_vectors_of_every_width, 0, 4);
    tcase_add_loop_test(tests, a_machine_that_blows_up_calms_down, 0, 4);
}
