/* Writes the manifolds of the contacts that sweep.h is for, and hides the seams between walls. */
#include "physics/collision/distance.h"
#include "physics/dynamics/pipeline.h"
#include "physics/dynamics/sweep.h"
#include "physics/shape.h"

/* A turn that moves no corner by this many pixels is not worth working out. */
#define LEAST_SWING 1e-3
/* Seams are hidden among this many of a shape's contacts at a time. */
#define NEARBY_LIMIT 48

/* A sweep of an awake shape, with room for its edges. */
typedef struct AwakeSweep {
    Sweep sweep;
    const Body *body;
    const Shape *shape;
    bool is_swept; /* Until then it has only its body and shape. */
    double margin;
    Hull hull;
    Edge room[POINT_LIMIT];
} AwakeSweep;

/* A contact with a wall, until those that lie behind others are sorted out. */
typedef struct Nearby {
    Sweep wall;
    Meeting meeting;
    Vec2 normal; /* That of the meeting, or of a surface in front of it. */
    double gap;
    uint32_t contact;
    bool is_flat; /* It is with a face of a wall that does not turn. */
    bool is_decided;
} Nearby;

static void name_awake(const Step *step, ShapeId id, AwakeSweep *awake) {
    awake->shape = shape_at(step->world, id);
    awake->body = body_at(step->world, awake->shape->body);
    awake->is_swept = false;
}

static void sweep_awake(const Step *step, ShapeId id, AwakeSweep *awake) {
    name_awake(step, id, awake);
    const Proxy *proxy = &step->proxies.items[id];
    const Shape *shape = awake->shape;
    const Body *body = awake->body;
    awake->is_swept = true;
    double reach = body->def.rotates ? proxy->reach : 0;
    awake->margin = margin_for(proxy->min_extent, proxy->path);
    awake->sweep = (Sweep){.shape = shape_pose(shape, body, &awake->hull, awake->room),
                           .centre = body_centre(body),
                           .path = vec2_of(proxy->path),
                           .turn = fabsf(proxy->turn) * reach < LEAST_SWING ? 0 : proxy->turn,
                           .reach = reach,
                           .min_extent = shape->min_extent};
}

/* Returns the wall's sim. */
static uint32_t sweep_wall(const Step *step, const AwakeSweep *awake, const Shape *shape,
                           Sweep *sweep) {
    const World *world = step->world;
    const Body *body = body_at(world, shape->body);
    uint32_t sim = sim_of(world, body);
    Vec2 shift = vec2_scale(body->motion, -1), path = body->motion;
    /* A rider has been carried already, so to it the platform stands still. */
    BodyId carrier = awake->body->carrier;
    if (sim != NO_SIM && carrier != NO_BODY &&
        !vec2_differ(body_at(world, carrier)->motion, path)) {
        shift = vec2_scale(path, step->parts_left);
        path = (Vec2){0, 0};
        sim++;
    }
    *sweep = (Sweep){.shape = convex_moved(shape->convex, shift),
                     .posed = 1,
                     .centre = vec2_add(body_pivot(body), shift),
                     .path = path,
                     .min_extent = awake->shape->min_extent};
    if (body->turn == 0) return vec2_is_zero(path) ? NO_SIM : sim;
    bool is_wheel = !shape->convex.hull && !vec2_differ(shape->convex.core.min, body_pivot(body)) &&
                    !vec2_differ(shape->convex.core.max, body_pivot(body));
    sweep->turn = is_wheel ? 0 : body->turn;
    sweep->reach = is_wheel ? 0 : shape->reach + vec2_length(body->centroid);
    sweep->min_extent = shape->min_extent;
    return sim;
}

/* Whether a one-way platform holds the shape up. The normal points towards the shape. */
static bool lands(const AwakeSweep *awake, const Contact *contact, Vec2 normal, double gap) {
    double min_extent = awake->shape->min_extent;
    if (-normal.y < fabs(normal.x) - 1e-9) return false;
    if (gap >= -2 * slop_for(min_extent)) return true;
    return !awake->body->dropping && gap > -min_extent / 4 && contact->touching;
}

