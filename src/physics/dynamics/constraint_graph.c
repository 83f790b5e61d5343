/* Sorts a region's constraints into batches that share no dynamic body, by greedy graph colouring:
 * each takes the first colour that neither of its bodies has yet, and joins that colour's open
 * batch. The solver takes the batches colour by colour, so that one seldom waits for the last. */
#include "physics/dynamics/pipeline.h"
#include "physics/prefetch.h"

/* Each class of contact, or family of joint, has this many colours. The last is for the constraints
 * that find no other, and its batches hold one each. */
#define CLASS_COLORS 21
#define COLOR_COUNT (CONTACT_CLASS_COUNT * CLASS_COLORS)
/* A contact is steady only if it is no deeper than this many times what its load explains, and this
 * many pixels. Relaxing is what keeps the rest from making speed. */
#define EXPLAINED_DEPTHS 4
#define UNEXPLAINED_DEPTH 0.005F

_Static_assert((int)FAMILY_COUNT == (int)CONTACT_CLASS_COUNT, "both use the same colours");

typedef struct Coloring {
    const Step *step;
    const Region *region;
    ConstraintGraph *graph;
    uint64_t *colors;           /* By slot, from the region's first. */
    uint32_t open[COLOR_COUNT]; /* The batch that has room, or NO_INDEX. */
    uint32_t counts[COLOR_COUNT];
    uint32_t next_wall_slot;
} Coloring;

static bool begin_coloring(Coloring *coloring, const Step *step, const Region *region,
                           ConstraintGraph *graph, uint32_t count) {
    Constraints *constraints = region->constraints;
    *coloring = (Coloring){.step = step, .region = region, .graph = graph};
    graph->batches.count = 0;
    memset(coloring->open, 0xff, sizeof coloring->open);
    if (!count) return true;
    if (!array_reserve(&constraints->pool, &constraints->colors, region->body_count)) return false;
    coloring->colors = memset(constraints->colors.items, 0, region->body_count * sizeof(uint64_t));
    return true;
}

static bool open_batch(Coloring *coloring, unsigned color) {
    ConstraintGraph *graph = coloring->graph;
    if (!array_reserve(&coloring->region->constraints->pool, &graph->batches, graph->batches.count + 1))
        return false;
    coloring->open[color] = graph->batches.count++;
    coloring->counts[color]++;
    BatchItems *batch = &graph->batches.items[coloring->open[color]];
    for (int i = 0; i < SIMD_WIDTH; i++) batch->a[i] = batch->b[i] = 4 * coloring->region->still_slot;
    batch->count = 0;
    batch->color = (uint16_t)color;
    return true;
}

/* The slot of something that is not dynamic. */
static uint32_t wall_slot(Coloring *coloring, uint32_t sim_index, int direction) {
    if (sim_index == NO_SIM) return coloring->region->still_slot;
    const Step *step = coloring->step;
    const BodySim *sim = &step->sims.items[sim_index];
    uint32_t slot = coloring->next_wall_slot;
    coloring->next_wall_slot += (uint32_t)direction;
    step->velocities.items[slot] = step->previous.items[slot] =
        (Motion){sim->velocity[0], sim->velocity[1], sim->spin, 0};
    step->notes.items[slot].drive =
        (float)vec2_length(vec2_of(sim->velocity)) + fabsf(sim->spin) * sim->reach;
    return slot;
}

/* Contacts take wall slots upwards from the first, and joints downwards from the last. */
__attribute__((always_inline)) static inline bool add(Coloring *coloring, uint32_t item, Link link,
                                                      unsigned group, int direction) {
    const uint32_t *slots_of = coloring->step->slots_of.items;
    uint32_t first_slot = coloring->region->first_slot, a = slots_of[link.a], b;
    uint64_t none = 0, *colors_a = &coloring->colors[a - first_slot], *colors_b = &none;
    if (is_awake_sim(coloring->step, link.b)) {
        b = slots_of[link.b];
        colors_b = &coloring->colors[b - first_slot];
    } else {
        b = wall_slot(coloring, link.b, direction);
    }
    unsigned first = group * CLASS_COLORS, overflow = first + CLASS_COLORS - 1;
    uint64_t spare = ~(*colors_a | *colors_b) | (uint64_t)1 << overflow;
    unsigned color = first + (unsigned)__builtin_ctzll(spare >> first);
    *colors_a |= (uint64_t)1 << color;
    *colors_b |= (uint64_t)1 << color;
    if (coloring->open[color] == NO_INDEX && !open_batch(coloring, color)) return false;
    BatchItems *batch = &coloring->graph->batches.items[coloring->open[color]];
    unsigned lane = batch->count++;
    batch->items[lane] = item;
    batch->a[lane] = 4 * a;
    batch->b[lane] = 4 * b;
    coloring->open[color] |= -(uint32_t)((lane == SIMD_WIDTH - 1) | (color == overflow));
    return true;
}

