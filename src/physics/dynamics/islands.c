/* Finds the islands of a step, chooses how many substeps each needs, and sorts them into regions.
 *
 * A constraint can be only as stiff as the substep allows, and stiffness grows with the square of
 * the number of substeps (Macklin et al., "Small Steps in Physics Simulation", 2019). So each body
 * remembers its load: the greatest force on one of its constraints, over the mass that the
 * constraint acts on. An island takes enough substeps for that load to cause no visible sag, up to
 * a limit that falls as the island grows. A tall tower or a weighted rope gets many, and a crate on
 * the floor few.
 *
 * Small islands with the same needs share a region, which fills the vectors and stays in the cache
 * through all its substeps. A large one is cut into strips, which threads can solve side by side.
 */
#include "physics/dynamics/pipeline.h"
#include "physics/joint.h"
#include "physics/prefetch.h"

/* Pixels by which an island's greatest load may compress or stretch a constraint. */
#define SAG 0.03F
/* The same where no body turns, so that substeps are cheap. */
#define PLAIN_SAG 0.005F
/* An island of more bodies than this, if they turn, is a heap. It goes by the mean of its bodies'
 * loads, which may compress each by this share of its least width. */
#define HEAP_BODIES 256
#define HEAP_STRAIN 0.008F
/* A pendulum that is let go from level pulls with this many times its weight. */
#define SWINGING_WEIGHTS 3
#define REGION_BODIES 512
#define STRIP_BODIES 768
#define SIM_LOOKAHEAD 16
#define BIN_COUNT 1024
/* An island that is this many times as wide as it is high is cut into upright strips. */
#define WIDE_ISLAND 4
/* Contacts are linked from this many places in their list by turns. */
#define LINKING_RUNS 4
#define BOUNCE_PASSES 8
/* An island is top-heavy if it has at most this many bodies, and a mass ratio of at least this. */
#define TOP_HEAVY_BODIES 32
#define TOP_HEAVY_RATIO 1.5F
#define TOP_HEAVY_PASS_LIMIT 4096

/* What `Step.slots_of` holds until there are slots. */
enum { IS_HUNG, IS_LINKED };

/* Substeps in a sixtieth of a second, and the most bodies that an island may have to take them. */
static const struct {
    int substeps;
    uint32_t most_bodies;
} levels[] = {{8, UINT32_MAX}, {12, UINT32_MAX}, {16, 1024}, {24, 256},
              {32, 256},       {48, 64},         {64, 64}};

#define LEVEL_COUNT (int)(sizeof levels / sizeof *levels)
/* Contacts that turn no body cost about half as much, so any island of them may take this level. */
#define PLAIN_LEVEL 2

/* Before a heavy body has landed on a light one, their masses tell what is to come. So they do for
 * what hangs from a wall, since the tension in a rope comes faster than a load can rise. */
static float expected_load(const Island *island) {
    float mass = larger(1 / island->heaviest, island->hangs ? SWINGING_WEIGHTS * island->mass : 0);
    return island->acceleration * island->lightest * mass;
}

static int level_for(const Island *island) {
    float load = larger(island->load, island->expected_load);
    float sag = island->turns ? SAG : PLAIN_SAG;
    if (island->body_count > HEAP_BODIES && island->turns) {
        load = island->total_strain / (float)island->body_count;
        sag = HEAP_STRAIN;
    }
    int level = 0;
    for (; level + 1 < LEVEL_COUNT; level++) {
        float rate = 60.0F * (float)levels[level].substeps;
        bool is_plain = !island->turns && level < PLAIN_LEVEL;
        if (load <= sag * STIFFNESS * rate * rate) break;
        if (island->body_count > levels[level + 1].most_bodies && !is_plain) break;
    }
    return level;
}

