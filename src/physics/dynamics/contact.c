#include "physics/dynamics/contact.h"

#include "physics/events.h"
#include "physics/state.h"

uint32_t contact_add(World *world, BodyId a, BodyId b) {
    Contacts *touches = &world->touches;
    uint32_t index = contact_insert(touches, &world->pool, a, b);
    if (index == NO_INDEX) return NO_INDEX;
    const Contact *touch = &touches->all.items[index];
    ContactLinks *links = touches->links.items;
    links[index] = (ContactLinks){.previous = {NO_INDEX, NO_INDEX}, .live_index = NO_INDEX};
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
    const Contact *all = world->touches.all.items;
    ContactLinks *links = world->touches.links.items;
    BodyId id = all[index].bodies[side];
    uint32_t previous = links[index].previous[side], next = links[index].next[side];
    if (next != NO_INDEX) links[next].previous[all[next].bodies[1] == id] = previous;
    if (previous != NO_INDEX) {
        links[previous].next[all[previous].bodies[1] == id] = next;
    } else {
        body_at(world, id)->first_touch = next;
    }
}

void contact_end(World *world, uint32_t index) {
    Contacts *touches = &world->touches;
    Contact *touch = &touches->all.items[index];
    BodyId a = touch->bodies[0], b = touch->bodies[1];
    Convex shape_a = body_convex(body_at(world, a)), shape_b = body_convex(body_at(world, b));
    Vec2 normal = convex_separation(shape_a, shape_b).normal;
    events_add(world, false, a, b, convex_contact_point(shape_a, shape_b, normal), normal, 0);

    contact_set_live(touches, index, false);
    unlink_side(world, index, 0);
    unlink_side(world, index, 1);
    uint32_t *link = &touches->buckets.items[contact_bucket(touches, a, b)];
    while (*link != index) link = &touches->all.items[*link].chain;
    *link = touch->chain;
    touch->chain = touches->first_free;
    touches->first_free = index + 1;
}
