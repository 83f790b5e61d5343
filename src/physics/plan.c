/* Plans each awake body's path, as if nothing were in its way, and finds the contacts along it. */
#include "physics/flight.h"
#include "physics/sleep.h"

/* How far from its planned path a step looks for a body's contacts. The faster it goes, the further
 * off that path a neighbour's collision can leave it. */
static inline double margin_for(double girth, Twin path) {
    return lesser(0.5, girth / 32) + lesser(twin_extent(path), girth) / 4;
}

static inline Twin plan_path(const Flight *flight, const Body *body) {
    return flight_path(flight, body, twin_load(&body->def.velocity) * half_drag(body, flight->dt));
}

/* Plans a rotating body's turn. Returns how far that may take it outside its bounds. */
static double plan_turn(const Body *body, double dt) {
    Figure *figure = body_figure(body);
    figure->first_spin = spin_after_half_drag(body, figure->extras.spin, dt);
    figure->turn = figure->first_spin * dt;
    return body->def.shape == SHAPE_CIRCLE ? 0 : swing_for(figure->turn, figure->bulk.reach);
}

/* Wakes the sleepers that awake bodies are heading for, and those that these are, and so on. */
static void wake_those_ahead(World *world) {
    Flight flight = flight_of(world);
    for (uint32_t i = 0; i < world->awake.count && world->awake.count < world->dynamic_count; i++) {
        const Body *body = body_at(world, world->awake.items[i]);
        Twin path = plan_path(&flight, body);
        double swing = body->def.rotates ? plan_turn(body, flight.dt) : 0;
        wake_near(world, world->awake.items[i], twin_vec2(path),
                  margin_for(body_girth(body), path) + swing);
    }
}

static inline void plan(World *world, const Flight *flight, uint32_t index, Flier *restrict flier) {
    BodyId id = flight->awake[index];
    const Body *body = &flight->bodies[id];
    const BodyDef *def = &body->def;
    Twin path = plan_path(flight, body), low, high;
    double margin = margin_for(body_girth(body), path), swing = 0;
    flight_bounds(body, &low, &high);
    flier->position = def->position;
    flier->width = (float)def->size.x;
    flier->height = def->shape == SHAPE_CIRCLE ? 0 : (float)def->size.y;
    twin_narrow(flier->path, path);
    flier->inverse_mass = 1 / (float)def->mass;
    flier->restitution = (float)def->restitution;
    flier->friction = (float)def->friction;
    flier->gravity_scale = (float)def->gravity_scale;
    flier->margin = (float)margin;
    flier->id = id;
    flier->slot = 0;
    flier->supported = body->supported;
    flier->touching = body->first_touch != NO_INDEX;
    flier->traits = def->ignore || def->one_way ? FLIER_CHOOSY : 0;
    if (def->extras) {
        if (!body_is_upright(body)) {
            flier->traits |= FLIER_SHAPED;
            flier->height = 1;
        }
        if (def->rotates) {
            flier->traits |= FLIER_ROTATES;
            swing = plan_turn(body, flight->dt);
        }
    }
    if (def->sensor) return;
    flight_sweep(&low, &high, path, margin + swing);
    grid_add(&world->step->grid, index, low, high);
    if (flight_may_meet(flight, low, high))
        contacts_find_fixed(world, flier, twin_vec2(path), margin, swing);
}

bool plan_step(World *world) {
    Step *step = world->step;
    wake_those_ahead(world);
    const Flight flight = flight_of(world);
    if (!batches_begin(world) || !grid_begin(&step->grid, &world->pool, flight.count) ||
        !array_reserve(&world->pool, &step->fliers, flight.count) ||
        !array_reserve(&world->pool, &step->strays, flight.count)) {
        return false;
    }
    Flier *fliers = step->fliers.items;
    for (uint32_t i = 0; i < flight.count; i++) {
        flight_foresee(&flight, i);
        plan(world, &flight, i, &fliers[i]);
    }
    if (grid_build(&step->grid, &world->pool)) contacts_find_dynamic(world);
    return !world->pool.starved;
}
