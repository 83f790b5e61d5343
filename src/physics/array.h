/* Growable arrays that live in an arena. A zeroed array is empty.
 *
 * If an array cannot grow, it stays as it was and its pool is marked as `starved`. Code deep inside
 * the physics can then carry on, and the outermost call reports the failure once. */
#pragma once

#include "core/arena.h"

/* Where a world's blocks come from. */
typedef struct Pool {
    Arena *arena; /* NULL for scratch memory, which comes from malloc. */
    size_t bytes; /* Held now. */
    bool starved; /* An allocation has failed. */
} Pool;

#define ARRAY(Type)                                                                                \
    struct {                                                                                       \
        Type *items; /* NOLINT(bugprone-macro-parentheses): a type */                              \
        uint32_t count, capacity;                                                                  \
    }

typedef ARRAY(uint32_t) IndexList;

/* Makes room for `wanted` items in all. In an arena, only the first `count` keep their values.
 * False on failure. */
#define array_reserve(pool, array, wanted)                                                         \
    ((wanted) <= (array)->capacity ||                                                              \
     array_grow(pool, &(array)->items, (array)->count, &(array)->capacity, sizeof *(array)->items, \
                wanted))

/* Appends an item, given as the last argument. False on failure. */
#define array_push(pool, array, ...)                                                               \
    (array_reserve(pool, array, (size_t)(array)->count + 1) &&                                     \
     ((array)->items[(array)->count++] = (__VA_ARGS__), true))

/* Gives back all but the usual room beyond the array's count. It may move the items. */
#define array_trim(pool, array)                                                                    \
    array_shrink(pool, &(array)->items, &(array)->capacity, sizeof *(array)->items, (array)->count)

#define array_free(pool, array)                                                                    \
    array_release(pool, (array)->items, (array)->capacity * sizeof *(array)->items)

/* For the macros. `items` is the address of the array's pointer. */
bool array_grow(Pool *pool, void *items, uint32_t count, uint32_t *capacity, size_t item_size,
                size_t wanted);
void array_shrink(Pool *pool, void *items, uint32_t *capacity, size_t item_size, size_t count);
void array_release(Pool *pool, void *items, size_t bytes);

/* Sorts in place, without allocating. */
void sort_keys(uint64_t *keys, size_t count);
