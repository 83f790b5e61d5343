#include "core/random.h"
#include "sim/input_log.h"
#include "sim/pacer.h"
#include "suite.h"

START_TEST(a_tap_between_ticks_is_one_press_however_many_ticks_a_frame_runs) {
    /* At 60 ticks a second, these frames run 0, 1, 3, 0, 0 and 1 ticks. */
    static const double frames[] = {0.005, 0.017, 0.05, 0.001, 0.001, 0.017};
    static const int expected_ticks[] = {0, 1, 3, 0, 0, 1};
    uint8_t key = (uint8_t)key_find("space");
    InputLog log = {0};
    Input input = {0};
    Pacer pacer = {0};
    int64_t tick = 0;
    int presses = 0, releases = 0;
    for (int frame = 0; frame < 6; frame++) {
        if (frame == _i) {
            ck_assert(input_log_add(&log, tick + 1, (InputEvent){INPUT_PRESS, .key = key}));
            ck_assert(input_log_add(&log, tick + 1, (InputEvent){INPUT_RELEASE, .key = key}));
        }
        int ticks = pacer_advance(&pacer, frames[frame], 60);
        ck_assert_int_eq(ticks, expected_ticks[frame]);
        while (ticks-- > 0) {
            input_log_play(&log, ++tick, &input);
            presses += (input_key(&input, key, ANY_PLAYER) & KEY_PRESSED) != 0;
            releases += (input_key(&input, key, ANY_PLAYER) & KEY_RELEASED) != 0;
        }
    }
    ck_assert_int_eq(presses, 1);
    ck_assert_int_eq(releases, 1);
    input_log_free(&log);
}
END_TEST

START_TEST(a_stall_counts_as_a_tenth_of_a_second) {
    Pacer pacer = {0};
    ck_assert_int_eq(pacer_advance(&pacer, 5, 60), 6);
    ck_assert_int_eq(pacer_advance(&pacer, 0, 60), 0);
}
END_TEST

START_TEST(ticks_keep_to_real_time_at_any_frame_rate) {
    static const int rates[] = {30, 59, 144, 1000};
    Pacer pacer = {0};
    int ticks = 0;
    for (int frame = 0; frame < 10 * rates[_i]; frame++) {
        ticks += pacer_advance(&pacer, 1.0 / rates[_i], 60);
        ck_assert(pacer.owed >= 0 && pacer.owed < 1);
    }
    ck_assert_double_eq_tol(ticks + pacer.owed, 600, 1e-6);
}
END_TEST

/* Runs 70 seconds of frames, each up to 1 ms early or late. Returns how many frames of the last 60
 * seconds broke the even pattern of ticks. */
static int uneven_frames(double true_rate, double reported_rate) {
    Random random = random_seeded(5, 0);
    Pacer pacer = {.display_rate = reported_rate};
    int frames_per_tick = (int)fmax(round(true_rate / 60), 1), uneven = 0, since_tick = 0;
    int ticks_per_frame = (int)fmax(round(60 / true_rate), 1);
    double last = 0;
    for (int frame = 1; frame < 70 * true_rate; frame++) {
        double now = frame / true_rate + ((double)random_up_to(&random, 2000) - 1000) * 1e-6;
        int ticks = pacer_advance(&pacer, now - last, 60);
        ck_assert(pacer.owed >= 0 && pacer.owed < 1);
        last = now;
        since_tick++;
        uneven += now > 10 && ticks != (since_tick == frames_per_tick ? ticks_per_frame : 0);
        if (ticks) since_tick = 0;
    }
    return uneven;
}

START_TEST(ticks_snap_to_a_display_of_nearly_their_rate) {
    static const double rates[] = {59.95, 60.1, 119.88, 29.97};
    ck_assert_int_gt(uneven_frames(rates[_i], 0), 3);
    ck_assert_int_eq(uneven_frames(rates[_i], floor(rates[_i])), 0);
}
END_TEST

START_TEST(snapping_never_changes_the_speed_by_more_than_half_a_percent) {
    Pacer pacer = {.display_rate = 60};
    int ticks = 0;
    for (int frame = 0; frame < 100 * 57; frame++) ticks += pacer_advance(&pacer, 1.0 / 57, 60);
    ck_assert_double_eq_tol(ticks, 6000, 30);
}
END_TEST

START_TEST(the_log_keeps_only_the_last_of_a_run_of_mouse_moves) {
    InputLog log = {0};
    for (int i = 0; i <= 1000; i++)
        input_log_add(&log, 1, (InputEvent){INPUT_MOUSE, .position = {i, 2}});
    ck_assert_uint_eq(log.count, 1);
    Input input = {0};
    input_log_play(&log, 1, &input);
    ck_assert_double_eq(input.mouse.x, 1000);
    input_log_free(&log);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, ticks_snap_to_a_display_of_nearly_their_rate, 0, 4);
    tcase_add_test(tests, snapping_never_changes_the_speed_by_more_than_half_a_percent);
    tcase_add_loop_test(tests, a_tap_between_ticks_is_one_press_however_many_ticks_a_frame_runs, 0,
                        6);
    tcase_add_test(tests, a_stall_counts_as_a_tenth_of_a_second);
    tcase_add_loop_test(tests, ticks_keep_to_real_time_at_any_frame_rate, 0, 4);
    tcase_add_test(tests, the_log_keeps_only_the_last_of_a_run_of_mouse_moves);
}
