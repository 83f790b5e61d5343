#include "physics/dynamics/regions.h"

#include "physics/dynamics/constraint_graph.h"
#include "physics/dynamics/joints/batches.h"

static void load_slots(const Step *step, const Region *region) {
    float substep = region->substep;
    for (uint32_t slot = region->still_slot; slot <= region->still_slot + region->wall_count;
         slot++) {
        step->velocities.items[slot] = step->previous.items[slot] = (Motion){0};
        step->positions.items[slot] = (Motion){0};
        step->masses.items[slot] = (SlotMass){0};
        step->notes.items[slot] = (SlotNotes){0};
    }
    if (region->is_seam) return;
    for (uint32_t slot = region->first_slot; slot < region->first_slot + region->body_count;
         slot++) {
        const BodySim *sim = &step->sims.items[step->sims_of.items[slot]];
        F32x4 velocity = {sim->velocity[0], sim->velocity[1], sim->spin, 0};
        F32x4 kick =
            (F32x4){sim->acceleration[0], sim->acceleration[1], sim->angular_acceleration, 0} *
            substep;
        velocity -= kick * (sim->lags ? 0.5F : 0);
        f32x4_store((float *)&step->previous.items[slot], velocity);
        f32x4_store((float *)&step->velocities.items[slot], velocity + kick);
        step->positions.items[slot] = (Motion){0};
        step->masses.items[slot] = (SlotMass){
            sim->inverse_mass, sim->inverse_inertia, {sim->acceleration[0], sim->acceleration[1]}};
        step->notes.items[slot] = (SlotNotes){0};
    }
}

static bool reserve_batches(const Region *region) {
    Constraints *constraints = region->constraints;
    const ConstraintGraph *graph = &constraints->contact_graph;
    uint32_t count = graph->batches.count;
    return array_reserve(&constraints->pool, &constraints->contacts, count) &&
           array_reserve(&constraints->pool, &constraints->arms, region->turns ? count : 0) &&
           array_reserve(&constraints->pool, &constraints->impacts,
                         count - graph->firsts[CONTACT_LIVELY]);
}

static void begin_region(const Step *step, Region *region, Constraints *constraints) {
    region->constraints = constraints;
    load_slots(step, region);
    region->is_starved = !graph_color_contacts(step, region) || !reserve_batches(region) ||
                         !graph_color_joints(step, region) || !joints_prepare(step, region);
    if (region->is_starved) return;
    step->kernels->prepare(step, region);
    step->kernels->warm_start(step, region);
}

static void store_region(const Step *step, Region *region) {
    step->kernels->finish(step, region);
    joints_store(step, region);
}

static void solve_whole_region(void *context, uint32_t task, int worker) {
    Step *step = context;
    Region *region = &step->regions.items[step->tasks.items[task]];
    begin_region(step, region, &step->by_worker[worker]);
    if (region->is_starved) return;
    for (int i = 0; i < region->substeps; i++) step->kernels->substep(step, region, i);
    store_region(step, region);
    for (uint32_t i = region->first_island; i != NO_INDEX; i = step->islands.items[i].next)
        island_conserve(step, &step->islands.items[i], region->substep);
}

static void begin_strip(void *context, uint32_t strip, int worker) {
    (void)worker;
    Step *step = context;
    begin_region(step, &step->regions.items[step->current + strip], &step->by_strip[strip]);
}

static void advance_strip(void *context, uint32_t strip, int worker) {
    (void)worker;
    const Step *step = context;
    Region *region = &step->regions.items[step->current + strip];
    step->kernels->substep(step, region, step->current_substep);
    if (step->current_substep + 1 == region->substeps) store_region(step, region);
}

static bool is_any_starved(const Step *step) {
    bool starved = false;
    for (uint32_t i = 0; i < step->regions.count; i++) starved |= step->regions.items[i].is_starved;
    return starved;
}

static bool solve_strips(Step *step, uint32_t first) {
    Region *seam = &step->regions.items[step->regions.items[first].seam];
    uint32_t count = seam->seam - first;
    step->current = first;
    workers_run(begin_strip, step, count, step->is_shared);
    begin_region(step, seam, &step->by_strip[STRIP_LIMIT]);
    if (is_any_starved(step)) return false;
    for (step->current_substep = 0; step->current_substep < seam->substeps;
         step->current_substep++) {
        step->kernels->substep(step, seam, step->current_substep);
        workers_run(advance_strip, step, count, step->is_shared);
    }
    store_region(step, seam);
    island_conserve(step, &step->islands.items[seam->first_island], seam->substep);
    return true;
}

bool regions_solve(Step *step) {
    step->tasks.count = 0;
    for (uint32_t i = 0; i < step->regions.count; i++) {
        if (!step->regions.items[i].seam) {
            step->tasks.items[step->tasks.count++] = i;
            continue;
        }
        if (!solve_strips(step, i)) return false;
        i = step->regions.items[i].seam;
    }
    workers_run(solve_whole_region, step, step->tasks.count, step->is_shared);
    return !is_any_starved(step);
}
