#include "os/memory.h"
#include "suite.h"

#include <string.h>

START_TEST(discarding_spares_the_bytes_on_either_side) {
    size_t page = memory_page_size(), size = 8 * page;
    unsigned char *bytes = memory_reserve(size);
    ck_assert(bytes && memory_commit(bytes, size));
    ck_assert_int_eq(bytes[size - 1], 0);
    const size_t ranges[][2] = {{1, 10}, {page - 1, 2}, {page + 1, 3 * page}, {page, page + 1}};
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++) {
        size_t start = ranges[i][0], end = start + ranges[i][1];
        memset(bytes, 7, size);
        memory_discard(bytes + start, end - start);
        ck_assert_int_eq(bytes[start - 1], 7);
        ck_assert_int_eq(bytes[end], 7);
    }
    memory_release(bytes, size);
}
END_TEST

START_TEST(an_impossible_reservation_fails) {
    ck_assert_ptr_null(memory_reserve((size_t)-1 / 2));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, discarding_spares_the_bytes_on_either_side);
    tcase_add_test(tests, an_impossible_reservation_fails);
}
