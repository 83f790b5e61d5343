/* Finds which of many moving boxes meet. It is built afresh for each step, by counting sort, which
 * is quicker than keeping the spatial hash up to date when everything moves. Zero is an empty grid.
 *
 * Boxes of like size share a level, whose cells are as large as its largest. Cells are numbered row
 * after row and the numbers wrap around, so a level has no edges and a row is one run of memory. */
#pragma once

#include "physics/array.h"
#include "physics/shape.h"

#define GRID_LEVEL_LIMIT 48

typedef struct GridEntry {
    Vec2 corner;
    float width, height;
    uint32_t id, cell;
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
    GridLevel levels[GRID_LEVEL_LIMIT];
    uint32_t level_count;
    IndexList starts; /* Where each cell begins in the sorted lists. */
    /* Sorted by level and cell: each box's id, entry and cell, and its left, top, right and bottom.
     */
    IndexList ids, sources, cells;
    ARRAY(float) sides[4];
} Grid;

/* Receives a box's neighbours, some at a time. `budget` starts higher the more of them could fit
 * around the box, and the search for that box ends when `found` has used it up. */
typedef struct GridSearch GridSearch;
struct GridSearch {
    void (*found)(GridSearch *search, const uint32_t *ids, uint32_t count);
    uint32_t id;
    int budget;
};

#define GRID_BUDGET 64

/* Empties the grid, with room for `count` boxes. False if there is no memory. */
bool grid_begin(Grid *grid, Pool *pool, uint32_t count);

static inline void grid_add(Grid *grid, uint32_t id, Aabb box) {
    Vec2 size = vec2_sub(box.max, box.min);
    grid->entries.items[grid->entries.count++] =
        (GridEntry){box.min, (float)size.x, (float)size.y, id, 0};
}

/* Sorts what was added. False if there is no memory. */
bool grid_build(Grid *grid, Pool *pool);

/* Reports once each pair of boxes that meet, and perhaps some that nearly do. */
void grid_find_pairs(const Grid *grid, GridSearch *search);

/* Reports the boxes that meet `box`. The caller sets the id and the budget. */
void grid_search(const Grid *grid, Aabb box, GridSearch *search);
void grid_free(Grid *grid, Pool *pool);
