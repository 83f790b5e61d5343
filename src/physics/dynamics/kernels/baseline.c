/* The vectorised code for every processor of the target: SSE2, NEON, wasm's SIMD128 or plain C. */
#include "physics/dynamics/kernels/substep.h"

const Kernels kernels_baseline = KERNELS;
