/* Polygons and turning bodies, against slow and obvious geometry and the laws of motion. */
#include "physics/collision/distance.h"
#include "physics/collision/manifold.h"
#include "physics/scene.h"
#include "physics/state.h"
#include "suite.h"

START_TEST(the_axis_of_an_angle_is_its_cosine_and_sine) {
    Scene scene = scene_open(1, (WorldDef){0});
    for (int i = 0; i < 2000; i++) {
        double angle = between(&scene, -1, 1) * pow(10, i % 5);
        ck_assert_double_eq_tol(rotation_at(angle).x, cos(angle), 4e-16 * (1 + fabs(angle)));
        ck_assert_double_eq_tol(rotation_at(angle).y, sin(angle), 4e-16 * (1 + fabs(angle)));
    }
    ck_assert(rotation_at(PI / 2).x == 0 && rotation_at(-PI).y == 0 && rotation_at(-PI).x == -1);
    scene_close(&scene);
}
END_TEST

/* By counting the edges that a ray to the right crosses. */
static bool holds(const Vec2 *corners, int count, Vec2 point) {
    bool inside = false;
    for (int i = 0; i < count; i++) {
        Vec2 a = corners[i], b = corners[(i + 1) % count];
        if ((a.y > point.y) == (b.y > point.y)) continue;
        inside ^= point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y);
    }
    return inside;
}

static bool parts(Vec2 from, Vec2 to, Vec2 a, Vec2 b) {
    Vec2 way = vec2_sub(to, from);
    return vec2_cross(way, vec2_sub(a, from)) * vec2_cross(way, vec2_sub(b, from)) < 0;
}

/* Whether edges cross or one is in the other, with `a` moved by `offset`. It uses no axes. */
static bool intersect(BodyDef a, Vec2 offset, const BodyDef *b) {
    Vec2 first[POINT_LIMIT], second[POINT_LIMIT];
    a.position = vec2_add(a.position, offset);
    int n = corners_of(&a, first), m = corners_of(b, second);
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j++) {
            Vec2 p = first[i], q = first[(i + 1) % n], r = second[j], s = second[(j + 1) % m];
            if (parts(p, q, r, s) && parts(r, s, p, q)) return true;
        }
    }
    return holds(first, n, second[0]) || holds(second, m, first[0]);
}

static BodyDef random_polygon(Scene *scene) {
    for (;;) {
        BodyDef def = random_def(scene, (Vec2){1000, -300}, 15, 8, 60);
        if (def.extras) return def;
    }
}

/* The depth is the shortest way out: that far along the normal is out, and no nearer place is. */
static void check_depth(const BodyDef *a, const BodyDef *b, Separation gap) {
    ck_assert(!intersect(*a, vec2_scale(gap.normal, 1e-6 - gap.distance), b));
    for (int i = 0; i < 24; i++) {
        Vec2 way = vec2_turned(gap.normal, (Vec2){cos(i * PI / 12), sin(i * PI / 12)});
        if (!intersect(*a, vec2_scale(way, -gap.distance * 0.9999), b)) ck_abort_msg("%d", i);
    }
}

static double distance_to_outline(const BodyDef *def, Vec2 point) {
    Vec2 corners[POINT_LIMIT];
    return distance_between(&point, 1, corners, corners_of(def, corners));
}

START_TEST(the_separating_axis_test_agrees_with_brute_force) {
    Scene scene = scene_open(2, (WorldDef){0});
    scene.slanted = true;
    int overlaps = 0, pairs_of_points = 0;
    for (int round = 0; round < 1000; round++) {
        BodyDef a = random_polygon(&scene);
        BodyId first = body_create(scene.world, &a);
        BodyDef b = random_polygon(&scene);
        BodyId second = body_create(scene.world, &b);
        Convex p = body_first_shape(scene.world, body_at(scene.world, first))->convex;
        Convex q = body_first_shape(scene.world, body_at(scene.world, second))->convex;
        if (!p.hull || !q.hull) ck_abort();
        Separation gap = convex_separation(p, q);
        Manifold manifold;
        manifold_find(&(Outline){*p.hull, p.core.min, 0}, &(Outline){*q.hull, q.core.min, 0}, 0,
                      &manifold);
        bool overlap = intersect(a, (Vec2){0, 0}, &b);
        ck_assert(overlap == (gap.distance < 0) && overlap == (manifold.separation < 0));
        if (overlap) {
            check_depth(&a, &b, gap);
            check_depth(&a, &b, (Separation){manifold.separation, manifold.normal});
            ck_assert(manifold.count > 0);
        } else {
            Vec2 ours[POINT_LIMIT], theirs[POINT_LIMIT];
            int n = corners_of(&a, ours), m = corners_of(&b, theirs);
            ck_assert_double_eq_tol(gap.distance, distance_between(ours, n, theirs, m), 1e-9);
        }
        for (int i = 0; i < 2 && manifold.count == 2; i++) {
            Vec2 on_b = vec2_sub(manifold.points[i], vec2_scale(manifold.normal, manifold.gaps[i]));
            ck_assert_double_lt(distance_to_outline(&a, manifold.points[i]), 1e-9);
            ck_assert_double_lt(distance_to_outline(&b, on_b), 1e-9);
        }
        overlaps += overlap;
        pairs_of_points += manifold.count == 2;
    }
    ck_assert(overlaps > 300 && overlaps < 800 && pairs_of_points > 700);
    scene_close(&scene);
}
END_TEST

