/* The random number generator xoshiro256** (Blackman and Vigna). It is seeded as Lua 5.4 seeds it,
 * so a seed gives the same numbers as in plain Lua. A copy of a Random gives the same sequence as
 * the original. */
#pragma once

#include <stdint.h>

typedef struct Random {
    uint64_t state[4];
} Random;

/* `seed` and `stream` are the two arguments of Lua's math.randomseed. */
Random random_seeded(uint64_t seed, uint64_t stream);
uint64_t random_bits(Random *random);

/* Uniform in [0, 1). */
double random_unit(Random *random);

/* Uniform in [0, most]. */
uint64_t random_up_to(Random *random, uint64_t most);
