/* Chooses the pairs that a step must keep apart, and a plane for each.
 *
 * The plane is taken where the planned paths first touch, so a fast body meets the surface that it
 * would really meet. If they only come near, it is taken where they are nearest, so that it leaves
 * paths that miss exactly as they were. */
#include "physics/course.h"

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

/* Whether two circles' paths bring them within their margins. */
static inline bool circles_come_near(const Flier *a, const Flier *b) {
    Vec2 apart = vec2_sub(a->position, b->position), path = vec2_sub(flier_path(a), flier_path(b));
    double time = clamp(-vec2_dot(apart, path) / (vec2_dot(path, path) + TINY), 0, 1);
    Vec2 at = vec2_add(apart, vec2_scale(path, time));
    double reach = a->width + b->width + a->margin + b->margin;
    return vec2_dot(at, at) < reach * reach;
}

static inline Contact meet_circles(const Flier *a, const Flier *b) {
    Vec2 apart = vec2_sub(a->position, b->position), path = vec2_sub(flier_path(a), flier_path(b));
    double radius = (double)a->width + b->width, inverse = 1 / (vec2_dot(path, path) + TINY);
    double nearest = -vec2_dot(apart, path) * inverse;
    Vec2 abreast = vec2_add(apart, vec2_scale(path, nearest));
    double inside = greater(radius * radius - vec2_dot(abreast, abreast), 0);
    double time = clamp(nearest - sqrt(inside * inverse), 0, 1);
    Vec2 at = vec2_add(apart, vec2_scale(path, time));
    Vec2 normal = vec2_scale(at, 1 / (vec2_length(at) + TINY));
    return (Contact){normal, vec2_dot(apart, normal) - radius, time};
}

/* Boxes that do not collide have a contact only if one passes along a face of the other. Corner to
 * corner, either axis would catch on nothing. */
