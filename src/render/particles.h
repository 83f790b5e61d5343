/* Simulates the particles of one emitter. Units are pixels, seconds and radians.
 *
 * A Particles is one block of memory with no pointers, which its caller allocates, so it can live
 * in the game's arena and be rewound with it. It has its own random numbers. The settings are
 * passed to each call and never kept, so a change in them applies at once: to the forces, colours
 * and sizes of all particles, and to the rest for those born later. */
#pragma once

#include "core/random.h"
#include "render/effects.h"

#define MOST_PARTICLES 1000000
#define CURVE_MOST_POINTS 16

/* Each particle gets its own value, at random from `min` to `max`. */
typedef struct Range {
    float min, max;
} Range;

/* Values that are evenly spaced over a particle's life, and interpolated between. */
typedef struct SizeCurve {
    int count;
    float points[CURVE_MOST_POINTS];
} SizeCurve;

typedef struct ColorCurve {
    int count;
    Color points[CURVE_MOST_POINTS];
} ColorCurve;

typedef struct EmitterSettings {
    Vec2 position;
    double rate; /* Births a second. */
    int limit;   /* While this many are alive, none is born. */

    /* Particles are born anywhere in a box about the position, plus anywhere in a disc. */
    double width, height, radius;
    double direction, spread; /* The middle of the fan in which they leave, and its whole angle. */
    Range lifetime, speed, angle, spin;

    Vec2 gravity;
    double drag; /* Speed falls by a factor of e in 1 / drag seconds. */
    double radial,
        tangential; /* Accelerations: away from the birthplace, and clockwise about it. */

    SizeCurve sizes;       /* Each curve has at least one point. */
    double size_variation; /* A particle is smaller by a random share, up to this. */
    ColorCurve colors;
    Color tint;
    bool face_motion;  /* The direction of its velocity is added to its angle. */
    int frame_count;   /* At least 1. */
    bool random_frame; /* It keeps one frame. Otherwise the frames play once over its life. */
} EmitterSettings;

typedef struct Particle {
    float x, y, vx, vy;
    float age;   /* From 0 at birth to 1 at death. */
    float aging; /* 1 / lifetime */
    float angle, spin;
    float roll; /* A random number from 0 to 1, for its size and frame. */
    float birth_x, birth_y;
} Particle;

typedef struct Particles {
    Random random;
    Vec2 anchor;        /* Positions are relative to it, so that floats do far from the origin. */
    Vec2 last_position; /* The emitter's, at the last update. */
    bool has_updated;
    int64_t last_tick; /* For the caller: when it last updated them, and by how long. */
    double last_dt;
    double owed; /* The fraction of a birth that has built up. */
    uint32_t count, capacity;
    Particle all[]; /* The oldest first. */
} Particles;

static inline size_t particles_size(uint32_t capacity) {
    return sizeof(Particles) + capacity * sizeof(Particle);
}

/* Gives birth to `count` particles at `position`, or to as many as the limit and capacity allow. */
void particles_emit(Particles *particles, const EmitterSettings *settings, uint32_t count,
                    Vec2 position);

/* Moves and ages the particles. Those that `rate` brings are born evenly over the time, and along
 * the way that the emitter has moved, so that a fast one leaves an unbroken trail. */
void particles_update(Particles *particles, const EmitterSettings *settings, double dt);

/* Fills in one sprite for each particle, relative to the anchor. They are placed where they were
 * `lag` seconds ago, for a frame that falls between two ticks. */
void particles_to_sprites(const Particles *particles, const EmitterSettings *settings, float lag,
                          ParticleSprite *sprites);
