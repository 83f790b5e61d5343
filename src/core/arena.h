/* The memory that holds all game state.
 *
 * An arena is one range of addresses that never moves, with the allocator's own records inside it.
 * A snapshot is a copy of the parts in use, so restoring one brings back every block at its old
 * address, and pointers between blocks stay good. Whatever lives in an arena must therefore own
 * nothing outside it: no malloc, no FILE, no texture.
 *
 * Blocks are aligned to 16 bytes, and those over 4096 bytes to 4096. They are not zeroed. An
 * allocation that would pass the limit returns NULL and changes nothing. AddressSanitizer sees
 * each block's bounds and lifetime, also across a restore. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MEBIBYTE ((size_t)1 << 20)
#define ARENA_DEFAULT_CAPACITY (1024 * MEBIBYTE)

typedef struct Arena Arena;

/* Reserves addresses for `capacity` bytes; memory is only taken as it is used. NULL on failure. */
Arena *arena_create(size_t capacity);
void arena_destroy(Arena *arena);

/* Refuses new pages once `limit` bytes are in use. It starts as the capacity, and a snapshot
 * includes it. */
void arena_set_limit(Arena *arena, size_t limit);

/* Frees every block. */
void arena_clear(Arena *arena);

void *arena_alloc(Arena *arena, size_t size);

/* As realloc, with `size` above zero. `block` may be NULL, and stays valid if the result is NULL.
 * Shrinking never fails. */
void *arena_resize(Arena *arena, void *block, size_t old_size, size_t size);

/* `block` may be NULL. */
void arena_free(Arena *arena, void *block);

/* Allocates a block with a number attached. It must not be resized. */
void *arena_alloc_stamped(Arena *arena, size_t size, uint64_t stamp);

/* The number of the stamped block that `inside` points into. NULL outside the arena. */
uint64_t *arena_stamp(Arena *arena, const void *inside);

/* The bytes in use, in whole pages: about what a snapshot copies. */
size_t arena_used(const Arena *arena);

/* A copy of an arena, in malloc's memory. Zero is an empty one. */
typedef struct ArenaSnapshot {
    unsigned char *bytes;
    size_t size, capacity;
    size_t touched; /* The system has given pages for this many of the bytes. */
} ArenaSnapshot;

/* Overwrites `snapshot`, reusing its memory. False, with the old copy whole, if malloc fails. */
bool arena_snapshot(Arena *arena, ArenaSnapshot *snapshot);

/* Does a millisecond or so of the work of getting memory for the next arena_snapshot, which is most
 * of what a first one costs. True once there is no more to do. It may empty `snapshot`. */
bool arena_prepare_snapshot(const Arena *arena, ArenaSnapshot *snapshot);

/* `snapshot` must have been taken of this arena. */
void arena_restore(Arena *arena, const ArenaSnapshot *snapshot);
void arena_snapshot_free(ArenaSnapshot *snapshot);
