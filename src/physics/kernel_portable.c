#define LANES_PORTABLE
#include "physics/kernel.h"

void solver_run_portable(const Solver *solver) {
    run_solver(solver);
}
