#include "physics/collision/hash.h"

#include "physics/prefetch.h"

#define TOP_TIER 18
/* Makes cell numbers positive, with the origin in the middle of a block at every tier. */
#define CELL_BIAS ((int64_t)0444444444444444444)
#define FARTHEST 0x1p42
#define SMALLEST_CELL 0x1p-8
#define NO_GRID 255
/* Items that are smaller or thinner than this need no finer cells, unless they crowd. */
#define SMALL_CELL 16.0
/* How many items a cell holds before it turns away those that are too small or thin for it. */
#define CROWD 16

typedef struct Place {
    uint64_t x, y;
} Place;

static uint64_t cell_number(double at, double inverse) {
    double scaled = clamp(at, -FARTHEST, FARTHEST) * inverse;
    int64_t whole = (int64_t)scaled;
    return (uint64_t)(whole - (scaled < (double)whole) + CELL_BIAS);
}

static Place place_of(const HashGrid *grid, Vec2 point) {
    return (Place){cell_number(point.x, grid->inverse.x), cell_number(point.y, grid->inverse.y)};
}

static Place place_above(Place place, unsigned tiers) {
    return (Place){place.x >> 3 * tiers, place.y >> 3 * tiers};
}

static uint64_t bit_in_block(Place place) {
    return (uint64_t)1 << ((place.y & 7) * 8 + (place.x & 7));
}

/* At tier 0 the value is a cell's first item, counting from 1. Above, it is a block's mask. */
static Cell *find(const Hash *hash, unsigned grid, unsigned tier, Place place) {
    return cells_find(&hash->cells, place.x << 8 | grid, place.y << 8 | tier);
}

static Cell *claim(Hash *hash, unsigned grid, unsigned tier, Place place) {
    return cells_claim(&hash->cells, place.x << 8 | grid, place.y << 8 | tier);
}

bool hash_reserve(Hash *hash, Pool *pool, uint32_t count) {
    if (!array_reserve(pool, &hash->items, count)) return false;
    while (hash->items.count < count) hash->items.items[hash->items.count++] = (HashItem){0};
    return true;
}

/* The size of cell that fits a box closely. Rounding must not tip a 32 px box into 64 px cells. */
static Vec2 tight_cell(Aabb box) {
    Vec2 size = vec2_scale(vec2_sub(box.max, box.min), 0.99);
    double least = clamp(vec2_extent(size), SMALLEST_CELL, SMALL_CELL);
    return (Vec2){greater(size.x, least), greater(size.y, least)};
}

/* A square one, which boxes of many more sizes can share. */
static Vec2 loose_cell(Vec2 tight) {
    double side = greater(vec2_extent(tight), SMALL_CELL);
    return (Vec2){side, side};
}

static bool suits(const HashGrid *grid, unsigned kind, Vec2 wanted) {
    return grid->kind == kind && wanted.x <= grid->cell.x && wanted.y <= grid->cell.y &&
           wanted.x * 4 > grid->cell.x && wanted.y * 4 > grid->cell.y;
}

static double power_of_two_above(double size) {
    int exponent;
    return frexp(size, &exponent) == 0.5 ? size : ldexp(1, exponent);
}

static unsigned grid_for(Hash *hash, Pool *pool, unsigned kind, Vec2 wanted, Aabb box) {
    unsigned unused = hash->grids.count;
    for (unsigned i = 0; i < hash->grids.count; i++) {
        if (hash->grids.items[i].count == 0) {
            unused = i;
        } else if (suits(&hash->grids.items[i], kind, wanted)) {
            return i;
        }
    }
    if (unused == hash->grids.count) {
        Pool attempt = *pool; /* Failure here costs only speed, so it is not noted. */
        if (unused == NO_GRID || !array_push(&attempt, &hash->grids, (HashGrid){0})) {
            return NO_GRID;
        }
        *pool = attempt;
    }
    Vec2 cell = {power_of_two_above(wanted.x), power_of_two_above(wanted.y)};
    hash->grids.items[unused] = (HashGrid){
        .cell = cell, .inverse = {1 / cell.x, 1 / cell.y}, .extent = box, .kind = (uint8_t)kind};
    return unused;
}

static bool is_crowded(const Hash *hash, unsigned grid, Aabb box) {
    Place place = place_of(&hash->grids.items[grid], box.min);
    uint32_t next = (uint32_t)find(hash, grid, 0, place)->value;
    for (int i = 1; next && i < CROWD; i++) next = hash->items.items[next - 1].next;
    return next != 0;
}

