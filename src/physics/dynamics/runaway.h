/* Stops a machine that has blown up.
 *
 * A load on an anchor far outside a small body turns that body faster than a substep can follow,
 * and then each substep multiplies the error. Speeds grow a millionfold within a step, so this is
 * easily told from anything that motors and springs can do. The island forgoes that step, forgets
 * its forces, and goes on at half the speed that it had. */
#pragma once

#include "physics/dynamics/pipeline.h"

void island_stop_runaway(const Step *step, const Island *island);
