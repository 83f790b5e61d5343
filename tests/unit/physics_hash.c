/* The spatial hash and the step's grid, against looking at every box. */
#include "physics/collision/grid_scan.h"
#include "physics/collision/grid_search.h"
#include "physics/collision/hash.h"
#include "physics/scene.h"
#include "suite.h"

#include <limits.h>
#include <string.h>

#define ITEM_COUNT 400

/* Mostly ordinary, but also on tile edges, tiny, huge, thin and far away. */
static Aabb random_box(Scene *scene) {
    double odd = between(scene, 0, 1), far = odd < 0.1 ? -9e11 : odd < 0.2 ? 1e7 : 0;
    Vec2 at = {far + between(scene, -300, 300), far + between(scene, -300, 300)};
    Vec2 size = {between(scene, 2, 40), between(scene, 2, 40)};
    if (odd > 0.9) size.x = pow(10, between(scene, -4, 9));
    if (odd > 0.85) size.y = pow(10, between(scene, -4, 9));
    if (odd > 0.4 && odd < 0.6) {
        at = (Vec2){16 * floor(at.x / 16), 16 * floor(at.y / 16)};
        size = (Vec2){16, 16};
    }
    return (Aabb){at, vec2_add(at, size)};
}

typedef struct Counting {
    Probe probe;
    int visits[ITEM_COUNT];
} Counting;

static void count_visit(Probe *probe, uint32_t item) {
    ((Counting *)probe)->visits[item]++;
}

static bool path_meets(const Probe *probe, Aabb box) {
    double enter = 0, leave = 1;
    Aabb gap = rounded_difference(convex_box(probe->box), convex_box(box)).core;
    return slab_clip(gap.min.x, gap.max.x, probe->delta.x, &enter, &leave) &&
           slab_clip(gap.min.y, gap.max.y, probe->delta.y, &enter, &leave);
}

static int check_search(Scene *scene, const Hash *hash, const HashItem *truth) {
    Counting counting = {{random_box(scene), {0, 0}, 1, 3, count_visit, 0}, {0}};
    Probe *probe = &counting.probe;
    double length = between(scene, 0, 1) < 0.5 ? 0 : pow(10, between(scene, 0, 9));
    probe->delta = (Vec2){between(scene, -length, length), between(scene, -length, length)};
    probe->kinds = 1 + (unsigned)random_up_to(&scene->random, 2);
    probe->ignore = random_up_to(&scene->random, 2);
    hash_search(hash, probe);
    int found = 0;
    for (int i = 0; i < ITEM_COUNT; i++) {
        bool wanted = truth[i].kind & probe->kinds && !(probe->ignore >> truth[i].layer & 1);
        bool meets = wanted && path_meets(probe, truth[i].box);
        int most = length > 0 ? wanted : meets;
        if (counting.visits[i] < meets || counting.visits[i] > most) ck_abort_msg("item %d", i);
        found += meets;
    }
    return found;
}

/* The second run has too little memory for all the cells. */
START_TEST(the_hash_agrees_with_brute_force) {
    Scene scene = {.arena = arena_create(_i ? MIB / 8 : 64 * MIB), .random = random_seeded(1, 0)};
    Pool pool = {scene.arena, 0, false};
    Hash hash = {0};
    HashItem truth[ITEM_COUNT] = {0};
    ck_assert(hash_reserve(&hash, &pool, ITEM_COUNT));
    int found = 0;
    for (int round = 0; round < 12000; round++) {
        uint32_t index = (uint32_t)random_up_to(&scene.random, ITEM_COUNT - 1);
        HashItem *item = &truth[index];
        if (item->kind && round % 2) {
            Vec2 nudge = {between(&scene, -20, 20), between(&scene, -20, 20)};
            item->box = convex_moved(convex_box(item->box), nudge).core;
        } else {
            item->box = random_box(&scene);
            item->kind = (uint8_t)random_up_to(&scene.random, 2);
            item->layer = (uint8_t)random_up_to(&scene.random, 2);
        }
        if (item->kind) hash_put(&hash, &pool, index, item->kind, item->layer, item->box);
        if (!item->kind) hash_remove(&hash, index);
        found += check_search(&scene, &hash, truth);
    }
    ck_assert_int_gt(found, 10000);
    ck_assert_int_eq(hash.overflow != 0, _i);
    for (uint32_t i = 0; i < ITEM_COUNT; i++) hash_remove(&hash, i);
    ck_assert_uint_eq(hash.cells.count, 0);
    hash_free(&hash, &pool);
    ck_assert_uint_eq(pool.bytes, 0);
    arena_destroy(scene.arena);
}
END_TEST

typedef struct Tally {
    Probe probe;
    int visits;
} Tally;

static void tally(Probe *probe, uint32_t item) {
    (void)item;
    ((Tally *)probe)->visits++;
}

START_TEST(a_long_path_looks_only_at_what_is_near_it) {
    Pool pool = {arena_create(64 * MIB), 0, false};
    Hash hash = {0};
    ck_assert(hash_reserve(&hash, &pool, 10002));
    for (uint32_t i = 0; i < 10000; i++) {
        uint32_t column = i % 100, row = i / 100;
        Vec2 at = {column * 20.0, row * 20.0};
        hash_put(&hash, &pool, i, 1, 0, (Aabb){at, {at.x + 8, at.y + 8}});
    }
    hash_put(&hash, &pool, 10000, 1, 0, (Aabb){{-5e5, -10}, {5e5, -9}});
    hash_put(&hash, &pool, 10001, 1, 0, (Aabb){{1e11, 1e11}, {1e11 + 8, 1e11 + 8}});
    Tally ray = {{{{-5e6, -5e6}, {-5e6, -5e6}}, {1e7, 1e7}, 1, 1, tally, 0}, 0};
    hash_search(&hash, &ray.probe);
    ck_assert(ray.visits >= 101 && ray.visits < 400);
    arena_destroy(pool.arena);
}
END_TEST