static void write_manifold(const Step *step, uint32_t index, const Sweep *a, const Sweep *b,
                           const Meeting *meeting) {
    const World *world = step->world;
    const Contact *contact = &world->dynamics.contacts.items[index];
    const Shape *shape_a = shape_at(world, contact->a), *shape_b = shape_at(world, contact->b);
    const Manifold *manifold = &meeting->manifold;
    ContactSim *sim = &step->manifolds.items[index];
    Vec2 normal = manifold->normal;
    int last = manifold->count - 1, nearer = manifold->gaps[last] < manifold->gaps[0];
    for (int i = 0; i < 2; i++) {
        int point = i & last;
        double arm_a = vec2_cross(meeting_arm(a, a, meeting, point), normal);
        double arm_b = vec2_cross(meeting_arm(a, b, meeting, point), normal);
        double change =
            vec2_dot(vec2_sub(a->path, b->path), normal) + a->turn * arm_a - b->turn * arm_b;
        double gap = manifold->gaps[point] - meeting->time * change;
        /* What is only behind the plane before they meet has not run into anything. */
        if (meeting->late) gap = greater(gap, lesser(manifold->gaps[point], 0));
        sim->gaps[i] = (float)gap;
        /* Exactly none for a circle, which a blow without friction must not spin. */
        sim->arms_a[i] = shape_a->geometry ? (float)arm_a : 0;
        sim->arms_b[i] = b->reach > 0 ? (float)arm_b : 0;
        if (point == nearer) sim->closing = (float)-change;
    }
    f64x2_narrow(sim->normal, f64x2_of(normal));
    sim->lever_a = (float)vec2_dot(meeting_arm(a, a, meeting, nearer), normal);
    sim->lever_b =
        (float)(vec2_dot(meeting_arm(a, b, meeting, nearer), normal) - manifold->gaps[nearer]);
    sim->friction = larger(shape_a->friction, shape_b->friction);
    sim->restitution = larger(shape_a->restitution, shape_b->restitution);
    sim->time = (float)meeting->time;
    const BodyExtras *first = def_extras(&body_at(world, shape_a->body)->def);
    const BodyExtras *second = def_extras(&body_at(world, shape_b->body)->def);
    sim->rolling_limit = (float)(greater(first->rolling_friction, second->rolling_friction) *
                                 greater(a->shape.radius, b->shape.radius));
    sim->surface_speed = (float)(first->surface_speed + second->surface_speed);
    contact_activate(step, index);
}

/* The point of the wall that the shape would meet, from where the shape's centre starts. */
static Vec2 point_on_wall(const Nearby *nearby) {
    const Manifold *manifold = &nearby->meeting.manifold;
    int nearer = manifold->gaps[manifold->count - 1] < manifold->gaps[0];
    Vec2 point =
        vec2_sub(manifold->points[nearer], vec2_scale(manifold->normal, manifold->gaps[nearer]));
    return vec2_sub(point, vec2_scale(nearby->wall.path, nearby->meeting.time));
}

/* Whether a point on one wall lies in or against another, where no shape can reach it. */
static bool is_buried(const AwakeSweep *awake, Vec2 point, const Nearby *nearby, const Nearby *all,
                      int count) {
    Convex spot = convex_circle(vec2_add(awake->sweep.centre, point), 0);
    for (const Nearby *other = all; other < all + count; other++) {
        if (other == nearby || vec2_differ(other->wall.path, nearby->wall.path)) continue;
        if (convex_separation(spot, other->wall.shape).distance < slop_for(awake->sweep.min_extent))
            return true;
    }
    return false;
}

/* Has a contact with a wall's corner take the exposed face of that wall that the shape is farthest
 * outside of. */