static void link_joints(Step *step) {
    const World *world = step->world;
    const AwakeJoint *joints = world->dynamics.awake_joints.items;
    for (uint32_t i = 0; i < world->dynamics.awake_joints.count; i++) {
        const uint32_t *sims = joints[i].sims;
        if (sims[0] != NO_INDEX) {
            unite(step->roots.items, sims[0], sims[1]);
            step->slots_of.items[sims[0]] &= IS_LINKED;
            step->slots_of.items[sims[1]] &= IS_LINKED;
            step->joint_links.items[i] = (Link){sims[1], sims[0]};
            continue;
        }
        BodyId bodies[4];
        Link link = {NO_SIM, NO_SIM};
        for (int left = joint_bodies(world, joints[i].id, bodies); left-- > 0;) {
            uint32_t sim = sim_of(world, body_at(world, bodies[left]));
            if (is_awake_sim(step, sim) && link.a == NO_SIM) {
                link.a = sim;
                continue;
            }
            link.b = sim;
            if (!is_awake_sim(step, sim)) continue;
            unite(step->roots.items, link.a, sim);
            step->slots_of.items[sim] &= IS_LINKED;
        }
        step->slots_of.items[link.a] &= is_awake_sim(step, link.b) ? IS_LINKED : IS_HUNG;
        step->joint_links.items[i] = link;
    }
}

/* Makes active the idle contacts that could pass on a blow from some other constraint. The rest
 * need no solving. */
static void link_idle(Step *step) {
    uint32_t *roots = step->roots.items, *slots_of = step->slots_of.items;
    uint32_t *active = step->active.items, count = step->active.count;
    const uint32_t *idle = step->idle.items, idle_count = step->idle.count;
    const Link *links = step->links.items;
    for (uint32_t i = 0; i < idle_count; i++) unite(roots, links[idle[i]].a, links[idle[i]].b);
    for (uint32_t i = 0; i < idle_count; i++) {
        Link link = links[idle[i]];
        uint32_t root = roots[link.a] = find_root(roots, roots[link.a]);
        slots_of[root] &= (slots_of[link.a] & slots_of[link.b]) | IS_LINKED;
    }
    for (uint32_t i = 0; i < idle_count; i++) {
        active[count] = idle[i];
        count += slots_of[roots[links[idle[i]].a]] != NO_INDEX;
    }
    for (uint32_t i = step->active.count; i < count; i++) {
        Link link = links[active[i]];
        slots_of[link.a] &= IS_LINKED;
        slots_of[link.b] &= IS_LINKED;
        step->regions_of.items[link.a]++;
    }
    step->active.count = count;
}

static inline void link_contact(Step *step, Link link, uint32_t awake_count) {
    step->slots_of.items[link.a] = IS_LINKED;
    step->regions_of.items[link.a]++;
    if (link.b < awake_count) {
        step->slots_of.items[link.b] = IS_LINKED;
        unite(step->roots.items, link.a, link.b);
    } else if (link.b != NO_SIM && step->sims.items[link.b].turn != 0) {
        step->sims.items[link.a].meets_turning_wall = true;
    }
}

/* Leaves in `slots_of` whether each body has a constraint, and in `regions_of` the number of
 * contacts of which it is the `a`. */
static void link_bodies(Step *step) {
    uint32_t count = step->world->awake.count;
    uint32_t *roots = step->roots.items;
    memset(step->regions_of.items, 0, count * sizeof(uint32_t));
    memset(step->slots_of.items, 0xff, count * sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++) roots[i] = i;
    const Link *links = step->links.items;
    const uint32_t *active = step->active.items;
    /* Each contact would wait for the one before it, which is its neighbour. */
    uint32_t active_count = step->active.count, run = chunk_count(active_count, LINKING_RUNS);
    for (uint32_t first = 0; first < run; first++) {
        for (uint32_t i = first; i < active_count; i += run)
            link_contact(step, links[active[i]], count);
    }
    link_joints(step);
    link_idle(step);
}

