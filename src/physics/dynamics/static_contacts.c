/* Chooses an awake body's contacts with static and kinematic ones, and hides the seams among them.
 */
#include "physics/dynamics/time_of_impact.h"

typedef struct StaticSearch {
    Probe probe;
    World *world;
    BodySim *sim;
    Vec2 path;
    double margin;
} StaticSearch;

/* Finds the contact of a body that is near, when one of the two is a box or polygon that turns. */
static bool meet_swinging(const StaticSearch *search, Nearby *nearby) {
    Sweep course, fixed;
    sweep_of_sim(search->world, search->sim, &course);
    sweep_of_static(body_at(search->world, nearby->id), nearby->shape, nearby->motion, &fixed);
    if (!sweeps_meet(&course, &fixed, search->margin, &nearby->meeting)) return false;
    const Manifold *manifold = &nearby->meeting.manifold;
    double gap = fixed.reach > 0
                     ? manifold->separation
                     : convex_distance_along(&course.shape, &fixed.shape, manifold->normal);
    nearby->contact = (ContactPlane){manifold->normal, gap, nearby->meeting.time};
    nearby->flat = manifold->on_face && !manifold->of_a && fixed.reach == 0;
    return true;
}

static void add_nearby(Probe *probe, BodyId id) {
    StaticSearch *search = (StaticSearch *)probe;
    World *world = search->world;
    const Body *body = body_at(world, search->sim->id), *other = body_at(world, id);
    if (!bodies_interact(body, other)) return;
    /* A rider has been carried already, so to it the platform stands still. */
    Vec2 motion = other->motion;
    Convex start = convex_moved(body_convex(other), vec2_scale(motion, -1));
    if (body->carrier != NO_BODY && !vec2_differ(body_at(world, body->carrier)->motion, motion)) {
        start = convex_moved(body_convex(other), vec2_scale(motion, world->step->parts_left));
        motion = (Vec2){0, 0};
    }
    if (start.hull && body_turn(other) == 0 &&
        hull_excludes_box(&start, aabb_swept(probe->box, vec2_sub(search->path, motion)))) {
        return;
    }
    search->sim->traits |= SIM_NEAR_WALL;
    Step *step = world->step;
    if (!array_reserve(&world->pool, &step->nearby, step->nearby.count + 1)) return;
    Nearby *nearby = &step->nearby.items[step->nearby.count];
    const ContactPlane *contact = &nearby->contact;
    Convex shape = body_convex(body);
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
    step->nearby.count += !other->def.one_way ||
                          contact_lands(world, search->sim->id, id, contact->normal, contact->gap);
}

/* A body that one flat surface holds off cannot reach what lies behind that surface, such as the
 * side of the next tile in a floor. Those contacts take the surface's normal, so seams vanish. */
static void hide_behind(const World *world, Convex shape, const Nearby *surface) {
    const Step *step = world->step;
    Vec2 normal = surface->contact.normal;
    double level = surface->contact.gap - TOUCH_TOLERANCE;
    for (Nearby *other = step->nearby.items; other < step->nearby.items + step->nearby.count;
         other++) {
        if (other == surface || vec2_differ(other->motion, surface->motion)) continue;
        if (other->swings && body_swings(body_at(world, other->id))) continue;
        double gap = convex_distance_along(&shape, &other->shape, normal);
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
            if (next->contact.gap < -body_min_extent(body)) continue;
            if (!first || next->contact.time < first->contact.time) first = next;
        }
        if (!first) return;
        first->decided = true;
        hide_behind(world, body_convex(body), first);
    }
}

static void add_turning(World *world, BodySim *sim, Nearby *nearby) {
    Sweep course, fixed;
    TimeOfImpact *meeting = &nearby->meeting;
    sweep_of_sim(world, sim, &course);
    sweep_of_static(body_at(world, nearby->id), nearby->shape, nearby->motion, &fixed);
    if (!nearby->swings) {
        sweeps_meet_on_plane(&course, &fixed, &nearby->contact, meeting);
    } else if (nearby->hidden &&
               !sweeps_meet_on_face(&course, &fixed, nearby->contact.normal, meeting)) {
        return;
    }
    ContactConstraint leverage;
    sweeps_lever(&course, &fixed, meeting, &leverage);
    batches_add_turning_static(world, sim, nearby->id, !vec2_is_zero(nearby->motion), &leverage);
}

void contacts_find_static(World *world, BodySim *sim, Vec2 path, double margin, double swing) {
    Step *step = world->step;
    const Body *body = body_at(world, sim->id);
    Probe probe = {aabb_grown(body_bounds(body), margin + swing),
                   path,
                   1,
                   KINDS_BLOCKING,
                   add_nearby,
                   body->def.ignore};
    StaticSearch search = {probe, world, sim, path, margin};
    step->nearby.count = 0;
    world_search(world, &search.probe);
    if (step->nearby.count > 1) smooth_seams(world, body);
    for (uint32_t i = 0; i < step->nearby.count; i++) {
        Nearby *nearby = &step->nearby.items[i];
        if (sim->traits & SIM_ROTATES || body_turn(body_at(world, nearby->id)) != 0) {
            add_turning(world, sim, nearby);
        } else {
            batches_add_static(world, sim, nearby->id, !vec2_is_zero(nearby->motion),
                               &nearby->contact);
        }
    }
}
