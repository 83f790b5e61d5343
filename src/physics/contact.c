/* Chooses the pairs that a step must keep apart, and a plane for each.
 *
 * The plane is taken where the planned paths first touch, so a fast body meets the surface that it
 * would really meet. If they only come near, it is taken where they are nearest, so that it leaves
 * paths that miss exactly as they were. */
#include "physics/step.h"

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

/* For any pair that does not turn, from the difference of their paths. */
static bool meet_shapes(const Shape *a, const Shape *b, Vec2 path, double slop, double margin,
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
    return meet_shapes(&first, &second, path, slop, a->margin + b->margin, contact, NULL);
}

/* Whether `platform`, which is one-way, holds the body up. The normal points towards the body. */
static bool lands_on(const World *world, BodyId id, BodyId platform, Vec2 normal, double gap) {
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
    if (body_def(world, b)->one_way && !lands_on(world, a, b, contact->normal, contact->gap))
        return false;
    return !body_def(world, a)->one_way ||
           lands_on(world, b, a, vec2_scale(contact->normal, -1), contact->gap);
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
        if (a->height + b->height > 0 && !meet_fliers(world, a, b, contact)) continue;
        bool deep = contact->gap < -flier_girth(world, b) / 4 || vec2_is_zero(contact->normal);
        if (deep && !vec2_differ(a->position, b->position))
            part_from_one_spot(world, a, b, contact);
        if (a->choosy | b->choosy && !both_agree(world, a->id, b->id, contact)) continue;
        world->step->any_deep |= deep;
        search->budget -= deep ? CROWDED_COST : 1;
        batches_add_pair(world, a, b, contact);
    }
}

void contacts_find_dynamic(World *world) {
    PairSearch pairs = {{.found = add_pairs}, world};
    grid_find_pairs(&world->step->grid, &pairs.search, world->step->fliers.items, sizeof(Flier));
}

typedef struct FixedSearch {
    Probe probe;
    World *world;
    BodyId id;
    double margin;
} FixedSearch;

static void add_nearby(Probe *probe, BodyId id) {
    FixedSearch *search = (FixedSearch *)probe;
    World *world = search->world;
    const Body *body = body_at(world, search->id), *other = body_at(world, id);
    if (!bodies_interact(body, other)) return;
    /* A rider has been carried already, so to it the platform stands still. */
    Vec2 motion = other->motion;
    Shape start = shape_moved(body_shape(other), vec2_scale(motion, -1));
    if (body->carrier != NO_BODY && !vec2_differ(body_at(world, body->carrier)->motion, motion)) {
        start = shape_moved(body_shape(other), vec2_scale(motion, world->step->parts_left));
        motion = (Vec2){0, 0};
    }
    Shape shape = body_shape(body);
    Contact contact;
    bool flat;
    if (!meet_shapes(&shape, &start, vec2_sub(probe->delta, motion), body_slop(body),
                     search->margin, &contact, &flat)) {
        return;
    }
    if (other->def.one_way && !lands_on(world, search->id, id, contact.normal, contact.gap)) return;
    (void)array_push(&world->pool, &world->step->nearby,
                     (Nearby){contact, id, start, motion, flat, false});
}

/* A body that one flat surface holds off cannot reach what lies behind that surface, such as the
 * side of the next tile in a floor. Those contacts take the surface's normal, so seams vanish. */
static void hide_behind(Step *step, Shape shape, const Nearby *surface) {
    Vec2 normal = surface->contact.normal;
    double level = surface->contact.gap - TOUCH_TOLERANCE;
    for (Nearby *other = step->nearby.items; other < step->nearby.items + step->nearby.count;
         other++) {
        if (other == surface || vec2_differ(other->motion, surface->motion)) continue;
        double gap = shapes_room(&shape, &other->shape, normal);
        if (gap < level) continue;
        other->contact.normal = normal;
        other->contact.gap = gap;
        other->decided = true;
    }
}

static void smooth_seams(Step *step, const Body *body) {
    for (;;) {
        Nearby *first = NULL;
        for (uint32_t i = 0; i < step->nearby.count; i++) {
            Nearby *next = &step->nearby.items[i];
            if (next->decided || !next->flat) continue;
            if (next->contact.gap < -body_girth(body)) continue;
            if (!first || next->contact.time < first->contact.time) first = next;
        }
        if (!first) return;
        first->decided = true;
        hide_behind(step, body_shape(body), first);
    }
}

void contacts_find_fixed(World *world, Flier *flier, Vec2 path, double margin) {
    Step *step = world->step;
    const Body *body = body_at(world, flier->id);
    Probe probe = {aabb_grown(body_bounds(body), margin),
                   path,
                   1,
                   KINDS_BLOCKING,
                   add_nearby,
                   body->def.ignore};
    FixedSearch search = {probe, world, flier->id, margin};
    step->nearby.count = 0;
    world_search(world, &search.probe);
    if (step->nearby.count > 1) smooth_seams(step, body);
    for (uint32_t i = 0; i < step->nearby.count; i++) {
        const Nearby *nearby = &step->nearby.items[i];
        batches_add_fixed(world, flier, nearby->id, !vec2_is_zero(nearby->motion),
                          &nearby->contact);
    }
}
