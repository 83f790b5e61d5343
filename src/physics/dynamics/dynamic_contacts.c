/* Chooses the pairs that a step must keep apart, and a plane for each.
 *
 * The plane is taken where the planned paths first touch, so a fast body meets the surface that it
 * would really meet. If they only come near, it is taken where they are nearest, so that it leaves
 * paths that miss exactly as they were. */
#include "physics/dynamics/time_of_impact.h"

/* Of a body's budget of contacts, how much one that overlaps deeply uses. */
#define CROWDED_COST 8
/* Keeps a divisor above zero without a branch. */
#define TINY 1e-40

/* Bodies on one spot part along the difference of points made from their ids, so that a heap of
 * them bursts outward. The points are the R2 sequence (Roberts, 2018). */
static Vec2 parting_direction(BodyId a, BodyId b) {
    Vec2 apart = {(double)(a * 0xc13fa9a9U) - (double)(b * 0xc13fa9a9U),
                  (double)(a * 0x91e10da5U) - (double)(b * 0x91e10da5U)};
    return vec2_scale(apart, 1 / vec2_length(apart));
}

/* Two pairs of circles, one in each half: the ways from b to a, and the differences of their paths.
 */
typedef struct CirclePairs {
    F64x2 apart_x, apart_y, path_x, path_y, radius, margin;
} CirclePairs;

static inline CirclePairs load_circles(const BodySim *sims, const GridPair *pairs) {
    F64x2 apart[2], path[2], sizes[2];
    for (int i = 0; i < 2; i++) {
        const BodySim *a = &sims[pairs[i].a], *b = &sims[pairs[i].b];
        apart[i] = f64x2_load(&a->position) - f64x2_load(&b->position);
        path[i] = f64x2_widen(a->path) - f64x2_widen(b->path);
        sizes[i] = (F64x2){(double)a->width + b->width, a->margin + b->margin};
    }
    return (CirclePairs){{apart[0][0], apart[1][0]}, {apart[0][1], apart[1][1]},
                         {path[0][0], path[1][0]},   {path[0][1], path[1][1]},
                         {sizes[0][0], sizes[1][0]}, {sizes[0][1], sizes[1][1]}};
}

/* Writes the planes of two pairs of circles. Returns whether their paths bring them within their
 * margins. */
static inline F64x2Mask meet_circles(CirclePairs c, ContactPlane *contacts) {
    F64x2 inverse = 1 / (c.path_x * c.path_x + c.path_y * c.path_y + TINY);
    F64x2 nearest = -(c.apart_x * c.path_x + c.apart_y * c.path_y) * inverse;
    F64x2 x = c.apart_x + c.path_x * nearest, y = c.apart_y + c.path_y * nearest;
    F64x2 inside = f64x2_max(c.radius * c.radius - (x * x + y * y), (F64x2){0, 0});
    F64x2 time = f64x2_clamp(nearest - f64x2_sqrt(inside * inverse), 0, 1);
    x = c.apart_x + c.path_x * time;
    y = c.apart_y + c.path_y * time;
    F64x2 distance = f64x2_sqrt(x * x + y * y), scale = 1 / (distance + TINY);
    x *= scale;
    y *= scale;
    F64x2 gap = c.apart_x * x + c.apart_y * y - c.radius;
    for (int i = 0; i < 2; i++) contacts[i] = (ContactPlane){{x[i], y[i]}, gap[i], time[i]};
    return distance < c.radius + c.margin;
}

/* Boxes that do not collide have a contact only if one passes along a face of the other. Corner to
 * corner, either axis would catch on nothing. */
static bool pass_face(Aabb core, Vec2 path, double slop, double margin, ContactPlane *contact) {
    Aabb along = aabb_swept((Aabb){{0, 0}, {0, 0}}, path);
    double above = core.min.y - along.max.y, below = along.min.y - core.max.y;
    double before = core.min.x - along.max.x, after = along.min.x - core.max.x;
    double in_y = greater(above, below), in_x = greater(before, after);
    if (lesser(in_x, in_y) > -slop || greater(in_x, in_y) < -slop) return false;
    contact->normal =
        in_y >= in_x ? (Vec2){0, above > below ? -1 : 1} : (Vec2){before > after ? -1 : 1, 0};
    contact->time = vec2_dot(path, contact->normal) < 0;
    return greater(in_x, in_y) < margin;
}

