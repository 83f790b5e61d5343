/* The arena's allocator. arena_layout.h describes its structures. */
#include "core/arena.h"

#include "core/arena_layout.h"
#include "core/assert.h"
#include "core/poison.h"

#include <string.h>

static size_t round_up(size_t size, size_t unit) {
    return (size + unit - 1) / unit * unit;
}

static uint16_t class_size(unsigned size_class) {
    if (size_class < 16) return (uint16_t)(16 * (size_class + 1));
    return (uint16_t)((5 + size_class % 4) << (size_class / 4 + 2));
}

size_t arena_capacity(const Arena *arena) {
    return arena->page_count * PAGE_BYTES;
}

static uint32_t page_of(const Arena *arena, const void *inside) {
    ASSERT((uintptr_t)inside - (uintptr_t)arena->memory < arena->top * PAGE_BYTES);
    return (uint32_t)((size_t)((const unsigned char *)inside - arena->memory) / PAGE_BYTES);
}

static bool pages_are_free(const Arena *arena, uint32_t from, size_t count) {
    if (count > arena->page_count - from) return false;
    uint32_t end = from + (uint32_t)count;
    return find_page(arena, from, end, true) == end;
}

/* Adds the free pages [from, from + count) to the run that starts at `first`. False, with nothing
 * changed, if the system has no memory for them. */
static bool take_pages(Arena *arena, uint32_t first, uint32_t from, uint32_t count) {
    ASSERT(count > 0 && first <= from && from <= arena->top && pages_are_free(arena, from, count));
    if (from + count > arena->highest &&
        !memory_commit(page_memory(arena, from), count * PAGE_BYTES))
        return false;
    for (uint32_t page = from; page < from + count; page++) {
        arena->bitmap[page / 64] |= (uint64_t)1 << page % 64;
        arena->pages[page] = (Page){.first = first};
    }
    arena->pages[first].count = from + count - first;
    arena->used += count;
    if (arena->top < from + count) arena->top = from + count;
    if (arena->highest < arena->top) arena->highest = arena->top;
    poison(page_memory(arena, from), count * PAGE_BYTES);
    return true;
}

/* The first page from `from` on at which `count` pages would not cross a hole in the range. */
static uint32_t skip_holes(const Arena *arena, uint32_t from, size_t count) {
    if (from >= arena->page_count) return from;
    const unsigned char *room = memory_next_room(page_memory(arena, from), count * PAGE_BYTES);
    return (uint32_t)((size_t)(room - arena->memory) / PAGE_BYTES);
}

/* Takes the first `count` free pages in a row. Returns the first of them, or NO_PAGE. */
static uint32_t take_run(Arena *arena, size_t count) {
    if (arena->used + count > arena->limit) return NO_PAGE;
    uint32_t end = arena->page_count;
    uint32_t first = arena->lowest_free = find_page(arena, arena->lowest_free, end, false);
    while ((first = skip_holes(arena, first, count)) < end &&
           !pages_are_free(arena, first, count)) {
        first = find_page(arena, find_page(arena, first, end, true), end, false);
    }
    return first < end && take_pages(arena, first, first, (uint32_t)count) ? first : NO_PAGE;
}

static void free_pages(Arena *arena, uint32_t from, uint32_t count) {
    ASSERT(count > 0 && find_page(arena, from, from + count, false) == from + count);
    for (uint32_t page = from; page < from + count; page++) {
        arena->bitmap[page / 64] &= ~((uint64_t)1 << page % 64);
    }
    arena->used -= count;
    if (from < arena->lowest_free) arena->lowest_free = from;
    uint32_t old_top = arena->top;
    while (arena->top > 0 && pages_are_free(arena, arena->top - 1, 1)) arena->top--;
    release_above_top(arena, old_top);
    poison(page_memory(arena, from), count * PAGE_BYTES);
}

/* A slab is "open" while it is in its size class's list of slabs with room. */
static void open_slab(Arena *arena, uint32_t page) {
    Page *slab = &arena->pages[page];
    uint32_t *head = &arena->open_slabs[class_of(slab->slot_size)];
    slab->previous = NO_PAGE;
    slab->next = *head;
    if (*head != NO_PAGE) arena->pages[*head].previous = page;
    *head = page;
}

