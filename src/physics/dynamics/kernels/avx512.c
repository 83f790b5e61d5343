/* The vectorised code for x86-64 with AVX-512. */
#include "physics/dynamics/pipeline.h"

#ifdef __x86_64__
#include "physics/dynamics/kernels/substep.h"

const Kernels kernels_avx512 = KERNELS;
#endif
