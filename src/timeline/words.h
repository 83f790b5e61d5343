/* The words and quoted strings of a replay's lines. Private to src/timeline. */
#pragma once

#include "base/text.h"

#include <stdio.h>

/* The rest of a line, which is UTF-8 outside its quotes. */
typedef struct Words {
    const char *at, *end;
} Words;

typedef struct Word {
    char text[64]; /* In lower case; empty at the line's end or its comment. */
} Word;

bool words_next(Words *words, Word *word, Error *error);
bool words_remain(Words *words);

/* An error if any remain. */
bool words_finish(Words *words, Error *error);

/* A string in double quotes, or else all that is before the comment. The caller frees `string`. */
bool words_string(Words *words, Bytes *string, Error *error);

/* Writes a space and a string, so that words_string reads the same bytes. */
void words_put_string(FILE *file, const char *text, size_t size);
