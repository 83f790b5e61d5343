#include "physics/dynamics/constraint_graph.h"

#include "physics/dynamics/joints/linkages.h"

/* Each class of contact, or family of joint, has this many colours. The last is for the constraints
 * that find no other, and its batches hold one each. */
#define CLASS_COLORS 21
#define COLOR_COUNT (CONTACT_CLASS_COUNT * CLASS_COLORS)

_Static_assert((int)FAMILY_COUNT == (int)CONTACT_CLASS_COUNT, "both use the same colours");

typedef struct Coloring {
    const Step *step;
    const Region *region;
    const uint32_t *slots_of;
    uint32_t awake_count, first_slot, next_wall_slot;
    uint64_t *colors; /* By slot, from the region's first. */
    ColoredItem *items, *end;
    uint32_t *counts; /* By colour. */
} Coloring;

static bool reserve(const Region *region, uint32_t count) {
    Constraints *constraints = region->constraints;
    if (!array_reserve(&constraints->pool, &constraints->colors, region->body_count) ||
        !array_reserve(&constraints->pool, &constraints->colored, count)) {
        return false;
    }
    memset(constraints->colors.items, 0, region->body_count * sizeof(uint64_t));
    return true;
}

static inline Coloring begin_coloring(const Step *step, const Region *region, uint32_t *counts) {
    const Constraints *constraints = region->constraints;
    return (Coloring){step,
                      region,
                      step->slots_of.items,
                      step->world->awake.count,
                      region->first_slot,
                      .colors = constraints->colors.items,
                      .items = constraints->colored.items,
                      .end = constraints->colored.items,
                      .counts = counts};
}

static void load_wall_slot(const Step *step, uint32_t slot, const BodySim *sim) {
    step->velocities.items[slot] = step->previous.items[slot] =
        (Motion){sim->velocity[0], sim->velocity[1], sim->spin, 0};
    step->notes.items[slot].drive =
        (float)vec2_length(vec2_of(sim->velocity)) + fabsf(sim->spin) * sim->reach;
}

/* Gives a constraint a colour of its class or family. Contacts take wall slots in the `direction` 1
 * from the first, and joints in the direction -1 from the last. */
__attribute__((always_inline)) static inline void add(Coloring *coloring, uint32_t item, Link link,
                                                      unsigned group, int direction) {
    uint32_t a = coloring->slots_of[link.a], b;
    uint64_t *colors_a = &coloring->colors[a - coloring->first_slot], *colors_b = colors_a;
    if (link.b < coloring->awake_count) {
        b = coloring->slots_of[link.b];
        colors_b = &coloring->colors[b - coloring->first_slot];
    } else if (direction > 0 && group == CONTACT_RIGID) {
        b = coloring->region->still_slot;
    } else {
        b = coloring->next_wall_slot;
        coloring->next_wall_slot += (uint32_t)direction;
        if (link.b != NO_SIM)
            load_wall_slot(coloring->step, b, &coloring->step->sims.items[link.b]);
    }
    unsigned first = group * CLASS_COLORS;
    uint64_t used_a = *colors_a, used_b = *colors_b;
    uint64_t spare = ~(used_a | used_b) >> first | (uint64_t)1 << (CLASS_COLORS - 1);
    unsigned color = first + (unsigned)__builtin_ctzll(spare);
    *colors_a = used_a | (uint64_t)1 << color;
    *colors_b = used_b | (uint64_t)1 << color;
    *coloring->end++ = (ColoredItem){item, 4 * a, 4 * b, color};
    coloring->counts[color]++;
}

