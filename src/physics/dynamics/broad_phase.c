/* Keeps one contact for each pair of shapes whose fat boxes overlap.
 *
 * A pair is looked for again only when one of its shapes has moved to a new fat box. The contacts
 * of those shapes are doubted. Each pair that is then found either confirms one of them or is new,
 * and those that nothing confirms are ended. Only a contact that touches has anything to remember,
 * so the other doubted ones are simply dropped. So nothing is done while all is at rest.
 *
 * Awake shapes find each other in a grid that is built afresh, and find walls, which here means
 * static and kinematic shapes, in the world's spatial hash. */
#include "physics/collision/grid_search.h"
#include "physics/dynamics/contact.h"
#include "physics/dynamics/pipeline.h"
#include "physics/prefetch.h"

#include <limits.h>

/* Of a shape's budget of pairs, how much one uses if the two lie deep inside each other. That keeps
 * the cost of a heap on one spot in proportion to its size. */
#define CROWDED_COST (GRID_BUDGET / 8)

#define LOOKAHEAD 16

/* The fewest boxes of the grid in one task. */
#define GRID_CHUNK 512

/* What `Step.states` says of a contact here. */
enum { UNDOUBTED, DOUBTED, REPLACED };

typedef struct PairFinder {
    GridSearch search;
    Probe probe;
    const Step *step;
    World *world;
    FoundContacts *found;
    ShapeId shape;     /* Whose partners are being looked for. */
    bool all_partners; /* Or only those that have moved. */
} PairFinder;

static uint32_t *place_in_set(const Step *step, ShapeId a, ShapeId b) {
    const Contact *contacts = step->world->dynamics.contacts.items;
    for (uint32_t at = (uint32_t)(((uint64_t)a << 32 | b) * 0x9e3779b97f4a7c15U >> 37);; at++) {
        uint32_t *place = &step->pair_set.items[at & (step->pair_set.count - 1)];
        if (*place == NO_INDEX || (contacts[*place].a == a && contacts[*place].b == b))
            return place;
    }
}

/* The doubted contact of these two shapes, in this order, or NO_INDEX. */
static inline uint32_t find_doubted(const Step *step, ShapeId a, ShapeId b) {
    const Partners *partners = &step->partners.items[step->partners_of.items[a] / 16];
    unsigned count = step->partners_of.items[a] % 16;
    I32x4 low, high;
    memcpy(&low, partners->shapes, sizeof low);
    memcpy(&high, partners->shapes + 4, sizeof high);
    unsigned bits =
        (f32x4_bits(low == (int32_t)b) | f32x4_bits(high == (int32_t)b) << 4) & ((1U << count) - 1);
    if (__builtin_expect(count == PARTNER_LIMIT, 0) && !bits) return *place_in_set(step, a, b);
    return partners->contacts[__builtin_ctz(bits | 0x80)] | -(uint32_t)!bits;
}

static bool reserve_doubts(Step *step) {
    const World *world = step->world;
    uint32_t contact_count = world->dynamics.contacts.count;
    Pool *pool = &step->pool;
    return array_reserve(&step->world->pool, &step->world->dynamics.contacts, 1) &&
           array_reserve(pool, &step->active, contact_count + 1) &&
           array_reserve(pool, &step->members, contact_count + 1) &&
           array_reserve(pool, &step->states, contact_count + 1) &&
           array_reserve(pool, &step->partners, world->shapes.count + 1) &&
           array_reserve(pool, &step->partners_of, world->shapes.count);
}

/* Counts the doubted contacts in `Step.active`, and files each that touches under its first shape.
 */
