#include "assets/file.h"
#include "os/process.h"
#include "sim/game.h"
#include "suite.h"

#include <string.h>

static Game game;

static void start(const char *source) {
    char path[64];
    Error error;
    snprintf(path, sizeof path, "rumble-%d.lua", process_id());
    ck_assert(file_replace(path, &(Bytes){(char *)source, strlen(source)}, 1, false, &error));
    ck_assert(game_open(&game, &(GameOptions){.path = path, .headless = true}, &error));
    Outcome outcome = game_start(&game, EFFECTS_LIVE);
    file_remove(path);
    ck_assert_int_eq(outcome, OUTCOME_DONE);
}

START_TEST(rumble_goes_to_the_players_pad_and_not_in_a_rewind) {
    start("rt.input.use_pad(1, 2) function rt.update() rt.input.rumble(1.5, 0.25, 2) end");
    const Rumble *rumbles = game.host.rumbles;
    ck_assert_int_eq(game_tick(&game, EFFECTS_MUTED), OUTCOME_DONE);
    ck_assert(!rumbles[0].wanted);
    ck_assert_int_eq(game_tick(&game, EFFECTS_LIVE), OUTCOME_DONE);
    ck_assert(rumbles[0].wanted && rumbles[0].strength == 1 && rumbles[0].seconds == 0.25);
    ck_assert(!rumbles[1].wanted);
    game_close(&game);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, rumble_goes_to_the_players_pad_and_not_in_a_rewind);
}
