/* Splits one line of a replay into words and strings, and quotes strings for writing. A `#` outside
 * quotes starts a comment. Errors give only the cause. Private to src/sim/replay. */
#pragma once

#include "core/text.h"

#include <stdio.h>

/* The part of a line that is still to be read. Outside quotes it must be UTF-8. */
typedef struct Lexer {
    const char *at, *end;
} Lexer;

typedef struct Token {
    char text[64]; /* In lower case; empty if the line has no more words. */
} Token;

bool lexer_next_token(Lexer *lexer, Token *token, Error *error);

/* Skips blanks, and returns whether anything but a comment follows. */
bool lexer_has_more(Lexer *lexer);

/* Fails if the line has another word. */
bool lexer_expect_end(Lexer *lexer, Error *error);

/* Reads a string in double quotes or, without quotes, the rest of the line up to any comment. The
 * caller frees `string`. */
bool lexer_read_string(Lexer *lexer, Bytes *string, Error *error);

/* Returns a space and then `text` in quotes, escaped so that lexer_read_string reads the same
 * bytes. The caller frees the result, whose `data` is NULL if malloc fails. */
Bytes lexer_quote_string(const char *text, size_t size);
