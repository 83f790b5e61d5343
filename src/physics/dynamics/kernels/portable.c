/* The vectorised code in portable C, for any processor. */
#define SIMD_PORTABLE
#include "physics/dynamics/kernels/substep.h"

const Kernels kernels_portable = KERNELS;
