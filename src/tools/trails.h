/* Where bodies go from a past tick, under the logged input and the newest code. Zero has none. */
#pragma once

#include "sim/session.h"
#include "tools/panel.h"
#include "tools/picking.h"

#define MOST_TRAILS 8
#define TRAIL_TICKS 600

typedef struct Trail {
    Vec2 points[TRAIL_TICKS + 1]; /* One a tick. */
    int count;
    Outline end;
} Trail;

typedef struct Trails {
    Trail all[MOST_TRAILS];
    int count;
    char ending[200]; /* Why they stop short, or empty. */
} Trails;

/* Plays the future for about `seconds` of real time, muted, and puts the game back. It follows
 * `chosen`; or, with no body there, those that the input moves: the first whose paths change when
 * a player's input is taken away. */
void trails_trace(Trails *trails, Session *session, BodyPlace chosen, double seconds);

/* The canvas must look at the world. */
void trails_paint(const Trails *trails, DrawList *draw_list, Color color);
