/* Virtual memory, for allocators that need a large range of addresses that never moves.
 *
 * A range is first reserved, which takes addresses but no memory. A part of it must then be
 * committed before it is read or written. Sizes are in bytes, and nothing needs to be aligned. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

/* The size of the system's pages. */
size_t memory_page_size(void);

/* Reserves `size` bytes, aligned to at least 4096. Returns NULL on failure. */
void *memory_reserve(size_t size);

/* The lowest address from `start` on at which a reserved range has `size` bytes in one piece. That
 * is `start` itself, except in WebAssembly, where the range has holes that belong to malloc. */
#ifdef __EMSCRIPTEN__
void *memory_next_room(void *start, size_t size);
#else
static inline void *memory_next_room(void *start, size_t size) {
    (void)size;
    return start;
}
#endif

/* Makes a part of a reserved range usable. Bytes that are committed for the first time are zero,
 * and those that were committed already keep their values. False if the system has no memory. */
bool memory_commit(void *start, size_t size);

/* Says that the contents of these bytes are no longer needed, so that the system can take back the
 * whole pages among them. They stay usable, but their values are undefined until they are written.
 * Bytes outside the range are not affected. */
void memory_discard(void *start, size_t size);

/* Frees a whole range. `start` and `size` are those of the memory_reserve that made it. */
void memory_release(void *start, size_t size);

/* C11's aligned_alloc, which Windows lacks, and the `free` that goes with it. */
#ifdef _WIN32
#define memory_allocate_aligned(alignment, size) _aligned_malloc(size, alignment)
#define memory_free_aligned _aligned_free
#else
#define memory_allocate_aligned aligned_alloc
#define memory_free_aligned free
#endif
