/* Byte buffers, and helpers for text that users write: encodings, lines, numbers, and suggestions
 * for misspelt names. */
#pragma once

#include "core/error.h"

#include <stddef.h>
#include <stdint.h>

#define UTF8_INVALID 0xfffd

/* Bytes from malloc, followed by a zero that `size` does not count. */
typedef struct Bytes {
    char *data;
    size_t size;
} Bytes;

void bytes_free(Bytes *bytes);

/* Its `data` is NULL if malloc fails. */
Bytes bytes_copy(const char *data, size_t size);

/* Appends `size` bytes. False, with `bytes` unchanged, if malloc fails. */
bool bytes_append(Bytes *bytes, const char *data, size_t size);

/* Whether two strings are equal but for the case of ASCII letters. */
bool text_equal_ignoring_case(const char *a, const char *b);

/* Converts the contents of a text file in place: UTF-16 becomes UTF-8, and a byte order mark is
 * dropped. Anything else stays as it is. Fails if the text starts as UTF-16 but is not valid. */
bool text_decode(Bytes *text, Error *error);

/* Reads the character at `*cursor`, which is before `end`, and steps past it. A byte that is not
 * UTF-8 reads as UTF8_INVALID. */
uint32_t utf8_next(const char **cursor, const char *end);

/* The number of the first line that is not UTF-8, or 0. */
int text_first_invalid_line(const char *text, size_t size);

/* Returns the end of the line that starts at `*cursor`, and moves the cursor past its LF, CRLF or
 * CR. */
const char *text_take_line(const char **cursor, const char *end);

/* The start of line `number`, counted from 1, and its length. NULL if there is none. */
const char *text_find_line(const char *text, size_t size, int number, size_t *length);

/* Each returns true only if all of `text` is a number: a decimal integer for the first, and any
 * number within NUMBER_LIMIT for the second. */
bool text_to_integer(const char *text, int64_t *value);
bool text_to_number(const char *text, double *value);

/* Finds the real name that a wrong one most likely meant. Set `wrong`, leave the rest zero, and
 * offer each real name; `best` stays NULL if none is near. */
typedef struct Suggestion {
    const char *wrong, *best;
    int cost;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *name);

/* Fills `error` with "unknown KIND 'wrong' (did you mean 'best'?)". Returns false. */
bool suggestion_explain(const Suggestion *suggestion, const char *kind, Error *error);
