/* The pairs of bodies that have had a begin event and await their end: solids that press on each
 * other, and sensors with what is in them. A pair is found by its ids, or from either body. Its
 * index is good until it ends. Zero is an empty set. */
#pragma once

#include "physics/collision/hash.h"
#include "physics/physics.h"

typedef struct Contact {
    BodyId bodies[2];
    uint32_t chain; /* The next in its bucket, or of the free ones. */
    uint32_t seen;  /* The last step that found it still touching. */
    float normal_impulse,
        tangent_impulse;   /* The normal and tangent impulses that the next step starts from. */
    float rolling_impulse; /* Likewise, the torque on the first body, for each unit of push: see
                              constraint_graph.c. */
} Contact;

/* The part of a touch that a step seldom needs. */
typedef struct ContactLinks {
    uint32_t previous[2], next[2]; /* Among each body's touches. */
    uint32_t live_index;           /* In `Contacts.live`, or NO_INDEX. */
} ContactLinks;

typedef struct Contacts {
    ARRAY(Contact) all;
    ARRAY(ContactLinks) links;
    IndexList buckets;
    IndexList live;      /* The solid pairs that the next step must confirm. Room for all. */
    uint32_t first_free; /* Counting from 1. */
} Contacts;

/* The same whichever way round the ids are. */
static inline uint32_t contact_bucket(const Contacts *touches, BodyId a, BodyId b) {
    uint64_t mixed = ((uint64_t)(a ^ b) << 32 | (a + b)) * 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ mixed >> 32) * 0xbf58476d1ce4e5b9U;
    return (uint32_t)((mixed >> 32) * touches->buckets.count >> 32);
}

static inline bool contact_joins(const Contact *touch, BodyId a, BodyId b) {
    BodyId first = touch->bodies[0];
    return ((first ^ touch->bodies[1]) == (a ^ b)) & ((first == a) | (first == b));
}

/* NO_INDEX if they are not touching. */
uint32_t contact_find(const Contacts *touches, BodyId a, BodyId b);

/* The touch of `id` after this one, or NO_INDEX. */
static inline uint32_t contact_next(const Contacts *touches, uint32_t index, BodyId id) {
    return touches->links.items[index].next[touches->all.items[index].bodies[1] == id];
}

static inline BodyId contact_other(const Contact *touch, BodyId id) {
    return touch->bodies[touch->bodies[0] == id];
}

/* Takes a free contact for a pair, unlinked from its bodies. NO_INDEX if there is no memory. */
uint32_t contact_insert(Contacts *touches, Pool *pool, BodyId a, BodyId b);
void contact_set_live(Contacts *touches, uint32_t index, bool live);
void contacts_free(Contacts *touches, Pool *pool);
