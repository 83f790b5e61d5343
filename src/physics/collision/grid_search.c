#include "physics/collision/grid_search.h"

#include "physics/collision/grid_scan.h"

void grid_search(const Grid *grid, Aabb box, int budget, GridSearch *search) {
    Scan scan;
    begin_scan(&scan, grid, search, budget);
    f64x2_narrow(scan.box, f64x2_load(&box.min));
    f64x2_narrow(scan.box + 2, f64x2_load(&box.max));
    for (uint32_t i = 0; i < grid->level_count; i++) scan_box(&scan, &grid->levels[i], box);
    flush(&scan);
}
