/* Input events as the lines of a replay. Private to src/timeline. */
#pragma once

#include "timeline/input_log.h"
#include "timeline/words.h"

/* INPUT_KIND_COUNT if `verb` is none. Each verb is offered to `suggestion`. */
InputKind verbs_find(const char *verb, Suggestion *suggestion);

/* Reads what follows the verb, and logs it. */
bool verbs_read(InputKind kind, Words *words, InputLog *log, int64_t tick, Error *error);

/* Writes a whole line. */
void verbs_write(FILE *file, const LoggedEvent *logged);
