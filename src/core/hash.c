#include "core/hash.h"

/* Compiles xxHash into this file, so that there is no library to ship. */
#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_bytes(const void *data, size_t size) {
    uint64_t hash = XXH3_64bits(data, size);
    return hash ? hash : 1;
}

uint64_t hash_combine(uint64_t hash, uint64_t value) {
    const uint64_t pair[] = {hash, value};
    return XXH3_64bits(pair, sizeof pair);
}
