#include "physics/touch.h"

#include "physics/events.h"
#include "physics/state.h"

#include <string.h>

uint32_t touch_find(const Touches *touches, BodyId a, BodyId b) {
    if (!touches->buckets.count) return NO_INDEX;
    uint32_t index = touches->buckets.items[touch_bucket(touches, a, b)];
    while (index != NO_INDEX && !touch_joins(&touches->all.items[index], a, b)) {
        index = touches->all.items[index].chain;
    }
    return index;
}

static void chain_touch(Touches *touches, uint32_t index) {
    Touch *touch = &touches->all.items[index];
    uint32_t *bucket =
        &touches->buckets.items[touch_bucket(touches, touch->bodies[0], touch->bodies[1])];
    touch->chain = *bucket;
    *bucket = index;
}

/* Adds a free touch. There are none before, so all the others belong in buckets. */
static bool grow(Touches *touches, Pool *pool) {
    uint32_t count = touches->all.count + 1;
    if (!array_reserve(pool, &touches->all, count)) return false;
    if (!array_reserve(pool, &touches->links, count)) return false;
    if (!array_reserve(pool, &touches->live, count)) return false;
    if (count * 3 / 2 > touches->buckets.count) {
        uint32_t size = count * 2 + 16;
        if (!array_reserve(pool, &touches->buckets, size)) return false;
        touches->buckets.count = size;
        memset(touches->buckets.items, 0xff, size * sizeof(uint32_t));
        for (uint32_t i = 0; i < touches->all.count; i++) chain_touch(touches, i);
    }
    touches->all.items[touches->all.count++].chain = 0;
    touches->first_free = count;
    return true;
}

uint32_t touch_add(World *world, BodyId a, BodyId b) {
    Touches *touches = &world->touches;
    if (!touches->first_free && !grow(touches, &world->pool)) return NO_INDEX;
    uint32_t index = touches->first_free - 1;
    Touch *touch = &touches->all.items[index];
    touches->first_free = touch->chain;
    *touch = (Touch){.bodies = {a, b}};
    chain_touch(touches, index);
    TouchLinks *links = touches->links.items;
    links[index] = (TouchLinks){.previous = {NO_INDEX, NO_INDEX}, .live_index = NO_INDEX};
    for (int side = 0; side < 2; side++) {
        BodyId id = touch->bodies[side];
        uint32_t next = links[index].next[side] = body_at(world, id)->first_touch;
        body_at(world, id)->first_touch = index;
        if (next != NO_INDEX)
            links[next].previous[touches->all.items[next].bodies[1] == id] = index;
    }
    return index;
}

static void unlink_side(World *world, uint32_t index, int side) {
    const Touch *all = world->touches.all.items;
    TouchLinks *links = world->touches.links.items;
    BodyId id = all[index].bodies[side];
    uint32_t previous = links[index].previous[side], next = links[index].next[side];
    if (next != NO_INDEX) links[next].previous[all[next].bodies[1] == id] = previous;
    if (previous != NO_INDEX) {
        links[previous].next[all[previous].bodies[1] == id] = next;
    } else {
        body_at(world, id)->first_touch = next;
    }
}

void touch_end(World *world, uint32_t index) {
    Touches *touches = &world->touches;
    Touch *touch = &touches->all.items[index];
    BodyId a = touch->bodies[0], b = touch->bodies[1];
    Shape shape_a = body_shape(body_at(world, a)), shape_b = body_shape(body_at(world, b));
    Vec2 normal = shapes_separation(shape_a, shape_b).normal;
    events_add(world, false, a, b, shapes_contact_point(shape_a, shape_b, normal), normal, 0);

    touch_set_live(touches, index, false);
    unlink_side(world, index, 0);
    unlink_side(world, index, 1);
    uint32_t *link = &touches->buckets.items[touch_bucket(touches, a, b)];
    while (*link != index) link = &touches->all.items[*link].chain;
    *link = touch->chain;
    touch->chain = touches->first_free;
    touches->first_free = index + 1;
}

void touch_set_live(Touches *touches, uint32_t index, bool live) {
    TouchLinks *touch = &touches->links.items[index];
    if (live == (touch->live_index != NO_INDEX)) return;
    if (live) {
        touch->live_index = touches->live.count;
        touches->live.items[touches->live.count++] = index;
        return;
    }
    uint32_t last = touches->live.items[--touches->live.count];
    touches->live.items[touch->live_index] = last;
    touches->links.items[last].live_index = touch->live_index;
    touch->live_index = NO_INDEX;
}

void touches_free(Touches *touches, Pool *pool) {
    array_free(pool, &touches->all);
    array_free(pool, &touches->links);
    array_free(pool, &touches->buckets);
    array_free(pool, &touches->live);
}