/* The same for hulls: the face that the path stays farthest outside of. */
static bool pass_edge(const Difference *gap, Vec2 path, double slop, double margin,
                      ContactPlane *contact) {
    double best = -INFINITY;
    int face = 0;
    for (int i = 0; i < gap->count; i++) {
        Edge edge = gap->edges[i];
        double least = lesser(vec2_dot(path, edge.normal), 0) - vec2_dot(edge.start, edge.normal);
        face = least > best ? i : face;
        best = greater(best, least);
    }
    Vec2 normal = contact->normal = gap->edges[face].normal;
    Vec2 end = hull_end((Hull){gap->edges, gap->count}, face);
    double along = vec2_cross(normal, path);
    contact->time = vec2_dot(path, normal) < 0;
    return best >= -slop && best < margin &&
           greater(along, 0) > vec2_cross(normal, gap->edges[face].start) - slop &&
           lesser(along, 0) < vec2_cross(normal, end) + slop;
}

bool contact_between(const Convex *a, const Convex *b, Vec2 path, double slop, double margin,
                     ContactPlane *contact, bool *flat) {
    Difference gap;
    difference_of(&gap, *a, *b);
    Separation start = difference_separation(&gap, (Vec2){0, 0});
    double tolerance = gap.box.radius > 0 ? 0 : slop;
    Impact impact;
    if (start.distance < -tolerance) {
        *contact = (ContactPlane){.normal = start.normal};
    } else if (difference_cast(&gap, path, tolerance, &impact)) {
        *contact = (ContactPlane){.normal = impact.normal, .time = impact.fraction};
    } else if (gap.box.radius > 0) {
        contact->time = difference_closest_approach(&gap, path);
        Separation nearest = difference_separation(&gap, vec2_scale(path, contact->time));
        if (nearest.distance >= margin) return false;
        contact->normal = nearest.normal;
    } else if (gap.count ? !pass_edge(&gap, path, slop, margin, contact)
                         : !pass_face(gap.box.core, path, slop, margin, contact)) {
        return false;
    }
    contact->gap = gap.count ? convex_distance_along(a, b, contact->normal)
                             : -convex_support(&gap.box, (Vec2){0, 0}, contact->normal);
    if (flat) *flat = difference_has_face(&gap, contact->normal);
    return true;
}

static bool meet_sims(const World *world, const BodySim *a, const BodySim *b,
                      ContactPlane *contact) {
    Convex first = sim_shape(world, a), second = sim_shape(world, b);
    double slop = slop_for(lesser(sim_min_extent(world, a), sim_min_extent(world, b)));
    Vec2 path = vec2_sub(sim_path(a), sim_path(b));
    return contact_between(&first, &second, path, slop, a->margin + b->margin, contact, NULL);
}

bool contact_lands(const World *world, BodyId id, BodyId platform, Vec2 normal, double gap) {
    const Body *body = body_at(world, id);
    if (-normal.y < fabs(normal.x) - 1e-9) return false;
    if (gap >= -2 * body_slop(body)) return true;
    return !body->dropping && gap > -body_min_extent(body) / 4 &&
           contact_find(&world->touches, id, platform) != NO_INDEX;
}

static void part_from_one_spot(const World *world, const BodySim *a, const BodySim *b,
                               ContactPlane *contact) {
    Convex first = sim_shape(world, a), second = sim_shape(world, b);
    Vec2 way = parting_direction(a->id, b->id);
    if (first.radius + second.radius == 0) {
        way = fabs(way.x) > fabs(way.y) ? (Vec2){copysign(1, way.x), 0}
                                        : (Vec2){0, copysign(1, way.y)};
    }
    *contact = (ContactPlane){way, convex_distance_along(&first, &second, way), 0};
}

static bool both_agree(const World *world, BodyId a, BodyId b, const ContactPlane *contact) {
    if (!bodies_interact(body_at(world, a), body_at(world, b))) return false;
    if (body_def(world, b)->one_way && !contact_lands(world, a, b, contact->normal, contact->gap))
        return false;
    return !body_def(world, a)->one_way ||
           contact_lands(world, b, a, vec2_scale(contact->normal, -1), contact->gap);
}

