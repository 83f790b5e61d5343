/* The pairs of bodies that have had a begin event and await their end: solids that press on each
 * other, and sensors with what is in them. A pair is found by its ids, or from either body. Its
 * index is good until it ends. Zero is an empty set. */
#pragma once

#include "physics/hash.h"
#include "physics/physics.h"

typedef struct Touch {
    BodyId bodies[2];
    uint32_t chain;   /* The next in its bucket, or of the free ones. */
    uint32_t seen;    /* The last step that found it still touching. */
    float push, grip; /* The normal and tangent impulses that the next step starts from. */
    float twist; /* Likewise, the torque on the first body, for each unit of push: see batch.c. */
} Touch;

/* The part of a touch that a step seldom needs. */
typedef struct TouchLinks {
    uint32_t previous[2], next[2]; /* Among each body's touches. */
    uint32_t live_index;           /* In `Touches.live`, or NO_INDEX. */
} TouchLinks;

typedef struct Touches {
    ARRAY(Touch) all;
    ARRAY(TouchLinks) links;
    IndexList buckets;
    IndexList live;      /* The solid pairs that the next step must confirm. Room for all. */
    uint32_t first_free; /* Counting from 1. */
} Touches;

/* The same whichever way round the ids are. */
static inline uint32_t touch_bucket(const Touches *touches, BodyId a, BodyId b) {
    uint64_t mixed = ((uint64_t)(a ^ b) << 32 | (a + b)) * 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ mixed >> 32) * 0xbf58476d1ce4e5b9U;
    return (uint32_t)((mixed >> 32) * touches->buckets.count >> 32);
}

static inline bool touch_joins(const Touch *touch, BodyId a, BodyId b) {
    BodyId first = touch->bodies[0];
    return ((first ^ touch->bodies[1]) == (a ^ b)) & ((first == a) | (first == b));
}

/* NO_INDEX if they are not touching. */
uint32_t touch_find(const Touches *touches, BodyId a, BodyId b);

/* The touch of `id` after this one, or NO_INDEX. */
static inline uint32_t touch_next(const Touches *touches, uint32_t index, BodyId id) {
    return touches->links.items[index].next[touches->all.items[index].bodies[1] == id];
}

static inline BodyId touch_other(const Touch *touch, BodyId id) {
    return touch->bodies[touch->bodies[0] == id];
}

/* Adds a pair, without an event. NO_INDEX if there is no memory. */
uint32_t touch_add(World *world, BodyId a, BodyId b);

/* Removes a pair, with its end event. */
void touch_end(World *world, uint32_t index);
void touch_set_live(Touches *touches, uint32_t index, bool live);
void touches_free(Touches *touches, Pool *pool);
