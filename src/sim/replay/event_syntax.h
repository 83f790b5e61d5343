/* Input events as the lines of a replay. Private to src/sim/replay. */
#pragma once

#include "sim/input_log.h"
#include "sim/replay/lexer.h"

/* INPUT_KIND_COUNT if `verb` is none. Each verb is offered to `suggestion`. */
InputKind event_syntax_find(const char *verb, Suggestion *suggestion);

/* Reads what follows the verb, and logs it. */
bool event_syntax_read(InputKind kind, Lexer *lexer, InputLog *log, int64_t tick, Error *error);

/* Writes a whole line. */
void event_syntax_write(FILE *file, const LoggedEvent *logged);
