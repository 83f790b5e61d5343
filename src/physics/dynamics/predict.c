/* Plans each awake body's path, as if nothing were in its way, and finds the contacts along it. */
#include "physics/dynamics/integrate.h"
#include "physics/dynamics/sleep.h"

/* How far from its planned path a step looks for a body's contacts. The faster it goes, the further
 * off that path a neighbour's collision can leave it. */
static inline double margin_for(double min_extent, F64x2 path) {
    return lesser(0.5, min_extent / 32) + lesser(f64x2_extent(path), min_extent) / 4;
}

static inline F64x2 predict_path(const Integrator *integrator, const Body *body) {
    return integrator_path(integrator, body,
                           f64x2_load(&body->def.velocity) * half_drag(body, integrator->dt));
}

/* Plans a rotating body's turn. Returns how far that may take it outside its bounds. */
static double predict_turn(const Body *body, double dt) {
    Geometry *geometry = body_geometry(body);
    geometry->first_spin = spin_after_half_drag(body, geometry->extras.spin, dt);
    geometry->turn = geometry->first_spin * dt;
    return body->def.shape == SHAPE_CIRCLE ? 0
                                           : swing_for(geometry->turn, geometry->mass_data.reach);
}

/* Wakes the sleepers that awake bodies are heading for, and those that these are, and so on. */
static void wake_those_ahead(World *world) {
    Integrator integrator = integrator_of(world);
    for (uint32_t i = 0; i < world->awake.count && world->awake.count < world->dynamic_count; i++) {
        const Body *body = body_at(world, world->awake.items[i]);
        F64x2 path = predict_path(&integrator, body);
        double swing = body->def.rotates ? predict_turn(body, integrator.dt) : 0;
        wake_near(world, world->awake.items[i], f64x2_vec2(path),
                  margin_for(body_min_extent(body), path) + swing);
    }
}

static inline void predict(World *world, const Integrator *integrator, uint32_t index,
                           BodySim *restrict sim) {
    BodyId id = integrator->awake[index];
    const Body *body = &integrator->bodies[id];
    const BodyDef *def = &body->def;
    F64x2 path = predict_path(integrator, body), low, high;
    double margin = margin_for(body_min_extent(body), path), swing = 0;
    integrator_bounds(body, &low, &high);
    sim->position = def->position;
    sim->width = (float)def->size.x;
    sim->height = def->shape == SHAPE_CIRCLE ? 0 : (float)def->size.y;
    f64x2_narrow(sim->path, path);
    sim->inverse_mass = 1 / (float)def->mass;
    sim->restitution = (float)def->restitution;
    sim->friction = (float)def->friction;
    sim->gravity_scale = (float)def->gravity_scale;
    sim->margin = (float)margin;
    sim->id = id;
    sim->slot = 0;
    sim->supported = body->supported;
    sim->touching = body->first_touch != NO_INDEX;
    sim->traits = def->ignore || def->one_way ? SIM_CHOOSY : 0;
    if (def->extras) {
        if (!body_is_upright(body)) {
            sim->traits |= SIM_SHAPED;
            sim->height = 1;
        }
        if (def->rotates) {
            sim->traits |= SIM_ROTATES;
            swing = predict_turn(body, integrator->dt);
        }
    }
    if (def->sensor) return;
    integrator_sweep(&low, &high, path, margin + swing);
    grid_add(&world->step->grid, index, low, high);
    if (integrator_may_meet(integrator, low, high))
        contacts_find_static(world, sim, f64x2_vec2(path), margin, swing);
}

bool predict_step(World *world) {
    Step *step = world->step;
    wake_those_ahead(world);
    const Integrator integrator = integrator_of(world);
    if (!batches_begin(world) || !grid_begin(&step->grid, &world->pool, integrator.count) ||
        !array_reserve(&world->pool, &step->sims, integrator.count) ||
        !array_reserve(&world->pool, &step->strays, integrator.count)) {
        return false;
    }
    BodySim *sims = step->sims.items;
    for (uint32_t i = 0; i < integrator.count; i++) {
        integrator_foresee(&integrator, i);
        predict(world, &integrator, i, &sims[i]);
    }
    if (grid_build(&step->grid, &world->pool)) contacts_find_dynamic(world);
    return !world->pool.starved;
}
