#include "tools/joint_view.h"

#include "tools/panel.h"

#include <stdio.h>
#include <string.h>

#define INK_TEAL ((Color){20, 184, 166, 255})

/* Sizes in window points, which do not change with the camera's zoom. */
#define PIN_RADIUS 4
#define DIAL_RADIUS 16
#define FREE_TRAVEL 24 /* How much of an axis is shown on a side that has no limit. */
#define COIL_WIDTH 4

typedef struct Pen {
    DrawList *draw_list;
    double point, thickness; /* In the world's units. */
    Color color;
} Pen;

static void line(const Pen *pen, Vec2 from, Vec2 to) {
    draw_list_line(pen->draw_list, from, to, pen->thickness, pen->color);
}

static void pin(const Pen *pen, Vec2 at) {
    draw_list_ring(pen->draw_list, at.x, at.y, PIN_RADIUS * pen->point, pen->thickness, pen->color);
}

static Pen faint(const Pen *pen) {
    return (Pen){pen->draw_list, pen->point, pen->point, faded(pen->color, 110)};
}

static Vec2 along(Vec2 from, Vec2 direction, double distance) {
    return vec2_add(from, vec2_scale(direction, distance));
}

static Vec2 heading(double angle) {
    return (Vec2){cos(angle), sin(angle)};
}

/* How far the body that carries the joint's axis and limits has turned since the joint was made. */
static double turn_of_base(const World *world, const JointDef *def, double alpha) {
    return def->b == NO_BODY ? 0 : body_draw_angle(world, def->a, alpha) - def->pose_a.angle;
}

/* A hand that shows a hinge's angle, within an arc between its limits. */
static void paint_dial(const Pen *pen, Vec2 centre, double zero, double angle,
                       const JointDef *def) {
    enum { ARC_POINTS = 17 };
    double radius = DIAL_RADIUS * pen->point;
    if (!isfinite(def->min) && !isfinite(def->max) && def->max_force == 0) return;
    line(pen, centre, along(centre, heading(zero + angle), radius));
    if (!isfinite(def->min) && !isfinite(def->max)) return;
    double from = fmax(def->min, fmin(angle, def->max) - 2 * PI);
    double to = fmin(def->max, from + 4 * PI);
    Vec2 fan[ARC_POINTS + 1] = {centre};
    for (int i = 0; i < ARC_POINTS; i++)
        fan[i + 1] =
            along(centre, heading(zero + from + (to - from) * i / (ARC_POINTS - 1)), radius);
    Pen light = faint(pen);
    draw_list_polyline(pen->draw_list, fan, ARC_POINTS + 1, true, light.thickness, light.color);
}

/* The line that a slider or wheel travels on, with a bar at each limit. */
static void paint_track(const Pen *pen, Vec2 origin, Vec2 axis, double position,
                        const JointDef *def) {
    const double limits[] = {def->min, def->max};
    Vec2 ends[2], across = {-axis.y, axis.x};
    for (int i = 0; i < 2; i++) {
        double open_end = position + (2 * i - 1) * FREE_TRAVEL * pen->point;
        ends[i] = along(origin, axis, isfinite(limits[i]) ? limits[i] : open_end);
        if (isfinite(limits[i]))
            line(pen, along(ends[i], across, -PIN_RADIUS * pen->point),
                 along(ends[i], across, PIN_RADIUS * pen->point));
    }
    line(pen, ends[0], ends[1]);
}

static void paint_coil(const Pen *pen, Vec2 from, Vec2 to) {
    enum { POINTS = 12 };
    Vec2 way = vec2_sub(to, from), across = heading(atan2(way.x, -way.y)), points[POINTS];
    for (int i = 0; i < POINTS; i++) {
        int side = i == 0 || i == POINTS - 1 ? 0 : i % 2 * 2 - 1;
        points[i] =
            along(along(from, way, i / (POINTS - 1.0)), across, side * COIL_WIDTH * pen->point);
    }
    draw_list_polyline(pen->draw_list, points, POINTS, false, pen->thickness, pen->color);
}

static Color color_of_strain(JointPlace joint) {
    double force = joint_force(joint.world, joint.id);
    double share = force > 0 ? fmin(force / joint_def(joint.world, joint.id)->break_force, 1) : 0;
    Color calm = INK_TEAL, breaking = INK_RED;
    return (Color){(uint8_t)(calm.r + (breaking.r - calm.r) * share),
                   (uint8_t)(calm.g + (breaking.g - calm.g) * share),
                   (uint8_t)(calm.b + (breaking.b - calm.b) * share), 255};
}