/* About the origin. */
static double angular_momentum_of(World *world) {
    BodyList all = world_bodies(world);
    double sum = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        const BodyDef *def = body_def(world, all.ids[i]);
        Vec2 centre;
        double unit_inertia = gyration_of(def, &centre);
        sum += def->mass * (vec2_cross(centre, def->velocity) + unit_inertia * def->spin);
    }
    return sum;
}

/* Two bodies of any shapes, one thrown at the other. The error is measured against the angular
 * momentum that their blow would have at an arm of 10 px. */
START_TEST(angular_momentum_is_conserved_in_a_free_collision) {
    int collisions = 0;
    double worst = 0;
    for (unsigned round = 0; round < 150; round++) {
        Scene scene = scene_open(1000 * (unsigned)_i + round, (WorldDef){0});
        scene.slanted = true;
        double speed = 100 * pow(3, _i);
        BodyId struck = NO_BODY;
        for (int i = 0; i < 2; i++) {
            BodyDef def = random_def(&scene, (Vec2){i ? 0 : -80, 0}, 8, 15, 40);
            def.spin = between(&scene, -5, 5);
            def.type = BODY_DYNAMIC;
            def.rotates = true;
            def.velocity.x = i ? 0 : speed;
            def.mass = between(&scene, 0.5, 3);
            def.restitution = round % 3 / 2.0;
            def.friction = round % 2 * 0.6;
            struck = body_create(scene.world, &def);
        }
        double before = angular_momentum_of(scene.world);
        for (int tick = 0; tick < 120; tick++) world_step(scene.world, DT);
        const BodyDef *def = body_def(scene.world, struck);
        double error = fabs(angular_momentum_of(scene.world) - before);
        worst = fmax(worst, error / (def->mass * speed * 10));
        collisions += def->velocity.x != 0;
        scene_close(&scene);
    }
    ck_assert_double_lt(worst, 1e-4);
    ck_assert_int_gt(collisions, 125);
}
END_TEST

typedef struct Sight {
    int count;
    Vec2 point, normal;
} Sight;

static void see_body(void *context, BodyId id) {
    ((Sight *)context)->count += (int)id;
}

static void see_contact(void *context, Vec2 point, Vec2 normal) {
    *(Sight *)context = (Sight){((Sight *)context)->count + 1, point, normal};
}

/* Counts the cells that hold the sight's point. */
static void see_cell(void *context, Vec2 position, Vec2 size) {
    Sight *sight = context;
    sight->count +=
        aabb_meets((Aabb){position, vec2_add(position, size)}, (Aabb){sight->point, sight->point});
}

START_TEST(a_world_can_be_looked_at) {
    Scene scene = scene_open(0, (WorldDef){.gravity = {0, 980}, .sleep = true});
    World *world = scene.world;
    BodyDef def = body_defaults(SHAPE_BOX);
    def.type = BODY_KINEMATIC;
    /* Cells of every size have an edge at y = 0, so the two bodies' cells do not overlap. */
    def.position = (Vec2){1, 1};
    def.size = (Vec2){200, 20};
    BodyId ground = body_create(world, &def);
    def.type = BODY_DYNAMIC;
    def.position = (Vec2){51, -39};
    def.size = (Vec2){20, 40};
    BodyId crate = body_create(world, &def);
    for (uint32_t tick = 1; tick <= 60; tick++) {
        world_set_tick(world, tick);
        world_step(world, DT);
        Sight bodies = {0}, contacts = {0}, cells = {0, def.position, {0, 0}}, far = cells;
        world_visit_bodies(world, see_body, &bodies);
        world_visit_contacts(world, see_contact, &contacts);
        world_visit_cells(world, (Vec2){0, -100}, (Vec2){99, 62}, see_cell, &cells);
        world_visit_cells(world, (Vec2){999, 0}, (Vec2){99, 99}, see_cell, &far);
        ck_assert(bodies.count == (int)(ground + crate) && cells.count == 1 && far.count == 0);
        ck_assert(contacts.count == 1 && contacts.normal.y == 1 && contacts.point.x == 61);
        ck_assert(!body_was_moved(world, ground, tick) && !body_was_moved(world, crate, tick));
    }
    ck_assert(body_is_asleep(world, crate));
    body_push(world, ground, (Vec2){0, 50}, PI);
    ck_assert(body_was_moved(world, ground, 60) && !body_was_moved(world, ground, 61));
    Vec2 corners[POINT_LIMIT];
    ck_assert_int_eq(body_outline(world, ground, 0.5, corners), 4);
    ck_assert_double_eq_tol(body_draw_angle(world, ground, 0.5), PI / 2, 1e-5);
    ck_assert_double_lt(vec2_length(vec2_sub(corners[0], (Vec2){111, -64})), 1e-3);
    scene_close(&scene);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_axis_of_an_angle_is_its_cosine_and_sine);
    tcase_add_test(tests, the_separating_axis_test_agrees_with_brute_force);
    tcase_add_loop_test(tests, angular_momentum_is_conserved_in_a_free_collision, 0, 3);
    tcase_add_test(tests, a_world_can_be_looked_at);
}
