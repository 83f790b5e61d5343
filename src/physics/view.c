#include "physics/view.h"

#include "physics/geometry.h"

Vec2 body_draw_position(const World *world, BodyId id, double alpha) {
    const Body *body = body_at(world, id);
    if (body->moved_tick != world->tick) return body->def.position;
    Vec2 back = {body->back[0], body->back[1]};
    return vec2_add(body->def.position, vec2_scale(back, 1 - alpha));
}

double body_draw_angle(const World *world, BodyId id, double alpha) {
    const Body *body = body_at(world, id);
    double back = body->moved_tick == world->tick ? body->back_turn : 0;
    return body->def.angle + back * (1 - alpha);
}

static Pose draw_pose(const World *world, BodyId id, double alpha) {
    const BodyDef *def = &body_at(world, id)->def;
    return (Pose){
        vec2_add(body_draw_position(world, id, alpha), outline_pivot(def->shape, def->size)),
        body_draw_angle(world, id, alpha)};
}

/* Writes the points that stand for a box, circle or capsule, relative to its centre. */
static int trace_simple(const OutlineDef *outline, Vec2 points[4], double *radius) {
    Vec2 half = vec2_scale(outline->size, 0.5);
    if (outline->kind == SHAPE_CIRCLE) {
        *radius = outline->size.x;
        points[0] = (Vec2){0, 0};
        return 1;
    }
    if (outline->kind == SHAPE_CAPSULE) {
        *radius = lesser(half.x, half.y);
        points[1] = (Vec2){half.x - *radius, half.y - *radius};
        points[0] = vec2_scale(points[1], -1);
        return 2;
    }
    Edge edges[4];
    box_edges((Aabb){vec2_scale(half, -1), half}, edges);
    for (int i = 0; i < 4; i++) points[i] = edges[i].start;
    return 4;
}

/* `drawn` has all but its geometry filled in. `pose` is that of the body. */
static void visit_outline(const OutlineDef *outline, Pose pose, DrawnOutline drawn,
                          DrawnOutlineVisitor *visit, void *context) {
    Vec2 simple[4], placed[POLYGON_POINT_LIMIT];
    const Vec2 *points = outline->point_count ? outline->points : simple;
    int count =
        outline->point_count ? outline->point_count : trace_simple(outline, simple, &drawn.radius);
    Vec2 rotation = rotation_at(pose.angle),
         origin = vec2_add(pose.pivot, vec2_turned(outline->offset, rotation));
    if (outline->angle != 0) rotation = vec2_turned(rotation, rotation_at(outline->angle));
    drawn.kind = outline->kind;
    drawn.points = placed;
    for (int i = 0; i < count + outline->loop; i++) {
        if (drawn.count == POLYGON_POINT_LIMIT) {
            visit(context, &drawn);
            placed[0] = placed[drawn.count - 1];
            drawn.count = 1;
        }
        placed[drawn.count++] = vec2_add(origin, vec2_turned(points[i < count ? i : 0], rotation));
    }
    visit(context, &drawn);
}

void body_visit_outlines(const World *world, BodyId id, double alpha, DrawnOutlineVisitor *visit,
                         void *context) {
    const Body *body = body_at(world, id);
    const BodyDef *own = &body->def;
    Pose pose = draw_pose(world, id, alpha);
    OutlineDef outline = outline_of_body(own);
    DrawnOutline drawn = {.part = NO_PART,
                          .color = own->color,
                          .layer = own->layer,
                          .hidden = own->hidden,
                          .sensor = own->sensor};
    visit_outline(&outline, pose, drawn, visit, context);
    for (PartId part = own->extras ? body_extras(body)->first_part : NO_PART; part != NO_PART;
         part = part_at(world, part)->next) {
        const PartDef *def = &part_at(world, part)->def;
        outline = outline_of_part(own, def);
        drawn = (DrawnOutline){.part = part,
                               .color = def->color,
                               .layer = def->layer,
                               .hidden = def->hidden,
                               .sensor = def->sensor};
        visit_outline(&outline, pose, drawn, visit, context);
    }
}

/* The point of an unturned body that is farthest along a unit vector, relative to its pivot. */
static Vec2 farthest_point(const World *world, const Body *body, Vec2 direction) {
    Vec2 best = {0, 0};
    double most = -INFINITY;
    for (const Shape *shape = body_first_shape(world, body); shape;
         shape = shape_next(world, shape)) {
        const Geometry *geometry = shape->geometry;
        for (int i = 0; i < geometry->local.count; i++) {
            Vec2 point =
                vec2_add(geometry->local.edges[i].start, vec2_scale(direction, geometry->radius));
            if (vec2_dot(point, direction) <= most) continue;
            most = vec2_dot(point, direction);
            best = point;
        }
    }
    return best;
}

static int trace_roughly(const World *world, const Body *body, Vec2 corners[POINT_LIMIT]) {
    int count = 0;
    for (int i = 0; i < POINT_LIMIT; i++) {
        Vec2 point = farthest_point(world, body, rotation_at(2 * PI * i / POINT_LIMIT));
        if (!count || (vec2_differ(point, corners[count - 1]) && vec2_differ(point, corners[0])))
            corners[count++] = point;
    }
    return count;
}

int body_outline(const World *world, BodyId id, double alpha, Vec2 corners[POINT_LIMIT]) {
    const Body *body = body_at(world, id);
    OutlineDef own = outline_of_body(&body->def);
    int count = 0;
    if (body->is_compound || own.kind == SHAPE_CAPSULE) {
        count = trace_roughly(world, body, corners);
    } else if (own.kind == SHAPE_BOX) {
        count = trace_simple(&own, corners, &(double){0});
    } else if (own.kind != SHAPE_CIRCLE) {
        Hull hull = body_first_shape(world, body)->geometry->local;
        for (; count < hull.count; count++) corners[count] = hull.edges[count].start;
    }
    Pose pose = draw_pose(world, id, alpha);
    Vec2 rotation = rotation_at(pose.angle);
    for (int i = 0; i < count; i++)
        corners[i] = vec2_add(pose.pivot, vec2_turned(corners[i], rotation));
    return count;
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