static bool doubt_contacts(Step *step, Pool *pool) {
    const World *world = step->world;
    uint32_t contact_count = world->dynamics.contacts.count, count = 0, all_doubted = 0,
             spilled = 0;
    const Contact *contacts = world->dynamics.contacts.items;
    const ShapeTag *tags = step->tags.items;
    uint32_t *doubted = step->active.items;
    uint8_t *states = step->states.items;
    for (uint32_t i = 0; i < contact_count; i++) {
        const Contact *contact = &contacts[i];
        unsigned is_doubted =
            TAG_MOVED &
            (tags[contact->a].flags |
             (contact->with_wall ? shape_at(world, contact->b)->changed : tags[contact->b].flags));
        states[i] = (uint8_t)(is_doubted << !contact->touching);
        doubted[count] = i;
        count += is_doubted & contact->touching;
        all_doubted += is_doubted;
    }
    step->active.count = all_doubted;
    uint32_t *partners_of =
        memset(step->partners_of.items, 0, world->shapes.count * sizeof(uint32_t));
    for (uint32_t i = 0, next = 0; i < count; i++) {
        const Contact *contact = &contacts[doubted[i]];
        uint32_t known = partners_of[contact->a], is_new = known == 0;
        known |= 16 * next & -is_new;
        next += is_new;
        if (known % 16 == PARTNER_LIMIT) {
            step->members.items[spilled++] = doubted[i];
            continue;
        }
        Partners *partners = &step->partners.items[known / 16];
        partners->shapes[known % 16] = contact->b;
        partners->contacts[known % 16] = doubted[i];
        partners_of[contact->a] = known + 1;
    }
    uint32_t size = 16;
    while (size < 3 * (size_t)spilled) size *= 2;
    if (!array_reserve(pool, &step->pair_set, size)) return false;
    step->pair_set.count = size;
    memset(step->pair_set.items, 0xff, size * sizeof(uint32_t));
    for (uint32_t i = 0; i < spilled; i++) {
        const Contact *contact = &contacts[step->members.items[i]];
        *place_in_set(step, contact->a, contact->b) = step->members.items[i];
    }
    return true;
}

/* Copies what one task of `find_pairs` found, most likely on the thread that has it in its cache.
 */
static void keep_found(void *context, uint32_t task, int worker) {
    (void)worker;
    const Step *step = context;
    const FoundContacts *found = &step->found[task];
    if (!found->contacts.count) return;
    memcpy(step->world->dynamics.contacts.items + found->place, found->contacts.items,
           found->contacts.count * sizeof(Contact));
}

/* Ends the contacts that are still doubted, and puts those that were found after the undoubted.
 * False if there is no memory, and then nothing has changed. */
static bool replace_doubted(Step *step, uint32_t task_count) {
    World *world = step->world;
    ContactList *contacts = &world->dynamics.contacts;
    size_t wanted = (size_t)contacts->count - step->active.count + world->dynamics.sleeping_count;
    for (uint32_t i = 0; i < task_count; i++) {
        if (step->found[i].pool.starved) return false;
        wanted += step->found[i].contacts.count;
    }
    if (!array_reserve(&world->pool, contacts, wanted)) return false;
    uint32_t *lost = step->active.items, *kept = step->members.items, lost_count = 0,
             kept_count = 0;
    const uint8_t *states = step->states.items;
    for (uint32_t i = 0, end = contacts->count; i < end; i++) {
        lost[lost_count] = kept[kept_count] = i;
        lost_count += states[i] == DOUBTED;
        kept_count += states[i] == UNDOUBTED;
    }
    Contact *all = contacts->items;
    for (uint32_t i = 0; i < lost_count; i++) {
        if (all[lost[i]].touching) contact_end(world, &all[lost[i]]);
    }
    for (uint32_t i = 0; i < kept_count; i++) {
        if (kept[i] != i) all[i] = all[kept[i]];
    }
    for (uint32_t i = 0; i < task_count; i++) {
        step->found[i].place = kept_count;
        kept_count += step->found[i].contacts.count;
    }
    workers_run(keep_found, step, task_count, step->is_shared);
    contacts->count = kept_count;
    return true;
}

