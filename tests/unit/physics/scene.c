#include "scene.h"

#include <check.h>
#include <string.h>

Scene scene_open(uint64_t seed, WorldDef def) {
    Arena *arena = arena_create(256 * MIB);
    return (Scene){
        .arena = arena, .world = world_create(arena, &def), .random = random_seeded(seed, 0)};
}

void scene_close(Scene *scene) {
    world_destroy(scene->world);
    ck_assert_uint_eq(arena_used(scene->arena), 0);
    arena_destroy(scene->arena);
}

double between(Scene *scene, double least, double most) {
    return least + (most - least) * random_unit(&scene->random);
}

/* Turns a box, or replaces it with points on the ellipse inside it, in either winding. */
static void slant(Scene *scene, BodyDef *def) {
    BodyExtras *extras = &scene->extras[scene->made % 8];
    Vec2 *points = scene->points[scene->made++ % 8];
    *extras = (BodyExtras){.points = points};
    def->angle = between(scene, -7, 7);
    def->extras = extras;
    if (between(scene, 0, 1) < 0.4) return;
    int count = 3 + (int)(pow(between(scene, 0, 1), 3) * (POINT_LIMIT - 2));
    double way = between(scene, 0, 1) < 0.5 ? -1 : 1;
    for (int i = 0; i < count; i++) {
        double angle = way * 2 * PI * (i + between(scene, 0, 0.4)) / count;
        points[i] = (Vec2){def->size.x * (0.1 + cos(angle) / 2), def->size.y * sin(angle) / 2};
    }
    extras->point_count = count;
    def->shape = SHAPE_POLYGON;
    def->size = (Vec2){0, 0};
}

BodyDef random_def(Scene *scene, Vec2 centre, double span, double least, double most) {
    BodyDef def = body_defaults(
        between(scene, 0, 1) < (scene->slanted ? 0.75 : 0.5) ? SHAPE_BOX : SHAPE_CIRCLE);
    def.position.x = centre.x + between(scene, -span, span);
    def.position.y = centre.y + between(scene, -span, span);
    def.size.x = least * pow(most / least, between(scene, 0, 1));
    if (def.shape == SHAPE_BOX) def.size.y = least * pow(most / least, between(scene, 0, 1));
    if (def.shape == SHAPE_CIRCLE) def.size.x /= 2;
    if (def.shape == SHAPE_BOX && scene->slanted && between(scene, 0, 1) < 0.75) slant(scene, &def);
    return def;
}

int corners_of(const BodyDef *def, Vec2 *corners) {
    const BodyExtras *extras = def_extras(def);
    Vec2 half = def->shape == SHAPE_BOX ? vec2_scale(def->size, 0.5) : (Vec2){0, 0};
    Vec2 box[] = {{-half.x, -half.y}, {half.x, -half.y}, half, {-half.x, half.y}};
    int count = def->shape == SHAPE_POLYGON ? extras->point_count : def->shape == SHAPE_BOX ? 4 : 1;
    double c = cos(def->angle), s = sin(def->angle);
    for (int i = 0; i < count; i++) {
        Vec2 out = def->shape == SHAPE_POLYGON ? extras->points[i] : box[i];
        out = (Vec2){out.x * c - out.y * s, out.x * s + out.y * c};
        corners[i] = vec2_add(def->position, vec2_add(half, out));
    }
    return count;
}

double gyration_of(const BodyDef *def, Vec2 *centre) {
    Vec2 corners[POINT_LIMIT], moment = {0, 0};
    int count = corners_of(def, corners);
    double area = 0, second_moment = 0;
    *centre = corners[0];
    if (count == 1) return def->size.x * def->size.x / 2;
    for (int i = 0; i < count; i++) {
        Vec2 a = vec2_sub(corners[i], *centre), b = vec2_sub(corners[(i + 1) % count], *centre);
        double piece = (a.x * b.y - a.y * b.x) / 2;
        area += piece;
        moment = vec2_add(moment, vec2_scale(vec2_add(a, b), piece / 3));
        second_moment += piece * (vec2_dot(a, a) + vec2_dot(a, b) + vec2_dot(b, b)) / 6;
    }
    moment = vec2_scale(moment, 1 / area);
    *centre = vec2_add(*centre, moment);
    return second_moment / area - vec2_dot(moment, moment);
}

static double distance_to(const Vec2 *a, int a_count, const Vec2 *b, int b_count) {
    double least = INFINITY;
    for (int j = 0; j < b_count; j++) {
        Vec2 edge = vec2_sub(b[(j + 1) % b_count], b[j]);
        for (int i = 0; i < a_count; i++) {
            Vec2 out = vec2_sub(a[i], b[j]);
            double along = b_count > 1 ? vec2_dot(out, edge) / vec2_dot(edge, edge) : 0;
            out = vec2_sub(out, vec2_scale(edge, along < 0 ? 0 : along > 1 ? 1 : along));
            if (vec2_dot(out, out) < least) least = vec2_dot(out, out);
        }
    }
    return sqrt(least);
}

double distance_between(const Vec2 *a, int a_count, const Vec2 *b, int b_count) {
    return fmin(distance_to(a, a_count, b, b_count), distance_to(b, b_count, a, a_count));
}

