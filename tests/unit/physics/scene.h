/* Seeded random worlds, and slow, obvious geometry to check them with. */
#pragma once

#include "base/random.h"
#include "physics/physics.h"

#define DT (1.0 / 60)
#define MIB ((size_t)1 << 20)

typedef struct Scene {
    Arena *arena;
    World *world;
    Random random;
} Scene;

Scene scene_open(uint64_t seed, WorldDef def);

/* Checks that the world gives all its memory back. */
void scene_close(Scene *scene);

double between(Scene *scene, double least, double most);

/* A box or circle within `span` of `centre`, of a size from `least` to `most`, evenly by octave. */
BodyDef random_def(Scene *scene, Vec2 centre, double span, double least, double most);

/* How deep two shapes overlap; negative if they are apart. A circle may have no radius. */
double depth_between(const BodyDef *a, const BodyDef *b);

/* Whether `def` is clear of every body in the world. */
bool is_clear(World *world, const BodyDef *def);

/* Adds `count` dynamic bodies that overlap nothing, in the square from the origin to `side`. */
void scatter_bodies(Scene *scene, int count, double side, double speed);

/* A hash of every body's position and velocity, and of the unread events, which it reads. */
uint64_t world_digest(World *world);
