/* Keeps one contact for each pair of shapes whose fat boxes overlap.
 *
 * A pair is looked for again only when one of its shapes has moved to a new fat box. The contacts
 * of those shapes are put in a hash set; each pair that is then found either confirms one of them
 * or is new, and those that nothing confirms are ended. So nothing is done while all is at rest.
 *
 * Awake shapes find each other in a grid that is built afresh, and find walls, which here means
 * static and kinematic shapes, in the world's spatial hash. */
#include "physics/dynamics/contact.h"
#include "physics/dynamics/pipeline.h"

#include <limits.h>

/* Of a shape's budget of pairs, how much one uses if the two lie deep inside each other. That keeps
 * the cost of a heap on one spot in proportion to its size. */
#define CROWDED_COST (GRID_BUDGET / 8)

typedef struct PairFinder {
    GridSearch search;
    Probe probe;
    Step *step;
    World *world;
    uint32_t set_mask;
    ShapeId shape; /* Whose partners are being looked for. */
    bool all_partners; /* Or only those that have moved. */
} PairFinder;

static inline uint32_t *place_in_set(const PairFinder *finder, ShapeId a, ShapeId b) {
    const Contact *contacts = finder->world->dynamics.contacts.items;
    uint32_t *set = finder->step->pair_set.items;
    uint32_t at = (uint32_t)(((uint64_t)(a ^ b) << 32 | (a + b)) * 0x9e3779b97f4a7c15U >> 37);
    for (;; at++) {
        uint32_t *place = &set[at & finder->set_mask];
        if (*place == NO_INDEX) return place;
        const Contact *contact = &contacts[*place];
        if (((contact->a ^ contact->b) == (a ^ b)) & ((contact->a == a) | (contact->a == b)))
            return place;
    }
}

/* Marks the contacts that must be confirmed, and puts them in the set. */
static bool doubt_contacts(PairFinder *finder) {
    Step *step = finder->step;
    const World *world = finder->world;
    const ContactList *contacts = &world->dynamics.contacts;
    if (!array_reserve(&step->pool, &step->active, contacts->count + 1)) return false;
    const ShapeTag *tags = step->tags.items;
    uint32_t *doubted = step->active.items, count = 0, size = 64;
    for (uint32_t i = 0; i < contacts->count; i++) {
        const Contact *contact = &contacts->items[i];
        doubted[count] = i;
        if (world->dynamics.renews_all) {
            count++;
        } else if (contact->with_wall) {
            count += tags[contact->a].moved | shape_at(world, contact->b)->changed;
        } else {
            count += tags[contact->a].moved | tags[contact->b].moved;
        }
    }
    while (size < 4 * (size_t)count) size *= 2;
    if (!array_reserve(&step->pool, &step->pair_set, size)) return false;
    memset(step->pair_set.items, 0xff, size * sizeof(uint32_t));
    finder->set_mask = size - 1;
    for (uint32_t i = 0; i < count; i++) {
        Contact *contact = &contacts->items[doubted[i]];
        contact->is_doubted = true;
        *place_in_set(finder, contact->a, contact->b) = doubted[i];
    }
    step->active.count = count;
    return true;
}

/* Ends those that are still doubted. From the last, so that the others keep their indices. */
static void drop_doubted(const Step *step) {
    ContactList *contacts = &step->world->dynamics.contacts;
    uint32_t *doubted = step->active.items, count = 0;
    for (uint32_t i = 0; i < step->active.count; i++) {
        doubted[count] = doubted[i];
        count += contacts->items[doubted[i]].is_doubted;
    }
    while (count-- > 0) {
        Contact *contact = &contacts->items[doubted[count]];
        if (contact->touching) contact_end(step->world, contact);
        *contact = contacts->items[--contacts->count];
    }
}

