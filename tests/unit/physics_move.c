/* Characters among random solids. */
#include "physics/scene.h"
#include "suite.h"

#define TOUCH 1e-6

/* Takes one axis of one part, the obvious way. True if it is blocked. */
static bool walk_axis(World *world, BodyDef *mover, bool in_y, double length) {
    BodyList all = world_bodies(world);
    double *along = in_y ? &mover->position.y : &mover->position.x, from = *along;
    double size = in_y ? mover->size.y : mover->size.x;
    bool blocked = false;
    *along += length;
    for (uint32_t i = 0; i < all.count; i++) {
        const BodyDef *wall = body_def(world, all.ids[i]);
        if (wall->type != BODY_STATIC || depth_between(mover, wall) <= TOUCH) continue;
        double near = in_y ? wall->position.y : wall->position.x;
        *along = length > 0 ? near - size : near + (in_y ? wall->size.y : wall->size.x);
        blocked = true;
    }
    ck_assert(fabs(*along - from) <= fabs(length) + TOUCH);
    return blocked;
}

/* The second run is on whole tiles, where edges and corners line up exactly. */
START_TEST(a_box_among_boxes_moves_as_if_in_small_parts) {
    Scene scene = scene_open(20, (WorldDef){0});
    World *world = scene.world;
    double unit = _i ? 8 : 0x1p-30;
    BodyDef mover = body_defaults(SHAPE_BOX), wall = mover;
    mover.type = BODY_KINEMATIC;
    mover.size = (Vec2){8, 16};
    BodyId id = body_create(world, &mover);
    for (int made = 0; made < 150;) {
        double *numbers[] = {&wall.position.x, &wall.position.y, &wall.size.x, &wall.size.y};
        for (int i = 0; i < 4; i++) {
            *numbers[i] = unit * ceil(between(&scene, i < 2 ? -300 : 0.1, i < 2 ? 300 : 30) / unit);
        }
        if (is_clear(world, &wall)) made += body_create(world, &wall) != NO_BODY;
    }
    int blocks = 0;
    for (int round = 0; round < 1500; round++) {
        mover = *body_def(world, id);
        double reach = round % 2 ? 10 : 200;
        Vec2 delta = vec2_scale(mover.position, -0.05);
        delta.x = unit / 4 * rint((delta.x + between(&scene, -reach, reach)) * 4 / unit);
        delta.y = unit / 4 * rint((delta.y + between(&scene, -reach, reach)) * 4 / unit);
        int parts = (int)ceil(vec2_length(delta) / 8);
        bool blocked_x = false, blocked_y = false;
        for (int i = 0; i < parts; i++) {
            blocked_x = blocked_x || walk_axis(world, &mover, false, delta.x / parts);
            blocked_y = blocked_y || walk_axis(world, &mover, true, delta.y / parts);
        }
        MoveResult result = body_move(world, id, delta);
        ck_assert_double_eq_tol(body_def(world, id)->position.x, mover.position.x, 1e-9);
        ck_assert_double_eq_tol(body_def(world, id)->position.y, mover.position.y, 1e-9);
        ck_assert((result.blocked_x != NO_BODY) == blocked_x);
        ck_assert((result.blocked_y != NO_BODY) == blocked_y);
        blocks += blocked_x + blocked_y;
    }
    ck_assert_int_gt(blocks, 300);
    scene_close(&scene);
}
END_TEST

static void check_outside_solids(World *world, BodyId id, Vec2 centre, double slack) {
    const BodyDef *def = body_def(world, id);
    BodyList all = world_bodies(world);
    for (uint32_t i = 0; i < all.count; i++) {
        const BodyDef *solid = body_def(world, all.ids[i]);
        if (solid->type != BODY_STATIC || !is_deeper_than(def, solid, slack)) continue;
        ck_abort_msg("%u is %g inside %u", id, depth_between(def, solid), all.ids[i]);
    }
    Vec2 middle;
    gyration_of(def, &middle);
    if (!(fabs(middle.x - centre.x) < 200 && fabs(middle.y - centre.y) < 200))
        ck_abort_msg("%u is out of the pen", id);
}

/* A pen of walls a hundredth of a pixel thick, with solids and then `count` bodies in it. */
static void build_pen(Scene *scene, Vec2 centre, BodyType type, BodyId *ids, int count) {
    for (int made = 0; made < 50 + count;) {
        BodyDef def = random_def(scene, centre, 160, made < 50 ? 0.5 : 3, made < 50 ? 60 : 30);
        if (made >= 50 && !is_clear(scene->world, &def)) continue;
        def.type = made < 50 ? BODY_STATIC : (uint8_t)type;
        def.restitution = between(scene, 0, 1);
        BodyExtras extras = *def_extras(&def);
        if (scene->slanted && made % 2) extras.max_slope = between(scene, 0, PI / 2);
        def.rotates = scene->slanted && made % 3;
        def.extras = &extras;
        BodyId id = body_create(scene->world, &def);
        if (made++ >= 50) ids[made - 51] = id;
    }
    for (int i = 0; i < 4; i++) {
        BodyDef def = body_defaults(SHAPE_BOX);
        def.position = vec2_add(centre, (Vec2){i == 1 ? 200 : -200.01, i == 3 ? 200 : -200.01});
        def.size = i < 2 ? (Vec2){0.01, 400.02} : (Vec2){400.02, 0.01};
        body_create(scene->world, &def);
    }
}

