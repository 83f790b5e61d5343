/* A snapshot holds the arena's records, followed by the pages in use. */
#include "core/arena.h"

#include "core/arena_layout.h"
#include "core/assert.h"
#include "core/poison.h"

#include <stdlib.h>
#include <string.h>

#define SMALLEST_SYSTEM_PAGE 4096
#define PREPARE_BYTES (2 * MEBIBYTE) /* Touched by one call of arena_prepare_snapshot. */

/* The size of the Arena, its bitmap, and the Page records below `top`. */
static size_t record_bytes(const Arena *arena, uint32_t top) {
    return (size_t)((const unsigned char *)(arena->pages + top) - (const unsigned char *)arena);
}

/* Copies the pages in use to or from `copy`. In the sanitizer build, each stretch of pages is
 * followed by its shadow memory (see poison.h). */
static void transfer_pages(Arena *arena, unsigned char *copy, bool restoring) {
    uint32_t end = 0, first;
    while ((first = find_page(arena, end, arena->top, true)) < arena->top) {
        end = find_page(arena, first, arena->top, false);
        unsigned char *memory = page_memory(arena, first);
        size_t size = (end - first) * PAGE_BYTES;
        if (restoring) {
            copy_unchecked(memory, copy, size);
            copy_unchecked(shadow_of(memory), copy + size, shadow_size(size));
        } else {
            copy_unchecked(copy, memory, size);
            copy_unchecked(copy + size, shadow_of(memory), shadow_size(size));
        }
        copy += size + shadow_size(size);
    }
}

static size_t snapshot_size(const Arena *arena) {
    return record_bytes(arena, arena->top) + arena_used(arena) + shadow_size(arena_used(arena));
}

static bool make_room(ArenaSnapshot *snapshot, size_t size) {
    if (size <= snapshot->capacity && size >= snapshot->capacity / 2) return true;
    size_t capacity = size + size / 8;
    unsigned char *bytes = malloc(capacity);
    if (!bytes) return false;
    free(snapshot->bytes);
    *snapshot = (ArenaSnapshot){.bytes = bytes, .capacity = capacity};
    return true;
}

bool arena_prepare_snapshot(const Arena *arena, ArenaSnapshot *snapshot) {
    size_t size = snapshot_size(arena);
    if (!make_room(snapshot, size)) return false;
    for (size_t end = snapshot->touched + PREPARE_BYTES;
         snapshot->touched < size && snapshot->touched < end;
         snapshot->touched += SMALLEST_SYSTEM_PAGE) {
        ((volatile unsigned char *)snapshot->bytes)[snapshot->touched] = 0;
    }
    return snapshot->touched >= size;
}

bool arena_snapshot(Arena *arena, ArenaSnapshot *snapshot) {
    ASSERT(!arena_validate(arena));
    size_t records = record_bytes(arena, arena->top), size = snapshot_size(arena);
    if (!make_room(snapshot, size)) return false;
    snapshot->size = size;
    if (snapshot->touched < size) snapshot->touched = size;
    memcpy(snapshot->bytes, arena, records);
    transfer_pages(arena, snapshot->bytes + records, false);
    return true;
}

void arena_restore(Arena *arena, const ArenaSnapshot *snapshot) {
    ASSERT(snapshot->size > 0 && ((const Arena *)snapshot->bytes)->memory == arena->memory);
    uint32_t old_top = arena->top, highest = arena->highest;
    size_t records = record_bytes(arena, ((const Arena *)snapshot->bytes)->top);
    poison(arena->memory, old_top * PAGE_BYTES);
    memcpy(arena, snapshot->bytes, records);
    arena->highest = highest;
    transfer_pages(arena, snapshot->bytes + records, true);
    release_above_top(arena, old_top);
    ASSERT(!arena_validate(arena));
}

void arena_snapshot_free(ArenaSnapshot *snapshot) {
    free(snapshot->bytes);
    *snapshot = (ArenaSnapshot){0};
}
