/* The allocator that holds all game state, and can save and restore all of it at once.
 *
 * An arena is one range of addresses that never moves, with the allocator's own records inside it.
 * A snapshot is a copy of the parts in use. Restoring one brings back every block at its old
 * address, so pointers between blocks stay valid. Whatever lives in an arena must therefore own
 * nothing outside it: no memory from malloc, no FILE, no texture.
 *
 * Blocks are aligned to 16 bytes, and those over 4096 bytes to 4096. They are not zeroed. An
 * allocation that would pass the limit returns NULL and changes nothing. Only one thread at a time
 * may call these functions. AddressSanitizer sees each block's bounds and lifetime, even after a
 * restore. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MEBIBYTE ((size_t)1 << 20)
#define ARENA_DEFAULT_CAPACITY (1024 * MEBIBYTE)

/* A size in bytes, or the most that a size_t holds if that is less. */
static inline size_t clamp_size(uint64_t bytes) {
    return bytes < SIZE_MAX ? (size_t)bytes : SIZE_MAX;
}

typedef struct Arena Arena;

/* Reserves addresses for `capacity` bytes; memory is only taken as it is used. NULL on failure. */
Arena *arena_create(size_t capacity);
void arena_destroy(Arena *arena);

/* As arena_create, but with a smaller capacity if the process is short of addresses, as under
 * `ulimit -v` or with 32 bits. It leaves `spare` times as many free for everything else, such as
 * snapshots, counting the capacity as 1 GiB at most. */
Arena *arena_create_up_to(size_t capacity, unsigned spare);

size_t arena_capacity(const Arena *arena);

/* Whether it is the capacity that bounds the arena, and not a lower limit. */
bool arena_is_unlimited(const Arena *arena);

/* Makes allocations fail once `limit` bytes are in use. The limit starts at the capacity, and is
 * saved and restored with snapshots. */
void arena_set_limit(Arena *arena, size_t limit);

/* Frees every block. */
void arena_clear(Arena *arena);

void *arena_alloc(Arena *arena, size_t size);

/* As realloc, with `size` above zero. `block` may be NULL, and stays valid if the result is NULL.
 * Shrinking never fails. */
void *arena_resize(Arena *arena, void *block, size_t old_size, size_t size);

/* `block` may be NULL. */
void arena_free(Arena *arena, void *block);

/* Allocates a block with a "stamp": a number that is stored beside it, and can be found from any
 * pointer into it. Lua objects are stamped with the order in which they were made. The block must
 * not be resized. */
void *arena_alloc_stamped(Arena *arena, size_t size, uint64_t stamp);

/* The stamp of the block that `inside` points into, which must be a stamped one. NULL if the
 * pointer is outside the arena. */
uint64_t *arena_stamp(Arena *arena, const void *inside);

/* The bytes in use, in whole pages: about what a snapshot copies. */
size_t arena_used(const Arena *arena);

/* Every block lies in the `*size` bytes from the address returned, which never changes. */
const void *arena_extent(const Arena *arena, size_t *size);

/* Checks all of the allocator's records against each other. Returns NULL if they are sound, or else
 * a description of the first fault. It is slow, and meant for tests and assertions. */
const char *arena_validate(const Arena *arena);

/* A copy of an arena, in malloc's memory. Zero is an empty one. */
typedef struct ArenaSnapshot {
    unsigned char *bytes;
    size_t size, capacity;
    size_t touched; /* How many of the bytes have been written to, and so have real memory. */
} ArenaSnapshot;

/* Copies the arena into `snapshot`, reusing its memory. False, with the old copy intact, if malloc
 * fails. */
bool arena_snapshot(Arena *arena, ArenaSnapshot *snapshot);

/* Most of the time of a first snapshot goes on page faults in its new buffer. This does about a
 * millisecond of that work in advance, so that it can be spread over frames. Returns true when none
 * is left. It may throw away what `snapshot` held. */
bool arena_prepare_snapshot(const Arena *arena, ArenaSnapshot *snapshot);

/* `snapshot` must have been taken of this arena. */
void arena_restore(Arena *arena, const ArenaSnapshot *snapshot);
void arena_snapshot_free(ArenaSnapshot *snapshot);
