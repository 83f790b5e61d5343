/* The commonest contacts with walls: those of a shape that has a flat floor under it, and nothing
 * else near. The floor may face any way, and may be made of any number of still walls. It is then
 * as good as a half-plane, which needs no search for a separating axis and has no seams to hide.
 *
 * Points here are in the floor's terms, from the shape's centre of mass: x runs along the floor,
 * and y rises from it. */
#include "physics/collision/distance.h"
#include "physics/dynamics/pipeline.h"

#define WALL_LIMIT 16
/* A shape that turns by more radians than this in the step has its corners followed more closely.
 */
#define LARGEST_TURN 0.03F
/* Beyond this many pixels from the origin, a proxy's centre is not exact enough. */
#define FARTHEST 1e6

typedef struct Wall {
    const Shape *shape;
    uint32_t contact;
    uint8_t state;
    double low, high; /* The part of the floor that it makes, if `low` is not above `high`. */
} Wall;

typedef struct Floor {
    Vec2 origin, normal;
    double level;
    Wall walls[WALL_LIMIT];
    int count;
} Floor;

static inline Vec2 in_terms_of(const Floor *floor, Vec2 way) {
    return (Vec2){vec2_cross(floor->normal, way), vec2_dot(way, floor->normal)};
}

/* The face of a wall that `point` is farthest outside of. */
static inline Separation outermost_face(const Convex *wall, Vec2 point) {
    Vec2 before = vec2_sub(wall->core.min, point), after = vec2_sub(point, wall->core.max);
    if (!wall->hull) {
        double x = greater(before.x, after.x), y = greater(before.y, after.y);
        return x > y ? (Separation){x - wall->radius, {before.x > after.x ? -1 : 1, 0}}
                     : (Separation){y - wall->radius, {0, before.y > after.y ? -1 : 1}};
    }
    Separation face = {-INFINITY, {0, 0}};
    for (int i = 0; i < wall->hull->count; i++) {
        Edge edge = wall->hull->edges[i];
        double height = -vec2_dot(vec2_add(before, edge.start), edge.normal) - wall->radius;
        if (height > face.distance) face = (Separation){height, edge.normal};
    }
    return face;
}

/* Lists the walls, and takes the face of the nearest as the floor. False if any is not plain and
 * still. */
static bool list_walls(const Step *step, uint32_t first, Floor *floor) {
    const World *world = step->world;
    Separation nearest = {INFINITY, {0, 0}};
    floor->count = 0;
    for (uint32_t index = first; index != NO_INDEX; index = step->active.items[index]) {
        const Shape *shape = shape_at(world, world->dynamics.contacts.items[index].b);
        const Body *body = body_at(world, shape->body);
        if (floor->count == WALL_LIMIT || shape->one_way || body->has_surface ||
            body->list_index != NO_INDEX) {
            return false;
        }
        uint8_t state =
            LINK_WALL | LINK_NEAR_STILL | (body->def.type == BODY_STATIC ? LINK_RIGID : 0);
        floor->walls[floor->count++] = (Wall){shape, index, state, INFINITY, -INFINITY};
        Separation face = outermost_face(&shape->convex, floor->origin);
        if (face.distance < nearest.distance) nearest = face;
    }
    floor->normal = nearest.normal;
    floor->level = -nearest.distance;
    return nearest.distance > 0;
}

/* Finds the part of the floor that a wall makes. False if the wall rises above the floor. */
static inline bool measure_wall(const Floor *floor, Wall *wall) {
    const Convex *convex = &wall->shape->convex;
    double top = convex_support(convex, floor->origin, floor->normal) - floor->level;
    if (top < -TOUCH_TOLERANCE || top > TOUCH_TOLERANCE) return top < 0;
    Vec2 corner = vec2_sub(convex->core.min, floor->origin);
    if (!convex->hull) {
        if (!vec2_is_axis_aligned(floor->normal)) return true;
        double first = in_terms_of(floor, corner).x;
        double last = in_terms_of(floor, vec2_sub(convex->core.max, floor->origin)).x;
        wall->low = lesser(first, last);
        wall->high = greater(first, last);
    }
    for (int i = 0; convex->hull && i < convex->hull->count; i++) {
        if (vec2_extent(vec2_sub(convex->hull->edges[i].normal, floor->normal)) > 1e-9) continue;
        wall->low = in_terms_of(floor, vec2_add(corner, convex->hull->edges[i].start)).x;
        wall->high = in_terms_of(floor, vec2_add(corner, hull_end(*convex->hull, i))).x;
    }
    return true;
}

static bool is_unbroken(const Floor *floor, double from, double to) {
    for (bool advances = true; advances;) {
        advances = false;
        for (const Wall *wall = floor->walls; wall < floor->walls + floor->count; wall++) {
            if (wall->low > from + TOUCH_TOLERANCE || wall->high <= from) continue;
            if (wall->high >= to) return true;
            from = wall->high;
            advances = true;
        }
    }
    return false;
}

