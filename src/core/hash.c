#include "core/hash.h"

/* Compiles xxHash into this file, so that there is no library to ship. */
#include "core/hash_inline.h"

uint64_t hash_bytes(const void *data, size_t size) {
    uint64_t hash = XXH3_64bits(data, size);
    return hash ? hash : 1;
}

uint64_t hash_combine(uint64_t hash, uint64_t value) {
    return hash_combine_inline(hash, value);
}
