/* The spatial hash: finds the boxes near a box or along a path. Zero is an empty one.
 *
 * An item lies in one cell, that of its top-left corner. A search looks in every grid, so to keep
 * them few an item takes a square cell of about its longer side; only if that is crowded does it
 * take one of about its own width and height. Grids come and go as sizes do. Above the cells, each
 * block of 8 × 8 has a mask of those in use, as has each block of 8 × 8 blocks, and so on, so that
 * a large search skips empty space (as in Museth, "VDB", 2013). Only what is in use is stored, so
 * there are no edges.
 *
 * Placing an item never fails: without memory it goes on a list that every search reads. */
#pragma once

#include "physics/cells.h"
#include "physics/shape.h"

#define NO_INDEX UINT32_MAX

typedef struct HashItem {
    Aabb box;
    uint32_t previous, next; /* In its cell, counting from 1. */
    uint8_t kind;            /* Zero if it is not in the hash. */
    uint8_t grid, layer;
} HashItem;

typedef struct HashGrid {
    Vec2 cell, inverse; /* The size of a cell, and one over that. */
    Vec2 reach;         /* No item has stuck out of its cell by more. */
    Aabb extent;        /* No item has been outside it. */
    uint64_t layers;    /* No item has been of another. */
    uint32_t count;
    uint8_t kind;
} HashGrid;

typedef struct Hash {
    ARRAY(HashItem) items;
    ARRAY(HashGrid) grids;
    CellMap cells;
    uint32_t strays; /* The first item that is in no grid, counting from 1. */
    unsigned kinds;  /* Those that may be present. */
} Hash;

/* A search. Put it first in a struct of what `visit` needs. */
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

/* Visits the cells of grids of `kinds` that hold an item and meet `area`. */
void hash_visit_cells(const Hash *hash, unsigned kinds, Aabb area,
                      void (*visit)(void *context, Vec2 position, Vec2 size), void *context);
void hash_free(Hash *hash, Pool *pool);