static void take_own_face(const AwakeSweep *awake, Nearby *nearby, const Nearby *all,
                          int wall_count) {
    Edge edges[POINT_LIMIT];
    int count = convex_edges(&nearby->wall.shape, awake->sweep.centre, edges);
    Vec2 point = point_on_wall(nearby);
    double best = -awake->sweep.min_extent / 4, slop = slop_for(awake->sweep.min_extent);
    for (int i = 0; i < count; i++) {
        double gap =
            convex_distance_along(&awake->sweep.shape, &nearby->wall.shape, edges[i].normal);
        double level = vec2_dot(vec2_sub(point, edges[i].start), edges[i].normal);
        /* The face is to run through that corner, and to have some length. */
        if (gap <= best || level < nearby->wall.shape.radius - 4 * slop) continue;
        Vec2 end = hull_end((Hull){edges, count}, i);
        if (!vec2_differ(edges[i].start, end)) continue;
        Vec2 middle = vec2_add(vec2_scale(vec2_add(edges[i].start, end), 0.5),
                               vec2_scale(edges[i].normal, nearby->wall.shape.radius));
        if (is_buried(awake, middle, nearby, all, wall_count)) continue;
        nearby->normal = edges[i].normal;
        nearby->gap = best = gap;
        nearby->is_flat = true;
    }
}

/* A shape that one flat surface holds off cannot reach what lies behind that surface, such as the
 * side of the next tile in a floor. Those contacts take the surface's normal, so seams vanish. Nor
 * can it reach the corner at which a wall rises from the surface, as in a hollow of a chain. */
static void hide_behind(const AwakeSweep *awake, const Nearby *surface, Nearby *all, int count) {
    const Convex *shape = &awake->sweep.shape;
    for (Nearby *other = all; other < all + count; other++) {
        if (other == surface || other->wall.reach > 0) continue;
        if (vec2_differ(other->wall.path, surface->wall.path)) continue;
        double gap = convex_distance_along(shape, &other->wall.shape, surface->normal);
        if (gap >= surface->gap - TOUCH_TOLERANCE) {
            other->normal = surface->normal;
            other->gap = gap;
            other->is_decided = true;
        } else if (!other->is_flat && !other->is_decided) {
            double level =
                convex_support(&surface->wall.shape, awake->sweep.centre, surface->normal);
            if (vec2_dot(point_on_wall(other), surface->normal) <
                level + slop_for(awake->sweep.min_extent))
                take_own_face(awake, other, all, count);
        }
    }
}

/* Lets each flat surface hide what is behind it, in the order in which the shape meets them. */
static void hide_seams(const AwakeSweep *awake, Nearby *all, int count) {
    for (;;) {
        Nearby *first = NULL;
        for (Nearby *next = all; next < all + count; next++) {
            if (next->is_decided || !next->is_flat || next->gap < -awake->sweep.min_extent)
                continue;
            if (!first || next->meeting.time < first->meeting.time) first = next;
        }
        if (!first) return;
        first->is_decided = true;
        hide_behind(awake, first, all, count);
    }
}

/* Whether the corner that a contact is with lies on another wall, which stands in front of it. The
 * shape would meet that wall first (as with the ghost vertices of Catto, "Ghost Collisions", 2020).
 */
static bool is_inner_corner(const AwakeSweep *awake, const Nearby *nearby, const Nearby *all,
                            int count) {
    Vec2 point = vec2_add(awake->sweep.centre, point_on_wall(nearby));
    double slack = 4 * slop_for(awake->sweep.min_extent);
    for (const Nearby *other = all; other < all + count; other++) {
        if (other == nearby || vec2_differ(other->wall.path, nearby->wall.path)) continue;
        if (convex_support(&other->wall.shape, point, nearby->normal) >
                awake->sweep.min_extent / 4 &&
            convex_separation(convex_circle(point, 0), other->wall.shape).distance < slack) {
            return true;
        }
    }
    return false;
}

static void write_nearby(const Step *step, const AwakeSweep *awake, Nearby *all, int count) {
    if (count > 1) hide_seams(awake, all, count);
    for (Nearby *next = all; next < all + count; next++) {
        if (!next->is_flat && !next->is_decided && next->wall.reach == 0 && count > 1 &&
            is_inner_corner(awake, next, all, count))
            take_own_face(awake, next, all, count);
        bool is_hidden = vec2_differ(next->normal, next->meeting.manifold.normal);
        if (is_hidden && !sweeps_meet_on_plane(&awake->sweep, &next->wall, next->normal, next->gap,
                                               &next->meeting)) {
            continue;
        }
        write_manifold(step, next->contact, &awake->sweep, &next->wall, &next->meeting);
    }
}

