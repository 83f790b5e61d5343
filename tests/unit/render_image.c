/* Images in the asset cache: its budget, what it keeps, and decoding again after an eviction. */
#include "assets/watcher.h"
#include "core/assert.h"
#include "render/image.h"
#include "suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { SIDE = 16, COUNT = 40, IMAGE_BYTES = SIDE * SIDE * 4, BUDGET = 10 * IMAGE_BYTES };

static char directory[] = "/tmp/runtime-images-XXXXXX";
static Folder folder;
static Assets assets;
static Error error;

static const char *path_of(const char *name) {
    static char path[100];
    snprintf(path, sizeof path, "%s/%s", directory, name);
    return path;
}

static const char *name_of(int number) {
    static char name[20];
    snprintf(name, sizeof name, "%d.png", number);
    return name;
}

static void write_text(const char *name, const char *text, size_t size) {
    FILE *file = fopen(path_of(name), "wb");
    ck_assert_uint_eq(fwrite(text, 1, size, file), size);
    ck_assert_int_eq(fclose(file), 0);
}

static void write_image(int number, int red, int side) {
    Color pixels[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) pixels[i] = (Color){(uint8_t)red, 0, 0, 255};
    ck_assert(image_write_png(path_of(name_of(number)), pixels, side, side, &error));
}

/* Image number N has the id N and a red of N. */
static void set_up(void) {
    memset(directory + sizeof directory - 7, 'X', 6);
    ck_assert_ptr_nonnull(mkdtemp(directory));
    write_text("main.lua", "\n", 1);
    ck_assert(folder_open(&folder, directory, &error));
    assets = (Assets){.folder = &folder, .cache_budget = BUDGET};
    for (int i = 1; i <= COUNT; i++) {
        write_image(i, i, SIDE);
        ck_assert_uint_eq(assets_load(&assets, &image_asset, name_of(i), 0, &error), i);
    }
}

static void tear_down(void) {
    assets_free(&assets);
    folder_close(&folder);
    for (int i = 0; i <= COUNT; i++) remove(path_of(name_of(i)));
    remove(path_of("main.lua"));
    remove(directory);
}

/* As a renderer would. Returns the image's red, or -1. */
static int draw(AssetId id) {
    assets_use(&assets, id);
    const Color *pixels = image_pixels(&assets, id);
    return pixels ? pixels[0].r : -1;
}

static int count_resident(void) {
    int count = 0;
    for (AssetId id = 1; id <= assets.count; id++) count += assets_at(&assets, id)->cached != NULL;
    return count;
}

static void show_in_turn(AssetId first) {
    for (AssetId id = first; id <= COUNT; id++) {
        assets_begin_frame(&assets);
        ck_assert_int_eq(draw(id), id);
        ck_assert_uint_le(assets.cache_size, BUDGET);
    }
}

START_TEST(showing_images_in_turn_stays_within_the_budget_and_changes_no_id_or_version) {
    ck_assert_int_le(count_resident(), 10);
    show_in_turn(1);
    ck_assert_int_le(count_resident(), 5); /* Each has a texture too. */
    ck_assert(assets_at(&assets, 1)->evicted);
    ck_assert(!assets_at(&assets, COUNT - 2)->evicted);
    ck_assert_int_eq(image_of(&assets, 1)->width, SIDE);
    ck_assert_uint_eq(assets_load(&assets, &image_asset, "./1.png", 0, &error), 1);
    ck_assert_uint_eq(assets_at(&assets, 1)->version, 1);
}
END_TEST

START_TEST(a_scene_larger_than_the_budget_is_decoded_once_and_released_when_it_ends) {
    uint64_t evictions = 0;
    for (int frame = 0; frame < 3; frame++) {
        evictions = assets.evictions;
        assets_begin_frame(&assets);
        for (AssetId id = 1; id <= COUNT; id++) ck_assert_int_eq(draw(id), id);
    }
    ck_assert_uint_eq(assets.evictions, evictions);
    assets_begin_frame(&assets);
    assets_begin_frame(&assets);
    ck_assert_uint_le(assets.cache_size, BUDGET);
}
END_TEST

