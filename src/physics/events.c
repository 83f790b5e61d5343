#include "physics/events.h"

#include "physics/state.h"

#include <string.h>

void events_add(World *world, bool begins, BodyId a, BodyId b, Vec2 point, Vec2 normal,
                double speed) {
    EventList *events = &world->events;
    if (events->count == EVENT_LIMIT) {
        events->count /= 2;
        memcpy(events->items, events->items + events->count, events->count * sizeof(ContactEvent));
    }
    Body *first = body_at(world, a), *second = body_at(world, b);
    first->reported = second->reported = true;
    bool in_order = first->order < second->order;
    float sign = in_order ? 1.0F : -1.0F;
    /* Adding zero turns -0 into 0, which prints better. */
    (void)array_push(&world->pool, events,
                     (ContactEvent){point, in_order ? a : b, in_order ? b : a,
                                    sign * (float)normal.x + 0.0F, sign * (float)normal.y + 0.0F,
                                    (float)greater(speed, 0), begins});
}

void events_age(World *world, uint32_t ticks) {
    EventList spare = world->old_events;
    world->old_events = world->events;
    world->events = spare;
    world->events.count = 0;
    if (ticks > 1) world->old_events.count = 0;
}

uint32_t world_count_events(World *world) {
    sensors_catch_up(world);
    return world->old_events.count + world->events.count;
}

const ContactEvent *world_event(const World *world, uint32_t index) {
    if (index < world->old_events.count) return &world->old_events.items[index];
    index -= world->old_events.count;
    return index < world->events.count ? &world->events.items[index] : NULL;
}

void world_clear_events(World *world) {
    world->old_events.count = world->events.count = 0;
}
