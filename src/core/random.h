/* xoshiro256** (Blackman and Vigna), seeded as Lua 5.4 seeds it, so that a seed means the same
 * numbers here as there. The state is plain data: copy it to fork the stream. */
#pragma once

#include <stdint.h>

typedef struct Random {
    uint64_t state[4];
} Random;

Random random_seeded(uint64_t seed, uint64_t stream);
uint64_t random_bits(Random *random);

/* Uniform in [0, 1). */
double random_unit(Random *random);

/* Uniform in [0, most]. */
uint64_t random_up_to(Random *random, uint64_t most);
