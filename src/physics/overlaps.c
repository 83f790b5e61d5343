#include "physics/overlaps.h"

#include "physics/events.h"

Overlap *overlap_find(const World *world, const Shape *a, const Shape *b) {
    const Overlaps *overlaps = &world->overlaps;
    if (!overlaps->by_pair.count) return NULL;
    const Cell *cell = outline_pair_find(&overlaps->by_pair, outline_key(a->body, a->part),
                                         outline_key(b->body, b->part));
    return cell->value ? &overlaps->all.items[cell->value - 1] : NULL;
}

Overlap *overlap_add(World *world, ShapeId a, ShapeId b) {
    Overlaps *overlaps = &world->overlaps;
    const Shape *first = shape_at(world, a), *second = shape_at(world, b);
    if (!overlaps->first_free) {
        if (!array_push(&world->pool, &overlaps->all, (Overlap){0})) return NULL;
        overlaps->first_free = overlaps->all.count;
    }
    Cell *cell =
        outline_pair_claim(world, &overlaps->by_pair, outline_key(first->body, first->part),
                           outline_key(second->body, second->part));
    if (!cell) return NULL;
    cell->value = overlaps->first_free;
    uint32_t index = overlaps->first_free - 1;
    Overlap *all = overlaps->all.items, *overlap = &all[index];
    overlaps->first_free = overlap->next[0];
    *overlap = (Overlap){.bodies = {first->body, second->body},
                         .parts = {first->part, second->part},
                         .shapes = {a, b},
                         .previous = {NO_INDEX, NO_INDEX},
                         .seen = overlaps->sweep - 1};
    for (int side = 0; side < 2; side++) {
        BodyId id = overlap->bodies[side];
        uint32_t next = overlap->next[side] = body_at(world, id)->first_overlap;
        body_at(world, id)->first_overlap = index;
        if (next != NO_INDEX) all[next].previous[all[next].bodies[1] == id] = index;
    }
    return overlap;
}

void overlap_remove(World *world, uint32_t index) {
    Overlaps *overlaps = &world->overlaps;
    Overlap *all = overlaps->all.items, *overlap = &all[index];
    for (int side = 0; side < 2; side++) {
        BodyId id = overlap->bodies[side];
        uint32_t previous = overlap->previous[side], next = overlap->next[side];
        if (next != NO_INDEX) all[next].previous[all[next].bodies[1] == id] = previous;
        if (previous != NO_INDEX) {
            all[previous].next[all[previous].bodies[1] == id] = next;
        } else {
            body_at(world, id)->first_overlap = next;
        }
    }
    uint64_t a = outline_key(overlap->bodies[0], overlap->parts[0]);
    uint64_t b = outline_key(overlap->bodies[1], overlap->parts[1]);
    cells_remove(&overlaps->by_pair, outline_pair_find(&overlaps->by_pair, a, b));
    overlap->next[0] = overlaps->first_free;
    overlaps->first_free = index + 1;
}

void overlaps_free(World *world) {
    array_free(&world->pool, &world->overlaps.all);
    array_free(&world->pool, &world->overlaps.crossings);
    cells_free(&world->overlaps.by_pair, &world->pool);
}
