#include "physics/grid.h"

#include "physics/lanes.h"

/* Sizes are classed by half octaves, from 2^-16 up. A level takes up to three classes. */
#define CLASS_COUNT (3 * GRID_LEVEL_LIMIT)
#define FIRST_CLASS ((127 - 16) * 2)
#define BLOCK 8
#define FOUND_LIMIT 64

bool grid_begin(Grid *grid, Pool *pool, uint32_t count) {
    grid->entries.count = grid->level_count = 0;
    for (int i = 0; i < 4; i++) {
        if (!array_reserve(pool, &grid->sides[i], count + BLOCK)) return false;
    }
    return array_reserve(pool, &grid->entries, count) && array_reserve(pool, &grid->ids, count) &&
           array_reserve(pool, &grid->sources, count) && array_reserve(pool, &grid->cells, count);
}

static uint32_t class_of(float size) {
    uint32_t bits;
    memcpy(&bits, &size, sizeof bits);
    int size_class = (int)(bits >> 22) - FIRST_CLASS;
    return size_class < 0 ? 0 : size_class < CLASS_COUNT ? (uint32_t)size_class : CLASS_COUNT - 1;
}

/* Counted from the grid's corner, and never negative for an entry. */
static uint64_t cell_along(double offset, double inverse) {
    return (uint64_t)(int64_t)(offset * inverse);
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

/* Sets up the levels and fills `level_of`, by class. Leaves each entry's class in its `cell`. */
static uint32_t choose_levels(Grid *grid, uint8_t *level_of) {
    uint32_t counts[CLASS_COUNT] = {0}, cells = 0, first = 0;
    float largest[CLASS_COUNT] = {0};
    Aabb corners = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (uint32_t i = 0; i < grid->entries.count; i++) {
        GridEntry *entry = &grid->entries.items[i];
        float size = entry->width > entry->height ? entry->width : entry->height;
        uint32_t size_class = entry->cell = class_of(size);
        counts[size_class]++;
        if (size > largest[size_class]) largest[size_class] = size;
        corners = aabb_union(corners, (Aabb){entry->corner, entry->corner});
    }
    grid->corners = corners;
    for (uint32_t i = 0; i < CLASS_COUNT; i++) {
        if (!counts[i]) continue;
        if (grid->level_count == 0 || i >= first + 3) {
            grid->levels[grid->level_count++] = (GridLevel){0};
            first = i;
        }
        level_of[i] = (uint8_t)(grid->level_count - 1);
        grid->levels[level_of[i]].count += counts[i];
        grid->levels[level_of[i]].cell = largest[i];
    }
    for (uint32_t i = 0; i < grid->level_count; i++) {
        shape_level(grid, &grid->levels[i]);
        grid->levels[i].first_cell = cells;
        cells += grid->levels[i].mask + 1;
    }
    return cells;
}

bool grid_build(Grid *grid, Pool *pool) {
    uint8_t level_of[CLASS_COUNT];
    uint32_t cells = choose_levels(grid, level_of), count = grid->entries.count;
    if (!array_reserve(pool, &grid->starts, cells + 2)) return false;
    uint32_t *starts = grid->starts.items;
    memset(starts, 0, (cells + 2) * sizeof *starts);
    GridEntry *entries = grid->entries.items;
    for (uint32_t i = 0; i < count; i++) {
        const GridLevel *level = &grid->levels[level_of[entries[i].cell]];
        Vec2 offset = vec2_sub(entries[i].corner, grid->corners.min);
        uint64_t cell = cell_along(offset.y, level->inverse) * level->stride +
                        cell_along(offset.x, level->inverse);
        entries[i].cell = level->first_cell + (uint32_t)(cell & level->mask);
        starts[entries[i].cell + 2]++;
    }
    for (uint32_t i = 0, sum = 0; i < cells + 2; i++) starts[i] = sum += starts[i];
    /* Rounding keeps order, so boxes that meet as doubles meet as floats. */
    for (uint32_t i = 0; i < count; i++) {
        GridEntry entry = entries[i];
        uint32_t at = starts[entry.cell + 1]++;
        grid->ids.items[at] = entry.id;
        grid->sources.items[at] = i;
        grid->cells.items[at] = entry.cell;
        grid->sides[0].items[at] = (float)entry.corner.x;
        grid->sides[1].items[at] = (float)entry.corner.y;
        grid->sides[2].items[at] = (float)(entry.corner.x + entry.width);
        grid->sides[3].items[at] = (float)(entry.corner.y + entry.height);
    }
    for (int i = 0; i < 4; i++) memset(grid->sides[i].items + count, 0, BLOCK * sizeof(float));
    return true;
}

/* The search for one box's neighbours. */
typedef struct Scan {
    const Grid *grid;
    GridSearch *search;
    Lanes left, top, right, bottom;
    uint32_t count;
    uint32_t ids[FOUND_LIMIT + BLOCK];
} Scan;

static void flush(Scan *scan) {
    if (scan->count) scan->search->found(scan->search, scan->ids, scan->count);
    scan->count = 0;
}

LANES_INLINE void scan_run(Scan *scan, uint32_t from, uint32_t to) {
    const Grid *grid = scan->grid;
    do {
        unsigned bits = 0;
        for (uint32_t i = 0; i < BLOCK; i += LANE_COUNT) {
            bits |= lanes_bits((lanes_load(grid->sides[0].items + from + i) <= scan->right) &
                               (lanes_load(grid->sides[1].items + from + i) <= scan->bottom) &
                               (lanes_load(grid->sides[2].items + from + i) >= scan->left) &
                               (lanes_load(grid->sides[3].items + from + i) >= scan->top))
                    << i;
        }
        bits &= (1U << (to - from < BLOCK ? to - from : BLOCK)) - 1;
        for (; bits; bits &= bits - 1) {
            scan->ids[scan->count++] = grid->ids.items[from + (uint32_t)__builtin_ctz(bits)];
        }
        if (scan->count >= FOUND_LIMIT) {
            flush(scan);
            if (scan->search->budget <= 0) return;
        }
        from += BLOCK;
    } while (from < to);
}

/* Scans `count` cells, at most the whole level, less the first `skip` boxes. */
LANES_INLINE void scan_cells(Scan *scan, const GridLevel *level, uint64_t first, uint32_t count,
                             uint32_t skip) {
    const uint32_t *starts = scan->grid->starts.items + level->first_cell;
    uint32_t from = (uint32_t)(first & level->mask), to = from + count, size = level->mask + 1;
    scan_run(scan, starts[from] + skip, starts[to < size ? to : size]);
    if (to > size) scan_run(scan, starts[0], starts[to - size]);
}

static void scan_box(Scan *scan, const GridLevel *level, Aabb box) {
    Aabb corners = scan->grid->corners;
    box.min = vec2_sub(box.min, (Vec2){level->cell, level->cell});
    if (!aabb_meets(box, corners)) return;
    uint64_t left = cell_along(greater(box.min.x - corners.min.x, 0), level->inverse);
    uint64_t top = cell_along(greater(box.min.y - corners.min.y, 0), level->inverse);
    uint64_t right = cell_along(lesser(box.max.x, corners.max.x) - corners.min.x, level->inverse);
    uint64_t bottom = cell_along(lesser(box.max.y, corners.max.y) - corners.min.y, level->inverse);
    uint64_t columns = right - left + 1, first = top * level->stride + left;
    double span = (double)(bottom - top) * level->stride + (double)columns;
    if (span > level->mask || columns >= level->stride) {
        /* Its rows would run into each other, and report boxes twice. */
        scan_cells(scan, level, first, (uint32_t)lesser(span, level->mask + 1), 0);
        return;
    }
    for (uint64_t row = 0; row <= bottom - top && scan->search->budget > 0; row++) {
        scan_cells(scan, level, first + row * level->stride, (uint32_t)columns, 0);
    }
}

static void aim(Scan *scan, float left, float top, float right, float bottom) {
    scan->left = lanes_all(left);
    scan->top = lanes_all(top);
    scan->right = lanes_all(right);
    scan->bottom = lanes_all(bottom);
}

/* A box looks ahead in its own level, and at all around it in the levels of smaller boxes. */
static void scan_entry(Scan *scan, const GridLevel *level, uint32_t at) {
    const Grid *grid = scan->grid;
    uint32_t cell = grid->cells.items[at], skip = at + 1 - grid->starts.items[cell];
    aim(scan, grid->sides[0].items[at], grid->sides[1].items[at], grid->sides[2].items[at],
        grid->sides[3].items[at]);
    scan->search->id = grid->ids.items[at];
    scan->search->budget = GRID_BUDGET;
    scan_cells(scan, level, cell - level->first_cell, 2, skip);
    scan_cells(scan, level, cell - level->first_cell + level->stride - 1, 3, 0);
    flush(scan);
    for (const GridLevel *lower = grid->levels; lower < level; lower++) {
        const GridEntry *entry = &grid->entries.items[grid->sources.items[at]];
        Vec2 far = vec2_add(entry->corner, (Vec2){entry->width, entry->height});
        scan->search->budget = (int)(GRID_BUDGET * lesser(level->cell / lower->cell, 0x1p20));
        scan_box(scan, lower, (Aabb){entry->corner, far});
        flush(scan);
    }
}

void grid_find_pairs(const Grid *grid, GridSearch *search) {
    Scan scan = {.grid = grid, .search = search};
    uint32_t at = 0;
    for (const GridLevel *level = grid->levels; level < grid->levels + grid->level_count; level++) {
        for (uint32_t end = at + level->count; at < end; at++) scan_entry(&scan, level, at);
    }
}

void grid_search(const Grid *grid, Aabb box, GridSearch *search) {
    Scan scan = {.grid = grid, .search = search};
    aim(&scan, (float)box.min.x, (float)box.min.y, (float)box.max.x, (float)box.max.y);
    for (uint32_t i = 0; i < grid->level_count; i++) scan_box(&scan, &grid->levels[i], box);
    flush(&scan);
}

void grid_free(Grid *grid, Pool *pool) {
    array_free(pool, &grid->entries);
    array_free(pool, &grid->starts);
    array_free(pool, &grid->ids);
    array_free(pool, &grid->sources);
    array_free(pool, &grid->cells);
    for (int i = 0; i < 4; i++) array_free(pool, &grid->sides[i]);
}
