/* The searches of a grid. They are in a header so that they can be compiled for each instruction
 * set, and they find the same pairs in the same order on all. */
#pragma once

#include "physics/collision/grid.h"

#include <limits.h>

/* A box with this many neighbours is put on a budget. */
#define MANY 24
#define FLUSH_AT (GRID_PAIR_LIMIT - MANY - 2 * GRID_BLOCK)

/* Counted from the grid's corner, and never negative for an entry. */
static inline uint64_t cell_along(double offset, double inverse) {
    return (uint64_t)(int64_t)(offset * inverse);
}

/* The search for one box's neighbours, and the pairs that wait to be reported. */
typedef struct Scan {
    float box[4]; /* Its left, top, right and bottom. */
    const Grid *grid;
    GridSearch *search;
    uint32_t id;
    int budget;
    uint32_t count, first_own; /* Pairs before `first_own` are of earlier boxes. */
    GridPair pairs[GRID_PAIR_LIMIT];
} Scan;

static inline void flush(Scan *scan) {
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

static const uint8_t first_bits[GRID_BLOCK + 1] = {0, 1, 3, 7, 15, 31, 63, 127, 255};

#ifdef __AVX512VL__

/* Writes a pair for each of the GRID_BLOCK boxes from `from` that meets `box` and has a bit in
 * `wanted`, with a place in the sorted lists as its `b`. Returns the end. */
SIMD_INLINE GridPair *pair_with_block(GridPair *pair, float *const *sides, const float *box,
                                      uint32_t id, uint32_t from, unsigned wanted) {
    __mmask8 bits = (__mmask8)wanted;
    for (int i = 0; i < 2; i++) {
        bits = _mm256_mask_cmp_ps_mask(bits, _mm256_set1_ps(box[i + 2]),
                                       _mm256_loadu_ps(sides[i] + from), _CMP_GE_OQ);
        bits = _mm256_mask_cmp_ps_mask(bits, _mm256_set1_ps(box[i]),
                                       _mm256_loadu_ps(sides[i + 2] + from), _CMP_LE_OQ);
    }
    __m512i places = _mm512_slli_epi64(_mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7), 32);
    __m512i pairs = _mm512_add_epi64(places, _mm512_set1_epi64((int64_t)from << 32 | id));
    _mm512_storeu_si512(pair, _mm512_mask_compress_epi64(pairs, bits, pairs));
    return pair + __builtin_popcount(bits);
}

/* The same for a run of at most this many. */
#define SHORT_RUN GRID_BLOCK
#define pair_with_short pair_with_block

#else

#define SHORT_RUN 4