static bool may_collide(const World *world, ShapeId a, ShapeId b) {
    const Shape *first = shape_at(world, a), *second = shape_at(world, b);
    if (!shapes_interact(first, second)) return false;
    /* The second is often a wall, which seldom has joints. */
    if (body_at(world, second->body)->first_joint == NO_JOINT) return true;
    for (JointId id = body_at(world, first->body)->first_joint; id != NO_JOINT;) {
        const Joint *joint = joint_at(world, id);
        bool joins = joint->bodies[0] == second->body || joint->bodies[1] == second->body;
        if (joins && !joint->def.collide) return false;
        id = joint_next_of(joint, first->body);
    }
    return true;
}

/* The contact of a pair of which either shape may have changed, and so may now be the other one, or
 * of another kind. */
static Contact confirm_any(const Step *step, ShapeId a, ShapeId b, bool with_wall) {
    uint32_t index = find_doubted(step, a, b);
    if (index == NO_INDEX) index = find_doubted(step, b, a);
    Contact contact = {a, b, .with_wall = with_wall};
    if (index == NO_INDEX) return contact;
    const Contact *old = &step->world->dynamics.contacts.items[index];
    if (old->a == a) contact = *old;
    contact.touching = old->touching;
    contact.with_wall = with_wall;
    step->states.items[index] = REPLACED;
    return contact;
}

static void confirm_wall(const PairFinder *finder, ShapeId id, ShapeId wall) {
    if (!may_collide(finder->world, id, wall)) return;
    (void)array_push(&finder->found->pool, &finder->found->contacts,
                     confirm_any(finder->step, id, wall, true));
}

/* As `may_collide` for two awake shapes, but seldom needing more than their tags. */
static inline bool awake_may_collide(const Step *step, ShapeId a, ShapeId b) {
    ShapeTag first = step->tags.items[a], second = step->tags.items[b];
    uint64_t of_a = step->ignored.items[a] & -(uint64_t)((first.flags & TAG_IGNORES) != 0);
    uint64_t of_b = step->ignored.items[b] & -(uint64_t)((second.flags & TAG_IGNORES) != 0);
    bool is_barred = (of_a >> second.layer | of_b >> first.layer) & 1;
    if (!(first.flags & second.flags & TAG_JOINTED)) return !is_barred;
    const uint32_t *mates = step->world->dynamics.mates.items;
    uint32_t mate_a = mates[first.sim], mate_b = mates[second.sim];
    if ((mate_a == MANY_MATES) | (mate_b == MANY_MATES)) return may_collide(step->world, a, b);
    return !(is_barred | (mate_a == second.sim) | (mate_b == first.sim));
}

static bool are_crowded(const Step *step, ShapeId a, ShapeId b) {
    const Proxy *first = &step->proxies.items[a], *second = &step->proxies.items[b];
    double apart = vec2_extent(vec2_sub(proxy_centre(first), proxy_centre(second)));
    return apart < 0.6 * smaller(first->min_extent, second->min_extent);
}

/* Keeps the pairs that may collide, for as long as the search's budget lasts. */
static uint32_t admit_pairs(const PairFinder *finder, GridSearch *search, GridPair *pairs,
                            uint32_t count) {
    bool on_budget = search->budget != INT_MAX;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count && search->budget > 0; i++) {
        ShapeId a = pairs[i].a, b = pairs[i].b;
        bool collides = awake_may_collide(finder->step, a, b);
        pairs[kept] = pairs[i];
        kept += collides;
        if (on_budget && collides)
            search->budget -= are_crowded(finder->step, a, b) ? CROWDED_COST : 1;
    }
    return kept;
}

