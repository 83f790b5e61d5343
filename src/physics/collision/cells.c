#include "physics/collision/cells.h"

#include <string.h>

bool cells_reserve(CellMap *map, Pool *pool, uint32_t extra) {
    size_t wanted = 2 * ((size_t)map->count + extra), size = 64;
    if (wanted <= map->size) return true;
    while (size < wanted) size *= 2;
    Cell *slots = size < INT32_MAX ? arena_alloc(pool->arena, size * sizeof(Cell)) : NULL;
    if (!slots) return false;
    memset(slots, 0, size * sizeof(Cell));
    pool->bytes += size * sizeof(Cell);

    CellMap grown = {slots, map->count, (uint32_t)size};
    for (uint32_t i = 0; i < map->size; i++) {
        Cell cell = map->slots[i];
        if (cell.value) *cells_find(&grown, cell.x, cell.y) = cell;
    }
    cells_free(map, pool);
    *map = grown;
    return true;
}

Cell *cells_claim(CellMap *map, uint64_t x, uint64_t y) {
    Cell *cell = cells_find(map, x, y);
    if (!cell->value) {
        *cell = (Cell){x, y, 0};
        map->count++;
    }
    return cell;
}

/* Shifts later cells back into the hole, so no tombstones gather (Knuth, 6.4, Algorithm R). */
void cells_remove(CellMap *map, Cell *cell) {
    uint32_t mask = map->size - 1, hole = (uint32_t)(cell - map->slots);
    for (uint32_t i = (hole + 1) & mask; map->slots[i].value; i = (i + 1) & mask) {
        uint32_t home = cells_home(map, map->slots[i].x, map->slots[i].y);
        if (((i - home) & mask) >= ((i - hole) & mask)) {
            map->slots[hole] = map->slots[i];
            hole = i;
        }
    }
    map->slots[hole].value = 0;
    map->count--;
}

void cells_free(CellMap *map, Pool *pool) {
    array_release(pool, map->slots, map->size * sizeof(Cell));
}
