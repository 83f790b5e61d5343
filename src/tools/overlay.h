/* The debug overlay (F1). It outlines the physics bodies, their contacts and their joints, graphs
 * the time that each frame took, names the slowest functions, and lists the fields of the body or
 * joint under the mouse pointer. A zeroed Overlay is hidden. */
#pragma once

#include "sim/session.h"
#include "tools/panel.h"
#include "tools/picking.h"
#include "tools/profile_panel.h"

#define GRAPH_FRAMES 120

typedef struct Overlay {
    bool shown;
    Timing frames[GRAPH_FRAMES]; /* A ring buffer. */
    unsigned frame_count;        /* How many frames have ever been put in it. */
    BodyPlace body;              /* The body under the pointer, */
    JointPlace joint;            /* or the joint. */
    Report fields;               /* Its fields as text, or an empty string if there is neither. */
    ProfilePanel profile;
} Overlay;

/* Call it once a frame, even while hidden, so that the graph is full when it appears. `pointer` and
 * `reach` are as for body_under. `alpha` is the one that rt.draw was given for this frame. */
void overlay_update(Overlay *overlay, Session *session, double alpha, Vec2 pointer, double reach);

/* Call it after overlay_update, with no tick between. */
void overlay_paint(const Overlay *overlay, const Session *session, const Panel *panel,
                   double alpha);
