/* Gears and pulleys. Each is one row over up to four bodies, which may be the same body twice, so
 * they are solved one at a time. A row keeps for the whole step the direction that it will have
 * halfway through. */
#pragma once

#include "physics/dynamics/pipeline.h"

/* Adds a gear or pulley to a region. False if there is no memory. */
bool linkage_prepare(const Step *step, const Region *region, JointId id);
void linkages_solve(const Step *step, const Region *region, bool warm_start_only);
void linkages_store(const Step *step, Region *region);
