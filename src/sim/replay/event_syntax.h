/* Reads and writes the lines of a replay that hold input events, such as "13 press w". The word
 * after the tick is the line's verb. Private to src/sim/replay. */
#pragma once

#include "sim/input_log.h"
#include "sim/replay/lexer.h"

/* The kind of event that `verb` names. If it names none, returns INPUT_KIND_COUNT, having offered
 * every verb to `suggestion`. */
InputKind event_syntax_find(const char *verb, Suggestion *suggestion);

/* Parses the rest of the line after its verb, and adds the event to `log`. */
bool event_syntax_read(InputKind kind, Lexer *lexer, InputLog *log, int64_t tick, Error *error);

/* Writes a whole line, from its tick to its newline. */
void event_syntax_write(FILE *file, const LoggedEvent *logged);