static void found_awake_pairs(GridSearch *search, GridPair *pairs, uint32_t count) {
    const PairFinder *finder = (PairFinder *)search;
    const Step *step = finder->step;
    const ShapeTag *tags = step->tags.items;
    FoundContacts *found = finder->found;
    uint32_t kept = 0, flags = 0;
    for (uint32_t i = 0; i < count; i++) {
        ShapeId a = pairs[i].a, b = pairs[i].b;
        ShapeTag first = tags[a], second = tags[b];
        uint32_t swap = (a ^ b) & -(uint32_t)(((uint64_t)first.class << 32 | a) >
                                              ((uint64_t)second.class << 32 | b));
        pairs[kept] = (GridPair){a ^ swap, b ^ swap};
        kept += (first.flags | second.flags) & TAG_MOVED & (first.sim != second.sim);
        flags |= first.flags | second.flags;
    }
    if (flags & (TAG_IGNORES | TAG_JOINTED) || search->budget != INT_MAX)
        kept = admit_pairs(finder, search, pairs, kept);
    if (!array_reserve(&found->pool, &found->contacts, found->contacts.count + kept)) return;
    Contact *to = found->contacts.items + found->contacts.count;
    found->contacts.count += kept;
    if (flags & TAG_CHANGED) {
        for (uint32_t i = 0; i < kept; i++)
            to[i] = confirm_any(step, pairs[i].a, pairs[i].b, false);
        return;
    }
    /* Whether a pair is new is a matter of chance, so each round sifts them without a branch. */
    const Contact *contacts = step->world->dynamics.contacts.items;
    const uint32_t *partners_of = step->partners_of.items;
    uint32_t places[GRID_PAIR_LIMIT], indices[GRID_PAIR_LIMIT], likely = 0, known = 0;
    for (uint32_t i = 0; i < kept; i++) {
        to[i] = (Contact){.a = pairs[i].a, .b = pairs[i].b};
        places[likely] = i;
        prefetch(&step->partners.items[partners_of[pairs[i].a] / 16]);
        likely += partners_of[pairs[i].a] != 0;
    }
    for (uint32_t i = 0; i < likely; i++) {
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): those below `likely` are set.
        GridPair pair = pairs[places[known] = places[i]];
        indices[known] = find_doubted(step, pair.a, pair.b);
        known += indices[known] != NO_INDEX;
    }
    for (uint32_t i = 0; i < known; i++) {
        to[places[i]] = contacts[indices[i]];
        step->states.items[indices[i]] = REPLACED;
    }
}

static void found_at_wall(GridSearch *search, GridPair *pairs, uint32_t count) {
    const PairFinder *finder = (PairFinder *)search;
    for (uint32_t i = 0; i < count; i++) {
        if (finder->all_partners || finder->step->tags.items[pairs[i].b].flags & TAG_MOVED)
            confirm_wall(finder, pairs[i].b, finder->shape);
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
    if (!shape_at(finder->world, id)->changed) confirm_wall(finder, finder->shape, id);
}

static uint32_t count_walls(const Hash *hash) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < hash->grids.count; i++)
        count += hash->grids.items[i].kind & KINDS_BLOCKING ? hash->grids.items[i].count : 0;
    return count;
}

static bool is_wall(const World *world, ShapeId id) {
    const Shape *shape = shape_at(world, id);
    if (shape->removed || shape->sensor) return false;
    if (id < BOUND_COUNT) return world->def.bounded;
    return body_at(world, shape->body)->def.type != BODY_DYNAMIC;
}

/* The searches that walls make: for every shape if the wall has changed, and otherwise for those
 * that have moved. */
static void search_from_walls(PairFinder *finder) {
    const Step *step = finder->step;
    const World *world = finder->world;
    for (ShapeId id = 0; step->moved_count && world->def.bounded && id < BOUND_COUNT; id++)
        visit_wall_to_search_from(&finder->probe, id);
    if (step->walls_search) {
        finder->probe.box = grid_bounds(&step->grid);
        finder->probe.visit = visit_wall_to_search_from;
        hash_search(&world->hash, &finder->probe);
    }
    for (uint32_t i = 0; i < world->dynamics.changed.count; i++) {
        ShapeId id = world->dynamics.changed.items[i];
        if (is_wall(world, id)) search_from_wall(finder, id);
    }
}

static uint32_t grid_task_count(const Step *step) {
    uint32_t count = step->moved_count ? chunk_count(step->grid.entries.count, GRID_CHUNK) : 0;
    return count < PAIR_TASK_LIMIT ? count : PAIR_TASK_LIMIT;
}

