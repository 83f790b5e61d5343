/* Text as people save and type it: encodings, lines, numbers and misspelt names. */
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

/* The same as hash_fnv1a in core/hash.h. */
uint64_t bytes_hash(const char *data, size_t size);

/* Whether two strings are equal but for the case of ASCII letters. */
bool text_equal_ignoring_case(const char *a, const char *b);

/* Drops a byte order mark, and turns UTF-16 into UTF-8. Other bytes stay as they are. */
bool text_decode(Bytes *text, Error *error);

/* Reads the character at `*cursor`, which is before `end`, and steps past it. A byte that is not
 * UTF-8 reads as UTF8_INVALID. */
uint32_t utf8_next(const char **cursor, const char *end);

/* The number of the first line that is not UTF-8, or 0. */
int text_first_invalid_line(const char *text, size_t size);

/* The line at `*cursor` ends at the result; the cursor steps past its LF, CRLF or CR. */
const char *text_take_line(const char **cursor, const char *end);

/* The start of line `number`, counted from 1, and its length. NULL if there is none. */
const char *text_find_line(const char *text, size_t size, int number, size_t *length);

/* True if all of `text` is a decimal whole number, or a number within NUMBER_LIMIT. */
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
