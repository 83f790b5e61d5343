/* Chooses an awake body's contacts with static and kinematic ones, and hides the seams among them.
 */
#include "physics/course.h"

typedef struct FixedSearch {
    Probe probe;
    World *world;
    Flier *flier;
    Vec2 path;
    double margin;
} FixedSearch;

/* Finds the contact of a body that is near, when one of the two is a box or polygon that turns. */
static bool meet_swinging(const FixedSearch *search, Nearby *nearby) {
    Course course, fixed;
    course_of_flier(search->world, search->flier, &course);
    course_of_fixed(body_at(search->world, nearby->id), nearby->shape, nearby->motion, &fixed);
    if (!courses_meet(&course, &fixed, search->margin, &nearby->meeting)) return false;
    const Manifold *manifold = &nearby->meeting.manifold;
    double gap = fixed.reach > 0 ? manifold->separation
                                 : shapes_room(&course.shape, &fixed.shape, manifold->normal);
    nearby->contact = (Contact){manifold->normal, gap, nearby->meeting.time};
    nearby->flat = manifold->on_face && !manifold->of_a && fixed.reach == 0;
    return true;
}

static void add_nearby(Probe *probe, BodyId id) {
    FixedSearch *search = (FixedSearch *)probe;
    World *world = search->world;
    const Body *body = body_at(world, search->flier->id), *other = body_at(world, id);
    if (!bodies_interact(body, other)) return;
    /* A rider has been carried already, so to it the platform stands still. */
    Vec2 motion = other->motion;
    Shape start = shape_moved(body_shape(other), vec2_scale(motion, -1));
    if (body->carrier != NO_BODY && !vec2_differ(body_at(world, body->carrier)->motion, motion)) {
        start = shape_moved(body_shape(other), vec2_scale(motion, world->step->parts_left));
        motion = (Vec2){0, 0};
    }
    if (start.hull && body_turn(other) == 0 &&
        hull_shuts_out(&start, aabb_swept(probe->box, vec2_sub(search->path, motion)))) {
        return;
    }
    search->flier->traits |= FLIER_NEAR_WALL;
    Step *step = world->step;
    if (!array_reserve(&world->pool, &step->nearby, step->nearby.count + 1)) return;
    Nearby *nearby = &step->nearby.items[step->nearby.count];
    const Contact *contact = &nearby->contact;
    Shape shape = body_shape(body);
    nearby->id = id;
    nearby->shape = start;
    nearby->motion = motion;
    nearby->decided = nearby->hidden = false;
    nearby->swings = body_swings(body) || body_swings(other);
    if (nearby->swings
            ? !meet_swinging(search, nearby)
            : !contact_between(&shape, &start, vec2_sub(search->path, motion), body_slop(body),
                               search->margin, &nearby->contact, &nearby->flat)) {
        return;
    }
    step->nearby.count += !other->def.one_way || contact_lands(world, search->flier->id, id,
                                                               contact->normal, contact->gap);
}

/* A body that one flat surface holds off cannot reach what lies behind that surface, such as the
 * side of the next tile in a floor. Those contacts take the surface's normal, so seams vanish. */
static void hide_behind(const World *world, Shape shape, const Nearby *surface) {
    const Step *step = world->step;
    Vec2 normal = surface->contact.normal;
    double level = surface->contact.gap - TOUCH_TOLERANCE;
    for (Nearby *other = step->nearby.items; other < step->nearby.items + step->nearby.count;
         other++) {
        if (other == surface || vec2_differ(other->motion, surface->motion)) continue;
        if (other->swings && body_swings(body_at(world, other->id))) continue;
        double gap = shapes_room(&shape, &other->shape, normal);
        if (gap < level) continue;
        other->hidden |= vec2_differ(other->contact.normal, normal);
        other->contact.normal = normal;
        other->contact.gap = gap;
        other->decided = true;
    }
}

static void smooth_seams(const World *world, const Body *body) {
    const Step *step = world->step;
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
        hide_behind(world, body_shape(body), first);
    }
}

static void add_turning(World *world, Flier *flier, Nearby *nearby) {
    Course course, fixed;
    Meeting *meeting = &nearby->meeting;
    course_of_flier(world, flier, &course);
    course_of_fixed(body_at(world, nearby->id), nearby->shape, nearby->motion, &fixed);
    if (!nearby->swings) {
        courses_meet_on_plane(&course, &fixed, &nearby->contact, meeting);
    } else if (nearby->hidden &&
               !courses_meet_on_face(&course, &fixed, nearby->contact.normal, meeting)) {
        return;
    }
    Leverage leverage;
    courses_lever(&course, &fixed, meeting, &leverage);
    batches_add_turning_fixed(world, flier, nearby->id, !vec2_is_zero(nearby->motion), &leverage);
}

void contacts_find_fixed(World *world, Flier *flier, Vec2 path, double margin, double swing) {
    Step *step = world->step;
    const Body *body = body_at(world, flier->id);
    Probe probe = {aabb_grown(body_bounds(body), margin + swing),
                   path,
                   1,
                   KINDS_BLOCKING,
                   add_nearby,
                   body->def.ignore};
    FixedSearch search = {probe, world, flier, path, margin};
    step->nearby.count = 0;
    world_search(world, &search.probe);
    if (step->nearby.count > 1) smooth_seams(world, body);
    for (uint32_t i = 0; i < step->nearby.count; i++) {
        Nearby *nearby = &step->nearby.items[i];
        if (flier->traits & FLIER_ROTATES || body_turn(body_at(world, nearby->id)) != 0) {
            add_turning(world, flier, nearby);
        } else {
            batches_add_fixed(world, flier, nearby->id, !vec2_is_zero(nearby->motion),
                              &nearby->contact);
        }
    }
}
