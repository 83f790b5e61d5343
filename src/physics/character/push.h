/* One straight push by a platform: how it shoves a body, and the row of bodies beyond that one. */
#pragma once

#include "physics/character/pairs.h"
#include "physics/collision/distance.h"

typedef struct Push {
    World *world;
    BodyId platform;
    Vec2 direction; /* Along one axis, unless the platform turns. */
    double length;
    bool turns;
} Push;

/* How far along the push the body `pusher` goes before it meets the body `id`, or INFINITY if it
 * does not within `length`. It never meets what it is deep inside. */
double push_room_before(const Push *push, BodyId pusher, BodyId id, double length);

/* Moves a body `length` along the push, over any surface whose angle to that direction has at least
 * this cosine. False if something stops it. */
bool push_slide(const Push *push, BodyId id, double length, double cosine);

/* Clears a body out of the platform's way by `length`. A kinematic body is moved, after those that
 * are in its own way. A dynamic one is left for the solver, which gives it the platform's speed.
 * False if the body is crushed. */
bool push_shove(const Push *push, BodyId id, double length);

/* Call it between pushes. Until then, bodies that could not be shoved are not tried again. */
void push_forget_jams(World *world);

/* Puts `World.found`, from `first` on, in order of how far ahead they are, the farthest first, and
 * without repeats. */
void push_sort_front_first(const Push *push, uint32_t first);

/* Whether solids of the two bodies overlap. */
bool bodies_overlap(const World *world, BodyId a, BodyId b);