static unsigned choose_grid(Hash *hash, Pool *pool, unsigned kind, Aabb box) {
    Vec2 tight = tight_cell(box);
    unsigned grid = grid_for(hash, pool, kind, loose_cell(tight), box);
    if (grid == NO_GRID || suits(&hash->grids.items[grid], kind, tight) ||
        !is_crowded(hash, grid, box))
        return grid;
    return grid_for(hash, pool, kind, tight, box);
}

static double cell_edge(uint64_t number, double size) {
    return (double)((int64_t)number - CELL_BIAS) * size;
}

static void cover(HashGrid *grid, Place place, unsigned layer, Aabb box) {
    grid->reach.x = greater(grid->reach.x, box.max.x - cell_edge(place.x + 1, grid->cell.x));
    grid->reach.y = greater(grid->reach.y, box.max.y - cell_edge(place.y + 1, grid->cell.y));
    grid->extent = aabb_union(grid->extent, box);
    grid->layers |= (uint64_t)1 << layer;
}

/* Makes `item` the first of its cell, and returns the one that was, counting from 1. */
static uint32_t enter_cell(Hash *hash, unsigned grid, Place place, uint32_t item) {
    Cell *cell = claim(hash, grid, 0, place);
    uint32_t first = (uint32_t)cell->value;
    cell->value = item + 1;
    bool is_new = !first;
    for (unsigned tier = 1; is_new && tier <= TOP_TIER; tier++) {
        Cell *block = claim(hash, grid, tier, place_above(place, 1));
        is_new = !block->value;
        block->value |= bit_in_block(place);
        place = place_above(place, 1);
    }
    return first;
}

static void drop_cell(Hash *hash, unsigned grid, Place place) {
    cells_remove(&hash->cells, find(hash, grid, 0, place));
    for (unsigned tier = 1; tier <= TOP_TIER; tier++) {
        Cell *block = find(hash, grid, tier, place_above(place, 1));
        if (block->value != bit_in_block(place)) {
            block->value &= ~bit_in_block(place);
            return;
        }
        cells_remove(&hash->cells, block);
        place = place_above(place, 1);
    }
}

static void unlink_item(Hash *hash, HashItem item) {
    HashItem *items = hash->items.items;
    if (item.next) items[item.next - 1].previous = item.previous;
    if (item.previous) items[item.previous - 1].next = item.next;
    if (item.grid == NO_GRID) {
        if (!item.previous) hash->overflow = item.next;
        return;
    }
    HashGrid *grid = &hash->grids.items[item.grid];
    grid->count--;
    if (item.previous) return;
    Place place = place_of(grid, item.box.min);
    if (item.next) {
        find(hash, item.grid, 0, place)->value = item.next;
    } else {
        drop_cell(hash, item.grid, place);
    }
}

void hash_remove(Hash *hash, uint32_t item) {
    HashItem *entry = &hash->items.items[item];
    if (entry->kind) unlink_item(hash, *entry);
    entry->kind = 0;
}

void hash_put(Hash *hash, Pool *pool, uint32_t item, unsigned kind, unsigned layer, Aabb box) {
    HashItem *entry = &hash->items.items[item], old = *entry;
    bool same_grid = false;
    if (old.kind == kind && old.grid != NO_GRID) {
        HashGrid *grid = &hash->grids.items[old.grid];
        Vec2 tight = tight_cell(box);
        bool fits = suits(grid, kind, tight);
        bool shares = !fits && suits(grid, kind, loose_cell(tight));
        Place from = place_of(grid, old.box.min), to = place_of(grid, box.min);
        if ((fits || shares) && from.x == to.x && from.y == to.y) {
            entry->box = box;
            entry->layer = (uint8_t)layer;
            cover(grid, to, layer, box);
            return;
        }
        same_grid = fits || (shares && !is_crowded(hash, old.grid, box));
    }
    if (!same_grid) hash_remove(hash, item);

    unsigned grid = NO_GRID;
    if (cells_reserve(&hash->cells, pool, TOP_TIER + 1)) {
        grid = same_grid ? old.grid : choose_grid(hash, pool, kind, box);
    }
    uint32_t next = hash->overflow;
    if (grid == NO_GRID) {
        hash->overflow = item + 1;
    } else {
        HashGrid *chosen = &hash->grids.items[grid];
        chosen->count++;
        Place place = place_of(chosen, box.min);
        cover(chosen, place, layer, box);
        next = enter_cell(hash, grid, place, item);
    }
    if (next) hash->items.items[next - 1].previous = item + 1;
    *entry = (HashItem){box, 0, next, (uint8_t)kind, (uint8_t)grid, (uint8_t)layer};
    hash->kinds |= kind;
    /* Leaving last spares a lone item from rebuilding every block above it. */
    if (same_grid) unlink_item(hash, old);
}