void joint_paint(DrawList *draw_list, JointPlace joint, double alpha, bool pointed) {
    const World *world = joint.world;
    const JointDef *def = joint_def(world, joint.id);
    double point = 1 / draw_list->view.zoom;
    Pen pen = {draw_list, point, (pointed ? 3 : 1.5) * point,
               pointed ? INK_RED : color_of_strain(joint)};
    Pen light = faint(&pen);
    Vec2 ends[2];
    joint_anchors(world, joint.id, alpha, ends);
    /* The anchor of the body that moves in the other's frame: `b`, or `a` when it is alone. */
    int mover = def->b != NO_BODY;

    switch (def->kind) {
    case JOINT_GEAR:
        line(&light, ends[0], ends[1]);
        pin(&pen, vec2_scale(vec2_add(ends[0], ends[1]), 0.5));
        return;
    case JOINT_PULLEY:
        line(&pen, ends[0], def->ground_a);
        line(&light, def->ground_a, def->ground_b);
        line(&pen, def->ground_b, ends[1]);
        break;
    case JOINT_SPRING:
        paint_coil(&pen, ends[0], ends[1]);
        break;
    case JOINT_ROPE:
        line(joint_force(world, joint.id) > 0 ? &pen : &light, ends[0], ends[1]);
        break;
    case JOINT_SLIDER:
    case JOINT_WHEEL:
        paint_track(&pen, ends[!mover],
                    heading(atan2(def->axis.y, def->axis.x) + turn_of_base(world, def, alpha)),
                    joint_coordinate(world, joint.id), def);
        pin(&pen, ends[mover]);
        return;
    case JOINT_HINGE:
        paint_dial(&pen, ends[0], turn_of_base(world, def, alpha),
                   joint_coordinate(world, joint.id), def);
        line(&pen, ends[0], ends[1]);
        break;
    case JOINT_WELD:
        draw_list_rect(draw_list, ends[0].x - 2 * point, ends[0].y - 2 * point, 4 * point,
                       4 * point, pen.color);
        line(&pen, ends[0], ends[1]);
        break;
    default:
        line(&pen, ends[0], ends[1]);
    }
    pin(&pen, ends[0]);
    if (vec2_distance(ends[0], ends[1]) > point) pin(&pen, ends[1]);
}

/* Leaves out a limit that is not set. */
static void add_field(Report *fields, const char *name, double value) {
    size_t used = strlen(fields->text);
    if (isfinite(value))
        snprintf(fields->text + used, sizeof fields->text - used, "\n%s = %.6g", name, value + 0.0);
}

void joint_describe(JointPlace joint, Report *fields) {
    static const char *const kinds[JOINT_KIND_COUNT] = {
        [JOINT_HINGE] = "hinge",  [JOINT_SLIDER] = "slider", [JOINT_ROD] = "rod",
        [JOINT_ROPE] = "rope",    [JOINT_SPRING] = "spring", [JOINT_WELD] = "weld",
        [JOINT_WHEEL] = "wheel",  [JOINT_GRAB] = "grab",     [JOINT_GEAR] = "gear",
        [JOINT_PULLEY] = "pulley"};
    const JointDef *def = joint_def(joint.world, joint.id);
    bool turns = def->kind == JOINT_HINGE || def->kind == JOINT_WHEEL;
    bool slides = def->kind == JOINT_SLIDER || def->kind == JOINT_WHEEL;
    snprintf(fields->text, sizeof fields->text, "kind = \"%s\"", kinds[def->kind]);
    add_field(fields, "force", joint_force(joint.world, joint.id));
    add_field(fields, "break_force", def->break_force);
    if (turns || slides) {
        add_field(fields, slides ? "position" : "angle", joint_coordinate(joint.world, joint.id));
        add_field(fields, "min", def->min);
        add_field(fields, "max", def->max);
        if (def->max_force > 0) add_field(fields, "motor_speed", def->motor_speed);
    }
    if (def->max_force > 0) add_field(fields, turns ? "max_torque" : "max_force", def->max_force);
    if (def->length > 0) add_field(fields, "length", def->length);
    if (def->kind == JOINT_GEAR || def->kind == JOINT_PULLEY)
        add_field(fields, "ratio", def->ratio);
    if (def->hertz > 0) {
        add_field(fields, "hertz", def->hertz);
        add_field(fields, "damping", def->damping);
    }
}
