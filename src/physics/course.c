#include "physics/course.h"

#define ADVANCE_LIMIT 16
/* Shapes are first looked at when they have gone this share of their girth, or else at the end of
 * the step. Planes taken at its start would lag behind the bodies, and rock a pile for ever. */
#define SHORT_WAY (1.0 / 16)
/* A turn that moves no corner by this many pixels is not worth working out. */
#define LEAST_SWING 1e-3
/* How far a contact may slide, as a multiple of the reach. The limit keeps the floats finite. */
#define SLACK_REACHES 4

void course_of_flier(const World *world, const Flier *flier, Course *course) {
    course->shape = flier_shape(world, flier);
    course->centre = course->shape.core.min;
    course->path = flier_path(flier);
    course->girth = flier_girth(world, flier);
    course->posed = course->turn = course->reach = 0;
    if (!(flier->traits & FLIER_ROTATES) || flier->height == 0) return;
    const Body *body = body_at(world, flier->id);
    const Figure *figure = body_figure(body);
    course->centre = vec2_add(body->def.position, figure->centre);
    course->reach = figure->bulk.reach;
    course->turn = fabs(figure->turn) * course->reach < LEAST_SWING ? 0 : figure->turn;
}

void course_of_fixed(const Body *body, Shape shape, Vec2 path, Course *course) {
    *course = (Course){shape, 1, shape.core.min, path, 0, 0, body_girth(body)};
    if (body_turn(body) == 0 || body->def.shape == SHAPE_CIRCLE) return;
    const Figure *figure = body_figure(body);
    course->centre = vec2_add(vec2_sub(shape.core.min, figure->box.min), figure->pivot);
    course->turn = figure->turn;
    course->reach = figure->swing;
}

/* The shape at `time`, from `origin`. `room` is for its edges, if they must be worked out. */
static inline Outline outline_at(const Course *course, double time, Vec2 origin, Edge *room) {
    const Shape *shape = &course->shape;
    Vec2 gone = vec2_scale(course->path, time);
    Vec2 offset = vec2_add(vec2_sub(shape->core.min, origin), gone);
    double turn = course->turn * (time - course->posed);
    if (shape->radius > 0) return (Outline){{room, 0}, offset, shape->radius};
    if (shape->hull && turn == 0) return (Outline){*shape->hull, offset, 0};
    if (turn == 0) return (Outline){{room, shape_edges(shape, origin, room)}, gone, 0};
    int count = shape_edges(shape, course->centre, room);
    Vec2 axis = axis_at(turn);
    for (int i = 0; i < count; i++)
        room[i] = (Edge){vec2_turned(room[i].start, axis), vec2_turned(room[i].normal, axis)};
    return (Outline){{room, count}, vec2_add(vec2_sub(course->centre, origin), gone), 0};
}

static inline double slop_of(const Course *a, const Course *b) {
    return slop_for(lesser(a->girth, b->girth));
}

static inline void look_at(const Course *a, const Course *b, double time, Meeting *meeting) {
    Edge rooms[2][POINT_LIMIT];
    Outline first = outline_at(a, time, a->centre, rooms[0]);
    Outline second = outline_at(b, time, a->centre, rooms[1]);
    meeting->time = time;
    meeting->origin = a->centre;
    manifold_find(&first, &second, slop_of(a, b), &meeting->manifold);
}

/* From a body's centre to a point of the meeting. */
static inline Vec2 arm_to(const Course *course, const Meeting *meeting, int index) {
    Vec2 centre = vec2_add(vec2_sub(course->centre, meeting->origin),
                           vec2_scale(course->path, meeting->time));
    return vec2_sub(meeting->manifold.points[index], centre);
}

/* By how much the gap at a point would widen in the whole step, to first order. */
static inline double widening(const Course *a, const Course *b, const Meeting *meeting, int index) {
    Vec2 normal = meeting->manifold.normal;
    return vec2_dot(vec2_sub(a->path, b->path), normal) +
           a->turn * vec2_cross(arm_to(a, meeting, index), normal) -
           b->turn * vec2_cross(arm_to(b, meeting, index), normal);
}

/* The least gap that the solver would see, were both to keep to their courses. */
static double least_gap(const Course *a, const Course *b, const Meeting *meeting) {
    double least = INFINITY;
    for (int i = 0; i < meeting->manifold.count; i++) {
        double change = widening(a, b, meeting, i);
        double start = meeting->manifold.gaps[i] - meeting->time * change;
        least = lesser(least, start + lesser(change, 0));
    }
    return least;
}

/* Conservative advancement (Mirtich, 1996): go on for as long as the two could not cross the plane
 * that parts them, and look again. It aims a little way inside, where faces have some length in
 * common. */
