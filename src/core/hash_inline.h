/* hash_combine (core/hash.h) for a loop that calls it millions of times. It is apart because it
 * compiles all of xxHash into the file that includes it. */
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

static inline uint64_t hash_combine_inline(uint64_t hash, uint64_t value) {
    const uint64_t pair[] = {hash, value};
    return XXH3_64bits(pair, sizeof pair);
}

/* One multiplication, for pairs whose results are added up and then given to a full hash. It is the
 * step with which XXH3 takes in 16 bytes, and is too weak to use alone. */
static inline uint64_t hash_mix_pair(uint64_t a, uint64_t b) {
    return XXH3_mul128_fold64(a ^ XXH_PRIME64_1, b ^ XXH_PRIME64_2);
}