static bool pass_face(Aabb core, Vec2 path, double slop, double margin, Contact *contact) {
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
static bool pass_edge(const Gap *gap, Vec2 path, double slop, double margin, Contact *contact) {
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

bool contact_between(const Shape *a, const Shape *b, Vec2 path, double slop, double margin,
                     Contact *contact, bool *flat) {
    Gap gap;
    gap_between(&gap, *a, *b);
    Separation start = gap_separation(&gap, (Vec2){0, 0});
    double tolerance = gap.box.radius > 0 ? 0 : slop;
    Impact impact;
    if (start.distance < -tolerance) {
        *contact = (Contact){.normal = start.normal};
    } else if (gap_sweep(&gap, path, tolerance, &impact)) {
        *contact = (Contact){.normal = impact.normal, .time = impact.fraction};
    } else if (gap.box.radius > 0) {
        contact->time = gap_closest_approach(&gap, path);
        Separation nearest = gap_separation(&gap, vec2_scale(path, contact->time));
        if (nearest.distance >= margin) return false;
        contact->normal = nearest.normal;
    } else if (gap.count ? !pass_edge(&gap, path, slop, margin, contact)
                         : !pass_face(gap.box.core, path, slop, margin, contact)) {
        return false;
    }
    contact->gap = gap.count ? shapes_room(a, b, contact->normal)
                             : -shape_extent(&gap.box, (Vec2){0, 0}, contact->normal);
    if (flat) *flat = gap_has_face(&gap, contact->normal);
    return true;
}

static bool meet_fliers(const World *world, const Flier *a, const Flier *b, Contact *contact) {
    Shape first = flier_shape(world, a), second = flier_shape(world, b);
    double slop = slop_for(lesser(flier_girth(world, a), flier_girth(world, b)));
    Vec2 path = vec2_sub(flier_path(a), flier_path(b));
    return contact_between(&first, &second, path, slop, a->margin + b->margin, contact, NULL);
}

bool contact_lands(const World *world, BodyId id, BodyId platform, Vec2 normal, double gap) {
    const Body *body = body_at(world, id);
    if (-normal.y < fabs(normal.x) - 1e-9) return false;
    if (gap >= -2 * body_slop(body)) return true;
    return !body->dropping && gap > -body_girth(body) / 4 &&
           touch_find(&world->touches, id, platform) != NO_INDEX;
}

static void part_from_one_spot(const World *world, const Flier *a, const Flier *b,
                               Contact *contact) {
    Shape first = flier_shape(world, a), second = flier_shape(world, b);
    Vec2 way = parting_direction(a->id, b->id);
    if (first.radius + second.radius == 0) {
        way = fabs(way.x) > fabs(way.y) ? (Vec2){copysign(1, way.x), 0}
                                        : (Vec2){0, copysign(1, way.y)};
    }
    *contact = (Contact){way, shapes_room(&first, &second, way), 0};
}

static bool both_agree(const World *world, BodyId a, BodyId b, const Contact *contact) {
    if (!bodies_interact(body_at(world, a), body_at(world, b))) return false;
    if (body_def(world, b)->one_way && !contact_lands(world, a, b, contact->normal, contact->gap))
        return false;
    return !body_def(world, a)->one_way ||
           contact_lands(world, b, a, vec2_scale(contact->normal, -1), contact->gap);
}

/* Whether a pair counts, once it has been paid for out of the search's budget. */
static inline bool admit(World *world, GridSearch *search, const Flier *a, const Flier *b,
                         const Contact *contact, bool deep) {
    if ((a->traits | b->traits) & FLIER_CHOOSY && !both_agree(world, a->id, b->id, contact))
        return false;
    world->step->any_deep |= deep;
    search->budget -= deep ? CROWDED_COST : 1;
    return true;
}

/* Mends a plane between bodies on one spot. Returns whether they overlap deeply. */
static inline bool check_depth(const World *world, const Flier *a, const Flier *b,
                               Contact *contact) {
    bool deep = contact->gap < -flier_girth(world, b) / 4 || vec2_is_zero(contact->normal);
    if (deep && !vec2_differ(a->position, b->position)) part_from_one_spot(world, a, b, contact);
    return deep;
}

/* `contact` is right if both are circles. */
static void add_turning_pair(World *world, GridSearch *search, Flier *a, Flier *b,
                             Contact *contact) {
    Flier *fliers[2] = {a, b};
    Course courses[2];
    Meeting meeting;
    course_of_flier(world, a, &courses[0]);
    course_of_flier(world, b, &courses[1]);
    int first = 0;
    if (courses[0].reach + courses[1].reach == 0) {
        if (a->height + b->height > 0 && !meet_fliers(world, a, b, contact)) return;
        check_depth(world, a, b, contact);
        courses_meet_on_plane(&courses[0], &courses[1], contact, &meeting);
    } else {
        if (!courses_meet(&courses[0], &courses[1], a->margin + b->margin, &meeting)) return;
        /* The solver wants the face on b. */
        first = meeting.manifold.of_a;
        if (first) manifold_flip(&meeting.manifold);
        if (!vec2_differ(courses[0].centre, courses[1].centre)) {
            part_from_one_spot(world, fliers[first], fliers[!first], contact);
            meeting.manifold = (Manifold){contact->normal, contact->gap, 1, .gaps = {contact->gap}};
        }
    }
    Leverage leverage;
    courses_lever(&courses[first], &courses[!first], &meeting, &leverage);
    bool deep = leverage.plane.gap < -courses[1].girth / 4;
    if (admit(world, search, fliers[first], fliers[!first], &leverage.plane, deep))
        batches_add_turning_pair(world, fliers[first], fliers[!first], &leverage);
}

typedef struct PairSearch {
    GridSearch search;
    World *world;
} PairSearch;

/* Each stage is a loop of its own, without branches that chance decides, so that the processor
 * works on several pairs at once. */
static void add_pairs(GridSearch *search, GridPair *pairs, uint32_t count) {
    World *world = ((PairSearch *)search)->world;
    Flier *fliers = world->step->fliers.items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Flier *a = &fliers[pairs[i].a], *b = &fliers[pairs[i].b];
        pairs[kept] = pairs[i];
        kept += circles_come_near(a, b) | (a->height + b->height > 0);
    }
    Contact contacts[GRID_PAIR_LIMIT];
    for (uint32_t i = 0; i < kept; i++)
        contacts[i] = meet_circles(&fliers[pairs[i].a], &fliers[pairs[i].b]);
    for (uint32_t i = 0; i < kept && search->budget > 0; i++) {
        Flier *a = &fliers[pairs[i].a], *b = &fliers[pairs[i].b];
        Contact *contact = &contacts[i];
        if ((a->traits | b->traits) & FLIER_ROTATES) {
            add_turning_pair(world, search, a, b, contact);
        } else if (a->height + b->height == 0 || meet_fliers(world, a, b, contact)) {
            bool deep = check_depth(world, a, b, contact);
            if (admit(world, search, a, b, contact, deep)) batches_add_pair(world, a, b, contact);
        }
    }
}

void contacts_find_dynamic(World *world) {
    PairSearch pairs = {{.found = add_pairs}, world};
    grid_find_pairs(&world->step->grid, &pairs.search, world->step->fliers.items, sizeof(Flier));
}
