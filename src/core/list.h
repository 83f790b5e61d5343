/* Growable arrays in malloc's memory. The caller keeps only a pointer and a count, because the
 * capacity is always the count rounded up to a power of two. Start with NULL and 0. */
#pragma once

#include <stdlib.h>

/* Returns the array, perhaps moved, with room for one more item than `count`. NULL, with `items`
 * still valid, if malloc fails. */
static inline void *list_grown(void *items, size_t count, size_t item_size) {
    return count & (count - 1) ? items : realloc(items, (count ? 2 * count : 1) * item_size);
}