/* The least by which `b` reaches past an edge of `a`. */
static double reach_into(const Vec2 *a, int a_count, const Vec2 *b, int b_count) {
    double least = INFINITY;
    for (int i = 0; i < a_count && a_count > 1 && least > 0; i++) {
        Vec2 edge = vec2_sub(a[(i + 1) % a_count], a[i]), inward = {-edge.y, edge.x};
        double sign = copysign(1, vec2_dot(inward, vec2_sub(a[(i + 2) % a_count], a[i])));
        double most = -INFINITY;
        for (int j = 0; j < b_count; j++) {
            double reach = sign * vec2_dot(inward, vec2_sub(b[j], a[i]));
            if (reach > most) most = reach;
        }
        least = fmin(least, most / vec2_length(edge));
    }
    return least;
}

static double depth_of_outlines(const BodyDef *a, const BodyDef *b) {
    Vec2 first[POINT_LIMIT], second[POINT_LIMIT];
    int n = corners_of(a, first), m = corners_of(b, second);
    double radii = (n == 1 ? a->size.x : 0) + (m == 1 ? b->size.x : 0);
    double depth = fmin(reach_into(first, n, second, m), reach_into(second, m, first, n));
    return radii + (depth > 0 && n + m > 2 ? depth : -distance_between(first, n, second, m));
}

bool are_far_apart(const BodyDef *a, const BodyDef *b, Vec2 delta) {
    const BodyDef *both[] = {a, b};
    double reach = 1;
    for (int i = 0; i < 2; i++) {
        const BodyExtras *extras = def_extras(both[i]);
        double most = 1.3 * vec2_length(both[i]->size);
        for (int j = 0; j < extras->point_count; j++)
            most = fmax(most, vec2_length(extras->points[j]));
        reach += most;
    }
    Vec2 path[] = {a->position, vec2_add(a->position, delta)};
    return distance_to(&b->position, 1, path, delta.x != 0 || delta.y != 0 ? 2 : 1) > reach;
}

static bool is_slanted(const BodyDef *def) {
    return def->shape == SHAPE_POLYGON || def->angle != 0;
}

double depth_between(const BodyDef *a, const BodyDef *b) {
    if (is_slanted(a) || is_slanted(b)) return depth_of_outlines(a, b);
    Vec2 size_a = a->shape == SHAPE_BOX ? a->size : (Vec2){0, 0};
    Vec2 size_b = b->shape == SHAPE_BOX ? b->size : (Vec2){0, 0};
    Vec2 apart = vec2_sub(a->position, b->position);
    double x = fmax(apart.x - size_b.x, -apart.x - size_a.x);
    double y = fmax(apart.y - size_b.y, -apart.y - size_a.y);
    double radii = (a->size.x - size_a.x) + (b->size.x - size_b.x);
    return radii - (x > 0 && y > 0 ? sqrt(x * x + y * y) : fmax(x, y));
}

bool is_deeper_than(const BodyDef *a, const BodyDef *b, double depth) {
    return !are_far_apart(a, b, (Vec2){0, 0}) && depth_between(a, b) > depth;
}

bool is_clear(World *world, const BodyDef *def) {
    BodyList list = world_bodies(world);
    for (uint32_t i = 0; i < list.count; i++) {
        if (is_deeper_than(def, body_def(world, list.ids[i]), 0)) return false;
    }
    return true;
}

void scatter_bodies(Scene *scene, int count, double side, double speed) {
    while (count > 0) {
        BodyDef def = random_def(scene, (Vec2){side / 2, side / 2}, side / 2 - 40, 4, 40);
        if (!is_clear(scene->world, &def)) continue;
        def.type = BODY_DYNAMIC;
        def.velocity.x = between(scene, -speed, speed);
        def.velocity.y = between(scene, -speed, speed);
        def.mass = between(scene, 0.5, 5);
        def.restitution = fmin(fmax(between(scene, -0.5, 1.2), 0), 1);
        def.friction = fmax(between(scene, -0.5, 0.8), 0);
        BodyExtras extras = *def_extras(&def);
        def.rotates = scene->rotating && between(scene, 0, 1) < 0.8;
        if (def.rotates) def.spin = between(scene, -speed, speed) / 40;
        if (def.rotates && count % 4 == 0) extras.rolling_friction = 0.1;
        def.extras = &extras;
        body_create(scene->world, &def);
        count--;
    }
}

static void mix(uint64_t *digest, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    *digest = (*digest ^ bits ^ bits >> 32) * 0x100000001b3U;
}

uint64_t world_digest(World *world) {
    uint64_t digest = 1;
    BodyList list = world_bodies(world);
    for (uint32_t i = 0; i < list.count; i++) {
        const BodyDef *def = body_def(world, list.ids[i]);
        double values[] = {def->position.x, def->position.y, def->velocity.x,
                           def->velocity.y, def->angle,      def->spin};
        for (int j = 0; j < 6; j++) mix(&digest, values[j]);
    }
    for (uint32_t i = 0, count = world_count_events(world); i < count; i++) {
        ContactEvent event = world_event(world, i);
        double values[] = {event.a, event.b, event.point.x, event.nx, event.speed, event.begins};
        for (int j = 0; j < 6; j++) mix(&digest, values[j]);
    }
    world_clear_events(world);
    return digest;
}
