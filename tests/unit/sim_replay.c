#include "core/random.h"
#include "sim/replay/replay.h"
#include "suite.h"

#include <stdlib.h>
#include <string.h>

static const char sample[] =
    "version 1\nruntime 0.1.0\nseed -4\ntime 1700000000\nargument \"a b\"\n"
    "source \"main.lua\" 0123456789abcdef\nsave \"best\" \"12\\n\\x00\\\"\"\nsave \"none\"\n"
    "1 press pad_a 2\n1 mouse 1.5 -2\n2 wheel 0 1\n3 stick right -1 0.5 4\n3 trigger left 1\n"
    "4 plug 3\n5 unplug 3\n6 compose \"ni\"\n7 text 你好，这是一句比一个事件更长的话 # a comment\n"
    "label w \"Z\"\nsaves \"a\" \"b\"\n8 repeat w\n8 touch 10 1 2\n9 lift 10\n9 label q \"Й\"\n"
    "10 clipboard \"x\"\n11 blur\n12 close\n"
    "60 check fedcba9876543210\nedited 61\n70 release w\n80 end\n";

static size_t below(Random *random, size_t limit) {
    return (size_t)(random_up_to(random, limit - 1));
}

static size_t mutate(Random *random, char *text) {
    size_t size = sizeof sample - 1;
    memcpy(text, sample, size);
    for (size_t changes = 1 + below(random, 3); changes > 0; changes--) {
        size_t at = below(random, size), from = below(random, size), kind = below(random, 8);
        if (kind < 3) text[at] = (char)random_bits(random);
        if (kind >= 3 && kind < 7)
            memmove(text + at, text + from, below(random, 9) % (size - (at > from ? at : from)));
        if (kind == 7) size = at + 1;
    }
    return size;
}

START_TEST(a_mutated_replay_is_refused_by_line_or_can_be_played) {
    Random random = random_seeded(1, 0);
    int refused = 0;
    for (int round = 0; round < 20000; round++) {
        char mutant[sizeof sample];
        size_t size = mutate(&random, mutant);
        char *exact = malloc(size); /* So that a read past the end is seen. */
        memcpy(exact, mutant, size);
        Replay replay;
        Error error;
        if (replay_parse(&replay, "name", exact, size, &error)) {
            Input input = {0};
            for (size_t i = 0; i < replay.log.count; i++) {
                input_log_play(&replay.log, replay.log.events[i].tick, &input);
                if (!(vec2_length(input_direction(&input, ANY_PLAYER, 0.2)) <= 1 + 1e-12))
                    ck_abort();
            }
        } else {
            refused++;
            if (strncmp(error.message, "name:", 5) != 0) ck_abort_msg("%s", error.message);
        }
        replay_free(&replay);
        free(exact);
    }
    ck_assert(refused > 5000 && refused < 19000);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_mutated_replay_is_refused_by_line_or_can_be_played);
}
