#include "physics/dynamics/solver.h"

#ifdef __x86_64__
#include "physics/dynamics/contact_solver.h"

void solver_run_avx2(const Solver *solver) {
    run_solver(solver);
}
#endif
