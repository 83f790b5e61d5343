/* The spatial hash, which is the broad phase: it finds the boxes that are near a box or a path. A
 * zeroed Hash is empty.
 *
 * There are several grids with different sizes of cell, made and dropped as needed. An item is
 * stored in one cell of one grid: the cell that holds its top-left corner. A search has to look in
 * every grid, so to keep them few, an item goes in a grid of square cells about as large as its
 * longer side. Only if that cell is crowded does it go in a grid that fits both its width and its
 * height.
 *
 * Each block of 8 × 8 cells has a bit mask of the cells in use, as does each block of 8 × 8 blocks,
 * and so on, so a large search skips empty space (Museth, "VDB", 2013). Only cells in use are
 * stored, so the world has no size limit.
 *
 * Adding an item never fails. Without memory it goes on an overflow list that every search reads.
 */
#pragma once

#include "physics/collision/cells.h"
#include "physics/collision/convex.h"

#define NO_INDEX UINT32_MAX

typedef struct HashItem {
    Aabb box;
    uint32_t previous, next; /* Its neighbours in the cell's list, plus 1; or 0. */
    uint8_t kind;            /* Zero if it is not in the hash. */
    uint8_t grid, layer;
} HashItem;

typedef struct HashGrid {
    Vec2 cell, inverse; /* The size of a cell, and one over that. */
    Vec2 reach;         /* The farthest that any item has stuck out of its cell. */
    Aabb extent;        /* A box around every item that the grid has held. */
    uint64_t layers;    /* A bit for the layer of every item that it has held. */
    uint32_t count;
    uint8_t kind;
} HashGrid;

typedef struct Hash {
    ARRAY(HashItem) items;
    ARRAY(HashGrid) grids;
    CellMap cells;
    uint32_t overflow; /* The first item of the overflow list, plus 1; or 0. */
    unsigned kinds;    /* Those that may be present. */
} Hash;

/* A search. To pass data to `visit`, make the Probe the first member of a larger struct. */
typedef struct Probe Probe;
struct Probe {
    Aabb box;
    Vec2 delta;     /* The path of the box, or zero. */
    double limit;   /* The fraction of the path to search. `visit` may lower it. */
    unsigned kinds; /* A mask. */
    void (*visit)(Probe *probe, uint32_t item);
    uint64_t ignore; /* A bit for each layer to pass over. */
};

/* Makes items below `count` usable. False if there is no memory. */
bool hash_reserve(Hash *hash, Pool *pool, uint32_t count);

/* Adds or moves an item. `kind` is one bit of eight, and `layer` is below 64. */
void hash_put(Hash *hash, Pool *pool, uint32_t item, unsigned kind, unsigned layer, Aabb box);

/* Does nothing if the item is absent. */
void hash_remove(Hash *hash, uint32_t item);

/* Visits once each item that the probe meets, and perhaps some that are close to a path. `visit`
 * may search, but must not change the hash. */
void hash_search(const Hash *hash, Probe *probe);

/* The same for other kinds than the probe's own, which `visit` may still want to read. */
void hash_search_kinds(const Hash *hash, Probe *probe, unsigned kinds);

/* Visits the cells of grids of `kinds` that hold an item and meet `area`. */
void hash_visit_cells(const Hash *hash, unsigned kinds, Aabb area,
                      void (*visit)(void *context, Vec2 position, Vec2 size), void *context);

/* The cell that a box gets unless it is in a crowd. */
Aabb hash_usual_cell(Aabb box);

void hash_free(Hash *hash, Pool *pool);
