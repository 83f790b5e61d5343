/* The scalar narrow phase, in doubles. It takes the contacts with walls, which can be of any size
 * and whose seams must be hidden, and the few others that the vectorised one leaves: one-way
 * platforms, conveyors, rolling friction, and long shapes that spin fast.
 *
 * A manifold is taken where the predicted paths first touch, so a fast body meets the surface that
 * it would really meet. If they only come near, it is taken where they are nearest, so that paths
 * that miss are left exactly as they were. */
#pragma once

#include "physics/collision/manifold.h"
#include "physics/dynamics/state.h"
#include "physics/state.h"

/* Shapes are first compared when they have gone this share of their least width, or else at the end
 * of the step. A manifold from the start would lag behind the bodies, and rock a pile for ever. */
#define SHORT_WAY (1.0F / 16)

/* How a shape is to move in a step. */
typedef struct Sweep {
    Convex shape; /* Where it starts, at the angle that it has at the time `posed`. */
    double posed;
    Vec2 centre; /* What it turns about, at the start. */
    Vec2 path;
    double turn;
    double reach; /* From the centre to the farthest corner; zero if turning changes nothing. */
    double min_extent;
} Sweep;

/* Two shapes at the fraction of the step at which they meet, or are nearest. The points are from
 * the first one's `centre`. */
typedef struct Meeting {
    Manifold manifold;
    double time;
    double start_gap; /* Along the normal, at the start of the step. */
    bool late;        /* They were found to be apart before that time. */
} Meeting;

/* Finds where they first touch; or come within `margin`, if that leaves their paths alone. Returns
 * false if they do neither. */
bool sweeps_meet(const Sweep *a, const Sweep *b, double margin, Meeting *meeting);

/* Makes a meeting over, as one on a plane with this normal and this gap at the start. Returns false
 * if `a` turns, and `b` has no such face under it. */
bool sweeps_meet_on_plane(const Sweep *a, const Sweep *b, Vec2 normal, double gap,
                          Meeting *meeting);

/* From a shape's centre, at the time of the meeting, to one of its points. */
static inline Vec2 meeting_arm(const Sweep *a, const Sweep *of, const Meeting *meeting, int index) {
    Vec2 centre = vec2_add(vec2_sub(of->centre, a->centre), vec2_scale(of->path, meeting->time));
    return vec2_sub(meeting->manifold.points[index], centre);
}
