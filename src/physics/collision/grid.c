#include "physics/collision/grid.h"

#include "physics/prefetch.h"

#include <limits.h>

#define BLOCK 8
/* A box with this many neighbours is put on a budget. */
#define MANY 24
#define FLUSH_AT (GRID_PAIR_LIMIT - MANY - 2 * BLOCK)
/* How many entries ahead the sort fetches. */
#define SORT_LOOKAHEAD 32

bool grid_begin(Grid *grid, Pool *pool, uint32_t count) {
    grid->entries.count = grid->level_count = 0;
    for (int i = 0; i < 4; i++) {
        if (!array_reserve(pool, &grid->sides[i], count + BLOCK)) return false;
    }
    return array_reserve(pool, &grid->entries, count) &&
           array_reserve(pool, &grid->ids, count + BLOCK + 1) &&
           array_reserve(pool, &grid->sources, count) && array_reserve(pool, &grid->cells, count);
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
    for (uint32_t i = 0; i < count; i++) sources[starts[entries[i].cell] + ranks[i]] = i;
    copy_sorted(grid);
    memset(grid->ids.items + count, 0, (BLOCK + 1) * sizeof(uint32_t));
    for (int i = 0; i < 4; i++) memset(grid->sides[i].items + count, 0, BLOCK * sizeof(float));
    return true;
}

/* The search for one box's neighbours, and the pairs that wait to be reported. */
typedef struct Scan {
    F32x4 box; /* Its left, top, right and bottom. */
    const Grid *grid;
    GridSearch *search;
    uint32_t id;
    int budget;
    uint32_t count, first_own; /* Pairs before `first_own` are of earlier boxes. */
    GridPair pairs[GRID_PAIR_LIMIT];
} Scan;

static void flush(Scan *scan) {
    GridSearch *search = scan->search;
    const uint32_t *ids = scan->grid->ids.items;
    for (uint32_t i = 0, count = scan->count; i < count; i++)
        scan->pairs[i].b = ids[scan->pairs[i].b];
    search->budget = INT_MAX;
    if (scan->first_own) search->found(search, scan->pairs, scan->first_own);
    search->budget = scan->budget;
    if (scan->count > scan->first_own) {
        search->found(search, scan->pairs + scan->first_own, scan->count - scan->first_own);
    }
    scan->budget = search->budget;
    scan->count = scan->first_own = 0;
}

static inline void end_scan(Scan *scan) {
    scan->first_own = scan->count;
    if (scan->count > FLUSH_AT) flush(scan);
}

static const uint8_t first_bits[BLOCK + 1] = {0, 1, 3, 7, 15, 31, 63, 127, 255};

/* A bit for each of the four boxes from `from` that meets `box`. */
SIMD_INLINE unsigned test_four(float *const *sides, F32x4 box, uint32_t from) {
    return f32x4_bits(
        (f32x4_load(sides[0] + from) <= box[2]) & (f32x4_load(sides[1] + from) <= box[3]) &
        (f32x4_load(sides[2] + from) >= box[0]) & (f32x4_load(sides[3] + from) >= box[1]));
}

/* The same for a block. */
SIMD_INLINE unsigned test_block(float *const *sides, F32x4 box, uint32_t from) {
    return test_four(sides, box, from) | test_four(sides, box, from + 4) << 4;
}

typedef uint32_t U32x4 __attribute__((vector_size(16)));

/* For four bits: as the `b` of four pairs, the places of those that are set; and their number. */
#define WITHOUT_LOWEST(bits) ((bits) & ((bits)-1))
#define PLACES(bits) PLACES_OF(bits, WITHOUT_LOWEST(bits), WITHOUT_LOWEST(WITHOUT_LOWEST(bits)))
#define LOWEST(bits) ((bits)&1 ? 0 : (bits)&2 ? 1 : (bits)&4 ? 2 : 3)
#define PLACES_OF(first, second, third)                                                            \
    {                                                                                              \
        {0, LOWEST(first), 0, LOWEST(second)}, {                                                   \
            0, LOWEST(third), 0, 3                                                                 \
        }                                                                                          \
    }