/* The first task is that of the walls, and each of the others has a run of the grid's boxes. */
static void find_pairs(void *context, uint32_t task, int worker) {
    (void)worker;
    Step *step = context;
    PairFinder finder = {.search.found = found_awake_pairs,
                         .probe = {.limit = 1, .kinds = KIND_STATIC | KIND_KINEMATIC},
                         .step = step,
                         .world = step->world,
                         .found = &step->found[task]};
    finder.found->pool.starved = false;
    finder.found->contacts.count = 0;
    if (task == 0) {
        search_from_walls(&finder);
        return;
    }
    uint64_t count = step->grid.entries.count, tasks = grid_task_count(step);
    if (!tasks) return;
    uint32_t from = (uint32_t)(count * (task - 1) / tasks), to = (uint32_t)(count * task / tasks);
    kernels_for_count(step, to - from, CACHED_BODIES)
        ->find_pairs(&step->grid, from, to, &finder.search);
    finder.probe.visit = visit_wall_near_shape;
    for (uint32_t i = from; i < to && !step->walls_search; i++) {
        finder.shape = step->grid.ids.items[i];
        if (!(step->tags.items[finder.shape].flags & TAG_MOVED)) continue;
        finder.probe.box = shape_at(step->world, finder.shape)->fat;
        hash_search(&step->world->hash, &finder.probe);
    }
}

bool broad_phase_build_grid(Step *step) {
    const World *world = step->world;
    if (step->has_grid) return true;
    if (!grid_begin(&step->grid, &step->pool, world->shapes.count)) return false;
    const BodySim *sims = step->sims.items;
    const Shape *shapes = world->shapes.items;
    GridEntry *entry = step->grid.entries.items;
    for (uint32_t i = 0, count = world->awake.count; i < count; i++) {
        if (i + 3 * LOOKAHEAD < count) {
            prefetch(&sims[i + 3 * LOOKAHEAD]);
            prefetch(&shapes[sims[i + LOOKAHEAD].shape].fat);
        }
        for (ShapeId id = sims[i].shape; id != NO_SHAPE; id = shapes[id].next) {
            grid_add(entry, id, f64x2_load(&shapes[id].fat.min), f64x2_load(&shapes[id].fat.max));
            entry += !shapes[id].sensor;
        }
    }
    step->grid.entries.count = (uint32_t)(entry - step->grid.entries.items);
    return step->has_grid = grid_build(&step->grid, &step->pool);
}

/* Two tasks that need nothing from each other. */
static void get_ready(void *context, uint32_t task, int worker) {
    (void)worker;
    Step *step = context;
    Pool *pool = &step->found[task].pool;
    pool->starved = task ? !doubt_contacts(step, pool) : !broad_phase_build_grid(step);
}

bool broad_phase_update(Step *step) {
    World *world = step->world;
    IndexList *changed = &world->dynamics.changed;
    bool renews_all = world->dynamics.renews_all;
    if (!step->moved_count && !changed->count && !renews_all) return true;
    /* A shape that has just stopped being awake still has contacts that will look at its tag. */
    for (uint32_t i = 0; i < (renews_all ? world->shapes.count : changed->count); i++) {
        ShapeTag *tag = &step->tags.items[renews_all ? i : changed->items[i]];
        tag->flags |= TAG_MOVED | TAG_CHANGED;
    }
    if (!reserve_doubts(step)) return false;
    workers_run(get_ready, step, 2, step->is_shared);
    if (step->found[0].pool.starved || step->found[1].pool.starved) return false;
    step->walls_search = count_walls(&world->hash) < step->moved_count;
    uint32_t task_count = grid_task_count(step) + 1;
    workers_run(find_pairs, step, task_count, step->is_shared);
    while (changed->count) shape_at(world, changed->items[--changed->count])->changed = false;
    world->dynamics.renews_all = false;
    return replace_doubted(step, task_count);
}
