/* Sorts a region's constraints into batches that share no dynamic body, by greedy graph colouring:
 * each takes the first colour that neither of its bodies has yet. The solver takes the batches
 * colour by colour, so that one seldom waits for the last. */
#pragma once

#include "physics/dynamics/pipeline.h"

/* Each returns false if there is no memory. */
bool graph_color_contacts(const Step *step, const Region *region);
bool graph_color_joints(const Step *step, const Region *region);