/* A bit for each of the four boxes from `from` that meets `box`. */
SIMD_INLINE unsigned test_four(float *const *sides, const float *box, uint32_t from) {
    return f32x4_bits(
        (f32x4_load(sides[0] + from) <= box[2]) & (f32x4_load(sides[1] + from) <= box[3]) &
        (f32x4_load(sides[2] + from) >= box[0]) & (f32x4_load(sides[3] + from) >= box[1]));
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

SIMD_INLINE GridPair *pair_with_short(GridPair *pair, float *const *sides, const float *box,
                                      uint32_t id, uint32_t from, unsigned wanted) {
    return write_four(pair, id, from, test_four(sides, box, from) & wanted);
}

SIMD_INLINE GridPair *pair_with_block(GridPair *pair, float *const *sides, const float *box,
                                      uint32_t id, uint32_t from, unsigned wanted) {
    pair = pair_with_short(pair, sides, box, id, from, wanted);
    return pair_with_short(pair, sides, box, id, from + 4, wanted >> 4);
}

#endif

static inline void scan_run(Scan *scan, uint32_t from, uint32_t to) {
    const Grid *grid = scan->grid;
    float *sides[] = {grid->sides[0].items, grid->sides[1].items, grid->sides[2].items,
                      grid->sides[3].items};
    for (; from < to && scan->budget > 0; from += GRID_BLOCK) {
        GridPair *end =
            pair_with_block(scan->pairs + scan->count, sides, scan->box, scan->id, from,
                            first_bits[to - from < GRID_BLOCK ? to - from : GRID_BLOCK]);
        scan->count = (uint32_t)(end - scan->pairs);
        if (scan->count - scan->first_own >= MANY) flush(scan);
    }
}

/* Scans `count` cells, at most the whole level, less the first `skip` boxes. */
static inline void scan_cells(Scan *scan, const GridLevel *level, uint64_t first, uint32_t count,
                              uint32_t skip) {
    const uint32_t *starts = scan->grid->starts.items + level->first_cell;
    uint32_t from = (uint32_t)(first & level->mask), to = from + count, size = level->mask + 1;
    scan_run(scan, starts[from] + skip, starts[to < size ? to : size]);
    if (to > size) scan_run(scan, starts[0], starts[to - size]);
}

static inline void scan_box(Scan *scan, const GridLevel *level, Aabb box) {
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

static inline void aim(Scan *scan, uint32_t at, double budget) {
    const Grid *grid = scan->grid;
    for (int i = 0; i < 4; i++) scan->box[i] = grid->sides[i].items[at];
    scan->id = grid->ids.items[at];
    scan->budget = (int)lesser(budget, INT_MAX);
}

/* In its own level a box looks only ahead: at the rest of its cell, the next, and three below. */
static inline void scan_ahead(Scan *scan, const GridLevel *level, uint32_t at) {
    uint32_t cell = scan->grid->cells.items[at], skip = at + 1 - scan->grid->starts.items[cell];
    aim(scan, at, GRID_BUDGET);
    scan_cells(scan, level, cell - level->first_cell, 2, skip);
    scan_cells(scan, level, cell - level->first_cell + level->stride - 1, 3, 0);
    end_scan(scan);
}

/* Does as `scan_ahead` from `at` on, while each run is at most two blocks and does not wrap around,
 * which is nearly always. Returns where it stopped. */
static inline uint32_t scan_ahead_quickly(Scan *scan, const GridLevel *level, uint32_t at,
                                          uint32_t end) {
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
        float box[] = {sides[0][at], sides[1][at], sides[2][at], sides[3][at]};
        uint32_t id = ids[at], longest = beside > under ? beside : under;
        if (longest <= SHORT_RUN) {
            pair = pair_with_short(pair, sides, box, id, at + 1, first_bits[beside]);
            pair = pair_with_short(pair, sides, box, id, from, first_bits[under]);
        } else if (longest <= 2 * GRID_BLOCK) {
            unsigned near = (1U << beside) - 1, lower = (1U << under) - 1;
            pair = pair_with_block(pair, sides, box, id, at + 1, near);
            pair = pair_with_block(pair, sides, box, id, from, lower);
            if (beside > GRID_BLOCK)
                pair =
                    pair_with_block(pair, sides, box, id, at + 1 + GRID_BLOCK, near >> GRID_BLOCK);
            if (under > GRID_BLOCK)
                pair =
                    pair_with_block(pair, sides, box, id, from + GRID_BLOCK, lower >> GRID_BLOCK);
        } else {
            break;
        }
        if (pair <= scan->pairs + FLUSH_AT) continue;
        scan->count = (uint32_t)(pair - scan->pairs);
        end_scan(scan);
        pair = scan->pairs;
    }
    scan->first_own = scan->count = (uint32_t)(pair - scan->pairs);
    return at;
}

/* A box looks all around it in the levels of smaller boxes. */
static inline void scan_lower_levels(Scan *scan, const GridLevel *level, uint32_t at) {
    const Grid *grid = scan->grid;
    const GridEntry *entry = &grid->entries.items[grid->sources.items[at]];
    Vec2 far = vec2_add(entry->corner, (Vec2){entry->size[0], entry->size[1]});
    for (const GridLevel *lower = grid->levels; lower < level; lower++) {
        aim(scan, at, GRID_BUDGET * level->cell * lower->inverse);
        scan_box(scan, lower, (Aabb){entry->corner, far});
        end_scan(scan);
    }
}

static inline void begin_scan(Scan *scan, const Grid *grid, GridSearch *search, int budget) {
    scan->grid = grid;
    scan->search = search;
    scan->budget = budget;
    scan->id = scan->count = scan->first_own = 0;
}

/* Reports once each pair of boxes that meet, and perhaps some that nearly do, if it is called for
 * ranges that together run from 0 to the number of boxes. Several threads may call it at once. */
static inline void grid_find_pairs(const Grid *grid, uint32_t from, uint32_t to,
                                   GridSearch *search) {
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
