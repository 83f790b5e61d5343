/* Sorts the contacts by their kinds of shape, and has the manifold of each worked out. */
#include "core/assert.h"
#include "physics/dynamics/pipeline.h"
#include "physics/prefetch.h"

#define WALL_CHUNK 32
/* The bytes of a shape's geometry that are worth fetching before they are known to be there. */
#define USUAL_GEOMETRY (sizeof(Geometry) + 5 * sizeof(FloatEdge) + 4 * sizeof(Edge))

/* There is a bucket for each pair of classes, and one for the contacts of the scalar code. */
#define BUCKET_OF(a, b) ((b) * ((b) + 1) / 2 + (a))
enum { BUCKET_SPECIAL = BUCKET_OF(0, CLASS_COUNT), BUCKET_COUNT };

static inline unsigned bucket_of(ShapeTag a, ShapeTag b) {
    ASSERT(a.class <= b.class);
    /* Two circles have no face between them, which `collide_hulls` needs. */
    bool is_special = ((a.flags | b.flags) & TAG_SPECIAL) | ((a.corners | b.corners) == 1);
    return is_special ? BUCKET_SPECIAL : BUCKET_OF(a.class, b.class);
}

static void collide_chunk(void *context, uint32_t chunk, int worker) {
    (void)worker;
    const Step *step = context;
    const ContactList *contacts = &step->world->dynamics.contacts;
    const ShapeTag *tags = step->tags.items;
    const Contact *all = contacts->items;
    Link *links = step->links.items;
    uint32_t first = chunk * CONTACT_CHUNK, end = chunk_end(chunk, contacts->count, CONTACT_CHUNK);
    uint32_t buckets[BUCKET_COUNT][CONTACT_CHUNK + WIDEST_VECTOR], counts[BUCKET_COUNT] = {0};
    uint32_t *walls = step->members.items + first, wall_count = 0;
    memset(step->states.items + first, 0, end - first);
    for (uint32_t i = first; i < end; i++) {
        const Contact *contact = &all[i];
        if (contact->with_wall) {
            walls[wall_count++] = i;
            continue;
        }
        prefetch(&step->proxies.items[contact->a]);
        prefetch(&step->proxies.items[contact->b]);
        ShapeTag a = tags[contact->a], b = tags[contact->b];
        unsigned bucket = bucket_of(a, b);
        buckets[bucket][counts[bucket]++] = i;
        links[i] = (Link){a.sim, b.sim};
    }
    if (first + wall_count < end) walls[wall_count] = NO_INDEX;
    for (ShapeClass b = 0; b < CLASS_COUNT; b++) {
        for (ShapeClass a = 0; a <= b; a++) {
            uint32_t *list = buckets[BUCKET_OF(a, b)], count = counts[BUCKET_OF(a, b)];
            if (!count) continue;
            const Kernels *kernels = kernels_for_count(step, count, 2 * WIDEST_VECTOR);
            count = b == CLASS_CIRCLE ? kernels->collide_circles(step, list, count)
                                      : kernels->collide_hulls(step, list, count, a, b);
            for (uint32_t i = 0; i < count; i++) collide_pair(step, list[i]);
        }
    }
    for (uint32_t i = 0; i < counts[BUCKET_SPECIAL]; i++)
        collide_pair(step, buckets[BUCKET_SPECIAL][i]);
}

/* Calls `act` on each contact with a wall, which each chunk has listed in `Step.members`. */
static inline void each_wall_contact(Step *step, void (*act)(Step *step, uint32_t index)) {
    uint32_t count = step->world->dynamics.contacts.count;
    for (uint32_t chunk = 0; chunk < chunk_count(count, CONTACT_CHUNK); chunk++) {
        uint32_t end = chunk_end(chunk, count, CONTACT_CHUNK);
        for (uint32_t i = chunk * CONTACT_CHUNK; i < end && step->members.items[i] != NO_INDEX; i++)
            act(step, step->members.items[i]);
    }
}

static void begin_chain(Step *step, uint32_t index) {
    step->walls_of.items[step->world->dynamics.contacts.items[index].a] = NO_INDEX;
}

/* Chains a shape's contacts with walls from `walls_of`, through `Step.active`. */
static void add_to_chain(Step *step, uint32_t index) {
    ShapeId id = step->world->dynamics.contacts.items[index].a;
    uint32_t *first = &step->walls_of.items[id];
    if (*first == NO_INDEX) step->wall_shapes.items[step->wall_shapes.count++] = id;
    step->active.items[index] = *first;
    *first = index;
}

