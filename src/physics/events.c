#include "physics/events.h"

#include <string.h>

static inline void append(World *world, ContactEvent event) {
    EventList *events = &world->events;
    if (events->count == EVENT_LIMIT) {
        events->count /= 2;
        memcpy(events->items, events->items + events->count, events->count * sizeof(ContactEvent));
    }
    (void)array_push(&world->pool, events, event);
}

void events_add(World *world, ContactEvent event) {
    body_at(world, event.a)->reported = true;
    if (event.b != NO_BODY) body_at(world, event.b)->reported = true;
    append(world, event);
}

Cell *outline_pair_claim(World *world, CellMap *map, uint64_t a, uint64_t b) {
    if (cells_reserve(map, &world->pool, 1)) return cells_claim(map, a < b ? a : b, a < b ? b : a);
    world->pool.starved = true;
    return NULL;
}

/* Counts one more pair of touching shapes. True if it is the first for their outlines. */
static bool count_touch(World *world, const Shape *a, const Shape *b) {
    Cell *cell = outline_pair_claim(world, &world->piece_touches, outline_key(a->body, a->part),
                                    outline_key(b->body, b->part));
    return cell && cell->value++ == 0;
}

/* The reverse. True if it was the last. */
static bool uncount_touch(World *world, const Shape *a, const Shape *b) {
    CellMap *map = &world->piece_touches;
    if (!map->count) return false;
    Cell *cell =
        outline_pair_find(map, outline_key(a->body, a->part), outline_key(b->body, b->part));
    if (cell->value != 1) {
        cell->value -= cell->value != 0;
        return false;
    }
    cells_remove(map, cell);
    return true;
}

static inline ContactEvent event_between(const Shape *a, const Shape *b, Vec2 point, Vec2 normal) {
    return (ContactEvent){.point = point,
                          .a = a->body,
                          .b = b->body,
                          .part_a = a->part,
                          .part_b = b->part,
                          .nx = (float)normal.x,
                          .ny = (float)normal.y};
}

void events_begin(World *world, ShapeId a, ShapeId b, Vec2 point, Vec2 normal, double speed,
                  double impulse) {
    const Shape *first = shape_at(world, a), *second = shape_at(world, b);
    if ((first->is_piece || second->is_piece) && !count_touch(world, first, second)) return;
    ContactEvent event = event_between(first, second, point, normal);
    event.begins = true;
    event.speed = (float)greater(speed, 0);
    event.impulse = (float)greater(impulse, 0);
    append(world, event);
}

void events_end(World *world, ShapeId a, ShapeId b, Vec2 point, Vec2 normal) {
    const Shape *first = shape_at(world, a), *second = shape_at(world, b);
    if ((first->is_piece || second->is_piece) && !uncount_touch(world, first, second)) return;
    append(world, event_between(first, second, point, normal));
}

void events_break(World *world, JointId joint, BodyId a, BodyId b, Vec2 point) {
    events_add(
        world,
        (ContactEvent){
            .point = point, .a = a, .b = b, .joint = joint, .part_b = NO_PART, .breaks = true});
}

void events_age(World *world, uint32_t ticks) {
    EventList spare = world->old_events;
    world->old_events = world->events;
    world->events = spare;
    world->events.count = 0;
    if (ticks > 1) world->old_events.count = 0;
}
