/* Searches a grid for the neighbours of one box. */
#pragma once

#include "physics/collision/grid.h"

/* Reports the boxes that meet `box`, each as the `b` of a pair. */
void grid_search(const Grid *grid, Aabb box, int budget, GridSearch *search);
