#include "scene.h"

#include <check.h>
#include <string.h>

Scene scene_open(uint64_t seed, WorldDef def) {
    Arena *arena = arena_create(256 * MIB);
    return (Scene){arena, world_create(arena, &def), random_seeded(seed, 0)};
}

void scene_close(Scene *scene) {
    world_destroy(scene->world);
    ck_assert_uint_eq(arena_used(scene->arena), 0);
    arena_destroy(scene->arena);
}

double between(Scene *scene, double least, double most) {
    return least + (most - least) * random_unit(&scene->random);
}

BodyDef random_def(Scene *scene, Vec2 centre, double span, double least, double most) {
    BodyDef def = body_defaults(between(scene, 0, 1) < 0.5 ? SHAPE_BOX : SHAPE_CIRCLE);
    def.position.x = centre.x + between(scene, -span, span);
    def.position.y = centre.y + between(scene, -span, span);
    def.size.x = least * pow(most / least, between(scene, 0, 1));
    if (def.shape == SHAPE_BOX) def.size.y = least * pow(most / least, between(scene, 0, 1));
    if (def.shape == SHAPE_CIRCLE) def.size.x /= 2;
    return def;
}

double depth_between(const BodyDef *a, const BodyDef *b) {
    Vec2 size_a = a->shape == SHAPE_BOX ? a->size : (Vec2){0, 0};
    Vec2 size_b = b->shape == SHAPE_BOX ? b->size : (Vec2){0, 0};
    Vec2 apart = vec2_sub(a->position, b->position);
    double x = fmax(apart.x - size_b.x, -apart.x - size_a.x);
    double y = fmax(apart.y - size_b.y, -apart.y - size_a.y);
    double radii = (a->size.x - size_a.x) + (b->size.x - size_b.x);
    return radii - (x > 0 && y > 0 ? sqrt(x * x + y * y) : fmax(x, y));
}

bool is_clear(World *world, const BodyDef *def) {
    BodyList list = world_bodies(world);
    for (uint32_t i = 0; i < list.count; i++) {
        if (depth_between(def, body_def(world, list.ids[i])) > 0) return false;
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
        double values[] = {def->position.x, def->position.y, def->velocity.x, def->velocity.y};
        for (int j = 0; j < 4; j++) mix(&digest, values[j]);
    }
    for (uint32_t i = 0, count = world_count_events(world); i < count; i++) {
        ContactEvent event = world_event(world, i);
        double values[] = {event.a, event.b, event.point.x, event.nx, event.speed, event.begins};
        for (int j = 0; j < 6; j++) mix(&digest, values[j]);
    }
    world_clear_events(world);
    return digest;
}
