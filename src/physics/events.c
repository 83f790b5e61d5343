#include "physics/events.h"

#include "physics/state.h"

#include <string.h>

void events_push(World *world, bool begins, BodyId a, BodyId b, Vec2 point, Vec2 normal,
                 double speed) {
    EventList *events = &world->events;
    if (events->count == EVENT_LIMIT) {
        events->count /= 2;
        memcpy(events->items, events->items + events->count, events->count * sizeof(ContactEvent));
    }
    (void)array_push(&world->pool, events,
                     (ContactEvent){point, a, b, (float)normal.x, (float)normal.y,
                                    (float)greater(speed, 0), begins});
}

void events_add(World *world, bool begins, BodyId a, BodyId b, Vec2 point, Vec2 normal,
                double speed) {
    body_at(world, a)->reported = body_at(world, b)->reported = true;
    events_push(world, begins, a, b, point, normal, speed);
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

ContactEvent world_event(const World *world, uint32_t index) {
    uint32_t old = world->old_events.count;
    ContactEvent event =
        index < old ? world->old_events.items[index] : world->events.items[index - old];
    if (body_is_older(world, event.a, event.b)) return event;
    return (ContactEvent){event.point, event.b,     event.a,     -event.nx,
                          -event.ny,   event.speed, event.begins};
}

void world_clear_events(World *world) {
    world->old_events.count = world->events.count = 0;
}