/* Lists the bodies that have constraints in `tasks`, and leaves their islands in `roots`. */
static void gather_islands(Step *step) {
    uint32_t *roots = step->roots.items, *linked = step->tasks.items, count = 0;
    for (uint32_t i = 0; i < step->world->awake.count; i++) {
        linked[count] = i;
        count += step->slots_of.items[i] != NO_INDEX;
    }
    step->tasks.count = count;
    step->islands.count = 0;
    for (uint32_t k = 0; k < count; k++) {
        uint32_t i = linked[k];
        const BodySim *sim = &step->sims.items[i];
        if (k + SIM_LOOKAHEAD < count) prefetch(&step->sims.items[linked[k + SIM_LOOKAHEAD]]);
        /* A body is only ever joined to an earlier one, which by now holds its island. */
        bool is_first = roots[i] == i;
        step->islands.items[step->islands.count] = (Island){.heaviest = INFINITY};
        roots[i] = is_first ? step->islands.count : roots[roots[i]];
        step->islands.count += is_first;
        Island *island = &step->islands.items[roots[i]];
        island->body_count++;
        island->contact_count += step->regions_of.items[i];
        island->load = larger(island->load, sim->load);
        island->total_strain += sim->load * sim->inverse_extent;
        island->acceleration = larger(
            island->acceleration, larger(fabsf(sim->acceleration[0]), fabsf(sim->acceleration[1])));
        island->lightest = larger(island->lightest, sim->inverse_mass);
        island->heaviest = smaller(island->heaviest, sim->inverse_mass);
        island->turns |= (sim->inverse_inertia != 0) | sim->meets_turning_wall;
        if (!sim->is_jointed) continue;
        island->has_joints = true;
        island->hangs |= step->slots_of.items[i] == IS_HUNG;
        island->mass += 1 / sim->inverse_mass;
    }
}

static Region region_at_level(const Step *step, int level, bool turns) {
    Region region = {.first_island = NO_INDEX, .bounce_passes = BOUNCE_PASSES, .turns = turns};
    region.substeps = (int)ceil(step->dt * 60 * levels[level].substeps * (1 - 1e-9));
    region.substep = (float)(step->dt / region.substeps);
    /* A step shorter than one substep is no stiffer for it. */
    float longest = larger(region.substep, 1.0F / (120.0F * (float)levels[level].substeps));
    float share = region.substep / longest;
    region.soft = (Softness){STIFFNESS * LEAK / (1 - LEAK) * share / longest, 1 - LEAK};
    return region;
}

static bool add_strips(Step *step, Island *island, Region strip) {
    uint32_t count = 2;
    while (count < STRIP_LIMIT && 2 * count * STRIP_BODIES <= island->body_count) count *= 2;
    island->region = step->regions.count;
    island->is_cut = true;
    strip.seam = island->region + count + SEAM_COUNT - 1;
    strip.bounce_passes = 1;
    strip.first_island = (uint32_t)(island - step->islands.items);
    for (uint32_t i = 0; i < count + SEAM_COUNT; i++) {
        strip.is_seam = i >= count;
        strip.half_seam = island->region + count + (i >= count / 2);
        if (!array_push(&step->pool, &step->regions, strip)) return false;
    }
    return true;
}

static bool choose_regions(Step *step) {
    uint32_t open[LEVEL_COUNT][2][3];
    memset(open, 0xff, sizeof open);
    step->regions.count = 0;
    for (uint32_t i = 0; i < step->islands.count; i++) {
        Island *island = &step->islands.items[i];
        island->expected_load = expected_load(island);
        int level = level_for(island);
        if (island->body_count >= 2 * STRIP_BODIES) {
            if (!add_strips(step, island, region_at_level(step, level, island->turns)))
                return false;
            continue;
        }
        float ratio = island->lightest / island->heaviest;
        bool is_top_heavy = ratio >= TOP_HEAVY_RATIO && island->acceleration > 0 &&
                            island->body_count <= TOP_HEAVY_BODIES && !island->has_joints;
        /* Two bodies with one contact between them have nothing to pass a blow on to. */
        bool is_pair = island->body_count == 2 && island->contact_count == 1 && !is_top_heavy;
        uint32_t *index = &open[level][island->turns][2 * is_pair + is_top_heavy];
        uint32_t room = is_top_heavy ? TOP_HEAVY_BODIES : REGION_BODIES;
        if (*index == NO_INDEX ||
            step->regions.items[*index].body_count + island->body_count > room) {
            *index = step->regions.count;
            if (!array_push(&step->pool, &step->regions,
                            region_at_level(step, level, island->turns)))
                return false;
        }
        Region *region = &step->regions.items[*index];
        region->bounce_passes = is_pair ? 1 : region->bounce_passes;
        if (is_top_heavy) {
            /* Each pass takes about one part in `ratio` from the heavy body's speed. */
            int passes = (int)smaller(BOUNCE_PASSES * ratio, TOP_HEAVY_PASS_LIMIT);
            region->bounce_passes = passes > region->bounce_passes ? passes : region->bounce_passes;
            region->is_top_heavy = true;
        }
        island->region = *index;
        island->first_slot = region->body_count;
        island->next = region->first_island;
        region->first_island = i;
        region->body_count += island->body_count;
    }
    return true;
}

