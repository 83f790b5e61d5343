/* What drawing and debugging read of a world. Nothing here changes it. */
#include "physics/dynamics/pipeline.h"

Vec2 body_draw_position(const World *world, BodyId id, double alpha) {
    const Body *body = body_at(world, id);
    if (body->moved_tick != world->tick) return body->def.position;
    Vec2 back = {body->back[0], body->back[1]};
    return vec2_add(body->def.position, vec2_scale(back, 1 - alpha));
}

double body_draw_angle(const World *world, BodyId id, double alpha) {
    const Body *body = body_at(world, id);
    const Geometry *geometry = body_geometry(body);
    if (!geometry) return 0;
    double back = body->moved_tick == world->tick ? geometry->back_turn : 0;
    return geometry->extras.angle + back * (1 - alpha);
}

int body_outline(const World *world, BodyId id, double alpha, Vec2 corners[POINT_LIMIT]) {
    const Body *body = body_at(world, id);
    const Geometry *geometry = body_geometry(body);
    Vec2 at = body_draw_position(world, id, alpha);
    if (body->def.shape == SHAPE_CIRCLE) return 0;
    if (!geometry) {
        Edge edges[4];
        box_edges((Aabb){at, vec2_add(at, body->def.size)}, edges);
        for (int i = 0; i < 4; i++) corners[i] = edges[i].start;
        return 4;
    }
    Vec2 axis = rotation_at(body_draw_angle(world, id, alpha));
    for (int i = 0; i < geometry->unturned.count; i++) {
        Vec2 out = vec2_turned(geometry->unturned.edges[i].start, axis);
        corners[i] = vec2_add(at, vec2_add(geometry->pivot, out));
    }
    return geometry->unturned.count;
}

bool body_was_moved(const World *world, BodyId id, uint32_t tick) {
    const Body *body = body_at(world, id);
    return body->def.type == BODY_KINEMATIC && body->moved_tick == tick;
}

void world_visit_bodies(const World *world, void (*visit)(void *context, BodyId id),
                        void *context) {
    for (uint32_t i = BOUND_COUNT; i < world->order.count; i++) {
        BodyId id = world->order.items[i];
        if (id != NO_BODY && !body_at(world, id)->removed) visit(context, id);
    }
}

void world_visit_contacts(const World *world, void (*visit)(void *context, Vec2 point, Vec2 normal),
                          void *context) {
    const Contacts *touches = &world->touches;
    for (BodyId id = 0; id < world->bodies.count; id++) {
        const Body *body = body_at(world, id);
        for (uint32_t index = body->first_touch; index != NO_INDEX && !body->def.sensor;
             index = contact_next(touches, index, id)) {
            BodyId other = contact_other(&touches->all.items[index], id);
            if (body_def(world, other)->sensor || !body_is_older(world, id, other)) continue;
            Convex a = body_convex(body), b = body_convex(body_at(world, other));
            Vec2 normal = convex_separation(a, b).normal;
            visit(context, convex_contact_point(a, b, normal), normal);
        }
    }
}

void world_visit_cells(const World *world, Vec2 position, Vec2 size,
                       void (*visit)(void *context, Vec2 position, Vec2 size), void *context) {
    Aabb area = {position, vec2_add(position, size)};
    hash_visit_cells(&world->hash, ~(unsigned)KIND_AWAKE, area, visit, context);
    if (world->awake.count) grid_visit_cells(&world->step->grid, area, visit, context);
}
