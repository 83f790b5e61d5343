/* Trails: the paths that bodies will take from a past tick, given the logged input and the newest
 * code. The timeline shows them, so that an author can see what an edit does to a jump.
 *
 * They are found by really running the game ahead and then restoring a snapshot. Positions are in
 * the game's world. A zeroed Trails is empty. */
#pragma once

#include "sim/session.h"
#include "tools/panel.h"
#include "tools/picking.h"

#define MOST_TRAILS 8
#define TRAIL_TICKS 600 /* The furthest that a trail looks ahead. */

typedef struct Trail {
    Vec2 points[TRAIL_TICKS + 1]; /* The body's centre at its start, and after each tick. */
    int start; /* How many ticks ahead the body is created; 0 if it exists now. */
    int count;
    Outline end; /* The body's first outline, moved to the last point. */
} Trail;

typedef struct Trails {
    Trail all[MOST_TRAILS];
    int count;
    char ending[200]; /* The error that the game would raise ahead, or an empty string. */
} Trails;

/* Replaces `trails`. It runs the game ahead, with no sound, printing or saving, for at most about
 * `seconds` of real time, and leaves the game as it found it. If memory runs out there are no
 * trails.
 *
 * It follows the body `chosen`, if there is one. Otherwise it follows the bodies that the players
 * control, which it finds by running ahead again without a player's input and seeing which paths
 * change first, and which bodies are no longer created. If there are none, it follows the kinematic
 * and the new bodies that move. */
void trails_trace(Trails *trails, Session *session, BodyPlace chosen, double seconds);

/* The draw list's view must be that of the game's world. */
void trails_paint(const Trails *trails, DrawList *draw_list, Color color);