/* A search of one grid. */
typedef struct GridWalk {
    const Hash *hash;
    Probe *probe;
    const HashGrid *grid;
    unsigned index, kinds;
    Aabb whole;      /* What the probe covers on its whole path. */
    Aabb corners;    /* Meets the cell of each item that the probe meets at its start. */
    Place low, high; /* The cells under the whole path. */
    bool is_long;    /* The path crosses enough cells to be worth following. */
} GridWalk;

static void visit_list(const GridWalk *walk, uint32_t next) {
    const Hash *hash = walk->hash;
    Probe *probe = walk->probe;
    while (next) {
        uint32_t index = next - 1;
        const HashItem *item = &hash->items.items[index];
        next = item->next;
        bool wanted = item->kind & walk->kinds && !(probe->ignore >> item->layer & 1);
        if (wanted && aabb_meets(item->box, walk->whole)) probe->visit(probe, index);
    }
}

/* Those of the eight numbers from `first` that are in [low, high], as bits `stride` apart. */
static uint64_t span_mask(uint64_t first, uint64_t low, uint64_t high, unsigned stride) {
    if (high < first || low > first + 7) return 0;
    unsigned from = low > first ? (unsigned)(low - first) : 0;
    unsigned to = high < first + 7 ? (unsigned)(high - first) : 7;
    return UINT64_MAX << from * stride & UINT64_MAX >> (64 - (to + 1) * stride);
}

/* The columns of a block that the path crosses within one of its rows. */
static uint64_t crossed_columns(const GridWalk *walk, unsigned tier, Place first) {
    Vec2 delta = walk->probe->delta;
    unsigned shift = 3 * tier;
    double top = cell_edge(first.y << shift, walk->grid->cell.y);
    double bottom = cell_edge((first.y + 1) << shift, walk->grid->cell.y);
    double enter = 0, leave = walk->probe->limit;
    Aabb corners = walk->corners;
    if (!slab_clip(top - corners.max.y, bottom - corners.min.y, delta.y, &enter, &leave)) return 0;
    double left = corners.min.x + lesser(delta.x * enter, delta.x * leave);
    double right = corners.max.x + greater(delta.x * enter, delta.x * leave);
    return span_mask(first.x, cell_number(left, walk->grid->inverse.x) >> shift,
                     cell_number(right, walk->grid->inverse.x) >> shift, 1);
}

static void walk_block(const GridWalk *walk, unsigned tier, Place place);

static void walk_child(const GridWalk *walk, unsigned tier, Place place) {
    if (tier > 0) {
        walk_block(walk, tier, place);
    } else {
        uint32_t first = (uint32_t)find(walk->hash, walk->index, 0, place)->value;
        visit_list(walk, first);
    }
}

/* Goes through a block's children in the path's direction, so that a hit cuts the rest short. */
static void follow_path(const GridWalk *walk, unsigned tier, Place first, uint64_t mask) {
    Vec2 delta = walk->probe->delta;
    for (unsigned i = 0; i < 8; i++) {
        unsigned row = delta.y < 0 ? 7 - i : i;
        Place start = {first.x, first.y + row};
        uint64_t columns = mask >> row * 8 & 0xff;
        double limit = -1;
        while (columns) {
            if (limit != walk->probe->limit) columns &= crossed_columns(walk, tier, start);
            if (!columns) break;
            limit = walk->probe->limit;
            int column = delta.x < 0 ? 63 - __builtin_clzll(columns) : __builtin_ctzll(columns);
            columns &= ~((uint64_t)1 << column);
            walk_child(walk, tier, (Place){start.x + (unsigned)column, start.y});
        }
    }
}

