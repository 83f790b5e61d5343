/* Sorting that gives the same order in every run. Lua's own table.sort chooses pivots by the clock.
 */
#pragma once

#include <lua.h>
#include <stdbool.h>

/* Whether item `a` goes strictly before item `b`. */
typedef bool Before(void *context, int a, int b);

/* A stable merge sort of `items`, with `spare` of the same size. Sorted input takes one
 * comparison an item. qsort will not do: it calls malloc, and `before` may jump out. */
void merge_sort(int *items, int *spare, int count, Before *before, void *context);

/* table.sort, made stable. */
int l_sort(lua_State *L);
