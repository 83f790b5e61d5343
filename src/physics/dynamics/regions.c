#include "physics/dynamics/regions.h"

#include "physics/dynamics/constraint_graph.h"
#include "physics/dynamics/runaway.h"
#include "physics/prefetch.h"

/* The fewest constraints in a region for which the widest vectors pay. */
#define WIDE_CONSTRAINTS 128
#define SLOT_LOOKAHEAD 16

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
        if (slot + SLOT_LOOKAHEAD < region->first_slot + region->body_count)
            prefetch(&step->sims.items[step->sims_of.items[slot + SLOT_LOOKAHEAD]]);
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

static void begin_region(const Step *step, Region *region, Constraints *constraints) {
    region->constraints = constraints;
    region->kernels =
        kernels_for_count(step, region->contact_count + region->joint_count, WIDE_CONSTRAINTS);
    load_slots(step, region);
    region->is_starved = !graph_color_contacts(step, region) || !graph_color_joints(step, region) ||
                         !region->kernels->begin(step, region);
}

static void finish_island(const Step *step, uint32_t index, float substep) {
    const Island *island = &step->islands.items[index];
    if (island->has_joints) island_stop_runaway(step, island);
    island_conserve(step, island, substep);
}

static void solve_whole_region(void *context, uint32_t task, int worker) {
    Step *step = context;
    Region *region = &step->regions.items[step->tasks.items[task]];
    begin_region(step, region, &step->by_worker[worker]);
    if (region->is_starved) return;
    for (int i = 0; i < region->substeps; i++) region->kernels->substep(step, region, i);
    region->kernels->finish(step, region);
    for (uint32_t i = region->first_island; i != NO_INDEX; i = step->islands.items[i].next)
        finish_island(step, i, region->substep);
}

/* A run of the regions of one island, which can be solved side by side. */
typedef struct Stage {
    Step *step;
    uint32_t island_start, first, count;
    uint32_t flip; /* Reverses the order of the regions, by exclusive or. */
    int substep;   /* For a seam, this goes up to the number of substeps, which finishes it. */
} Stage;

static void begin_strip(void *context, uint32_t task, int worker) {
    (void)worker;
    const Stage *stage = context;
    uint32_t index = stage->first + task;
    begin_region(stage->step, &stage->step->regions.items[index],
                 &stage->step->by_strip[index - stage->island_start]);
}

static void advance_strip(void *context, uint32_t task, int worker) {
    (void)worker;
    const Stage *stage = context;
    Region *region = &stage->step->regions.items[stage->first + (task ^ stage->flip)];
    if (stage->substep < region->substeps)
        region->kernels->substep(stage->step, region, stage->substep);
    if (stage->substep + !region->is_seam == region->substeps)
        region->kernels->finish(stage->step, region);
}

static void run_stage(Stage stage, WorkerTask *task, int substep) {
    stage.substep = substep;
    /* Each thread goes to and fro over its share, so that it begins with what is still in its
     * cache. */
    uint32_t threads = (uint32_t)workers_count(stage.step->is_shared);
    if (substep % 2 == 0 && stage.count && stage.count % threads == 0)
        stage.flip = stage.count / threads - 1;
    workers_run(task, &stage, stage.count, stage.step->is_shared);
}

static bool is_any_starved(const Step *step) {
    bool starved = false;
    for (uint32_t i = 0; i < step->regions.count; i++) starved |= step->regions.items[i].is_starved;
    return starved;
}

static bool solve_strips(Step *step, uint32_t first) {
    const Region *region = &step->regions.items[first];
    uint32_t count = strip_count(step, first);
    /* Two strips have no seam within a half. */
    Stage strips = {step, first, first, .count = count},
          halves = {step, first, first + count, .count = count > 2 ? 2 : 0},
          middle = {step, first, region->seam, .count = 1};
    run_stage(strips, begin_strip, 0);
    run_stage(halves, begin_strip, 0);
    run_stage(middle, begin_strip, 0);
    if (is_any_starved(step)) return false;
    for (int substep = 0; substep <= region->substeps; substep++) {
        run_stage(middle, advance_strip, substep);
        run_stage(halves, advance_strip, substep);
        if (substep < region->substeps) run_stage(strips, advance_strip, substep);
    }
    finish_island(step, region->first_island, region->substep);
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
