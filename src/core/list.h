/* Lists in malloc's memory that keep no capacity: it is the next power of two. */
#pragma once

#include <stdlib.h>

/* Makes room for one item more than `count`. NULL, with `items` whole, if malloc fails. */
static inline void *list_grown(void *items, size_t count, size_t item_size) {
    return count & (count - 1) ? items : realloc(items, (count ? 2 * count : 1) * item_size);
}
