/* Finds the contact of two bodies of which at least one turns in a step. */
#pragma once

#include "physics/dynamics/pipeline.h"

/* How a shape is to move in a step. */
typedef struct Sweep {
    Convex shape; /* Where it starts, at the angle that it has at `posed`. */
    double posed;
    Vec2 centre; /* What it turns about, at the start. */
    Vec2 path;
    double turn;
    double reach; /* From the centre to the farthest corner; zero if turning changes nothing. */
    double min_extent;
} Sweep;

void sweep_of_sim(const World *world, const BodySim *sim, Sweep *course);

/* Of a static or kinematic body, which starts as `shape` but for its angle. */
void sweep_of_static(const Body *body, Convex shape, Vec2 path, Sweep *course);

/* Where they first touch; or come within `margin`, if that leaves their paths alone. False if they
 * do neither. At least one is no circle. */
bool sweeps_meet(const Sweep *a, const Sweep *b, double margin, TimeOfImpact *meeting);

/* Makes a meeting over, as one with the face of b that has this normal. False if there is none. */
bool sweeps_meet_on_face(const Sweep *a, const Sweep *b, Vec2 normal, TimeOfImpact *meeting);

/* The meeting on a plane, for shapes of which only circles turn. */
void sweeps_meet_on_plane(const Sweep *a, const Sweep *b, const ContactPlane *contact,
                          TimeOfImpact *meeting);

/* Restates a meeting for the solver. */
void sweeps_lever(const Sweep *a, const Sweep *b, const TimeOfImpact *meeting,
                  ContactConstraint *leverage);
