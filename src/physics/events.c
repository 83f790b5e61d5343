#include "physics/events.h"

#include <string.h>

/* Returns a new event for the caller to fill in, or NULL if there is no memory. To build one
 * elsewhere and copy it would stall the processor, which takes several times as long. */
static inline ContactEvent *append(World *world) {
    EventList *events = &world->events;
    if (events->count == EVENT_LIMIT) {
        events->count /= 2;
        memcpy(events->items, events->items + events->count, events->count * sizeof(ContactEvent));
    }
    if (!array_reserve(&world->pool, events, (size_t)events->count + 1)) return NULL;
    return memset(&events->items[events->count++], 0, sizeof(ContactEvent));
}

void events_add(World *world, ContactEvent event) {
    body_at(world, event.a)->reported = true;
    if (event.b != NO_BODY) body_at(world, event.b)->reported = true;
    ContactEvent *added = append(world);
    if (added) *added = event;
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

static inline ContactEvent *append_between(World *world, const Shape *a, const Shape *b, Vec2 point,
                                           Vec2 normal) {
    ContactEvent *event = append(world);
    if (!event) return NULL;
    event->point.x = point.x;
    event->point.y = point.y;
    event->a = a->body;
    event->b = b->body;
    event->part_a = a->part;
    event->part_b = b->part;
    event->nx = (float)normal.x;
    event->ny = (float)normal.y;
    return event;
}

void events_begin(World *world, ShapeId a, ShapeId b, Vec2 point, Vec2 normal, double speed,
                  double impulse) {
    const Shape *first = shape_at(world, a), *second = shape_at(world, b);
    if ((first->is_piece || second->is_piece) && !count_touch(world, first, second)) return;
    ContactEvent *event = append_between(world, first, second, point, normal);
    if (!event) return;
    event->begins = true;
    event->speed = (float)greater(speed, 0);
    event->impulse = (float)greater(impulse, 0);
}

void events_end(World *world, ShapeId a, ShapeId b, Vec2 point, Vec2 normal) {
    const Shape *first = shape_at(world, a), *second = shape_at(world, b);
    if ((first->is_piece || second->is_piece) && !uncount_touch(world, first, second)) return;
    append_between(world, first, second, point, normal);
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
