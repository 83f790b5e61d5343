/* WebAssembly has no virtual memory: there is one range of addresses, which grows at its end.
 *
 * So reserving takes nothing, and the reserved range shares the addresses from there on with
 * malloc. Each takes a stretch from the end whenever it needs more. malloc's stretches are holes in
 * the range, which memory_next_room steps over. Only one range can ever be used. */
#include "os/memory.h"

#include <stdint.h>
#include <unistd.h>

#define WASM_PAGE ((size_t)65536)

/* Each step adds this much at least, and an eighth of what is taken already. That keeps the number
 * of stretches small. */
#define LEAST_STEP ((size_t)4 << 20)
#define MOST_STRETCHES 64

typedef struct Stretch {
    char *start, *end;
} Stretch;

static struct {
    Stretch stretches[MOST_STRETCHES]; /* In order of address. */
    int count;
    size_t taken;
    bool used; /* Some of it has been committed, and so may not be zero. */
} range;

size_t memory_page_size(void) {
    return WASM_PAGE;
}

/* Where the next bytes would be taken from: the last stretch's end, unless malloc has moved on. */
static char *frontier(void) {
    char *end = sbrk(0);
    return end + -(uintptr_t)end % WASM_PAGE;
}

/* Takes at least `size` bytes at the frontier. */
static bool grow(size_t size) {
    char *start = frontier();
    bool joins = range.count > 0 && range.stretches[range.count - 1].end == start;
    size_t step = LEAST_STEP + range.taken / 8;
    if (size > INT32_MAX - (uintptr_t)start || (!joins && range.count == MOST_STRETCHES))
        return false;
    step = (step > size ? step : size) + WASM_PAGE - 1;
    step -= step % WASM_PAGE;
    if (brk(start + step) != 0) return false;
    if (!joins) range.stretches[range.count++].start = start;
    range.stretches[range.count - 1].end = start + step;
    range.taken += step;
    return true;
}

void *memory_reserve(size_t size) {
    (void)size;
    return !range.used && (range.count > 0 || grow(1)) ? range.stretches[0].start : NULL;
}

void *memory_next_room(void *start, size_t size) {
    char *from = start, *end = frontier();
    for (const Stretch *each = range.stretches; each < range.stretches + range.count; each++) {
        if (from < each->start) from = each->start;
        if (from <= each->end && (size <= (size_t)(each->end - from) || each->end == end))
            return from;
    }
    return from > end ? from : end;
}

bool memory_commit(void *start, size_t size) {
    char *from = start, *end = frontier();
    if (size > UINTPTR_MAX - (uintptr_t)from || memory_next_room(from, size) != from) return false;
    range.used = true;
    return from + size <= end || grow((size_t)(from + size - end));
}

/* WebAssembly cannot give memory back. */
void memory_discard(void *start, size_t size) {
    (void)start;
    (void)size;
}

void memory_release(void *start, size_t size) {
    memory_discard(start, size);
}
