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

/* Parses what follows the word "label", in a line with or without a tick. */
bool event_syntax_read_label(Lexer *lexer, InputEvent *event, Error *error);

/* Writes the line of the log's event at `index`, from its tick to its newline. The pieces of a long
 * text make one line, which is written for the first of them. False if malloc fails. */
bool event_syntax_write(FILE *file, const InputLog *log, size_t index);