bool courses_meet(const Course *a, const Course *b, double margin, Meeting *meeting) {
    Vec2 path = vec2_sub(a->path, b->path);
    double swing = fabs(a->turn) * a->reach + fabs(b->turn) * b->reach, slop = slop_of(a, b);
    double travel = vec2_extent(path) + swing, short_way = lesser(a->girth, b->girth) * SHORT_WAY;
    double time = travel < short_way ? 1 : short_way / travel, nearest = INFINITY;
    Meeting miss;
    for (int i = 0; i < ADVANCE_LIMIT; i++) {
        look_at(a, b, time, meeting);
        meeting->late = i > 0;
        const Manifold *manifold = &meeting->manifold;
        double closing = swing - vec2_dot(path, manifold->normal), left = 1 - time;
        double room = manifold->separation, way = greater(room, 0) + 2 * slop;
        if (manifold->count && room < slop) return true;
        if (travel < short_way) return manifold->count && room < margin + travel;
        bool may_cross = way < closing * left;
        if (manifold->count && may_cross && i == ADVANCE_LIMIT - 1) return true;
        if (manifold->count && room < nearest) {
            double least = least_gap(a, b, meeting);
            if (least < 0 && room * travel < short_way * closing && !manifold->of_a &&
                manifold->on_face) {
                return true;
            }
            if (least > -4 * slop && least < margin) {
                miss = *meeting;
                nearest = room;
            }
        }
        if (!may_cross) break;
        time += way / closing;
    }
    if (nearest == INFINITY) return false;
    *meeting = miss;
    return true;
}

bool courses_meet_on_face(const Course *a, const Course *b, Vec2 normal, Meeting *meeting) {
    Edge rooms[2][POINT_LIMIT];
    Outline first = outline_at(a, meeting->time, meeting->origin, rooms[0]);
    Outline second = outline_at(b, meeting->time, meeting->origin, rooms[1]);
    manifold_on_face(&first, &second, normal, slop_of(a, b), &meeting->manifold);
    return meeting->manifold.count > 0;
}

void courses_meet_on_plane(const Course *a, const Course *b, const Contact *contact,
                           Meeting *meeting) {
    Vec2 normal = contact->normal, origin = a->centre;
    double time = contact->time;
    double gap = contact->gap + time * vec2_dot(vec2_sub(a->path, b->path), normal);
    bool of_b = a->shape.radius == 0 && b->shape.radius > 0;
    const Course *round = of_b ? b : a;
    double out = of_b ? b->shape.radius + gap : -a->shape.radius;
    Vec2 centre = vec2_add(vec2_sub(round->centre, origin), vec2_scale(round->path, time));
    meeting->time = time;
    meeting->origin = origin;
    meeting->late = false;
    meeting->manifold = (Manifold){.normal = normal,
                                   .separation = gap,
                                   .count = 1,
                                   .points = {vec2_add(centre, vec2_scale(normal, out))},
                                   .gaps = {gap}};
}

void courses_lever(const Course *a, const Course *b, const Meeting *meeting, Leverage *leverage) {
    const Manifold *manifold = &meeting->manifold;
    Vec2 normal = manifold->normal;
    int last = manifold->count - 1, nearer = manifold->gaps[last] < manifold->gaps[0];
    double changes[2];
    for (int i = 0; i < 2; i++) {
        int point = i & last;
        /* Exactly none for a circle, which a blow without friction must not spin. */
        leverage->arms_a[i] = a->reach > 0 ? vec2_cross(arm_to(a, meeting, point), normal) : 0;
        leverage->arms_b[i] = b->reach > 0 ? vec2_cross(arm_to(b, meeting, point), normal) : 0;
        changes[i] = vec2_dot(vec2_sub(a->path, b->path), normal) + a->turn * leverage->arms_a[i] -
                     b->turn * leverage->arms_b[i];
        double gap = manifold->gaps[point];
        leverage->gaps[i] = gap - meeting->time * changes[i];
        /* What is only behind the plane before they meet has not run into anything. */
        if (meeting->late) leverage->gaps[i] = greater(leverage->gaps[i], lesser(gap, 0));
    }
    leverage->count = manifold->count;
    leverage->lever_a = vec2_dot(arm_to(a, meeting, nearer), normal);
    leverage->lever_b =
        b->shape.radius > 0 ? b->shape.radius : vec2_dot(arm_to(b, meeting, nearer), normal);
    leverage->shift = vec2_scale(vec2_sub(a->path, b->path), meeting->time);
    leverage->slack = SLACK_REACHES * b->reach;
    leverage->radius = greater(a->shape.radius, b->shape.radius);
    leverage->closing = -changes[nearer];
    bool level = fabs(manifold->gaps[last] - manifold->gaps[0]) < slop_of(a, b);
    Vec2 middle = vec2_scale(vec2_add(manifold->points[0], manifold->points[last]), 0.5);
    leverage->point = vec2_add(meeting->origin, level ? middle : manifold->points[nearer]);
    leverage->plane =
        (Contact){normal, lesser(leverage->gaps[0], leverage->gaps[1]), meeting->time};
}