static void close_slab(Arena *arena, const Page *slab) {
    if (slab->next != NO_PAGE) arena->pages[slab->next].previous = slab->previous;
    if (slab->previous != NO_PAGE) {
        arena->pages[slab->previous].next = slab->next;
    } else {
        arena->open_slabs[class_of(slab->slot_size)] = slab->next;
    }
}

static void *take_slot(Arena *arena, unsigned size_class) {
    uint32_t page = arena->open_slabs[size_class];
    if (page == NO_PAGE) {
        page = take_run(arena, 1);
        if (page == NO_PAGE) return NULL;
        arena->pages[page] = (Page){.slot_size = class_size(size_class), .freed = PAGE_BYTES};
        open_slab(arena, page);
    }
    Page *slab = &arena->pages[page];
    unsigned char *slot = page_memory(arena, page);
    if (slab->freed != PAGE_BYTES) {
        slot += slab->freed;
        uint64_t next;
        copy_unchecked(&next, slot, sizeof next);
        slab->freed = (uint16_t)next;
    } else {
        slot += slab->fresh;
        slab->fresh += slab->slot_size;
    }
    slab->live++;
    if (slab_is_full(slab)) close_slab(arena, slab);
    return slot;
}

static void free_slot(Arena *arena, uint32_t page, unsigned char *slot) {
    Page *slab = &arena->pages[page];
    ASSERT(slab->live > 0 && (slot - page_memory(arena, page)) % slab->slot_size == 0);
    if (slab_is_full(slab)) open_slab(arena, page);
    uint64_t next = slab->freed;
    copy_unchecked(slot, &next, sizeof next);
    slab->freed = (uint16_t)(slot - page_memory(arena, page));
    poison(slot, slab->slot_size);
    if (--slab->live == 0) {
        close_slab(arena, slab);
        free_pages(arena, page, 1);
    }
}

/* Finds room for `size` bytes, which the sanitizer still treats as unallocated. */
static void *take_block(Arena *arena, size_t size) {
    if (size > arena_capacity(arena)) return NULL;
    size += POISON_GAP;
    if (size <= SMALL_MAX) return take_slot(arena, class_of(size));
    uint32_t first = take_run(arena, round_up(size, PAGE_BYTES) / PAGE_BYTES);
    return first == NO_PAGE ? NULL : page_memory(arena, first);
}

void *arena_alloc(Arena *arena, size_t size) {
    void *block = take_block(arena, size);
    if (block) unpoison(block, size);
    return block;
}

void arena_free(Arena *arena, void *block) {
    if (!block) return;
    uint32_t page = page_of(arena, block);
    if (arena->pages[page].slot_size) {
        free_slot(arena, page, block);
    } else {
        ASSERT(block == page_memory(arena, page) && arena->pages[page].first == page);
        free_pages(arena, page, arena->pages[page].count);
    }
}

/* Makes the run at `first` just long enough for `size` bytes, if the pages after it allow. */
static bool resize_run(Arena *arena, uint32_t first, size_t size) {
    uint32_t count = arena->pages[first].count;
    size_t wanted = round_up(size, PAGE_BYTES) / PAGE_BYTES;
    if (wanted > count) {
        if (arena->used + (wanted - count) > arena->limit) return false;
        if (!pages_are_free(arena, first + count, wanted - count)) return false;
        if (skip_holes(arena, first, wanted) != first) return false;
        return take_pages(arena, first, first + count, (uint32_t)wanted - count);
    }
    if (wanted < count) {
        free_pages(arena, first + (uint32_t)wanted, count - (uint32_t)wanted);
        arena->pages[first].count = (uint32_t)wanted;
    }
    return true;
}

void *arena_resize(Arena *arena, void *block, size_t old_size, size_t size) {
    ASSERT(size > 0);
    if (!block) return arena_alloc(arena, size);
    if (size > arena_capacity(arena)) return NULL;
    uint32_t page = page_of(arena, block);
    size_t slot_size = arena->pages[page].slot_size, padded = size + POISON_GAP;
    bool fits = padded <= SMALL_MAX ? slot_size == class_size(class_of(padded))
                                    : !slot_size && resize_run(arena, page, padded);
    if (!fits) {
        void *moved = arena_alloc(arena, size);
        if (moved) {
            memcpy(moved, block, size < old_size ? size : old_size);
            arena_free(arena, block);
            return moved;
        }
        if (size > old_size) return NULL;
    }
    poison(block, old_size);
    unpoison(block, size);
    return block;
}

