/* The vectorised code for x86-64 with SSE2. */
#include "physics/dynamics/pipeline.h"

#ifdef __x86_64__
#include "physics/dynamics/kernels/substep.h"

const Kernels kernels_sse2 = KERNELS;
#endif
