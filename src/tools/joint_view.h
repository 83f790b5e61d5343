/* How the overlay shows a joint: as a diagram over the world, and as a list of its fields. Nothing
 * here changes the game or runs Lua. */
#pragma once

#include "tools/picking.h"

/* Draws the joint's anchors, its axis and its limits. The colour goes from teal to red as the force
 * nears `break_force`. The draw list's view must be that of the game's world. `alpha` is as for
 * outline_of, and a joint that is `pointed` at is drawn in bold. */
void joint_paint(DrawList *draw_list, JointPlace joint, double alpha, bool pointed);

/* Writes a line of "name = value" for each field that matters, with the names that Lua uses. */
void joint_describe(JointPlace joint, Report *fields);
