#include "physics/query.h"

#include "physics/collision/distance.h"
#include "physics/dynamics/contact.h"
#include "physics/search.h"
#include "physics/shape.h"

typedef struct AreaSearch {
    Probe probe;
    World *world;
    Convex area;
} AreaSearch;

static void collect(Probe *probe, ShapeId id) {
    const AreaSearch *search = (AreaSearch *)probe;
    World *world = search->world;
    const Shape *shape = shape_at(world, id);
    /* An area with no width may lie along a cut, where it overlaps neither piece. */
    if (convex_overlap(search->area, shape->convex) ||
        (shape->is_piece && shape_holds_point(shape, search->area.core.min))) {
        (void)array_push(&world->pool, &world->found, shape->body);
    }
}

static BodyList query(World *world, Convex area, Filter filter) {
    Probe probe = {convex_bounds(area),     {0, 0},  1,
                   kinds_of_filter(filter), collect, ~filter.layers};
    AreaSearch search = {probe, world, area};
    world->found.count = 0;
    world_search(world, &search.probe);
    world_sort_found(world, 0);
    return (BodyList){world->found.items, world->found.count};
}

BodyList world_query_rect(World *world, Vec2 position, Vec2 size, Filter filter) {
    return query(world, convex_box((Aabb){position, vec2_add(position, size)}), filter);
}

BodyList world_query_circle(World *world, Vec2 centre, double radius, Filter filter) {
    return query(world, convex_circle(centre, radius), filter);
}

typedef struct TouchRelay {
    const World *world;
    void (*visit_touch)(void *context, const BodyTouch *touch);
    void (*visit_contact)(void *context, Vec2 point, Vec2 normal);
    void *context;
} TouchRelay;

static void relay_touch(void *context, const Touch *touch) {
    const TouchRelay *relay = context;
    const Shape *own = shape_at(relay->world, touch->shape),
                *other = shape_at(relay->world, touch->other);
    relay->visit_touch(relay->context, &(BodyTouch){other->body, other->part, own->part,
                                                    touch->point, touch->normal, touch->force});
}

void body_visit_touches(World *world, BodyId id,
                        void (*visit)(void *context, const BodyTouch *touch), void *context) {
    contacts_end_removed(world);
    contacts_visit_body(world, id, relay_touch, &(TouchRelay){world, visit, NULL, context});
}

static void relay_contact(void *context, const Touch *touch) {
    const TouchRelay *relay = context;
    const World *world = relay->world;
    bool is_older =
        shape_is_older(world, shape_at(world, touch->shape), shape_at(world, touch->other));
    relay->visit_contact(relay->context, touch->point,
                         vec2_scale(touch->normal, is_older ? 1 : -1));
}

void world_visit_contacts(const World *world, void (*visit)(void *context, Vec2 point, Vec2 normal),
                          void *context) {
    contacts_visit_all(world, relay_contact, &(TouchRelay){world, NULL, visit, context});
}

/* Awake bodies are sorted into cells only during a step, so each is shown in the cell that the hash
 * would give it. */
void world_visit_cells(const World *world, Vec2 position, Vec2 size,
                       void (*visit)(void *context, Vec2 position, Vec2 size), void *context) {
    Aabb area = {position, vec2_add(position, size)};
    hash_visit_cells(&world->hash, ~(unsigned)KIND_AWAKE, area, visit, context);
    for (uint32_t i = 0; i < world->awake.count; i++) {
        const Body *body = body_at(world, world->awake.items[i]);
        for (const Shape *shape = body_first_shape(world, body); shape;
             shape = shape_next(world, shape)) {
            Hull hull;
            Edge room[POINT_LIMIT];
            Aabb cell = hash_usual_cell(convex_bounds(shape_pose(shape, body, &hull, room)));
            if (!shape->sensor && aabb_meets(cell, area))
                visit(context, cell.min, vec2_sub(cell.max, cell.min));
        }
    }
}