static const U32x4 set_places[16][2] = {PLACES(0U),  PLACES(1U),  PLACES(2U),  PLACES(3U),
                                        PLACES(4U),  PLACES(5U),  PLACES(6U),  PLACES(7U),
                                        PLACES(8U),  PLACES(9U),  PLACES(10U), PLACES(11U),
                                        PLACES(12U), PLACES(13U), PLACES(14U), PLACES(15U)};
static const uint8_t set_counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};

/* Writes a pair for each of four bits, with a place in the sorted lists as its `b`. It writes all
 * that there might be, since a branch for each would be a guess. Returns the end. */
SIMD_INLINE GridPair *write_four(GridPair *pair, uint32_t id, uint32_t from, unsigned bits) {
    U32x4 base = {id, from, id, from};
    U32x4 four[2] = {base + set_places[bits][0], base + set_places[bits][1]};
    memcpy(pair, &four[0], sizeof *four);
    memcpy(pair + 2, &four[1], sizeof *four);
    return pair + set_counts[bits];
}

/* The same for a block. */
SIMD_INLINE GridPair *write_pairs(GridPair *pair, uint32_t id, uint32_t from, unsigned bits) {
    return write_four(write_four(pair, id, from, bits & 15), id, from + 4, bits >> 4);
}

static void scan_run(Scan *scan, uint32_t from, uint32_t to) {
    const Grid *grid = scan->grid;
    float *sides[] = {grid->sides[0].items, grid->sides[1].items, grid->sides[2].items,
                      grid->sides[3].items};
    for (; from < to && scan->budget > 0; from += BLOCK) {
        unsigned bits =
            test_block(sides, scan->box, from) & first_bits[to - from < BLOCK ? to - from : BLOCK];
        GridPair *end = write_pairs(scan->pairs + scan->count, scan->id, from, bits);
        scan->count = (uint32_t)(end - scan->pairs);
        if (scan->count - scan->first_own >= MANY) flush(scan);
    }
}

/* Scans `count` cells, at most the whole level, less the first `skip` boxes. */
static void scan_cells(Scan *scan, const GridLevel *level, uint64_t first, uint32_t count,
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
    for (uint64_t row = 0; row <= bottom - top && scan->budget > 0; row++) {
        scan_cells(scan, level, first + row * level->stride, (uint32_t)columns, 0);
    }
}

static void aim(Scan *scan, uint32_t at, double budget) {
    const Grid *grid = scan->grid;
    scan->box = (F32x4){grid->sides[0].items[at], grid->sides[1].items[at],
                        grid->sides[2].items[at], grid->sides[3].items[at]};
    scan->id = grid->ids.items[at];
    scan->budget = (int)lesser(budget, INT_MAX);
}

/* In its own level a box looks only ahead: at the rest of its cell, the next, and three below. */
static void scan_ahead(Scan *scan, const GridLevel *level, uint32_t at) {
    uint32_t cell = scan->grid->cells.items[at], skip = at + 1 - scan->grid->starts.items[cell];
    aim(scan, at, GRID_BUDGET);
    scan_cells(scan, level, cell - level->first_cell, 2, skip);
    scan_cells(scan, level, cell - level->first_cell + level->stride - 1, 3, 0);
    end_scan(scan);
}

/* Does as `scan_ahead` from `at` on, while each run is at most two blocks and does not wrap around,
 * which is nearly always. Returns where it stopped. */