/* The ends of the edge of a shape's core that faces the floor, in order along it. */
static void find_sole(const Floor *floor, const Proxy *proxy, ShapeTag tag, Vec2 ends[2]) {
    ends[0] = ends[1] = (Vec2){0, 0};
    if (tag.class == CLASS_CIRCLE) return;
    Vec2 up = vec2_turned(floor->normal, (Vec2){proxy->rotation[0], -proxy->rotation[1]});
    if (tag.class == CLASS_BOX) {
        Vec2 half = vec2_of(proxy->half_size);
        Vec2 lowest = {copysign(half.x, -up.x), copysign(half.y, -up.y)};
        ends[0] = ends[1] = lowest;
        *(fabs(up.x) > fabs(up.y) ? &ends[1].y : &ends[1].x) *= -1;
    } else {
        const FloatEdge *sole = proxy->edges;
        double least = INFINITY;
        for (const FloatEdge *edge = sole; edge < proxy->edges + tag.corners; edge++) {
            double alike = edge->nx * up.x + edge->ny * up.y;
            sole = alike < least ? edge : sole;
            least = lesser(least, alike);
        }
        for (int i = 0; i < 2; i++) ends[i] = (Vec2){sole[i].x, sole[i].y};
    }
    Vec2 first = {vec2_cross(up, ends[0]), vec2_dot(ends[0], up)};
    Vec2 second = {vec2_cross(up, ends[1]), vec2_dot(ends[1], up)};
    ends[first.x > second.x] = first;
    ends[first.x <= second.x] = second;
}

/* A shape on its way over a floor. */
typedef struct Landing {
    const Proxy *proxy;
    Vec2 sole[2], path;
    double time;   /* When it meets the floor, or else the end of the step. */
    double margin; /* It has a contact where it comes this near. */
} Landing;

/* The gap under a point of the sole at the start. The proxy has made its turn already. */
static inline double gap_under(const Floor *floor, const Proxy *proxy, Vec2 point) {
    return point.y - proxy->radius - floor->level + proxy->turn * point.x;
}

static inline double closing_at(const Landing *landing, Vec2 point) {
    return landing->proxy->turn * point.x - landing->path.y;
}

/* Writes the manifold of the part of the sole that is over a wall. False if none of it is near. */
static bool land_on_wall(const Step *step, const Floor *floor, const Landing *landing,
                         const Wall *wall) {
    const Proxy *proxy = landing->proxy;
    const Vec2 *sole = landing->sole;
    double gone = landing->path.x * landing->time, width = sole[1].x - sole[0].x;
    double low = wall->low - gone, high = wall->high - gone;
    /* A round shape is near a wall before it is over it. Corners that merely meet are not. */
    double reach = proxy->radius > 0
                       ? sqrt(2 * proxy->radius * landing->margin) + fabs(landing->path.x)
                       : -slop_for(proxy->min_extent);
    if (lesser(high, sole[1].x) - greater(low, sole[0].x) <= -reach) return false;
    if (proxy->radius > 0) {
        low -= reach;
        high += reach;
    }
    double rise = (sole[1].y - sole[0].y) / greater(width, 1e-40);
    double before = clamp(low - sole[0].x, 0, width), after = clamp(sole[1].x - high, 0, width);
    Vec2 points[2] = {{sole[0].x + before, sole[0].y + before * rise},
                      {sole[1].x - after, sole[1].y - after * rise}};
    double gaps[2], least = INFINITY;
    for (int i = 0; i < 2; i++) {
        gaps[i] = gap_under(floor, proxy, points[i]);
        least = lesser(least, gaps[i] - greater(closing_at(landing, points[i]), 0));
    }
    if (least >= landing->margin) return false;
    Vec2 nearer = points[points[1].y < points[0].y];
    step->manifolds.items[wall->contact] =
        (ContactSim){.normal = {(float)floor->normal.x, (float)floor->normal.y},
                     .gaps = {(float)gaps[0], (float)gaps[1]},
                     .arms_a = {(float)-points[0].x, (float)-points[1].x},
                     .lever_a = (float)(nearer.y - proxy->radius),
                     .friction = larger(proxy->friction, wall->shape->friction),
                     .restitution = larger(proxy->restitution, wall->shape->restitution),
                     .time = (float)landing->time,
                     .closing = (float)closing_at(landing, nearer)};
    return true;
}

bool collide_floor(const Step *step, ShapeId id, uint32_t first) {
    const Proxy *proxy = &step->proxies.items[id];
    ShapeTag tag = step->tags.items[id];
    Floor floor;
    floor.origin = proxy_centre(proxy);
    float turn = fabsf(proxy->turn);
    if (tag.flags & TAG_SPECIAL || turn > LARGEST_TURN ||
        turn * proxy->reach > SHORT_WAY * proxy->min_extent ||
        vec2_extent(floor.origin) > FARTHEST || !list_walls(step, first, &floor)) {
        return false;
    }
    for (int i = 0; i < floor.count; i++) {
        if (!measure_wall(&floor, &floor.walls[i])) return false;
    }
    Landing landing = {proxy, .path = in_terms_of(&floor, vec2_of(proxy->path)), .time = 1,
                       .margin = margin_for(proxy->min_extent, proxy->path)};
    find_sole(&floor, proxy, tag, landing.sole);
    Vec2 lowest = landing.sole[landing.sole[1].y < landing.sole[0].y];
    double gap = gap_under(&floor, proxy, lowest), closing = closing_at(&landing, lowest);
    bool is_near = gap - greater(closing, 0) < landing.margin;
    if (gap < -proxy->min_extent / 4) return false;
    if (is_near && !is_unbroken(&floor, landing.sole[0].x + lesser(landing.path.x, 0),
                                landing.sole[1].x + greater(landing.path.x, 0))) {
        return false;
    }
    if (closing > greater(gap, SHORT_WAY * proxy->min_extent))
        landing.time = greater(gap, 0) / closing;

    bool lands = false;
    for (const Wall *wall = floor.walls; wall < floor.walls + floor.count; wall++) {
        step->links.items[wall->contact] = (Link){tag.sim, NO_SIM};
        step->states.items[wall->contact] = wall->state;
        if (wall->low > wall->high || !land_on_wall(step, &floor, &landing, wall)) continue;
        contact_activate(step, wall->contact);
        lands = true;
    }
    return lands || !is_near;
}
