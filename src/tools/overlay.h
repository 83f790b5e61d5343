/* F1: what the physics sees, and what each frame costs. Zero is a hidden overlay. */
#pragma once

#include "sim/session.h"
#include "tools/panel.h"
#include "tools/picking.h"

#define GRAPH_FRAMES 120

typedef struct Overlay {
    bool shown;
    Timing frames[GRAPH_FRAMES];
    unsigned frame_count;
    Outline pointed;
    Report fields; /* Of the body under the pointer; empty if there is none. */
} Overlay;

/* Once a frame, shown or not. `pointer` is in the world, and `reach` is a few pixels there. */
void overlay_update(Overlay *overlay, Session *session, double alpha, Vec2 pointer, double reach);

/* `alpha` is the frame's. */
void overlay_paint(const Overlay *overlay, const Session *session, const Panel *panel,
                   double alpha);
