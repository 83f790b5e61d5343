/* Finds which of many moving boxes meet. It is built afresh for each step, by counting sort, which
 * is quicker than keeping the spatial hash up to date when everything moves. Zero is an empty grid.
 *
 * Boxes of like size share a level, whose cells are as large as its largest. Cells are numbered row
 * after row and the numbers wrap around, so a level has no edges and a row is one run of memory. */
#pragma once

#include "physics/array.h"
#include "physics/shape.h"
#include "physics/twin.h"

#define GRID_LEVEL_LIMIT 48
/* Sizes are classed by half octaves, from 2^-16 up. A level takes up to three classes. */
#define GRID_CLASS_COUNT (3 * GRID_LEVEL_LIMIT)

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

#define GRID_PAIR_LIMIT 160
#define GRID_BUDGET 64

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

static inline void grid_add(Grid *restrict grid, uint32_t id, Twin low, Twin high) {
    float size = (float)twin_extent(high - low);
    uint32_t bits;
    memcpy(&bits, &size, sizeof bits);
    int size_class = (int)(bits >> 22) - (127 - 16) * 2;
    size_class = size_class < 0                  ? 0
                 : size_class < GRID_CLASS_COUNT ? size_class
                                                 : GRID_CLASS_COUNT - 1;
    uint32_t largest = grid->classes[size_class].largest;
    grid->classes[size_class].largest = bits > largest ? bits : largest;
    grid->classes[size_class].count++;
    twin_store(&grid->corners.min, twin_min(twin_load(&grid->corners.min), low));
    twin_store(&grid->corners.max, twin_max(twin_load(&grid->corners.max), low));
    GridEntry *entry = &grid->entries.items[grid->entries.count++];
    twin_store(&entry->corner, low);
    twin_narrow(entry->size, high - low);
    entry->id = id;
    entry->cell = (uint32_t)size_class;
}

/* Sorts what was added. False if there is no memory. */
bool grid_build(Grid *grid, Pool *pool);

/* Reports once each pair of boxes that meet, and perhaps some that nearly do. `records` is the
 * array, by id, that `found` will read; it is fetched into the cache ahead of need. */
void grid_find_pairs(const Grid *grid, GridSearch *search, const void *records, size_t record_size);

/* Reports the boxes that meet `box`, each as the `b` of a pair. */
void grid_search(const Grid *grid, Aabb box, int budget, GridSearch *search);

/* Visits the cells that hold a box and meet `area`. */
void grid_visit_cells(const Grid *grid, Aabb area,
                      void (*visit)(void *context, Vec2 position, Vec2 size), void *context);
void grid_free(Grid *grid, Pool *pool);