static bool may_collide(const World *world, ShapeId a, ShapeId b) {
    const Shape *first = shape_at(world, a), *second = shape_at(world, b);
    if (!shapes_interact(first, second)) return false;
    for (JointId id = body_at(world, first->body)->first_joint; id != NO_JOINT;) {
        const Joint *joint = joint_at(world, id);
        bool joins = joint->bodies[0] == second->body || joint->bodies[1] == second->body;
        if (joins && !joint->def.collide) return false;
        id = joint_next_of(joint, first->body);
    }
    return true;
}

static inline void confirm_pair(const PairFinder *finder, ShapeId a, ShapeId b, bool with_wall) {
    World *world = finder->world;
    Dynamics *dynamics = &world->dynamics;
    uint32_t index = *place_in_set(finder, a, b);
    if (index != NO_INDEX) {
        Contact *contact = &dynamics->contacts.items[index];
        if (contact->a != a) *contact = (Contact){a, b, .touching = contact->touching};
        contact->with_wall = with_wall;
        contact->is_doubted = false;
        return;
    }
    size_t wanted = (size_t)dynamics->contacts.count + dynamics->sleeping_count + 1;
    if (array_reserve(&world->pool, &dynamics->contacts, wanted)) {
        dynamics->contacts.items[dynamics->contacts.count++] =
            (Contact){a, b, .with_wall = with_wall};
    }
}

static bool are_crowded(const Step *step, ShapeId a, ShapeId b) {
    const Proxy *first = &step->proxies.items[a], *second = &step->proxies.items[b];
    double apart = vec2_extent(vec2_sub(proxy_centre(first), proxy_centre(second)));
    return apart < 0.6 * smaller(first->min_extent, second->min_extent);
}

static void found_awake_pairs(GridSearch *search, GridPair *pairs, uint32_t count) {
    const PairFinder *finder = (PairFinder *)search;
    const ShapeTag *tags = finder->step->tags.items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        ShapeId a = pairs[i].a, b = pairs[i].b;
        ShapeTag first = tags[a], second = tags[b];
        /* The shape with fewer corners comes first, which halves the kinds of pair. */
        bool swaps = ((uint64_t)first.corners << 32 | a) > ((uint64_t)second.corners << 32 | b);
        pairs[kept] = (GridPair){swaps ? b : a, swaps ? a : b};
        kept += (first.moved | second.moved) & (first.sim != second.sim);
    }
    bool on_budget = search->budget != INT_MAX;
    for (uint32_t i = 0; i < kept && search->budget > 0; i++) {
        ShapeId a = pairs[i].a, b = pairs[i].b;
        if ((tags[a].filters | tags[b].filters) && !may_collide(finder->world, a, b)) continue;
        confirm_pair(finder, a, b, false);
        if (on_budget) search->budget -= are_crowded(finder->step, a, b) ? CROWDED_COST : 1;
    }
}

static void found_at_wall(GridSearch *search, GridPair *pairs, uint32_t count) {
    const PairFinder *finder = (PairFinder *)search;
    for (uint32_t i = 0; i < count; i++) {
        ShapeId id = pairs[i].b;
        if (!finder->all_partners && !finder->step->tags.items[id].moved) continue;
        if (may_collide(finder->world, id, finder->shape))
            confirm_pair(finder, id, finder->shape, true);
    }
}

/* Has a wall find the awake shapes that meet it anywhere on its way in this step. */
static void search_from_wall(PairFinder *finder, ShapeId id) {
    const Shape *shape = shape_at(finder->world, id);
    const Body *body = body_at(finder->world, shape->body);
    double swing = swing_for(body->turn, shape->reach + vec2_length(body->centroid));
    Aabb box = aabb_grown(convex_bounds(shape->convex), swing);
    finder->shape = id;
    finder->all_partners = shape->changed;
    finder->search.found = found_at_wall;
    grid_search(&finder->step->grid, aabb_swept(box, vec2_scale(body->motion, -1)), INT_MAX,
                &finder->search);
}

static PairFinder *finder_of(Probe *probe) {
    return (PairFinder *)((char *)probe - offsetof(PairFinder, probe));
}

