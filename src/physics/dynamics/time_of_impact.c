#include "physics/dynamics/time_of_impact.h"

#define ADVANCE_LIMIT 16
/* Shapes are first looked at when they have gone this share of their girth, or else at the end of
 * the step. Planes taken at its start would lag behind the bodies, and rock a pile for ever. */
#define SHORT_WAY (1.0 / 16)
/* A turn that moves no corner by this many pixels is not worth working out. */
#define LEAST_SWING 1e-3
/* How far a contact may slide, as a multiple of the reach. The limit keeps the floats finite. */
#define SLACK_REACHES 4

void sweep_of_sim(const World *world, const BodySim *sim, Sweep *course) {
    course->shape = sim_shape(world, sim);
    course->centre = course->shape.core.min;
    course->path = sim_path(sim);
    course->min_extent = sim_min_extent(world, sim);
    course->posed = course->turn = course->reach = 0;
    if (!(sim->traits & SIM_ROTATES) || sim->height == 0) return;
    const Body *body = body_at(world, sim->id);
    const Geometry *geometry = body_geometry(body);
    course->centre = vec2_add(body->def.position, geometry->centre);
    course->reach = geometry->mass_data.reach;
    course->turn = fabs(geometry->turn) * course->reach < LEAST_SWING ? 0 : geometry->turn;
}

void sweep_of_static(const Body *body, Convex shape, Vec2 path, Sweep *course) {
    *course = (Sweep){shape, 1, shape.core.min, path, 0, 0, body_min_extent(body)};
    if (body_turn(body) == 0 || body->def.shape == SHAPE_CIRCLE) return;
    const Geometry *geometry = body_geometry(body);
    course->centre = vec2_add(vec2_sub(shape.core.min, geometry->box.min), geometry->pivot);
    course->turn = geometry->turn;
    course->reach = geometry->swing;
}

/* The shape at `time`, from `origin`. `room` is for its edges, if they must be worked out. */
static inline Outline outline_at(const Sweep *course, double time, Vec2 origin, Edge *room) {
    const Convex *shape = &course->shape;
    Vec2 gone = vec2_scale(course->path, time);
    Vec2 offset = vec2_add(vec2_sub(shape->core.min, origin), gone);
    double turn = course->turn * (time - course->posed);
    if (shape->radius > 0) return (Outline){{room, 0}, offset, shape->radius};
    if (shape->hull && turn == 0) return (Outline){*shape->hull, offset, 0};
    if (turn == 0) return (Outline){{room, convex_edges(shape, origin, room)}, gone, 0};
    int count = convex_edges(shape, course->centre, room);
    Vec2 axis = rotation_at(turn);
    for (int i = 0; i < count; i++)
        room[i] = (Edge){vec2_turned(room[i].start, axis), vec2_turned(room[i].normal, axis)};
    return (Outline){{room, count}, vec2_add(vec2_sub(course->centre, origin), gone), 0};
}

static inline double slop_of(const Sweep *a, const Sweep *b) {
    return slop_for(lesser(a->min_extent, b->min_extent));
}

static inline void look_at(const Sweep *a, const Sweep *b, double time, TimeOfImpact *meeting) {
    Edge rooms[2][POINT_LIMIT];
    Outline first = outline_at(a, time, a->centre, rooms[0]);
    Outline second = outline_at(b, time, a->centre, rooms[1]);
    meeting->time = time;
    meeting->origin = a->centre;
    manifold_find(&first, &second, slop_of(a, b), &meeting->manifold);
}

/* From a body's centre to a point of the meeting. */
static inline Vec2 arm_to(const Sweep *course, const TimeOfImpact *meeting, int index) {
    Vec2 centre = vec2_add(vec2_sub(course->centre, meeting->origin),
                           vec2_scale(course->path, meeting->time));
    return vec2_sub(meeting->manifold.points[index], centre);
}

/* By how much the gap at a point would widen in the whole step, to first order. */
static inline double widening(const Sweep *a, const Sweep *b, const TimeOfImpact *meeting,
                              int index) {
    Vec2 normal = meeting->manifold.normal;
    return vec2_dot(vec2_sub(a->path, b->path), normal) +
           a->turn * vec2_cross(arm_to(a, meeting, index), normal) -
           b->turn * vec2_cross(arm_to(b, meeting, index), normal);
}

/* The least gap that the solver would see, were both to keep to their courses. */
static double least_gap(const Sweep *a, const Sweep *b, const TimeOfImpact *meeting) {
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
bool sweeps_meet(const Sweep *a, const Sweep *b, double margin, TimeOfImpact *meeting) {
    Vec2 path = vec2_sub(a->path, b->path);
    double swing = fabs(a->turn) * a->reach + fabs(b->turn) * b->reach, slop = slop_of(a, b);
    double travel = vec2_extent(path) + swing,
           short_way = lesser(a->min_extent, b->min_extent) * SHORT_WAY;
    double time = travel < short_way ? 1 : short_way / travel, nearest = INFINITY;
    TimeOfImpact miss;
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

bool sweeps_meet_on_face(const Sweep *a, const Sweep *b, Vec2 normal, TimeOfImpact *meeting) {
    Edge rooms[2][POINT_LIMIT];
    Outline first = outline_at(a, meeting->time, meeting->origin, rooms[0]);
    Outline second = outline_at(b, meeting->time, meeting->origin, rooms[1]);
    manifold_on_face(&first, &second, normal, slop_of(a, b), &meeting->manifold);
    return meeting->manifold.count > 0;
}

void sweeps_meet_on_plane(const Sweep *a, const Sweep *b, const ContactPlane *contact,
                          TimeOfImpact *meeting) {
    Vec2 normal = contact->normal, origin = a->centre;
    double time = contact->time;
    double gap = contact->gap + time * vec2_dot(vec2_sub(a->path, b->path), normal);
    bool of_b = a->shape.radius == 0 && b->shape.radius > 0;
    const Sweep *round = of_b ? b : a;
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

void sweeps_lever(const Sweep *a, const Sweep *b, const TimeOfImpact *meeting,
                  ContactConstraint *leverage) {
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
        (ContactPlane){normal, lesser(leverage->gaps[0], leverage->gaps[1]), meeting->time};
}
