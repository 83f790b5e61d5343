/* The hash table under the spatial hash. It maps the two coordinates of a cell to a value that is
 * not zero, by open addressing with linear probing, and is kept at most half full. A zeroed CellMap
 * is empty. */
#pragma once

#include "physics/array.h"

typedef struct Cell {
    uint64_t x, y;
    uint64_t value; /* Zero in a free slot. */
} Cell;

typedef struct CellMap {
    Cell *slots;
    uint32_t count, size; /* The size is a power of two. */
} CellMap;

static inline uint32_t cells_home(const CellMap *map, uint64_t x, uint64_t y) {
    uint64_t mixed = x * 0x9e3779b97f4a7c15U + y * 0xc2b2ae3d27d4eb4fU;
    return (uint32_t)((mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9U >> 32) & (map->size - 1);
}

/* The cell's slot, or the free one where it would go. The map must have had room reserved. */
static inline Cell *cells_find(const CellMap *map, uint64_t x, uint64_t y) {
    for (uint32_t i = cells_home(map, x, y);; i = (i + 1) & (map->size - 1)) {
        Cell *cell = &map->slots[i];
        if (!cell->value || (cell->x == x && cell->y == y)) return cell;
    }
}

/* Makes room for `extra` more cells. False if there is no memory. */
bool cells_reserve(CellMap *map, Pool *pool, uint32_t extra);

/* Finds or adds a cell, in reserved room. The caller gives a new one its value at once. */
Cell *cells_claim(CellMap *map, uint64_t x, uint64_t y);

/* Other cells may move. */
void cells_remove(CellMap *map, Cell *cell);
void cells_free(CellMap *map, Pool *pool);