static uint32_t scan_ahead_quickly(Scan *scan, const GridLevel *level, uint32_t at, uint32_t end) {
    const Grid *grid = scan->grid;
    float *sides[] = {grid->sides[0].items, grid->sides[1].items, grid->sides[2].items,
                      grid->sides[3].items};
    const uint32_t *cells = grid->cells.items, *starts = grid->starts.items, *ids = grid->ids.items;
    const uint32_t *below = starts + level->stride - 1;
    uint32_t last_cell = level->first_cell + level->mask - level->stride - 1;
    GridPair *pair = scan->pairs + scan->count;
    for (; at < end && cells[at] <= last_cell; at++) {
        size_t cell = cells[at];
        uint32_t beside = starts[cell + 2] - at - 1, from = below[cell],
                 under = below[cell + 3] - from;
        if ((beside > 2 * BLOCK) | (under > 2 * BLOCK)) break;
        F32x4 box = (F32x4){sides[0][at], sides[1][at], sides[2][at], sides[3][at]};
        unsigned near = (1U << beside) - 1, lower = (1U << under) - 1;
        if ((near | lower) < 16) {
            pair = write_four(pair, ids[at], at + 1, test_four(sides, box, at + 1) & near);
            pair = write_four(pair, ids[at], from, test_four(sides, box, from) & lower);
        } else {
            pair = write_pairs(pair, ids[at], at + 1, test_block(sides, box, at + 1) & near);
            pair = write_pairs(pair, ids[at], from, test_block(sides, box, from) & lower);
        }
        if (beside > BLOCK)
            pair = write_pairs(pair, ids[at], at + 1 + BLOCK,
                               test_block(sides, box, at + 1 + BLOCK) & near >> BLOCK);
        if (under > BLOCK)
            pair = write_pairs(pair, ids[at], from + BLOCK,
                               test_block(sides, box, from + BLOCK) & lower >> BLOCK);
        if (pair <= scan->pairs + FLUSH_AT) continue;
        scan->count = (uint32_t)(pair - scan->pairs);
        end_scan(scan);
        pair = scan->pairs;
    }
    scan->first_own = scan->count = (uint32_t)(pair - scan->pairs);
    return at;
}

/* A box looks all around it in the levels of smaller boxes. */
static void scan_lower_levels(Scan *scan, const GridLevel *level, uint32_t at) {
    const Grid *grid = scan->grid;
    const GridEntry *entry = &grid->entries.items[grid->sources.items[at]];
    Vec2 far = vec2_add(entry->corner, (Vec2){entry->size[0], entry->size[1]});
    for (const GridLevel *lower = grid->levels; lower < level; lower++) {
        aim(scan, at, GRID_BUDGET * level->cell * lower->inverse);
        scan_box(scan, lower, (Aabb){entry->corner, far});
        end_scan(scan);
    }
}

static void begin_scan(Scan *scan, const Grid *grid, GridSearch *search, int budget) {
    scan->grid = grid;
    scan->search = search;
    scan->budget = budget;
    scan->id = scan->count = scan->first_own = 0;
}

void grid_find_pairs(const Grid *grid, uint32_t from, uint32_t to, GridSearch *search) {
    Scan scan;
    begin_scan(&scan, grid, search, 0);
    uint32_t level_start = 0;
    for (const GridLevel *level = grid->levels; level < grid->levels + grid->level_count; level++) {
        uint32_t first = level_start > from ? level_start : from;
        level_start += level->count;
        uint32_t end = level_start < to ? level_start : to;
        for (uint32_t at = first; at < end;) {
            at = scan_ahead_quickly(&scan, level, at, end);
            if (at < end) scan_ahead(&scan, level, at++);
        }
        for (; level > grid->levels && first < end; first++) scan_lower_levels(&scan, level, first);
    }
    flush(&scan);
}

void grid_search(const Grid *grid, Aabb box, int budget, GridSearch *search) {
    Scan scan;
    begin_scan(&scan, grid, search, budget);
    scan.box = (F32x4){(float)box.min.x, (float)box.min.y, (float)box.max.x, (float)box.max.y};
    for (uint32_t i = 0; i < grid->level_count; i++) scan_box(&scan, &grid->levels[i], box);
    flush(&scan);
}

Aabb grid_bounds(const Grid *grid) {
    double largest = grid->level_count ? grid->levels[grid->level_count - 1].cell : 0;
    return (Aabb){grid->corners.min, vec2_add(grid->corners.max, (Vec2){largest, largest})};
}
