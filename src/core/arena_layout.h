/* How an arena is laid out. Only the arena's own files and its tests include this.
 *
 * The memory is cut into pages. A page is free, or is a slab of equal slots for small blocks, or is
 * part of a run of pages that holds one large block. A bitmap marks the pages in use, so free
 * neighbours need no merging, and a snapshot can skip them.
 *
 * The reserved range holds, in order: the Arena, its bitmap, a Page for each page, and the pages.
 */
#pragma once

#include "os/memory.h"

#include <stdint.h>

#define PAGE_BYTES ((size_t)16384)
#define SMALL_MAX 4096 /* The largest block that goes in a slab. */
#define CLASS_COUNT 32
#define NO_PAGE UINT32_MAX
/* When `top` falls by this many pages at once, their memory is given back to the system. */
#define RELEASE_PAGES 4096

typedef struct Page {
    union {
        struct {
            uint32_t previous, next; /* Of a slab: its neighbours in `open_slabs`. */
        };
        struct {
            uint32_t first; /* Of a page in a run: the run's first page. */
            uint32_t count; /* The run's length, which only its first page has. */
        };
    };
    uint16_t slot_size; /* 0 in a run. */
    uint16_t live;      /* The number of slots in use. */
    uint16_t fresh;     /* The offset of the first slot that has never been used. */
    /* The offset of a freed slot, which holds the offset of the next. PAGE_BYTES ends the list. */
    uint16_t freed;
} Page;

typedef struct Arena {
    unsigned char *memory; /* The first page. */
    uint64_t *bitmap;
    Page *pages;
    size_t mapped;                    /* The size of the whole reserved range. */
    uint32_t page_count, limit, used; /* In pages. */
    uint32_t top;                     /* One more than the last page in use. */
    uint32_t highest;     /* The greatest `top` so far. Restoring a snapshot does not lower it. */
    uint32_t lowest_free; /* No page below it is free. */
    uint32_t open_slabs[CLASS_COUNT]; /* For each size class, a list of the slabs with room. */
} Arena;

/* The size class of a small block. Classes are 16 bytes apart up to 256, and after that there are
 * four to each power of two. */
static inline unsigned class_of(size_t size) {
    if (size <= 256) return size ? (unsigned)(size - 1) / 16 : 0;
    unsigned power = 63 - (unsigned)__builtin_clzll(size - 1);
    return 16 + (power - 8) * 4 + (unsigned)((size - 1) >> (power - 2) & 3);
}

static inline unsigned char *page_memory(const Arena *arena, uint32_t page) {
    return arena->memory + page * PAGE_BYTES;
}

/* The first page in [from, end) that is in use, if `used`, or else free. `end` if there is none. */
static inline uint32_t find_page(const Arena *arena, uint32_t from, uint32_t end, bool used) {
    while (from < end) {
        uint64_t word = arena->bitmap[from / 64];
        word = (used ? word : ~word) >> from % 64;
        if (word) {
            from += (uint32_t)__builtin_ctzll(word);
            break;
        }
        from = (from / 64 + 1) * 64;
    }
    return from < end ? from : end;
}

static inline void release_above_top(Arena *arena, uint32_t old_top) {
    if (old_top < arena->top + RELEASE_PAGES) return;
    memory_discard(page_memory(arena, arena->top), (old_top - arena->top) * PAGE_BYTES);
}

static inline bool slab_is_full(const Page *slab) {
    return slab->freed == PAGE_BYTES && (size_t)slab->fresh + slab->slot_size > PAGE_BYTES;
}
