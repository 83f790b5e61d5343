/* Keeps for each character a list of the static shapes around it.
 *
 * A character takes many small moves through one place, and a search of the spatial hash has to
 * look in a grid for every size of wall. So the hash is searched once, for an area with room to
 * move in, and later searches within that area read the short list. Any change to any static shape
 * puts all the lists out of date. The lists only save time: they never change a result. */
#pragma once

#include "physics/f32x4.h"
#include "physics/prefetch.h"
#include "physics/search.h"

#include <stddef.h>

/* Makes the list of a kinematic body cover `needed`, if that is likely to pay. `delta` is the move
 * that it is about to make. */
void neighbours_update(World *world, Body *body, Aabb needed, Vec2 delta);

static inline bool neighbours_cover(const World *world, const Character *character, Aabb box) {
    Aabb area = character->area;
    return (character->version == world->static_version) & (area.min.x <= box.min.x) &
           (area.min.y <= box.min.y) & (box.max.x <= area.max.x) & (box.max.y <= area.max.y);
}

/* The left, top, right and bottom of a box, as a character's list has them. Rounding to floats
 * keeps the order of numbers, so boxes that meet still do. */
static inline F32x4 neighbour_box(const Character *character, Aabb box) {
    Vec2 low = vec2_sub(box.min, character->area.min),
         high = vec2_sub(box.max, character->area.min);
    return (F32x4){(float)low.x, (float)low.y, (float)high.x, (float)high.y};
}

/* A bit for each listed shape whose box meets `box`. */
static inline unsigned neighbours_meeting(const Character *character, Aabb box) {
    F32x4 sides = neighbour_box(character, box);
    unsigned bits = 0, first = 0;
    /* Most lists fit in two blocks. To test both, used or not, avoids a branch that chance decides.
     */
    do {
        for (unsigned end = first + 8; first < end; first += 4) {
            const NeighbourBlock *block = &character->neighbours[first / 4];
            bits |= f32x4_bits((f32x4_load(block->left) <= sides[2]) &
                               (f32x4_load(block->right) >= sides[0]) &
                               (f32x4_load(block->top) <= sides[3]) &
                               (f32x4_load(block->bottom) >= sides[1]))
                    << first;
        }
    } while (first < character->count);
    return bits & ((1U << character->count) - 1);
}

/* The kinds of blocking shape that the lists do not hold, but that a shape may have to look for. */
static inline unsigned kinds_beyond_neighbours(const World *world, uint64_t ignore) {
    return (world->def.bounded ? KIND_BOUNDS : 0) |
           (world->kinematic_layers & ~ignore ? KIND_KINEMATIC : 0);
}

/* Asks the cache for what the next moves will probably need. A game tends to move its characters in
 * the same order in every tick, and that is the order in which they got their lists. */
static inline void neighbours_foresee(const World *world, uint32_t index) {
    const Character *all = world->characters.all.items;
    if (index + 3 >= world->characters.all.count) return;
    prefetch_bytes(&all[index + 3], 4 * (size_t)CACHE_LINE);
    const Character *next = &all[index + 1];
    if (next->last_block != NO_SHAPE)
        prefetch_bytes(shape_at(world, next->last_block), offsetof(Shape, fat));
}

/* Whether a body's list is enough to show that nothing blocks its shapes within `box`, as is so for
 * most moves. */
static inline bool neighbours_are_clear(const World *world, const Body *body, Aabb box) {
    if (body->character == NO_INDEX || body->is_compound ||
        world->kinematic_layers & ~body->def.ignore)
        return false;
    const Character *character = &world->characters.all.items[body->character];
    if (character->count > NEIGHBOUR_LIMIT || !neighbours_cover(world, character, box))
        return false;
    bool meets = neighbours_meeting(character, box);
    neighbours_foresee(world, body->character);
    Vec2 low = world->def.bounds_position, high = vec2_add(low, world->def.bounds_size);
    return !meets && (!world->def.bounded || (box.min.x > low.x && box.min.y > low.y &&
                                              box.max.x < high.x && box.max.y < high.y));
}

/* As `world_search` for KINDS_BLOCKING, on behalf of `body`. It may also visit static shapes of the
 * layers that the probe ignores. */
static inline void neighbours_search(World *world, const Body *body, Probe *probe) {
    const Character *character =
        body->character == NO_INDEX ? NULL : &world->characters.all.items[body->character];
    Aabb whole = aabb_swept(probe->box, probe->delta);
    probe->kinds = KINDS_BLOCKING;
    if (character && character->count <= NEIGHBOUR_LIMIT &&
        neighbours_cover(world, character, whole)) {
        for (unsigned bits = neighbours_meeting(character, whole); bits; bits &= bits - 1) {
            int i = __builtin_ctz(bits);
            probe->visit(probe, character->neighbours[i / 4].shapes[i % 4]);
        }
        probe->kinds = kinds_beyond_neighbours(world, probe->ignore);
    }
    if (probe->kinds) world_search(world, probe);
}