/* Returns false if the shape does not come near the wall. */
static bool meet_wall(const Step *step, AwakeSweep *awake, uint32_t index, Nearby *nearby) {
    const World *world = step->world;
    const Contact *contact = &world->dynamics.contacts.items[index];
    const Shape *wall = shape_at(world, contact->b);
    uint32_t sim = sweep_wall(step, awake, wall, &nearby->wall);
    bool is_static = body_at(world, wall->body)->def.type == BODY_STATIC;
    step->links.items[index] = (Link){awake->body->list_index, sim};
    step->states.items[index] = LINK_WALL | (is_static ? LINK_RIGID : 0);
    if (nearby->wall.shape.hull) {
        Aabb reach =
            aabb_grown(awake->shape->fat, swing_for(nearby->wall.turn, nearby->wall.reach));
        if (hull_excludes_box(&nearby->wall.shape,
                              aabb_swept(reach, vec2_scale(nearby->wall.path, -1))))
            return false;
    }
    if (sim == NO_SIM) step->states.items[index] |= LINK_NEAR_STILL;
    if (!awake->is_swept) sweep_awake(step, contact->a, awake);
    if (!sweeps_meet(&awake->sweep, &nearby->wall, awake->margin, &nearby->meeting)) return false;
    nearby->contact = index;
    nearby->normal = nearby->meeting.manifold.normal;
    nearby->gap = nearby->meeting.start_gap;
    nearby->is_flat = nearby->meeting.manifold.on_face && !nearby->meeting.manifold.of_a &&
                      nearby->wall.reach == 0;
    nearby->is_decided = false;
    return !wall->one_way || lands(awake, contact, nearby->normal, nearby->gap);
}

void collide_walls(const Step *step, ShapeId id, uint32_t first) {
    AwakeSweep awake;
    Nearby nearby[NEARBY_LIMIT];
    int count = 0;
    name_awake(step, id, &awake);
    for (uint32_t index = first; index != NO_INDEX; index = step->active.items[index]) {
        count += meet_wall(step, &awake, index, &nearby[count]);
        if (count < NEARBY_LIMIT) continue;
        write_nearby(step, &awake, nearby, count);
        count = 0;
    }
    write_nearby(step, &awake, nearby, count);
}

/* Bodies on one spot part along the difference of two points made from their ids, so that a heap of
 * them bursts outward. The points are the R2 sequence (Roberts, 2018). */
static void part_from_one_spot(const AwakeSweep *a, const AwakeSweep *b, Meeting *meeting) {
    BodyId first = a->shape->body, second = b->shape->body;
    Vec2 way = {(double)(first * 0xc13fa9a9U) - (double)(second * 0xc13fa9a9U),
                (double)(first * 0x91e10da5U) - (double)(second * 0x91e10da5U)};
    way = vec2_scale(way, 1 / vec2_length(way));
    if (a->sweep.shape.radius + b->sweep.shape.radius == 0) {
        way = fabs(way.x) > fabs(way.y) ? (Vec2){copysign(1, way.x), 0}
                                        : (Vec2){0, copysign(1, way.y)};
    }
    double gap = convex_distance_along(&a->sweep.shape, &b->sweep.shape, way);
    *meeting = (Meeting){.manifold = {way, gap, 1, .gaps = {gap}}, .start_gap = gap};
}

void collide_pair(const Step *step, uint32_t index) {
    const Contact *contact = &step->world->dynamics.contacts.items[index];
    AwakeSweep a, b;
    Meeting meeting;
    sweep_awake(step, contact->a, &a);
    sweep_awake(step, contact->b, &b);
    if (!sweeps_meet(&a.sweep, &b.sweep, a.margin + b.margin, &meeting)) return;
    bool is_deep = meeting.start_gap < -lesser(a.sweep.min_extent, b.sweep.min_extent) / 4;
    if (is_deep && !vec2_differ(a.sweep.centre, b.sweep.centre))
        part_from_one_spot(&a, &b, &meeting);
    Vec2 normal = meeting.manifold.normal;
    if (b.shape->one_way && !lands(&a, contact, normal, meeting.start_gap)) return;
    if (a.shape->one_way && !lands(&b, contact, vec2_scale(normal, -1), meeting.start_gap)) return;
    write_manifold(step, index, &a.sweep, &b.sweep, &meeting);
}
