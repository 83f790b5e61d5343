/* A large world gives the same bits on any number of threads and any instruction set. CI also runs
 * this suite under ThreadSanitizer. */
#include "physics/dynamics/validate.h"
#include "physics/scene.h"
#include "suite.h"

#define COLUMNS 80
#define ROWS 42
#define PITCH 10
#define TICKS 24

static BodyId add_body(Scene *scene, ShapeKind shape, Vec2 centre) {
    static const Vec2 pentagon[] = {{0, -5.5}, {5.5, -1}, {3, 5.5}, {-3, 5.5}, {-5.5, -1}};
    BodyExtras extras = {.points = pentagon, .point_count = 5};
    BodyDef def = body_defaults(shape);
    def.type = BODY_DYNAMIC;
    def.rotates = true;
    def.position = centre;
    def.size = shape == SHAPE_CIRCLE ? (Vec2){5, 0} : (Vec2){10, shape == SHAPE_BOX ? 10 : 8};
    if (shape == SHAPE_BOX || shape == SHAPE_CAPSULE)
        def.position = vec2_sub(centre, vec2_scale(def.size, 0.5));
    if (shape == SHAPE_POLYGON) def.extras = &extras;
    def.velocity = (Vec2){between(scene, -60, 60), between(scene, -60, 60)};
    def.mass = between(scene, 1, 3);
    def.friction = between(scene, 0, 0.6);
    def.restitution = between(scene, 0, 1) < 0.2 ? 0.5 : 0;
    return body_create(scene->world, &def);
}

/* Joins two bodies by each kind of joint in turn. A gear joins the last hinge and slider. */
static void add_joint(World *world, BodyId a, BodyId b, Vec2 at, JointId *last, int number) {
    JointKind kind = (JointKind)(number % JOINT_KIND_COUNT);
    JointDef def = joint_defaults(world, kind, kind == JOINT_GEAR ? NO_BODY : a,
                                  kind == JOINT_GEAR || kind == JOINT_GRAB ? NO_BODY : b);
    bool has_length =
        kind == JOINT_ROD || kind == JOINT_ROPE || kind == JOINT_SPRING || kind == JOINT_PULLEY;
    def.anchor_a = at;
    def.anchor_b = (Vec2){at.x - (has_length ? PITCH : 0), at.y};
    def.ground_a = def.ground_b = (Vec2){at.x, at.y - 100};
    def.length = joint_natural_length(&def);
    def.joint_a = last[JOINT_HINGE];
    def.joint_b = last[JOINT_SLIDER];
    def.min = -1;
    def.motor_speed = 2;
    def.max_force = 5000;
    if (number % 7 == 0) def.break_force = 3000;
    last[kind] = joint_create(world, &def);
}

/* One heap that is large enough to be cut into strips, and small groups that fall towards it. */
static void build(Scene *scene) {
    static const ShapeKind shapes[] = {SHAPE_BOX, SHAPE_CIRCLE, SHAPE_CAPSULE, SHAPE_POLYGON};
    JointId last[JOINT_KIND_COUNT] = {0};
    BodyId previous = NO_BODY;
    for (int i = 0, joints = 0; i < COLUMNS * (ROWS + 16); i++) {
        int row = i / COLUMNS, column = i % COLUMNS;
        if (row >= ROWS && column % 4 == 3) continue;
        Vec2 at = {40 + column * PITCH,
                   995 - row * PITCH - (row >= ROWS ? row - ROWS + 1 : 0) * 20};
        BodyId id = add_body(scene, shapes[random_up_to(&scene->random, 3)], at);
        if (column % 4 == 1 && row % 3 == 0)
            add_joint(scene->world, id, previous, at, last, joints++);
        previous = id;
    }
}

static uint64_t play(int threads, VectorPath path) {
    Scene scene = scene_open(7, (WorldDef){{0, 980}, {0, 0}, {880, 1000}, true, true});
    if (!world_use_path(scene.world, path)) world_use_path(scene.world, PATH_BASELINE);
    physics_use_threads(threads);
    build(&scene);
    BodyDef def = body_defaults(SHAPE_BOX);
    def.type = BODY_KINEMATIC;
    def.position = (Vec2){10, 800};
    def.size = (Vec2){20, 190};
    BodyId paddle = body_create(scene.world, &def);
    uint64_t digest = 0;
    uint32_t events = 0;
    for (uint32_t tick = 1; tick <= TICKS; tick++) {
        world_set_tick(scene.world, tick);
        body_move(scene.world, paddle, (Vec2){1, 0});
        world_step(scene.world, DT);
        events += world_count_events(scene.world);
        digest = digest * 31 + world_digest(scene.world);
    }
    ck_assert_uint_gt(events, (uintmax_t)COLUMNS * ROWS);
    ck_assert(dynamics_are_valid(scene.world));
    physics_use_threads(1);
    scene_close(&scene);
    return digest;
}

START_TEST(threads_and_instruction_sets_give_the_same_bits) {
    uint64_t expected = play(1, PATH_AVX512);
    ck_assert_uint_eq(play(2, PATH_AVX2), expected);
    ck_assert_uint_eq(play(3, PATH_BASELINE), expected);
    ck_assert_uint_eq(play(7, PATH_AVX512), expected);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, threads_and_instruction_sets_give_the_same_bits);
}
