#include "core/arena.h"
#include "core/arena_layout.h"
#include "core/poison.h"
#include "core/random.h"
#include "suite.h"

#include <string.h>

#define BLOCK_COUNT 300

typedef struct Block {
    unsigned char *bytes;
    size_t size;
    unsigned char fill;
} Block;

static bool holds_fill(const Block *block, size_t size) {
    for (size_t i = 0; i < size; i++) {
        if (block->bytes[i] != block->fill) return false;
    }
    return true;
}

/* Allocates, resizes and frees at random, checking that no block loses its bytes. */
static void churn(Arena *arena, Block *blocks, Random *random, int steps) {
    while (steps-- > 0) {
        if (steps % 16 == 0) ck_assert_pstr_eq(arena_validate(arena), NULL);
        Block *block = &blocks[random_up_to(random, BLOCK_COUNT - 1)];
        ck_assert(holds_fill(block, block->size));
        if (random_unit(random) < 0.3) {
            arena_free(arena, block->bytes);
            *block = (Block){0};
            continue;
        }
        size_t size = 1 + random_up_to(random, (uint64_t)8 << random_up_to(random, 13));
        block->bytes = arena_resize(arena, block->bytes, block->size, size);
        ck_assert(block->bytes && (uintptr_t)block->bytes % 16 == 0);
        ck_assert(holds_fill(block, size < block->size ? size : block->size));
        block->size = size;
        block->fill = (unsigned char)random_bits(random);
        memset(block->bytes, block->fill, size);
    }
}

START_TEST(blocks_keep_their_bytes_and_all_memory_comes_back) {
    Arena *arena = arena_create(64 * MEBIBYTE);
    Block blocks[BLOCK_COUNT] = {0};
    Random random = random_seeded(1, 0);
    churn(arena, blocks, &random, 10000);
    for (int i = 0; i < BLOCK_COUNT; i++) arena_free(arena, blocks[i].bytes);
    ck_assert_uint_eq(arena_used(arena), 0);
    ck_assert_ptr_nonnull(arena_alloc(arena, 63 * MEBIBYTE));
    arena_destroy(arena);
}
END_TEST

START_TEST(a_restored_arena_runs_on_identically) {
    Arena *arena = arena_create(64 * MEBIBYTE);
    Block first[BLOCK_COUNT] = {0}, second[BLOCK_COUNT];
    Random random = random_seeded(2, 0);
    churn(arena, first, &random, 2000);
    memcpy(second, first, sizeof first);
    Random same = random;
    ArenaSnapshot snapshot = {0};
    ck_assert(arena_snapshot(arena, &snapshot));

    churn(arena, first, &random, 2000);
    arena_restore(arena, &snapshot);
    churn(arena, second, &same, 2000);
    for (int i = 0; i < BLOCK_COUNT; i++) ck_assert_ptr_eq(first[i].bytes, second[i].bytes);
    arena_snapshot_free(&snapshot);
    arena_destroy(arena);
}
END_TEST

START_TEST(a_full_arena_refuses_to_grow_but_still_shrinks) {
    Arena *arena = arena_create(8 * MEBIBYTE);
    arena_set_limit(arena, MEBIBYTE);
    char *block = arena_alloc(arena, 100000);
    block[0] = 'x';
    ck_assert_ptr_null(arena_alloc(arena, SIZE_MAX));
    ck_assert_ptr_null(arena_resize(arena, block, 100000, 2 * MEBIBYTE));
    while (arena_alloc(arena, 1000)) continue;
    ck_assert_uint_eq(arena_used(arena), MEBIBYTE);
    ck_assert_ptr_null(arena_resize(arena, block, 100000, 200000));
    block = arena_resize(arena, block, 100000, 1);
    ck_assert_int_eq(block[0], 'x');
    arena_destroy(arena);
}
END_TEST

START_TEST(a_stamp_is_found_from_any_byte_of_its_block) {
    Arena *arena = arena_create(8 * MEBIBYTE);
    for (size_t size = 1; size < 100000; size += size / 3 + 1) {
        char *block = arena_alloc_stamped(arena, size, size * 7);
        memset(block, 0xff, size);
        ck_assert_uint_eq(*arena_stamp(arena, block), size * 7);
        ck_assert_uint_eq(*arena_stamp(arena, block + size - 1), size * 7);
    }
    ck_assert_ptr_null(arena_stamp(arena, &arena));
    arena_destroy(arena);
}
END_TEST

START_TEST(validation_finds_damage_to_each_record) {
    Arena *arena = arena_create(MEBIBYTE);
    void *small = arena_alloc(arena, 32);
    arena_alloc(arena, 32);
    arena_alloc(arena, 2 * PAGE_BYTES);
    arena_free(arena, small);
    Page *slab = &arena->pages[0], *run = &arena->pages[1];
    void *const fields[] = {&arena->top,
                            &arena->used,
                            &arena->lowest_free,
                            arena->bitmap,
                            &arena->open_slabs[class_of(slab->slot_size)],
                            &slab->previous,
                            &slab->next,
                            &slab->live,
                            &slab->fresh,
                            &slab->freed,
                            &run[0].count,
                            &run[1].first};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        ck_assert_pstr_eq(arena_validate(arena), NULL);
        *(unsigned char *)fields[i] ^= 4;
        ck_assert_msg(arena_validate(arena), "damage to field %zu went unnoticed", i);
        *(unsigned char *)fields[i] ^= 4;
    }
    arena_destroy(arena);
}
END_TEST

#if POISONING
START_TEST(the_sanitizer_sees_bounds_and_lifetimes_across_a_restore) {
    Arena *arena = arena_create(MEBIBYTE);
    char *kept = arena_alloc(arena, 32);
    ArenaSnapshot snapshot = {0};
    ck_assert(arena_snapshot(arena, &snapshot));
    char *later = arena_alloc(arena, 32);
    arena_free(arena, kept);
    ck_assert(__asan_address_is_poisoned(kept));

    arena_restore(arena, &snapshot);
    ck_assert_ptr_null(__asan_region_is_poisoned(kept, 32));
    ck_assert(__asan_address_is_poisoned(kept + 32));
    ck_assert(__asan_address_is_poisoned(later));
    arena_snapshot_free(&snapshot);
    arena_destroy(arena);
}
END_TEST
#endif

void add_tests(TCase *tests) {
    tcase_add_test(tests, blocks_keep_their_bytes_and_all_memory_comes_back);
    tcase_add_test(tests, a_restored_arena_runs_on_identically);
    tcase_add_test(tests, a_full_arena_refuses_to_grow_but_still_shrinks);
    tcase_add_test(tests, a_stamp_is_found_from_any_byte_of_its_block);
    tcase_add_test(tests, validation_finds_damage_to_each_record);
#if POISONING
    tcase_add_test(tests, the_sanitizer_sees_bounds_and_lifetimes_across_a_restore);
#endif
}
