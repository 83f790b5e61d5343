#include "bindings/physics/draw.h"

#include "bindings/args.h"
#include "bindings/physics/handle.h"

/* In pixels. */
#define LINE_THICKNESS 2
#define PIN_RADIUS 2.5
#define COIL_WIDTH 4
#define COIL_POINTS 16

static void draw_outline(void *draw_list, const DrawnOutline *outline) {
    const Vec2 *points = outline->points;
    if (outline->hidden) return;
    if (outline->kind == SHAPE_CHAIN) {
        draw_list_polyline(draw_list, points, outline->count, false, LINE_THICKNESS,
                           outline->color);
    } else if (outline->radius == 0) {
        draw_list_polygon(draw_list, points, outline->count, 0, outline->color);
    } else if (outline->count == 2 && vec2_differ(points[0], points[1])) {
        draw_list_polyline(draw_list, points, 2, false, 2 * outline->radius, outline->color);
    } else {
        draw_list_circle(draw_list, points[0].x, points[0].y, outline->radius, outline->color);
    }
}

static void draw_body(DrawList *draw_list, const World *world, BodyId id, double alpha) {
    const BodyDef *def = body_def(world, id);
    bool has_parts = def->extras && body_part_count(world, id);
    if (def->hidden && !has_parts) return;
    Vec2 at = body_draw_position(world, id, alpha);
    if (!has_parts && def->shape == SHAPE_CIRCLE) {
        draw_list_circle(draw_list, at.x, at.y, def->size.x, def->color);
    } else if (!has_parts && def->shape == SHAPE_BOX && body_draw_angle(world, id, alpha) == 0) {
        draw_list_rect(draw_list, at.x, at.y, def->size.x, def->size.y, def->color);
    } else {
        body_visit_outlines(world, id, alpha, draw_outline, draw_list);
    }
}

static void draw_coil(DrawList *draw_list, Vec2 from, Vec2 to, Color color) {
    Vec2 way = vec2_sub(to, from), points[COIL_POINTS];
    Vec2 aside = vec2_scale((Vec2){-way.y, way.x}, COIL_WIDTH / fmax(vec2_length(way), 1));
    for (int i = 0; i < COIL_POINTS; i++) {
        double side = i < 2 || i >= COIL_POINTS - 2 ? 0 : i % 2 * 2 - 1;
        points[i] = vec2_add(vec2_add(from, vec2_scale(way, i / (COIL_POINTS - 1.0))),
                             vec2_scale(aside, side));
    }
    draw_list_polyline(draw_list, points, COIL_POINTS, false, LINE_THICKNESS, color);
}

/* A joint is a line between its anchors, and a pin at each. A gear has nothing to show. */
static void draw_joint(DrawList *draw_list, const World *world, JointId id, double alpha) {
    const JointDef *def = joint_def(world, id);
    if (def->hidden || def->kind == JOINT_GEAR) return;
    Vec2 ends[2];
    joint_anchors(world, id, alpha, ends);
    if (def->kind == JOINT_PULLEY) {
        const Vec2 rope[] = {ends[0], def->ground_a, def->ground_b, ends[1]};
        draw_list_polyline(draw_list, rope, 4, false, LINE_THICKNESS, def->color);
    } else if (def->kind == JOINT_SPRING) {
        draw_coil(draw_list, ends[0], ends[1], def->color);
    } else if (vec2_distance(ends[0], ends[1]) > PIN_RADIUS) {
        draw_list_line(draw_list, ends[0], ends[1], LINE_THICKNESS, def->color);
    }
    for (int i = 0; i < 2; i++)
        draw_list_circle(draw_list, ends[i].x, ends[i].y, PIN_RADIUS, def->color);
}

int l_world_draw(lua_State *L) {
    const char *where = "world:draw";
    World *world = check_world(L, 1, where)->world;
    DrawList *draw_list = check_draw_list(L, where);
    double alpha = host_of(L)->alpha;
    BodyList list = world_bodies(world);
    for (uint32_t i = 0; i < list.count; i++) draw_body(draw_list, world, list.ids[i], alpha);
    for (JointId id = world_first_joint(world); id != NO_JOINT; id = joint_next(world, id))
        draw_joint(draw_list, world, id, alpha);
    return 0;
}
