#include "physics/mass.h"

#include "physics/geometry.h"

/* The density of a shape that takes a share of the given mass. */
#define SHARES (-1.0)

static MassData mass_of(const Shape *shape, const Body *body) {
    if (shape->geometry) return shape->geometry->mass;
    return body->def.shape == SHAPE_BOX ? box_mass(body->def.size)
                                        : capsule_mass(0, body->def.size.x);
}

static bool has_own_density(const World *world, const Shape *shape) {
    return shape->part != NO_PART && part_at(world, shape->part)->def.has_density;
}

static double density_of(const World *world, const Shape *shape, const Body *body, bool has_solid) {
    if (has_own_density(world, shape)) return part_at(world, shape->part)->def.density;
    if (shape->sensor && has_solid) return 0;
    return def_extras(&body->def)->density > 0 ? def_extras(&body->def)->density : SHARES;
}

double body_dense_part_mass(const World *world, BodyId id) {
    double mass = 0;
    for (const Shape *shape = body_first_shape(world, body_at(world, id)); shape;
         shape = shape_next(world, shape)) {
        if (has_own_density(world, shape))
            mass += part_at(world, shape->part)->def.density * shape->geometry->mass.area;
    }
    return mass;
}

/* Sets the mass. Returns the density of the shapes that share the given mass. */
static double weigh(const World *world, Body *body, bool has_solid) {
    double given = def_given_mass(&body->def), dense_mass = 0, shared_area = 0;
    for (const Shape *shape = body_first_shape(world, body); shape;
         shape = shape_next(world, shape)) {
        double density = density_of(world, shape, body, has_solid),
               area = mass_of(shape, body).area;
        shared_area += density == SHARES ? area : 0;
        dense_mass += density == SHARES ? 0 : density * area;
    }
    double mass = dense_mass + (shared_area > 0 || dense_mass == 0 ? given : 0);
    body->def.mass = clamp(mass, SMALLEST_MASS, NUMBER_LIMIT);
    if (body->def.extras) body_extras(body)->settings.given_mass = dense_mass > 0 ? given : 0;
    return shared_area > 0 ? given / shared_area : 0;
}

/* Sets the centroid and the inertia of a body of several shapes (the parallel axis theorem). */
static void balance(const World *world, Body *body, bool has_solid, double shared_density) {
    double total = 0, inertia = 0;
    Vec2 centroid = {0, 0};
    for (const Shape *shape = body_first_shape(world, body); shape;
         shape = shape_next(world, shape)) {
        MassData data = mass_of(shape, body);
        double density = density_of(world, shape, body, has_solid);
        double mass = (density == SHARES ? shared_density : density) * data.area;
        if (mass == 0) continue;
        /* Adding one shape at a time to a running centroid avoids a difference of large sums. */
        Vec2 apart = vec2_sub(data.centroid, centroid);
        double share = mass / (total + mass);
        inertia += mass * data.unit_inertia + total * share * vec2_dot(apart, apart);
        centroid = vec2_add(centroid, vec2_scale(apart, share));
        total += mass;
    }
    if (total == 0) return;
    body->centroid = centroid;
    body->unit_inertia = inertia / total;
}

void body_update_mass(World *world, BodyId id) {
    Body *body = body_at(world, id);
    Shape *first = body_first_shape(world, body);
    bool has_solid = false;
    body->is_compound = first->next != NO_SHAPE;
    body->has_sensor = false;
    for (const Shape *shape = first; shape; shape = shape_next(world, shape)) {
        has_solid |= !shape->sensor;
        body->has_sensor |= shape->sensor;
    }
    bool is_chain = body->def.shape == SHAPE_CHAIN;
    body->centroid = is_chain ? (Vec2){0, 0} : mass_of(first, body).centroid;
    body->unit_inertia = is_chain ? 1 : mass_of(first, body).unit_inertia;
    double shared_density = weigh(world, body, has_solid);
    if (body->is_compound) balance(world, body, has_solid, shared_density);

    body->reach = 0;
    body->min_extent = INFINITY;
    for (Shape *shape = first; shape; shape = shape_next(world, shape)) {
        Vec2 size = body->def.size;
        shape->min_extent = (float)mass_of(shape, body).min_extent;
        shape->reach = (float)(shape->geometry ? geometry_centre_on(shape->geometry, body->centroid)
                               : body->def.shape == SHAPE_BOX ? vec2_length(size) / 2
                                                              : size.x);
        if (shape->reach > body->reach) body->reach = shape->reach;
        if (shape->min_extent < body->min_extent && !(shape->sensor && has_solid))
            body->min_extent = shape->min_extent;
    }
}