/* Whether a pair counts, once it has been paid for out of the search's budget. */
static inline bool admit(World *world, GridSearch *search, const BodySim *a, const BodySim *b,
                         const ContactPlane *contact, bool deep) {
    if ((a->traits | b->traits) & SIM_CHOOSY && !both_agree(world, a->id, b->id, contact))
        return false;
    world->step->any_deep |= deep;
    search->budget -= deep ? CROWDED_COST : 1;
    return true;
}

/* Mends a plane between bodies on one spot. Returns whether they overlap deeply. */
static inline bool check_depth(const World *world, const BodySim *a, const BodySim *b,
                               ContactPlane *contact) {
    bool deep = contact->gap < -sim_min_extent(world, b) / 4 || vec2_is_zero(contact->normal);
    if (deep && !vec2_differ(a->position, b->position)) part_from_one_spot(world, a, b, contact);
    return deep;
}

/* `contact` is right if both are circles. */
static void add_turning_pair(World *world, GridSearch *search, BodySim *a, BodySim *b,
                             ContactPlane *contact) {
    BodySim *sims[2] = {a, b};
    Sweep courses[2];
    TimeOfImpact meeting;
    sweep_of_sim(world, a, &courses[0]);
    sweep_of_sim(world, b, &courses[1]);
    int first = 0;
    if (courses[0].reach + courses[1].reach == 0) {
        if (a->height + b->height > 0 && !meet_sims(world, a, b, contact)) return;
        check_depth(world, a, b, contact);
        sweeps_meet_on_plane(&courses[0], &courses[1], contact, &meeting);
    } else {
        if (!sweeps_meet(&courses[0], &courses[1], a->margin + b->margin, &meeting)) return;
        /* The solver wants the face on b. */
        first = meeting.manifold.of_a;
        if (first) manifold_flip(&meeting.manifold);
        if (!vec2_differ(courses[0].centre, courses[1].centre)) {
            part_from_one_spot(world, sims[first], sims[!first], contact);
            meeting.manifold = (Manifold){contact->normal, contact->gap, 1, .gaps = {contact->gap}};
            meeting.time = 0;
        }
    }
    ContactConstraint leverage;
    sweeps_lever(&courses[first], &courses[!first], &meeting, &leverage);
    bool deep = leverage.plane.gap < -courses[1].min_extent / 4;
    if (admit(world, search, sims[first], sims[!first], &leverage.plane, deep))
        batches_add_turning_pair(world, sims[first], sims[!first], &leverage);
}

typedef struct PairSearch {
    GridSearch search;
    World *world;
} PairSearch;

/* Each stage is a loop of its own, without branches that chance decides, so that the processor
 * works on several pairs at once. */
static void add_pairs(GridSearch *search, GridPair *pairs, uint32_t count) {
    World *world = ((PairSearch *)search)->world;
    BodySim *sims = world->step->sims.items;
    ContactPlane contacts[GRID_PAIR_LIMIT + 1];
    uint8_t kept[GRID_PAIR_LIMIT + 1];
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < count; i += 2) {
        GridPair two[2] = {pairs[i], pairs[i + 1 < count ? i + 1 : i]};
        F64x2Mask near = meet_circles(load_circles(sims, two), &contacts[i]);
        for (uint32_t j = 0; j < 2; j++) {
            bool round = sims[two[j].a].height + sims[two[j].b].height == 0;
            kept[kept_count] = (uint8_t)(i + j);
            kept_count += ((near[j] & 1) | !round) & (i + j < count);
        }
    }
    for (uint32_t i = 0; i < kept_count && search->budget > 0; i++) {
        BodySim *a = &sims[pairs[kept[i]].a], *b = &sims[pairs[kept[i]].b];
        ContactPlane *contact = &contacts[kept[i]];
        if ((a->traits | b->traits) & SIM_ROTATES) {
            add_turning_pair(world, search, a, b, contact);
        } else if (a->height + b->height == 0 || meet_sims(world, a, b, contact)) {
            bool deep = check_depth(world, a, b, contact);
            if (admit(world, search, a, b, contact, deep)) batches_add_pair(world, a, b, contact);
        }
    }
}

void contacts_find_dynamic(World *world) {
    PairSearch pairs = {{.found = add_pairs}, world};
    grid_find_pairs(&world->step->grid, &pairs.search, world->step->sims.items, sizeof(BodySim));
}