START_TEST(an_evicted_image_follows_its_file) {
    write_image(1, 200, SIDE / 2);
    assets_refresh(&assets);
    show_in_turn(2);
    ck_assert_uint_eq(assets_at(&assets, 1)->version, 2);
    ck_assert_int_eq(image_of(&assets, 1)->width, SIDE / 2);
    ck_assert_int_eq(draw(1), 200);
}
END_TEST

START_TEST(the_last_good_version_of_a_broken_file_is_never_evicted) {
    draw(1);
    write_text(name_of(1), "\x89PNG", 4);
    assets_refresh(&assets);
    show_in_turn(2);
    ck_assert_int_eq(draw(1), 1);
}
END_TEST

START_TEST(an_evicted_image_that_is_being_saved_comes_back_when_it_is_whole) {
    write_text(name_of(1), "", 0);
    write_image(2, 2, SIDE / 2);
    ck_assert_int_eq(draw(1), -1);
    ck_assert_int_eq(draw(2), -1);
    write_image(1, 1, SIDE);
    assets_refresh(&assets);
    ck_assert_int_eq(draw(1), 1);
    ck_assert_int_eq(draw(2), 2);
}
END_TEST

static FolderListener *watchers_listener;
static int reads;

static void count_read(void *context, const char *name, const Bytes *content) {
    reads++;
    watchers_listener(context, name, content);
}

static void await_save(Watcher *watcher) {
    while (watcher_poll(watcher, &error) != WATCH_SAVED) watcher_wait(watcher, 0.05);
    reads = 0;
    assets_refresh(&assets);
}

START_TEST(a_save_reads_only_the_assets_that_it_touched) {
    Watcher *watcher = watcher_create(&folder);
    watchers_listener = folder.listener;
    folder.listener = count_read;
    assets_refresh(&assets); /* The watcher now knows every image. */
    Bytes source;
    ck_assert_int_eq(folder_read(&folder, "main.lua", &source, &error), READ_OK);
    bytes_free(&source);

    write_image(7, 99, SIDE);
    await_save(watcher);
    ck_assert_int_eq(reads, 2); /* To compare it, and to decode it. */
    ck_assert_int_eq(draw(7), 99);
    write_text("main.lua", "x = 1\n", 6);
    await_save(watcher);
    ck_assert_int_eq(reads, 0);
    watcher_destroy(watcher);
}
END_TEST

START_TEST(a_lack_of_memory_is_not_blamed_on_the_file) {
    static const char huge[] = "qoif\0\0\x20\0\0\0\x20\0\4\0\0\0\0\0\0\0\0\1";
    write_text(name_of(0), huge, sizeof huge - 1);
    struct rlimit limit = {128 << 20, 128 << 20};
    ck_assert_int_eq(setrlimit(RLIMIT_DATA, &limit), 0);
    ck_assert_int_eq(getrlimit(RLIMIT_DATA, &limit), 0);
    if (limit.rlim_cur == RLIM_INFINITY) return; /* qemu accepts the limit, but does not set it. */
    ck_assert_uint_eq(assets_load(&assets, &image_asset, name_of(0), 0, &error), 0);
    ck_assert_str_eq(error.message, "0.png: out of memory (its 8192 by 8192 pixels need 256 MiB)");
    ck_assert_int_eq(count_resident(), 0); /* It tried to make room. */
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests,
                   showing_images_in_turn_stays_within_the_budget_and_changes_no_id_or_version);
    tcase_add_test(tests, a_scene_larger_than_the_budget_is_decoded_once_and_released_when_it_ends);
    tcase_add_test(tests, an_evicted_image_follows_its_file);
    tcase_add_test(tests, the_last_good_version_of_a_broken_file_is_never_evicted);
    tcase_add_test(tests, an_evicted_image_that_is_being_saved_comes_back_when_it_is_whole);
    tcase_add_test(tests, a_save_reads_only_the_assets_that_it_touched);
    /* The sanitizers cannot run under a limit on memory. */
    if (!ASSERTIONS_ON) tcase_add_test(tests, a_lack_of_memory_is_not_blamed_on_the_file);
}
