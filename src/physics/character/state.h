/* What a world remembers about the bodies that a script moves. A zeroed Characters is empty. */
#pragma once

#include "physics/array.h"
#include "physics/collision/aabb.h"

#define NEIGHBOUR_LIMIT 16

/* Four static shapes near a character, laid out for vectors. Their boxes are relative to the
 * top-left corner of the character's `area`. */
typedef struct NeighbourBlock {
    float left[4], top[4], right[4], bottom[4];
    uint32_t shapes[4];
} NeighbourBlock;

typedef struct Character {
    Aabb area;        /* `neighbours` holds every static shape that meets this box. */
    uint32_t version; /* The world's `static_version` when they were listed. */
    /* More than NEIGHBOUR_LIMIT if they did not fit. In a free Character: the next, plus 1. */
    uint32_t count;
    uint32_t last_block; /* The shape that last blocked it, or NO_SHAPE. It is only a hint. */
    NeighbourBlock neighbours[NEIGHBOUR_LIMIT / 4];
    /* The tick and the world's `stepped_time` when conveyor belts last had their turn. */
    uint32_t belt_tick;
    double belt_time;
} Character;

typedef struct Characters {
    ARRAY(Character) all;
    uint32_t first_free;   /* Plus 1, or 0. */
    bool has_belts;        /* Some body has had a `surface_speed`. */
    uint32_t stepped_tick; /* That of the last step. */
    double tick_length;    /* In seconds. */
    double stepped_time;   /* The sum of every step's dt. */
} Characters;

/* Makes a Character free for another body. */
static inline void characters_release(Characters *characters, uint32_t index) {
    characters->all.items[index].count = characters->first_free;
    characters->first_free = index + 1;
}
