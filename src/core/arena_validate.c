/* Checks an arena against all that arena_layout.h says of it. Each function returns a description
 * of the first fault that it finds, or NULL. */
#include "core/arena.h"

#include "core/arena_layout.h"
#include "core/poison.h"

static bool is_used(const Arena *arena, uint32_t page) {
    return page < arena->top && find_page(arena, page, page + 1, true) == page;
}

static const char *validate_slab(const Arena *arena, uint32_t page) {
    const Page *slab = &arena->pages[page];
    if (slab->slot_size > SMALL_MAX || slab->fresh > PAGE_BYTES || slab->fresh % slab->slot_size)
        return "a slab's slots do not fit its page";
    if (slab->live == 0) return "an empty slab was not freed";
    size_t counted = slab->live, handed_out = slab->fresh / slab->slot_size;
    for (uint64_t at = slab->freed; at != PAGE_BYTES && counted <= handed_out; counted++) {
        if (at >= slab->fresh || at % slab->slot_size) return "a free list leads outside the slots";
        copy_unchecked(&at, page_memory(arena, page) + at, sizeof at);
    }
    return counted == handed_out ? NULL : "a slab's live and freed slots do not add up";
}

static const char *validate_run(const Arena *arena, uint32_t first) {
    uint32_t count = arena->pages[first].count;
    if (count == 0 || count > arena->top - first) return "a run has an impossible length";
    for (uint32_t page = first; page < first + count; page++) {
        const Page *record = &arena->pages[page];
        if (!is_used(arena, page) || record->slot_size || record->first != first)
            return "a page of a run does not belong to it";
    }
    return NULL;
}

static const char *validate_open_slabs(const Arena *arena, uint32_t slabs_with_room) {
    uint32_t listed = 0;
    for (unsigned size_class = 0; size_class < CLASS_COUNT; size_class++) {
        uint32_t previous = NO_PAGE;
        for (uint32_t page = arena->open_slabs[size_class]; page != NO_PAGE; listed++) {
            if (!is_used(arena, page)) return "a free page is listed as a slab";
            const Page *slab = &arena->pages[page];
            if (!slab->slot_size || class_of(slab->slot_size) != size_class || slab_is_full(slab))
                return "a page is in the wrong list of slabs";
            if (slab->previous != previous) return "a list of slabs is broken";
            previous = page;
            page = slab->next;
        }
    }
    return listed == slabs_with_room ? NULL : "a slab with room is not listed";
}

const char *arena_validate(const Arena *arena) {
    uint32_t top = arena->top, used = 0, slabs_with_room = 0;
    if (top > arena->highest || arena->highest > arena->page_count ||
        (top > 0 && !is_used(arena, top - 1)) ||
        find_page(arena, top, arena->page_count, true) != arena->page_count)
        return "`top` does not follow the last page in use";
    if (find_page(arena, 0, arena->lowest_free, false) != arena->lowest_free)
        return "a page below `lowest_free` is free";
    for (uint32_t page = 0; (page = find_page(arena, page, top, true)) < top;) {
        const Page *record = &arena->pages[page];
        const char *fault =
            record->slot_size ? validate_slab(arena, page) : validate_run(arena, page);
        if (fault) return fault;
        uint32_t count = record->slot_size ? 1 : record->count;
        slabs_with_room += record->slot_size && !slab_is_full(record);
        used += count;
        page += count;
    }
    if (used != arena->used) return "`used` is not the number of pages in use";
    return validate_open_slabs(arena, slabs_with_room);
}