static unsigned grids_in_use(const Hash *hash) {
    unsigned count = 0;
    for (uint32_t i = 0; i < hash->grids.count; i++) count += hash->grids.items[i].count > 0;
    return count;
}

static unsigned fullest_cell(const Hash *hash) {
    unsigned most = 0;
    for (uint32_t i = 0; i < hash->items.count; i++) {
        if (hash->items.items[i].previous) continue;
        unsigned count = 0;
        for (uint32_t next = i + 1; next; next = hash->items.items[next - 1].next) count++;
        most = count > most ? count : most;
    }
    return most;
}

START_TEST(scattered_boxes_of_every_shape_need_few_grids) {
    Scene scene = {.arena = arena_create(64 * MIB), .random = random_seeded(3, 0)};
    Pool pool = {scene.arena, 0, false};
    Hash hash = {0};
    ck_assert(hash_reserve(&hash, &pool, 2000));
    for (uint32_t i = 0; i < 2000; i++) {
        Vec2 at = {between(&scene, 0, 20000), between(&scene, 0, 20000)};
        Vec2 size = {pow(2, between(&scene, -1, 9)), pow(2, between(&scene, -1, 9))};
        hash_put(&hash, &pool, i, 1, 0, (Aabb){at, vec2_add(at, size)});
    }
    ck_assert_uint_le(grids_in_use(&hash), 6); /* One for each power of two from 16 to 512. */
    arena_destroy(scene.arena);
}
END_TEST

/* Shelves or specks, which are made side by side or else gather from far apart. */
START_TEST(thin_and_tiny_boxes_do_not_crowd_a_cell) {
    Pool pool = {arena_create(64 * MIB), 0, false};
    Hash hash = {0};
    Vec2 size = _i % 2 ? (Vec2){4000, 4} : (Vec2){0.01, 0.01};
    ck_assert(hash_reserve(&hash, &pool, 1000));
    for (int pass = _i / 2; pass >= 0; pass--) {
        for (uint32_t i = 0; i < 1000; i++) {
            Vec2 at = {0, i * (pass ? 1e5 : size.y)};
            hash_put(&hash, &pool, i, 1, 0, (Aabb){at, vec2_add(at, size)});
        }
    }
    ck_assert_uint_le(fullest_cell(&hash), 16);
    arena_destroy(pool.arena);
}
END_TEST

typedef struct PairCounting {
    GridSearch search;
    uint8_t seen[ITEM_COUNT][ITEM_COUNT];
} PairCounting;

// NOLINTNEXTLINE(readability-non-const-parameter): the callback's type
static void count_pairs(GridSearch *search, GridPair *pairs, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        ((PairCounting *)search)->seen[pairs[i].a][pairs[i].b]++;
        ((PairCounting *)search)->seen[pairs[i].b][pairs[i].a]++;
    }
}

START_TEST(the_grid_finds_each_pair_once) {
    static PairCounting counting;
    Scene scene = {.arena = arena_create(64 * MIB), .random = random_seeded(2 + (unsigned)_i, 0)};
    Pool pool = {scene.arena, 0, false};
    Grid grid = {0};
    Aabb boxes[ITEM_COUNT];
    uint32_t count = _i < 4 ? 1U << _i : ITEM_COUNT;
    ck_assert(grid_begin(&grid, &pool, count));
    for (uint32_t i = 0; i < count; i++) {
        boxes[i] = random_box(&scene);
        /* Some runs have no far boxes, so that the cells do not wrap around. */
        while (_i % 2 && vec2_extent(boxes[i].min) > 1000) boxes[i] = random_box(&scene);
        grid_add(&grid.entries.items[grid.entries.count++], i, f64x2_load(&boxes[i].min),
                 f64x2_load(&boxes[i].max));
    }
    ck_assert(grid_build(&grid, &pool));
    memset(&counting, 0, sizeof counting);
    counting.search.found = count_pairs;
    grid_find_pairs(&grid, 0, count / 3, &counting.search);
    grid_find_pairs(&grid, count / 3, count, &counting.search);
    for (uint32_t a = 0; a < count; a++) {
        for (uint32_t b = 0; b < count; b++) {
            int seen = counting.seen[a][b], meets = a != b && aabb_meets(boxes[a], boxes[b]);
            if (seen < meets || seen > (a != b)) ck_abort_msg("%u and %u: %d", a, b, seen);
        }
    }
    for (int round = 0; round < 50; round++) {
        Aabb box = random_box(&scene);
        memset(counting.seen[0], 0, sizeof counting.seen[0]);
        grid_search(&grid, box, INT_MAX, &counting.search);
        for (uint32_t b = 1; b < count; b++) {
            int seen = counting.seen[0][b];
            if (seen < aabb_meets(box, boxes[b]) || seen > 1) ck_abort_msg("%u: %d", b, seen);
        }
    }
    arena_destroy(scene.arena);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_hash_agrees_with_brute_force, 0, 2);
    tcase_add_test(tests, a_long_path_looks_only_at_what_is_near_it);
    tcase_add_test(tests, scattered_boxes_of_every_shape_need_few_grids);
    tcase_add_loop_test(tests, thin_and_tiny_boxes_do_not_crowd_a_cell, 0, 4);
    tcase_add_loop_test(tests, the_grid_finds_each_pair_once, 0, 24);
}
