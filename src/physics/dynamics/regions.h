/* Solves each region from start to finish. Regions of whole islands need nothing from each other,
 * and are one task each. The strips of a large island meet after every substep, at their seams. */
#pragma once

#include "physics/dynamics/pipeline.h"

/* False if there is no memory. */
bool regions_solve(Step *step);