/* Cuts an island into strips of about as many bodies each. They lie level if its shape allows: the
 * contacts are in the order of the grid's rows, so a thread then solves the manifolds that it made.
 */
static void cut_island(Step *step, uint32_t index) {
    const Island *island = &step->islands.items[index];
    uint32_t *members = step->sims_of.items, count = 0;
    Motion *places = step->positions.items;
    F32x4 least = {INFINITY, INFINITY, INFINITY, INFINITY};
    for (uint32_t k = 0; k < step->tasks.count; k++) {
        uint32_t i = step->tasks.items[k];
        if (step->roots.items[i] != index) continue;
        float centre[] = {step->centres[0].items[i], step->centres[1].items[i]};
        least = f32x4_min(least, (F32x4){centre[0], centre[1], -centre[0], -centre[1]});
        places[count] = (Motion){.x = centre[0], .y = centre[1]};
        members[count++] = i;
    }
    float width = -least[2] - least[0], height = -least[3] - least[1];
    bool is_wide = width > WIDE_ISLAND * height;
    float scale = (BIN_COUNT - 1) / larger(is_wide ? width : height, 1e-3F);
    uint32_t bins[BIN_COUNT] = {0}, *regions_of = step->regions_of.items;
    for (uint32_t k = 0; k < count; k++) {
        float along = is_wide ? places[k].x - least[0] : places[k].y - least[1];
        bins[regions_of[members[k]] = (uint32_t)(along * scale)]++;
    }
    uint64_t strips = strip_count(step, island->region), before = 0;
    for (uint32_t bin = 0; bin < BIN_COUNT && before < count; bin++) {
        uint32_t region = island->region + (uint32_t)(before * strips / count);
        step->regions.items[region].body_count += bins[bin];
        before += bins[bin];
        bins[bin] = region;
    }
    for (uint32_t k = 0; k < count; k++) regions_of[members[k]] = bins[regions_of[members[k]]];
}

/* Gives each body a slot, so that those of each region and of each island are together. */
static void assign_slots(Step *step) {
    Region *regions = step->regions.items;
    Island *islands = step->islands.items;
    for (uint32_t i = 0; i < step->islands.count; i++) {
        if (islands[i].is_cut) cut_island(step, i);
    }
    for (uint32_t i = 0, next = 0; i < step->regions.count; i++) {
        regions[i].first_slot = regions[i].still_slot = next;
        next += regions[i].body_count;
        if (!regions[i].is_seam) continue;
        regions[i].body_count = islands[regions[i].first_island].body_count;
        regions[i].first_slot -= regions[i].body_count;
    }
    for (uint32_t i = 0; i < step->islands.count; i++) {
        islands[i].first_slot += regions[islands[i].region].first_slot;
        islands[i].next_slot = islands[i].first_slot;
    }
    /* For now a strip's `still_slot` is the next one to give. */
    for (uint32_t k = 0; k < step->tasks.count; k++) {
        uint32_t i = step->tasks.items[k];
        Island *island = &islands[step->roots.items[i]];
        if (!island->is_cut) step->regions_of.items[i] = island->region;
        uint32_t slot =
            island->is_cut ? regions[step->regions_of.items[i]].still_slot++ : island->next_slot++;
        step->slots_of.items[i] = slot;
        step->sims_of.items[slot] = i;
    }
}

