/* Asks the cache for memory that will soon be read. */
#pragma once

#include <stddef.h>

#define CACHE_LINE 64

/* Use this and not the builtin: GCC takes a function that only prefetches to have no effect, and
 * drops the calls to it. The empty statement counts as one. */
static inline void prefetch(const void *address) {
    __builtin_prefetch(address);
    __asm__ volatile("");
}

static inline void prefetch_bytes(const void *start, size_t size) {
    for (size_t i = 0; i < size; i += CACHE_LINE) prefetch((const char *)start + i);
}