START_TEST(a_mover_never_ends_inside_or_beyond_a_solid) {
    Scene scene = scene_open(30 + (unsigned)_i, (WorldDef){0});
    Vec2 centre = {_i % 3 * 1e6, _i % 2 * -1e6};
    BodyId ids[8];
    scene.slanted = _i >= 12;
    build_pen(&scene, centre, BODY_KINEMATIC, ids, 8);
    BodyDef ram = body_defaults(SHAPE_BOX);
    ram.type = BODY_KINEMATIC;
    ram.size = (Vec2){40, 40};
    ram.position = centre;
    BodyId platform = body_create(scene.world, &ram);
    double travelled = 0;
    for (int round = 0; round < 3000; round++) {
        double reach = pow(10, between(&scene, -1, 3.5));
        Vec2 delta = {between(&scene, -reach, reach), between(&scene, -reach, reach)};
        BodyId id = ids[round % 8];
        Vec2 from = body_def(scene.world, id)->position;
        body_move(scene.world, id, delta);
        double gone = vec2_length(vec2_sub(body_def(scene.world, id)->position, from));
        /* A walker keeps its dx on a slope, so it may go farther than it was sent. */
        bool walks = def_extras(body_def(scene.world, id))->max_slope > 0;
        ck_assert(walks || gone <= vec2_length(delta) + TOUCH);
        travelled += gone;
        check_outside_solids(scene.world, id, centre, 2 * TOUCH);
        if (round % 10) continue;
        Vec2 goal = random_def(&scene, centre, 200, 1, 1).position;
        body_push(scene.world, platform, vec2_sub(goal, body_def(scene.world, platform)->position),
                  scene.slanted && round % 20 ? between(&scene, -3, 3) : 0);
        for (int i = 0; i < 8; i++) check_outside_solids(scene.world, ids[i], centre, 2 * TOUCH);
    }
    ck_assert(travelled > 30000);
    scene_close(&scene);
}
END_TEST

START_TEST(a_dynamic_body_never_ends_inside_or_beyond_a_solid) {
    Scene scene = scene_open(40 + (unsigned)_i, (WorldDef){.gravity = {0, 980}, .sleep = true});
    Vec2 centre = {_i % 3 * 1e6, 0};
    BodyId ids[40];
    scene.slanted = _i >= 12;
    build_pen(&scene, centre, BODY_DYNAMIC, ids, 40);
    for (int round = 0; round < 400; round++) {
        BodyDef def = *body_def(scene.world, ids[round % 40]);
        double reach = pow(10, between(&scene, 1, 4.5));
        def.velocity = (Vec2){between(&scene, -reach, reach), between(&scene, -reach, reach)};
        body_set(scene.world, ids[round % 40], &def);
        world_step(scene.world, DT);
        for (int i = 0; i < 40; i++) check_outside_solids(scene.world, ids[i], centre, 1);
    }
    scene_close(&scene);
}
END_TEST

START_TEST(a_body_is_drawn_between_ticks_unless_it_stood_or_jumped) {
    Scene scene = scene_open(0, (WorldDef){0});
    World *world = scene.world;
    BodyDef def = body_defaults(SHAPE_CIRCLE);
    def.size.x = 1;
    def.type = BODY_KINEMATIC;
    BodyId walker = body_create(world, &def);
    def.type = BODY_DYNAMIC;
    def.position.y = 50;
    def.velocity.x = 600;
    BodyId ball = body_create(world, &def);
    for (uint32_t tick = 1; tick <= 2; tick++) {
        world_set_tick(world, tick);
        body_move(world, walker, (Vec2){3, 0});
        body_move(world, walker, (Vec2){5, 0});
        world_step(world, DT);
    }
    ck_assert_double_eq(body_draw_position(world, walker, 0.25).x, 10);
    ck_assert_double_eq_tol(body_draw_position(world, ball, 0.5).x, 15, 1e-9);
    body_set(world, ball, &def);
    ck_assert_double_eq(body_draw_position(world, ball, 0.5).x, 0);
    world_set_tick(world, 3);
    ck_assert_double_eq(body_draw_position(world, walker, 0.25).x, 16);
    scene_close(&scene);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_body_is_drawn_between_ticks_unless_it_stood_or_jumped);
    tcase_add_loop_test(tests, a_box_among_boxes_moves_as_if_in_small_parts, 0, 2);
    tcase_add_loop_test(tests, a_mover_never_ends_inside_or_beyond_a_solid, 0, 15);
    tcase_add_loop_test(tests, a_dynamic_body_never_ends_inside_or_beyond_a_solid, 0, 15);
}