static void walk_block(const GridWalk *walk, unsigned tier, Place place) {
    uint64_t mask = find(walk->hash, walk->index, tier, place)->value;
    if (!mask) return;
    Place first = {place.x * 8, place.y * 8};
    Place low = place_above(walk->low, tier - 1), high = place_above(walk->high, tier - 1);
    mask &= span_mask(first.x, low.x, high.x, 1) * 0x0101010101010101U;
    mask &= span_mask(first.y, low.y, high.y, 8);
    if (walk->is_long) {
        follow_path(walk, tier - 1, first, mask);
        return;
    }
    /* The cells are anywhere in memory, so all are sent for before the first is read. */
    for (uint64_t left = tier == 1 ? mask : 0; left; left &= left - 1) {
        unsigned bit = (unsigned)__builtin_ctzll(left);
        uint32_t home = cells_home(&walk->hash->cells, (first.x + bit % 8) << 8 | walk->index,
                                   (first.y + bit / 8) << 8);
        prefetch(&walk->hash->cells.slots[home]);
    }
    for (; mask; mask &= mask - 1) {
        unsigned bit = (unsigned)__builtin_ctzll(mask);
        walk_child(walk, tier - 1, (Place){first.x + bit % 8, first.y + bit / 8});
    }
}

static void walk_grid(GridWalk *walk) {
    const HashGrid *grid = walk->grid;
    Vec2 delta = walk->probe->delta;
    double rounding =
        SMALLEST_CELL / 1024 + 0x1p-48 * (vec2_extent(walk->whole.min) +
                                          vec2_extent(walk->whole.max) + vec2_extent(grid->reach));
    walk->corners = aabb_grown(walk->probe->box, rounding);
    walk->corners.min = vec2_sub(walk->corners.min, grid->reach);
    Aabb all = aabb_swept(walk->corners, delta);
    walk->low = place_of(grid, all.min);
    walk->high = place_of(grid, all.max);
    walk->is_long = fabs(delta.x) > 2 * grid->cell.x || fabs(delta.y) > 2 * grid->cell.y;

    unsigned tier = 1;
    Place low = place_above(walk->low, 1), high = place_above(walk->high, 1);
    for (; high.x - low.x > 1 || high.y - low.y > 1; tier++) {
        low = place_above(low, 1);
        high = place_above(high, 1);
    }
    for (uint64_t row = 0; row <= high.y - low.y; row++) {
        for (uint64_t column = 0; column <= high.x - low.x; column++) {
            walk_block(walk, tier,
                       (Place){delta.x < 0 ? high.x - column : low.x + column,
                               delta.y < 0 ? high.y - row : low.y + row});
        }
    }
}

void hash_search_kinds(const Hash *hash, Probe *probe, unsigned kinds) {
    if (!(hash->kinds & kinds)) return;
    GridWalk walk;
    walk.hash = hash;
    walk.probe = probe;
    walk.kinds = kinds;
    walk.whole = aabb_swept(probe->box, probe->delta);
    for (walk.index = 0; walk.index < hash->grids.count; walk.index++) {
        const HashGrid *grid = walk.grid = &hash->grids.items[walk.index];
        bool wanted = grid->kind & kinds && grid->layers & ~probe->ignore;
        if (wanted && grid->count && aabb_meets(grid->extent, walk.whole)) {
            walk_grid(&walk);
        }
    }
    visit_list(&walk, hash->overflow);
}

void hash_search(const Hash *hash, Probe *probe) {
    hash_search_kinds(hash, probe, probe->kinds);
}

void hash_visit_cells(const Hash *hash, unsigned kinds, Aabb area,
                      void (*visit)(void *context, Vec2 position, Vec2 size), void *context) {
    for (uint32_t i = 0; i < hash->items.count; i++) {
        const HashItem *item = &hash->items.items[i];
        if (!(item->kind & kinds) || item->previous || item->grid == NO_GRID) continue;
        const HashGrid *grid = &hash->grids.items[item->grid];
        Place place = place_of(grid, item->box.min);
        Vec2 corner = {cell_edge(place.x, grid->cell.x), cell_edge(place.y, grid->cell.y)};
        if (aabb_meets((Aabb){corner, vec2_add(corner, grid->cell)}, area))
            visit(context, corner, grid->cell);
    }
}

Aabb hash_usual_cell(Aabb box) {
    double side = power_of_two_above(loose_cell(tight_cell(box)).x);
    Vec2 corner = {floor(box.min.x / side) * side, floor(box.min.y / side) * side};
    return (Aabb){corner, {corner.x + side, corner.y + side}};
}

void hash_free(Hash *hash, Pool *pool) {
    array_free(pool, &hash->items);
    array_free(pool, &hash->grids);
    cells_free(&hash->cells, pool);
}
