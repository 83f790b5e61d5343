/* tests/ports/windows_pack_test.lua has the real player read by objdump and by Wine. These tests
 * need no toolchain, and use an executable of four small sections. */
#include "assets/pe_resources.h"
#include "core/random.h"
#include "suite.h"

#include <stdlib.h>
#include <string.h>

enum { HEADER = 128, SECTIONS = HEADER + 264, PAGE = 4096, BLOCK = 512, FIRST_BLOCK = 1024 };
enum { CODE, RESOURCES, RELOCATIONS, DEBUGGING, SECTION_COUNT };

static size_t number(const char *at, int size) {
    return size ? (unsigned char)*at | number(at + 1, size - 1) << 8 : 0;
}

static char *section(const Bytes *file, size_t index) {
    return file->data + SECTIONS + 40 * index;
}

static Bytes small_executable(void) {
    Bytes file = {calloc(FIRST_BLOCK + SECTION_COUNT * BLOCK, 1), FIRST_BLOCK};
    char *header = file.data + HEADER;
    pe_put(file.data, 2, 'M' | 'Z' << 8);
    pe_put(file.data + 60, 4, HEADER);
    pe_put(header, 2, 'P' | 'E' << 8);
    pe_put(header + 6, 2, SECTION_COUNT);
    pe_put(header + 20, 2, 240);
    pe_put(header + 24, 2, 0x20b);
    pe_put(header + 56, 4, PAGE);
    pe_put(header + 60, 4, BLOCK);
    pe_put(header + 152, 4, (size_t)PAGE * (RESOURCES + 1));
    pe_put(header + 168, 4, 1234); /* A signature. */
    pe_put(header + 176, 4, (size_t)PAGE * (RELOCATIONS + 1));
    for (size_t i = 0; i < SECTION_COUNT; i++, file.size += BLOCK) {
        pe_put(section(&file, i) + 8, 4, 100);
        pe_put(section(&file, i) + 12, 4, PAGE * (i + 1));
        pe_put(section(&file, i) + 16, 4, BLOCK);
        pe_put(section(&file, i) + 20, 4, file.size);
        pe_put(section(&file, i) + 36, 4, i >= RELOCATIONS ? 0x02000000 : 0);
        if (i != RESOURCES) memset(file.data + file.size, 'a' + (int)i, 100);
    }
    return file;
}

static char large[5000] = "large";
static const PeResource resources[] = {
    {PE_ICON, 1, {"one", 3}}, {PE_ICON, 2, {large, sizeof large}}, {PE_MANIFEST, 7, {"<a/>", 4}}};

START_TEST(resources_that_outgrow_their_section_move_the_relocations) {
    Bytes file = small_executable();
    Error error;
    ck_assert(pe_replace_resources(&file, resources, 3, &error));
    PeResource found;
    ck_assert(pe_find_resource(&file, PE_MANIFEST, &found));
    ck_assert_int_eq(found.id, 7);
    ck_assert_uint_eq(found.content.size, 4);
    ck_assert_mem_eq(found.content.data, "<a/>", 4);
    ck_assert(!pe_find_resource(&file, PE_VERSION, &found));

    const char *header = file.data + HEADER, *moved = section(&file, RELOCATIONS);
    size_t start = number(moved + 20, 4);
    ck_assert_uint_eq(number(header + 6, 2), 3);
    ck_assert_uint_eq(number(moved + 12, 4), 0x4000);
    ck_assert_uint_eq(number(header + 176, 4), 0x4000);
    ck_assert_uint_eq(number(header + 80, 4), 0x5000);
    ck_assert_uint_eq(number(header + 168, 4), 0);
    ck_assert_uint_eq(start % BLOCK, 0);
    ck_assert_uint_eq(start + BLOCK, file.size);
    ck_assert_uint_eq(strspn(file.data + start, "c"), 100);
    ck_assert_uint_eq(strspn(file.data + FIRST_BLOCK, "a"), 100);
    bytes_free(&file);
}
END_TEST

START_TEST(a_section_that_is_needed_after_the_resources_is_refused) {
    Bytes file = small_executable();
    pe_put(section(&file, DEBUGGING) + 36, 4, 0);
    Error error;
    ck_assert(!pe_replace_resources(&file, resources, 3, &error));
    ck_assert_str_eq(error.message, "it is damaged, or has been altered");
    bytes_free(&file);
}
END_TEST

/* The sanitizers see any read or write outside the file. */
START_TEST(a_damaged_executable_is_refused_or_rewritten) {
    Random random = random_seeded(1, 0);
    int refused = 0, rounds = 3000;
    for (int round = 0; round < rounds; round++) {
        Bytes whole = small_executable();
        Error error;
        ck_assert(pe_replace_resources(&whole, resources, 3, &error));
        size_t size = round % 8 ? whole.size : 1 + random_up_to(&random, whole.size - 1);
        Bytes file = bytes_copy(whole.data, size);
        for (int i = 0; i < 20; i++)
            file.data[random_up_to(&random, 1700) % size] = (char)random_bits(&random);
        PeResource found;
        if (pe_find_resource(&file, PE_MANIFEST, &found))
            ck_assert(found.content.data + found.content.size <= file.data + file.size);
        refused += !pe_replace_resources(&file, resources, 3, &error);
        bytes_free(&file);
        bytes_free(&whole);
    }
    ck_assert(refused > rounds / 8 && refused < rounds);
}
END_TEST

START_TEST(an_icon_is_stored_from_the_bottom_with_a_mask) {
    const Color pixels[] = {{1, 2, 3, 4}, {0}, {5, 6, 7, 255}, {8, 9, 10, 255}};
    Bytes icon = pe_make_icon(pixels, 2);
    static const char rows[] = "\7\6\5\377\12\11\10\377\3\2\1\4\0\0\0\0"
                               "\0\0\0\0\100\0\0\0";
    ck_assert_uint_eq(icon.size, 40 + sizeof rows - 1);
    ck_assert_mem_eq(icon.data + 40, rows, sizeof rows - 1);
    bytes_free(&icon);
}
END_TEST

START_TEST(a_title_is_stored_as_utf16) {
    Bytes version = pe_make_version("é😀\xff");
    static const char title[] = "\xe9\0\x3d\xd8\0\xde\xfd\xff\0";
    ck_assert_uint_eq(number(version.data, 2), version.size);
    int copies = 0;
    for (size_t at = 0; at + sizeof title <= version.size; at += 4)
        copies += memcmp(version.data + at, title, sizeof title) == 0;
    ck_assert_int_eq(copies, 2);
    bytes_free(&version);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, resources_that_outgrow_their_section_move_the_relocations);
    tcase_add_test(tests, a_section_that_is_needed_after_the_resources_is_refused);
    tcase_add_test(tests, a_damaged_executable_is_refused_or_rewritten);
    tcase_add_test(tests, an_icon_is_stored_from_the_bottom_with_a_mask);
    tcase_add_test(tests, a_title_is_stored_as_utf16);
}
