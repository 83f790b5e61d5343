#include "physics/dynamics/contact_table.h"

#include <string.h>

uint32_t contact_find(const Contacts *touches, BodyId a, BodyId b) {
    if (!touches->buckets.count) return NO_INDEX;
    uint32_t index = touches->buckets.items[contact_bucket(touches, a, b)];
    while (index != NO_INDEX && !contact_joins(&touches->all.items[index], a, b)) {
        index = touches->all.items[index].chain;
    }
    return index;
}

static void chain_touch(Contacts *touches, uint32_t index) {
    Contact *touch = &touches->all.items[index];
    uint32_t *bucket =
        &touches->buckets.items[contact_bucket(touches, touch->bodies[0], touch->bodies[1])];
    touch->chain = *bucket;
    *bucket = index;
}

/* Adds a free touch. There are none before, so all the others belong in buckets. */
static bool grow(Contacts *touches, Pool *pool) {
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

uint32_t contact_insert(Contacts *touches, Pool *pool, BodyId a, BodyId b) {
    if (!touches->first_free && !grow(touches, pool)) return NO_INDEX;
    uint32_t index = touches->first_free - 1;
    Contact *touch = &touches->all.items[index];
    touches->first_free = touch->chain;
    *touch = (Contact){.bodies = {a, b}};
    chain_touch(touches, index);
    return index;
}

void contact_set_live(Contacts *touches, uint32_t index, bool live) {
    ContactLinks *touch = &touches->links.items[index];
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

void contacts_free(Contacts *touches, Pool *pool) {
    array_free(pool, &touches->all);
    array_free(pool, &touches->links);
    array_free(pool, &touches->buckets);
    array_free(pool, &touches->live);
}