static void note_near_wall(Step *step, uint32_t index) {
    if (step->states.items[index] & LINK_NEAR_STILL)
        step->sims.items[step->links.items[index].a].near_wall = true;
}

/* Asks the cache for what `collide_floor` will need. The second round follows the first one's
 * pointers. */
static void foresee_floors(const Step *step, const ShapeId *ids, uint32_t count) {
    const World *world = step->world;
    const Contact *contacts = world->dynamics.contacts.items;
    const uint32_t *firsts = step->walls_of.items, *nexts = step->active.items;
    for (const ShapeId *id = ids; id < ids + count; id++) {
        prefetch(&step->proxies.items[*id]);
        for (uint32_t i = firsts[*id]; i != NO_INDEX; i = nexts[i])
            prefetch_bytes(shape_at(world, contacts[i].b), sizeof(Shape));
    }
    for (const ShapeId *id = ids; id < ids + count; id++) {
        for (uint32_t i = firsts[*id]; i != NO_INDEX; i = nexts[i]) {
            const Shape *wall = shape_at(world, contacts[i].b);
            prefetch(&body_at(world, wall->body)->def.type);
            prefetch(&body_at(world, wall->body)->list_index);
            if (wall->convex.hull) prefetch_bytes(wall->geometry, USUAL_GEOMETRY);
        }
    }
}

/* The same for what `collide_walls` needs besides. */
static void foresee_walls(const Step *step, const ShapeId *ids, uint32_t count) {
    for (const ShapeId *id = ids; id < ids + count; id++) {
        const Shape *shape = shape_at(step->world, *id);
        prefetch_bytes(body_at(step->world, shape->body), sizeof(Body));
        if (shape->geometry) prefetch_bytes(shape->geometry, USUAL_GEOMETRY);
    }
}

static void collide_wall_chunk(void *context, uint32_t chunk, int worker) {
    (void)worker;
    const Step *step = context;
    const ShapeId *ids = step->wall_shapes.items + (size_t)chunk * WALL_CHUNK;
    const uint32_t *firsts = step->walls_of.items;
    uint32_t count = chunk_end(chunk, step->wall_shapes.count, WALL_CHUNK) - chunk * WALL_CHUNK;
    ShapeId others[WALL_CHUNK];
    uint32_t other_count = 0;
    bool prefetches = step->world->awake.count > CACHED_BODIES;
    if (prefetches) foresee_floors(step, ids, count);
    for (uint32_t i = 0; i < count; i++) {
        if (collide_floor(step, ids[i], firsts[ids[i]])) continue;
        prefetch_bytes(shape_at(step->world, ids[i]), sizeof(Shape));
        others[other_count++] = ids[i];
    }
    if (prefetches) foresee_walls(step, others, other_count);
    for (uint32_t i = 0; i < other_count; i++) collide_walls(step, others[i], firsts[others[i]]);
}

bool narrow_phase_run(Step *step) {
    Pool *pool = &step->pool;
    uint32_t count = step->world->dynamics.contacts.count, shapes = step->world->shapes.count;
    if (!array_reserve(pool, &step->manifolds, count) ||
        !array_reserve(pool, &step->links, count) || !array_reserve(pool, &step->states, count) ||
        !array_reserve(pool, &step->members, count) ||
        !array_reserve(pool, &step->active, count + 1) ||
        !array_reserve(pool, &step->idle, count) || !array_reserve(pool, &step->walls_of, shapes) ||
        !array_reserve(pool, &step->wall_shapes, shapes)) {
        return false;
    }
    workers_run(collide_chunk, step, chunk_count(count, CONTACT_CHUNK), step->is_shared);
    step->wall_shapes.count = 0;
    each_wall_contact(step, begin_chain);
    each_wall_contact(step, add_to_chain);
    workers_run(collide_wall_chunk, step, chunk_count(step->wall_shapes.count, WALL_CHUNK),
                step->is_shared);
    each_wall_contact(step, note_near_wall);

    uint32_t *active = step->active.items, *idle = step->idle.items;
    uint32_t active_count = 0, idle_count = 0;
    const uint8_t *states = step->states.items;
    for (uint32_t i = 0; i < count; i++) {
        unsigned state = states[i], is_idle = state / LINK_IDLE;
        active[active_count] = idle[idle_count] = i;
        active_count += (state & LINK_ACTIVE) - is_idle;
        idle_count += is_idle;
    }
    step->active.count = active_count;
    step->idle.count = idle_count;
    return true;
}
