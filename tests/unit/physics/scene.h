/* Seeded random worlds, and slow, obvious geometry to check them with. */
#pragma once

#include "core/random.h"
#include "physics/physics.h"

#define DT (1.0 / 60)
#define MIB ((size_t)1 << 20)

typedef struct Scene {
    Arena *arena;
    World *world;
    Random random;
    bool slanted;  /* Whether its random shapes include polygons and turned boxes. */
    bool rotating; /* Whether most of those that it scatters rotate. */
    unsigned made; /* The latest few of those keep their extras here. */
    BodyExtras extras[8];
    Vec2 points[8][POINT_LIMIT];
} Scene;

Scene scene_open(uint64_t seed, WorldDef def);

/* Checks that the world gives all its memory back. */
void scene_close(Scene *scene);

double between(Scene *scene, double least, double most);

/* A shape within `span` of `centre`, of a size from `least` to `most`, evenly by octave. */
BodyDef random_def(Scene *scene, Vec2 centre, double span, double least, double most);

/* Writes the corners of a shape, or a circle's centre, and returns how many there are. */
int corners_of(const BodyDef *def, Vec2 *corners);

/* A solid shape's moment of inertia for each unit of mass, and its centre of mass. */
double gyration_of(const BodyDef *def, Vec2 *centre);

/* The least distance from a corner of one outline to an edge of the other. */
double distance_between(const Vec2 *a, int a_count, const Vec2 *b, int b_count);

/* How deep two shapes overlap; negative if they are apart. A circle may have no radius. */
double depth_between(const BodyDef *a, const BodyDef *b);

/* A quick way to be sure that `a`, on the path `delta`, does not meet `b`. */
bool are_far_apart(const BodyDef *a, const BodyDef *b, Vec2 delta);

/* `depth` is not negative. */
bool is_deeper_than(const BodyDef *a, const BodyDef *b, double depth);

/* Whether `def` is clear of every body in the world. */
bool is_clear(World *world, const BodyDef *def);

/* Adds `count` dynamic bodies that overlap nothing, in the square from the origin to `side`. */
void scatter_bodies(Scene *scene, int count, double side, double speed);

/* A hash of every body's position and velocity, and of the unread events, which it reads. */
uint64_t world_digest(World *world);