/* A stamp is the last word of its block's slot or run. */
uint64_t *arena_stamp(Arena *arena, const void *inside) {
    size_t offset = (uintptr_t)inside - (uintptr_t)arena->memory;
    if (offset >= arena->top * PAGE_BYTES) return NULL;
    const Page *page = &arena->pages[offset / PAGE_BYTES];
    size_t end;
    if (page->slot_size) {
        end = offset - (uint32_t)(offset % PAGE_BYTES) % page->slot_size + page->slot_size;
    } else {
        end = (page->first + arena->pages[page->first].count) * PAGE_BYTES;
    }
    return (uint64_t *)(arena->memory + end) - 1;
}

void *arena_alloc_stamped(Arena *arena, size_t size, uint64_t stamp) {
    void *block = size > arena_capacity(arena) ? NULL : take_block(arena, size + sizeof stamp);
    if (!block) return NULL;
    uint64_t *place = arena_stamp(arena, block);
    unpoison(block, size);
    unpoison(place, sizeof stamp);
    *place = stamp;
    return block;
}

static size_t bitmap_bytes(size_t page_count) {
    return round_up(page_count, 64) / 8;
}

Arena *arena_create(size_t capacity) {
    size_t page_count = capacity / PAGE_BYTES;
    if (page_count == 0 || page_count >= NO_PAGE / 2) return NULL;
    size_t records = sizeof(Arena) + bitmap_bytes(page_count) + page_count * sizeof(Page);
    records = round_up(records, PAGE_BYTES);
    size_t mapped = records + page_count * PAGE_BYTES;
    Arena *arena = memory_reserve(mapped);
    if (!arena) return NULL;
    if (!memory_commit(arena, records)) {
        memory_release(arena, mapped);
        return NULL;
    }
    arena->bitmap = (uint64_t *)(arena + 1);
    arena->pages = (Page *)(arena->bitmap + bitmap_bytes(page_count) / 8);
    arena->memory = (unsigned char *)arena + records;
    arena->mapped = mapped;
    arena->page_count = arena->limit = (uint32_t)page_count;
    arena_clear(arena);
    return arena;
}

static bool can_reserve(uint64_t size) {
    void *start = size < SIZE_MAX ? memory_reserve((size_t)size) : NULL;
    if (start) memory_release(start, (size_t)size);
    return start;
}

Arena *arena_create_up_to(size_t capacity, unsigned spare) {
    for (; capacity >= MEBIBYTE; capacity -= capacity / 16) {
        uint64_t counted = capacity < 1024 * MEBIBYTE ? capacity : 1024 * MEBIBYTE;
        if (can_reserve(capacity + spare * counted)) return arena_create(capacity);
    }
    return NULL;
}

void arena_clear(Arena *arena) {
    uint32_t old_top = arena->top;
    memset(arena->bitmap, 0, bitmap_bytes(arena->page_count));
    for (int i = 0; i < CLASS_COUNT; i++) arena->open_slabs[i] = NO_PAGE;
    arena->used = arena->top = arena->lowest_free = 0;
    release_above_top(arena, old_top);
    poison(arena->memory, old_top * PAGE_BYTES);
}

void arena_destroy(Arena *arena) {
    if (!arena) return;
    unpoison(arena->memory, arena->highest * PAGE_BYTES);
    memory_release(arena, arena->mapped);
}

size_t arena_used(const Arena *arena) {
    return arena->used * PAGE_BYTES;
}

const void *arena_extent(const Arena *arena, size_t *size) {
    *size = arena->top * PAGE_BYTES;
    return arena->memory;
}

bool arena_is_unlimited(const Arena *arena) {
    return arena->limit == arena->page_count;
}

void arena_set_limit(Arena *arena, size_t limit) {
    arena->limit =
        (uint32_t)((limit < arena_capacity(arena) ? limit : arena_capacity(arena)) / PAGE_BYTES);
}
