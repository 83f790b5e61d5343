#include "sim/notices.h"

#include "os/clock.h"

#include <stdio.h>
#include <string.h>

#define NOTICE_SECONDS 3
#define WARNING_SECONDS 12

void notices_fail(Notices *notices, const Game *game, Trouble trouble) {
    game_print_failure(game);
    notices->failure = game->host.script.failure;
    notices->trouble = trouble;
    notices->offers_redo = false;
    notices->report_until = 0;
}

void notices_offer_redo(Notices *notices) {
    fprintf(stderr, "%s\n", REDO_OFFER);
    notices->offers_redo = true;
}

void notices_say(Notices *notices, const char *text, bool is_warning) {
    fflush(stdout);
    fprintf(stderr, "%s\n", text);
    snprintf(notices->report.text, sizeof notices->report.text, "%s", text);
    notices->is_warning = is_warning;
    notices->report_until =
        clock_now() + (is_warning || strchr(text, '\n') ? WARNING_SECONDS : NOTICE_SECONDS);
}
