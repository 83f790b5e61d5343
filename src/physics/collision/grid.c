#include "physics/collision/grid.h"

#include "physics/prefetch.h"

/* How many entries ahead the sort fetches. */
#define SORT_LOOKAHEAD 32

bool grid_begin(Grid *grid, Pool *pool, uint32_t count) {
    grid->entries.count = grid->level_count = 0;
    for (int i = 0; i < 4; i++) {
        if (!array_reserve(pool, &grid->sides[i], count + GRID_BLOCK)) return false;
    }
    return array_reserve(pool, &grid->entries, count) &&
           array_reserve(pool, &grid->ids, count + GRID_BLOCK + 1) &&
           array_reserve(pool, &grid->sources, count) && array_reserve(pool, &grid->cells, count);
}

static void shape_level(const Grid *grid, GridLevel *level) {
    Vec2 span = vec2_sub(grid->corners.max, grid->corners.min);
    /* Room for the rounding of sizes to floats, and of far places to doubles. */
    level->cell = level->cell * 1.0001 + vec2_extent(span) * 0x1p-48;
    level->inverse = 1 / level->cell;
    double columns = floor(span.x / level->cell) + 3, rows = floor(span.y / level->cell) + 2;
    double wanted = lesser(columns * rows, 2.0 * level->count);
    uint32_t size = 32, root = 5;
    for (; size < wanted; size *= 2) root += root * 2 / 5;
    level->mask = size - 1;
    /* An odd stride spreads a column over every cell. */
    level->stride = (columns <= size / 4.0 ? (uint32_t)columns : root) | 1;
}

/* Finds the box around the entries' corners, and gives each its class. */
static void classify(Grid *grid) {
    F64x2 least = {INFINITY, INFINITY}, most = -least;
    GridEntry *entries = grid->entries.items;
    memset(grid->classes, 0, sizeof grid->classes);
    for (uint32_t i = 0, count = grid->entries.count; i < count; i++) {
        uint32_t sizes[2];
        memcpy(sizes, entries[i].size, sizeof sizes);
        uint32_t bits = sizes[0] > sizes[1] ? sizes[0] : sizes[1];
        int size_class = (int)(bits >> 22) - (127 - 16) * 2;
        if (__builtin_expect((unsigned)size_class >= GRID_CLASS_COUNT, 0))
            size_class = size_class < 0 ? 0 : GRID_CLASS_COUNT - 1;
        if (__builtin_expect(bits > grid->classes[size_class].largest, 0))
            grid->classes[size_class].largest = bits;
        grid->classes[size_class].count++;
        entries[i].cell = (uint32_t)size_class;
        least = f64x2_min(least, f64x2_load(&entries[i].corner));
        most = f64x2_max(most, f64x2_load(&entries[i].corner));
    }
    grid->corners = (Aabb){f64x2_vec2(least), f64x2_vec2(most)};
}

/* Sets up the levels and fills `level_of`, by class. */
static uint32_t choose_levels(Grid *grid, uint8_t *level_of) {
    uint32_t cells = 0, first = 0;
    for (uint32_t i = 0; i < GRID_CLASS_COUNT; i++) {
        if (!grid->classes[i].count) continue;
        float largest;
        memcpy(&largest, &grid->classes[i].largest, sizeof largest);
        if (grid->level_count == 0 || i >= first + 3) {
            grid->levels[grid->level_count++] = (GridLevel){0};
            first = i;
        }
        level_of[i] = (uint8_t)(grid->level_count - 1);
        grid->levels[level_of[i]].count += grid->classes[i].count;
        grid->levels[level_of[i]].cell = largest;
    }
    for (uint32_t i = 0; i < grid->level_count; i++) {
        shape_level(grid, &grid->levels[i]);
        grid->levels[i].first_cell = cells;
        cells += grid->levels[i].mask + 1;
    }
    return cells;
}

/* Fills the sorted lists from `sources`. Reading at random is quicker than writing so. */
static void copy_sorted(Grid *grid) {
    const GridEntry *entries = grid->entries.items;
    const uint32_t *sources = grid->sources.items, count = grid->entries.count;
    uint32_t *ids = grid->ids.items, *cells = grid->cells.items;
    float *sides[] = {grid->sides[0].items, grid->sides[1].items, grid->sides[2].items,
                      grid->sides[3].items};
    for (uint32_t at = 0; at < count; at++) {
        if (at + SORT_LOOKAHEAD < count) prefetch(&entries[sources[at + SORT_LOOKAHEAD]]);
        const GridEntry *entry = &entries[sources[at]];
        F64x2 corner = f64x2_load(&entry->corner);
        float box[4];
        /* Rounding keeps order, so boxes that meet as doubles meet as floats. */
        f64x2_narrow(box, corner);
        f64x2_narrow(box + 2, corner + f64x2_widen(entry->size));
        for (int i = 0; i < 4; i++) sides[i][at] = box[i];
        ids[at] = entry->id;
        cells[at] = entry->cell;
    }
}

bool grid_build(Grid *grid, Pool *pool) {
    uint8_t level_of[GRID_CLASS_COUNT];
    classify(grid);
    uint32_t cells = choose_levels(grid, level_of), count = grid->entries.count;
    if (!array_reserve(pool, &grid->starts, cells + 2)) {
        grid->level_count = 0;
        return false;
    }
    uint32_t *starts = grid->starts.items;
    memset(starts, 0, (cells + 2) * sizeof *starts);
    GridEntry *entries = grid->entries.items;
    uint32_t *ranks = grid->cells.items; /* Of each entry within its cell. */
    F64x2 origin = f64x2_load(&grid->corners.min);
    for (uint32_t i = 0; i < count; i++) {
        const GridLevel *level = &grid->levels[level_of[entries[i].cell]];
        F64x2 place = (f64x2_load(&entries[i].corner) - origin) * level->inverse;
        uint64_t cell = (uint64_t)(int64_t)place[1] * level->stride + (uint64_t)(int64_t)place[0];
        entries[i].cell = level->first_cell + (uint32_t)(cell & level->mask);
        ranks[i] = starts[entries[i].cell + 1]++;
    }
    for (uint32_t i = 0, sum = 0; i < cells + 2; i++) starts[i] = sum += starts[i];
    uint32_t *sources = grid->sources.items;
    /* In two loops, since a store whose address is slow to come holds up the loads after it. */
    for (uint32_t i = 0; i < count; i++) ranks[i] += starts[entries[i].cell];
    for (uint32_t i = 0; i < count; i++) sources[ranks[i]] = i;
    copy_sorted(grid);
    memset(grid->ids.items + count, 0, (GRID_BLOCK + 1) * sizeof(uint32_t));
    for (int i = 0; i < 4; i++) memset(grid->sides[i].items + count, 0, GRID_BLOCK * sizeof(float));
    return true;
}

Aabb grid_bounds(const Grid *grid) {
    double largest = grid->level_count ? grid->levels[grid->level_count - 1].cell : 0;
    return (Aabb){grid->corners.min, vec2_add(grid->corners.max, (Vec2){largest, largest})};
}
