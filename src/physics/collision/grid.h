/* Finds the overlapping pairs among many moving boxes. The grid is rebuilt in each step with a
 * counting sort, which is faster than updating the spatial hash when everything moves. A zeroed
 * Grid is empty.
 *
 * Boxes of similar size share a level, whose cells are as large as its largest box. Cells are
 * numbered row by row and the numbers wrap around, so a level covers any area, and the boxes of a
 * row lie together in memory. grid_scan.h finds the pairs. */
#pragma once

#include "physics/array.h"
#include "physics/collision/convex.h"
#include "physics/f64x2.h"

#define GRID_LEVEL_LIMIT 48
/* Sizes are classed by half octaves, from 2^-16 up. A level takes up to three classes. */
#define GRID_CLASS_COUNT (3 * GRID_LEVEL_LIMIT)
/* A scan tests this many boxes at once, so the sorted lists have as many more after their end. */
#define GRID_BLOCK 8

typedef struct GridEntry {
    Vec2 corner;
    float size[2];
    uint32_t id, cell; /* Until the grid is built, the cell is its class. */
} GridEntry;

typedef struct GridLevel {
    double cell, inverse;
    uint32_t stride, mask; /* Cells in a row, and one less than the cells in all. */
    uint32_t first_cell;   /* In `starts`. */
    uint32_t count;
} GridLevel;

typedef struct Grid {
    ARRAY(GridEntry) entries;
    Aabb corners; /* Of the entries. */
    struct {
        uint32_t count, largest; /* The bits of a float, which are in the same order. */
    } classes[GRID_CLASS_COUNT];
    GridLevel levels[GRID_LEVEL_LIMIT];
    uint32_t level_count;
    IndexList starts; /* Where each cell begins in the sorted lists. */
    /* Sorted by level and cell: each box's id, entry and cell, and its left, top, right and bottom.
     */
    IndexList ids, sources, cells;
    ARRAY(float) sides[4];
} Grid;

typedef struct GridPair {
    uint32_t a, b;
} GridPair;

#define GRID_PAIR_LIMIT 256
#define GRID_BUDGET 256

/* Receives pairs, at most GRID_PAIR_LIMIT at a time, and may overwrite them. When one box has many
 * neighbours they come by themselves, with a `budget` that is higher the more of them could fit
 * around it, and the search for that box ends once `found` has used that up. */
typedef struct GridSearch GridSearch;
struct GridSearch {
    void (*found)(GridSearch *search, GridPair *pairs, uint32_t count);
    int budget;
};

/* Empties the grid, with room for `count` boxes. False if there is no memory. */
bool grid_begin(Grid *grid, Pool *pool, uint32_t count);

/* Fills the next of a grid's `entries`, which the caller counts. */
static inline void grid_add(GridEntry *entry, uint32_t id, F64x2 low, F64x2 high) {
    f64x2_store(&entry->corner, low);
    f64x2_narrow(entry->size, high - low);
    entry->id = id;
}

/* Sorts what was added. False if there is no memory. */
bool grid_build(Grid *grid, Pool *pool);

/* A box around all the boxes of a grid that is not empty. */
Aabb grid_bounds(const Grid *grid);