/* The region of a constraint. Counts it there if it needs a slot for a wall. */
static inline uint32_t region_of(Link link, bool is_rigid, Region *regions,
                                 const uint32_t *regions_of, uint32_t awake_count) {
    uint32_t index = regions_of[link.a];
    if (link.b >= awake_count) {
        regions[index].wall_count += !is_rigid;
        return index;
    }
    if (regions_of[link.b] == index) return index;
    uint32_t half = regions[index].half_seam;
    return regions[regions_of[link.b]].half_seam == half ? half : regions[index].seam;
}

/* Sorts the contacts and joints by region, by counting. Returns the number of slots in all. */
static uint32_t sort_members(Step *step) {
    uint32_t joint_count = step->world->dynamics.awake_joints.count, slots = step->tasks.count;
    uint32_t active_count = step->active.count, awake_count = step->world->awake.count;
    const uint32_t *active = step->active.items, *regions_of = step->regions_of.items;
    uint32_t *chosen = step->members.items + active_count + joint_count,
             *members = step->members.items;
    const Link *links = step->links.items;
    const uint8_t *states = step->states.items;
    const AwakeJoint *joints = step->world->dynamics.awake_joints.items;
    Region *regions = step->regions.items;
    for (uint32_t i = 0; i < active_count; i++) {
        chosen[i] = region_of(links[active[i]], states[active[i]] & LINK_RIGID, regions, regions_of,
                              awake_count);
        regions[chosen[i]].contact_count++;
    }
    for (uint32_t i = 0; i < joint_count; i++) {
        uint32_t index =
            region_of(step->joint_links.items[i], false, regions, regions_of, awake_count);
        /* A gear has more bodies than its link names. */
        if (joints[i].kind == JOINT_GEAR && regions[index].seam) index = regions[index].seam;
        chosen[active_count + i] = index;
        regions[index].joint_count++;
    }
    for (uint32_t i = 0, next = 0; i < step->regions.count; i++) {
        Region *region = &step->regions.items[i];
        region->first_member = next;
        next += region->contact_count + region->joint_count;
        region->contact_count = region->joint_count = 0;
        /* On a cache line of its own. */
        region->still_slot = (slots + 3) & ~3U;
        slots = region->still_slot + 1 + region->wall_count;
    }
    for (uint32_t i = 0; i < active_count; i++) {
        Region *region = &regions[chosen[i]];
        members[region->first_member + region->contact_count++] = active[i];
    }
    for (uint32_t i = 0; i < joint_count; i++) {
        Region *region = &regions[chosen[active_count + i]];
        members[region->first_member + region->contact_count + region->joint_count++] = i;
    }
    return slots;
}

bool islands_build(Step *step) {
    World *world = step->world;
    Pool *pool = &step->pool;
    uint32_t count = world->awake.count + 1, joint_count = world->dynamics.awake_joints.count;
    if (!array_reserve(pool, &step->roots, count) ||
        !array_reserve(pool, &step->slots_of, count + 3) || /* finalize.c reads four at a time. */
        !array_reserve(pool, &step->regions_of, count) ||
        !array_reserve(pool, &step->tasks, count) || !array_reserve(pool, &step->islands, count) ||
        !array_reserve(pool, &step->sims_of, count) ||
        !array_reserve(pool, &step->positions, count) ||
        !array_reserve(pool, &step->joint_links, joint_count) ||
        !array_reserve(pool, &step->members,
                       2 * ((size_t)step->active.count + step->idle.count + joint_count))) {
        return false;
    }
    link_bodies(step);
    gather_islands(step);
    if (!choose_regions(step)) return false;
    assign_slots(step);
    uint32_t slots = sort_members(step);
    return array_reserve(pool, &step->velocities, slots) &&
           array_reserve(pool, &step->previous, slots) &&
           array_reserve(pool, &step->positions, slots) &&
           array_reserve(pool, &step->masses, slots) &&
           array_reserve(pool, &step->notes, slots + 1);
}
