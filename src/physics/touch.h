/* The pairs of bodies that have had a begin event and await their end: solids that press on each
 * other, and sensors with what is in them. A pair is found by its ids, or from either body. Its
 * index is good until it ends. Zero is an empty set. */
#pragma once

#include "physics/hash.h"
#include "physics/physics.h"

typedef struct Touch {
    BodyId bodies[2]; /* The lower id first. */
    uint32_t chain;   /* The next in its bucket, or of the free ones. */
    uint32_t seen;    /* The last step that found it still touching. */
    float push, grip; /* The normal and tangent impulses that the next step starts from. */
    uint32_t previous[2], next[2]; /* Among each body's touches. */
    uint32_t live_index;           /* In `Touches.live`, or NO_INDEX. */
} Touch;

typedef struct Touches {
    ARRAY(Touch) all;
    IndexList buckets;   /* As many as a power of two. */
    IndexList live;      /* The solid pairs that the next step must confirm. Room for all. */
    uint32_t first_free; /* Counting from 1. */
} Touches;

static inline uint32_t *touch_bucket(const Touches *touches, BodyId low, BodyId high) {
    uint64_t mixed = ((uint64_t)low << 32 | high) * 0x9e3779b97f4a7c15U;
    return &touches->buckets.items[(mixed >> 32) * touches->buckets.count >> 32];
}

/* NO_INDEX if they are not touching. */
static inline uint32_t touch_find(const Touches *touches, BodyId a, BodyId b) {
    if (!touches->buckets.count) return NO_INDEX;
    BodyId low = a < b ? a : b, high = a < b ? b : a;
    uint32_t index = *touch_bucket(touches, low, high);
    while (index != NO_INDEX) {
        const Touch *touch = &touches->all.items[index];
        if (touch->bodies[0] == low && touch->bodies[1] == high) break;
        index = touch->chain;
    }
    return index;
}

/* The touch of `id` after this one, or NO_INDEX. */
static inline uint32_t touch_next(const Touch *touch, BodyId id) {
    return touch->next[touch->bodies[1] == id];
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
