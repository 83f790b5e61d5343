#include "physics/array.h"

#include "os/memory.h"

#include <stdlib.h>
#include <string.h>

/* Bytes from which a block is worth a system call. */
#define LARGE_BLOCK 65536
#define SCRATCH_ALIGNMENT 64

/* As `arena_resize`, to a larger size. Arrays that grow by turns leave holes that none of them fits
 * in, so a large block's pages are given back to the system before it is freed. */
static void *enlarge(Arena *arena, char *block, size_t used, size_t old_size, size_t size) {
    if (old_size < LARGE_BLOCK) return arena_resize(arena, block, old_size, size);
    void *larger = arena_alloc(arena, size);
    if (!larger) return arena_resize(arena, block, old_size, size);
    memcpy(larger, block, used);
    memory_discard(block, old_size);
    arena_free(arena, block);
    return larger;
}

/* The same for scratch memory, which is aligned for vectors and cache lines. */
static void *enlarge_scratch(void *block, size_t old_size, size_t size) {
    void *larger = memory_allocate_aligned(SCRATCH_ALIGNMENT, (size | (SCRATCH_ALIGNMENT - 1)) + 1);
    if (!larger) return NULL;
    if (old_size) memcpy(larger, block, old_size);
    if (old_size >= LARGE_BLOCK) memory_discard(block, old_size);
    memory_free_aligned(block);
    return larger;
}

/* Slack is copied by every snapshot, so there is little of it. */
static size_t with_slack(size_t count) {
    return count + count / 8 + 8;
}

bool array_grow(Pool *pool, void *items, uint32_t count, uint32_t *capacity, size_t item_size,
                size_t wanted) {
    size_t grown = with_slack(wanted), old_bytes = *capacity * item_size;
    void *block;
    memcpy(&block, items, sizeof block);
    if (grown >= INT32_MAX || grown > SIZE_MAX / 2 / item_size) {
        block = NULL;
    } else if (pool->arena) {
        block = enlarge(pool->arena, block, count * item_size, old_bytes, grown * item_size);
    } else {
        block = enlarge_scratch(block, old_bytes, grown * item_size);
    }
    if (!block) {
        pool->starved = true;
        return false;
    }
    memcpy(items, &block, sizeof block);
    pool->bytes += grown * item_size - old_bytes;
    *capacity = (uint32_t)grown;
    return true;
}

void array_shrink(Pool *pool, void *items, uint32_t *capacity, size_t item_size, size_t count) {
    size_t kept = with_slack(count);
    if (kept >= *capacity) return;
    void *block;
    memcpy(&block, items, sizeof block);
    block = arena_resize(pool->arena, block, *capacity * item_size, kept * item_size);
    memcpy(items, &block, sizeof block);
    pool->bytes -= (*capacity - kept) * item_size;
    *capacity = (uint32_t)kept;
}

void array_release(Pool *pool, void *items, size_t bytes) {
    if (pool->arena) {
        arena_free(pool->arena, items);
    } else {
        memory_free_aligned(items);
    }
    pool->bytes -= bytes;
}

/* Shell sort, with gaps that shrink by about 2.25 (Tokuda). Most lists are a few items long. */
void sort_keys(uint64_t *keys, size_t count) {
    size_t gap = 1;
    while (gap < count / 8) gap = gap * 9 / 4 + 1;
    for (; gap > 0; gap = gap == 2 ? 1 : gap * 4 / 9) {
        for (size_t i = gap; i < count; i++) {
            uint64_t key = keys[i];
            size_t j = i;
            for (; j >= gap && keys[j - gap] > key; j -= gap) keys[j] = keys[j - gap];
            keys[j] = key;
        }
    }
}
