#define SIMD_PORTABLE
#include "physics/dynamics/contact_solver.h"

void solver_run_portable(const Solver *solver) {
    run_solver(solver);
}
