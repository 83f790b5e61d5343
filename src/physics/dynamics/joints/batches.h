/* Fills a region's batches of joints, and takes their results back. kernels/joints.h solves them.
 */
#pragma once

#include "physics/dynamics/pipeline.h"

/* False if there is no memory. */
bool joints_prepare(const Step *step, const Region *region);

/* Also takes back the results of the region's linkages. */
void joints_store(const Step *step, Region *region);
