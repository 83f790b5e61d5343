/* hash_combine (core/hash.h) for a loop that calls it millions of times. It is apart because it
 * compiles all of xxHash into the file that includes it. */
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

static inline uint64_t hash_combine_inline(uint64_t hash, uint64_t value) {
    const uint64_t pair[] = {hash, value};
    return XXH3_64bits(pair, sizeof pair);
}
