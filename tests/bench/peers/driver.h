/* What each peer's driver gives to driver.c, which reads a scene and times it. Units are pixels and
 * seconds, y points down, and every body has a mass of 1. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Scene {
    double settle, ticks, sleep, gravity, restitution, friction, rotates;
} Scene;

/* A circle if it has a radius, and otherwise a box. x, y is its centre. */
typedef struct Thing {
    double dynamic, x, y, w, h, r, vx, vy, angle;
} Thing;

/* `variant` is the driver's argument, or "". */
void peer_begin(const Scene *scene, const char *variant);
void peer_add(const Scene *scene, const Thing *thing, int index);
void peer_step(double dt);

/* Fills in the place, velocity and angle of the thing that was added as `index`. */
void peer_read(int index, Thing *thing);

#define THING_LIMIT 200000

#ifdef __cplusplus
}
#endif