/* Sorts the constraints by colour into batches. An unused lane repeats the item before it. */
static bool fill_batches(Coloring coloring, ConstraintGraph *graph) {
    uint32_t width = coloring.region->kernels->width, still = 4 * coloring.region->still_slot;
    uint32_t next[COLOR_COUNT], stride[COLOR_COUNT], sum = 0;
    uint8_t used[COLOR_COUNT], used_count = 0;
    for (unsigned group = 0; group < CONTACT_CLASS_COUNT; group++) {
        graph->firsts[group] = sum / width;
        unsigned color = group * CLASS_COLORS, overflow = color + CLASS_COLORS - 1;
        /* A colour is taken only after all those before it. */
        for (; color <= overflow && coloring.counts[color]; color++) {
            used[used_count++] = (uint8_t)color;
            next[color] = sum;
            stride[color] = color == overflow ? width : 1;
            sum += (coloring.counts[color] * stride[color] + width - 1) & -width;
        }
    }
    graph->firsts[CONTACT_CLASS_COUNT] = sum / width;
    Pool *pool = &coloring.region->constraints->pool;
    if (!array_reserve(pool, &graph->items, sum) || !array_reserve(pool, &graph->a, sum) ||
        !array_reserve(pool, &graph->b, sum)) {
        return false;
    }
    uint32_t *items = graph->items.items, *a = graph->a.items, *b = graph->b.items;
    for (const ColoredItem *item = coloring.items; item < coloring.end; item++) {
        uint32_t at = next[item->color];
        next[item->color] = at + stride[item->color];
        items[at] = item->item;
        a[at] = item->a;
        b[at] = item->b;
    }
    for (unsigned i = 0; i < used_count; i++) {
        uint32_t step = stride[used[i]], last = next[used[i]] - step;
        for (uint32_t left = step > 1 ? coloring.counts[used[i]] : 1; left > 0; left--) {
            for (uint32_t at = last + 1; at & (width - 1); at++) {
                items[at] = items[last];
                a[at] = b[at] = still;
            }
            last -= step;
        }
    }
    return true;
}

bool graph_color_contacts(const Step *step, const Region *region) {
    ConstraintGraph *graph = &region->constraints->contact_graph;
    memset(graph->firsts, 0, sizeof graph->firsts);
    if (!region->contact_count) return true;
    if (!reserve(region, region->contact_count)) return false;
    uint32_t counts[COLOR_COUNT] = {0};
    Coloring coloring = begin_coloring(step, region, counts);
    coloring.next_wall_slot = region->still_slot + 1;
    const uint32_t *members = step->members.items + region->first_member;
    const uint8_t *states = step->states.items;
    const Link *links = step->links.items;
    unsigned steady = region->is_top_heavy ? 0 : LINK_STEADY;
    for (uint32_t i = 0, count = region->contact_count; i < count; i++) {
        uint32_t index = members[i], state = states[index];
        unsigned class = CONTACT_LIVELY - ((state & steady) != 0);
        add(&coloring, index, links[index], state & LINK_RIGID ? CONTACT_RIGID : class, 1);
    }
    return fill_batches(coloring, graph);
}

bool graph_color_joints(const Step *step, const Region *region) {
    static const uint8_t families[JOINT_KIND_COUNT] = {
        [JOINT_SLIDER] = FAMILY_LINE,     [JOINT_WHEEL] = FAMILY_LINE,
        [JOINT_ROD] = FAMILY_DISTANCE,    [JOINT_ROPE] = FAMILY_DISTANCE,
        [JOINT_SPRING] = FAMILY_DISTANCE, [JOINT_GEAR] = FAMILY_COUNT,
        [JOINT_PULLEY] = FAMILY_COUNT};
    ConstraintGraph *graph = &region->constraints->joint_graph;
    memset(graph->firsts, 0, sizeof graph->firsts);
    region->constraints->linkages.count = 0;
    if (!region->joint_count) return true;
    if (!reserve(region, region->joint_count)) return false;
    uint32_t counts[COLOR_COUNT] = {0};
    Coloring coloring = begin_coloring(step, region, counts);
    coloring.next_wall_slot = region->still_slot + region->wall_count;
    const uint32_t *members = step->members.items + region->first_member + region->contact_count;
    for (uint32_t i = 0; i < region->joint_count; i++) {
        const AwakeJoint *joint = &step->world->dynamics.awake_joints.items[members[i]];
        unsigned family = families[joint->kind];
        if (family < FAMILY_COUNT) {
            add(&coloring, members[i], step->joint_links.items[members[i]], family, -1);
        } else if (!linkage_prepare(step, region, joint->id)) {
            return false;
        }
    }
    return fill_batches(coloring, graph);
}