static void visit_wall_to_search_from(Probe *probe, ShapeId id) {
    PairFinder *finder = finder_of(probe);
    if (!shape_at(finder->world, id)->changed) search_from_wall(finder, id);
}

static void visit_wall_near_shape(Probe *probe, ShapeId id) {
    const PairFinder *finder = finder_of(probe);
    if (!shape_at(finder->world, id)->changed && may_collide(finder->world, finder->shape, id))
        confirm_pair(finder, finder->shape, id, true);
}

static uint32_t count_walls(const Hash *hash) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < hash->grids.count; i++)
        count += hash->grids.items[i].kind & KINDS_BLOCKING ? hash->grids.items[i].count : 0;
    return count;
}

/* Pairs the awake shapes that have moved with the walls that have not. Whichever are fewer do the
 * searching. */
static void find_still_walls(PairFinder *finder) {
    const Step *step = finder->step;
    const World *world = finder->world;
    for (ShapeId id = 0; world->def.bounded && id < BOUND_COUNT; id++)
        visit_wall_to_search_from(&finder->probe, id);
    finder->probe = (Probe){.limit = 1, .kinds = KIND_STATIC | KIND_KINEMATIC};
    if (count_walls(&world->hash) < step->moved_count) {
        finder->probe.box = grid_bounds(&step->grid);
        finder->probe.visit = visit_wall_to_search_from;
        hash_search(&world->hash, &finder->probe);
        return;
    }
    finder->probe.visit = visit_wall_near_shape;
    for (uint32_t i = 0; i < step->grid.entries.count; i++) {
        finder->shape = step->grid.entries.items[i].id;
        if (!step->tags.items[finder->shape].moved) continue;
        finder->probe.box = shape_at(world, finder->shape)->fat;
        hash_search(&world->hash, &finder->probe);
    }
}

static bool is_wall(const World *world, ShapeId id) {
    const Shape *shape = shape_at(world, id);
    if (shape->removed || shape->sensor) return false;
    if (id < BOUND_COUNT) return world->def.bounded;
    return body_at(world, shape->body)->def.type != BODY_DYNAMIC;
}

bool broad_phase_build_grid(Step *step) {
    const World *world = step->world;
    if (step->has_grid) return true;
    if (!grid_begin(&step->grid, &step->pool, world->shapes.count)) return false;
    for (uint32_t i = 0; i < world->awake.count; i++) {
        for (ShapeId id = step->sims.items[i].shape; id != NO_SHAPE; id = next_shape(step, i, id)) {
            const Shape *shape = shape_at(world, id);
            if (!shape->sensor)
                grid_add(&step->grid, id, f64x2_load(&shape->fat.min), f64x2_load(&shape->fat.max));
        }
    }
    return step->has_grid = grid_build(&step->grid, &step->pool);
}

bool broad_phase_update(Step *step) {
    World *world = step->world;
    IndexList *changed = &world->dynamics.changed;
    if (!step->moved_count && !changed->count && !world->dynamics.renews_all) return true;
    /* A shape that has just stopped being awake still has contacts that will look at its tag. */
    for (uint32_t i = 0; i < changed->count; i++) step->tags.items[changed->items[i]].moved = true;
    PairFinder finder = {.search.found = found_awake_pairs, .step = step, .world = world};
    if (!broad_phase_build_grid(step) || !doubt_contacts(&finder)) return false;
    if (step->moved_count) {
        grid_find_pairs(&step->grid, &finder.search);
        find_still_walls(&finder);
    }
    for (uint32_t i = 0; i < changed->count; i++) {
        ShapeId id = changed->items[i];
        if (is_wall(world, id)) search_from_wall(&finder, id);
    }
    while (changed->count) shape_at(world, changed->items[--changed->count])->changed = false;
    drop_doubted(step);
    world->dynamics.renews_all = false;
    return !world->pool.starved;
}
