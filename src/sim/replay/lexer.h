/* The words and quoted strings of a replay's lines. Private to src/sim/replay. */
#pragma once

#include "core/text.h"

#include <stdio.h>

/* The rest of a line, which is UTF-8 outside its quotes. */
typedef struct Lexer {
    const char *at, *end;
} Lexer;

typedef struct Word {
    char text[64]; /* In lower case; empty at the line's end or its comment. */
} Word;

bool lexer_next_word(Lexer *lexer, Word *word, Error *error);
bool lexer_has_more(Lexer *lexer);

/* An error if any remain. */
bool lexer_expect_end(Lexer *lexer, Error *error);

/* A string in double quotes, or else all that is before the comment. The caller frees `string`. */
bool lexer_read_string(Lexer *lexer, Bytes *string, Error *error);

/* Returns a space and then `text` in quotes, escaped so that lexer_read_string reads the same
 * bytes. The caller frees the result, whose `data` is NULL if malloc fails. */
Bytes lexer_quote_string(const char *text, size_t size);

/* Writes what lexer_quote_string would return, for a string of less than EVENT_TEXT_SIZE bytes. */
void lexer_write_string(FILE *file, const char *text, size_t size);