/* Orders the batches by colour, and has their unused lanes repeat the first item. */
static bool end_coloring(Coloring *coloring) {
    ConstraintGraph *graph = coloring->graph;
    if (!array_reserve(&coloring->region->constraints->pool, &graph->order, graph->batches.count))
        return false;
    uint32_t next[COLOR_COUNT], sum = 0;
    for (int color = 0; color < COLOR_COUNT; color++) {
        if (color % CLASS_COLORS == 0) graph->firsts[color / CLASS_COLORS] = sum;
        next[color] = sum;
        sum += coloring->counts[color];
    }
    graph->firsts[CONTACT_CLASS_COUNT] = sum;
    for (uint32_t i = 0; i < graph->batches.count; i++) {
        BatchItems *batch = &graph->batches.items[i];
        for (int lane = batch->count; lane < SIMD_WIDTH; lane++) batch->items[lane] = batch->items[0];
        graph->order.items[next[batch->color]++] = i;
    }
    return true;
}

static inline ContactClass class_of(const Step *step, const Region *region, uint32_t index) {
    if (step->states.items[index] & LINK_RIGID) return CONTACT_RIGID;
    const Contact *contact = &step->world->dynamics.contacts.items[index];
    const ContactSim *manifold = &step->manifolds.items[index];
    Link link = step->links.items[index];
    const SlotMass *a = &step->masses.items[step->slots_of.items[link.a]];
    float inverse_mass = a->inverse_mass;
    if (is_awake_sim(step, link.b))
        inverse_mass += step->masses.items[step->slots_of.items[link.b]].inverse_mass;
    float force = contact->normal_force[0] + contact->normal_force[1];
    float sag = force * inverse_mass * (region->substep * region->substep / STIFFNESS);
    float depth = -smaller(manifold->gaps[0], manifold->gaps[1]);
    float slow = larger(fabsf(a->acceleration[0]), fabsf(a->acceleration[1])) * SHORTEST_RISE;
    bool is_steady = (force > 0) & (depth < EXPLAINED_DEPTHS * sag + UNEXPLAINED_DEPTH) &
                     (fabsf(manifold->closing) < slow * (float)step->dt) &
                     (manifold->rolling_limit == 0) & (manifold->surface_speed == 0);
    return is_steady & !region->is_top_heavy ? CONTACT_STEADY : CONTACT_LIVELY;
}

bool graph_color_contacts(const Step *step, const Region *region) {
    Coloring coloring;
    const uint32_t *members = step->members.items + region->first_member;
    if (!begin_coloring(&coloring, step, region, &region->constraints->contact_graph,
                        region->contact_count)) {
        return false;
    }
    coloring.next_wall_slot = region->still_slot + 1;
    for (uint32_t i = 0; i < region->contact_count; i++) {
        if (i + 8 < region->contact_count) {
            prefetch(&step->manifolds.items[members[i + 8]]);
            prefetch(&step->world->dynamics.contacts.items[members[i + 8]]);
        }
        uint32_t index = members[i];
        if (!add(&coloring, index, step->links.items[index], class_of(step, region, index), 1))
            return false;
    }
    return end_coloring(&coloring);
}

bool graph_color_joints(const Step *step, const Region *region) {
    static const uint8_t families[JOINT_KIND_COUNT] = {
        [JOINT_SLIDER] = FAMILY_LINE,     [JOINT_WHEEL] = FAMILY_LINE,
        [JOINT_ROD] = FAMILY_DISTANCE,    [JOINT_ROPE] = FAMILY_DISTANCE,
        [JOINT_SPRING] = FAMILY_DISTANCE, [JOINT_GEAR] = FAMILY_COUNT,
        [JOINT_PULLEY] = FAMILY_COUNT};
    Coloring coloring;
    const uint32_t *members = step->members.items + region->first_member + region->contact_count;
    region->constraints->linkages.count = 0;
    if (!begin_coloring(&coloring, step, region, &region->constraints->joint_graph,
                        region->joint_count)) {
        return false;
    }
    coloring.next_wall_slot = region->still_slot + region->wall_count;
    for (uint32_t i = 0; i < region->joint_count; i++) {
        JointId id = step->world->dynamics.awake_joints.items[members[i]];
        unsigned family = families[joint_at(step->world, id)->kind];
        if (family == FAMILY_COUNT ? !linkage_prepare(step, region, id)
                                   : !add(&coloring, id, step->joint_links.items[members[i]], family, -1)) {
            return false;
        }
    }
    return end_coloring(&coloring);
}
