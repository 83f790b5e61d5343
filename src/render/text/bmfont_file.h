/* Reads AngelCode's BMFont descriptions (.fnt), in their text, XML and binary forms. One says where
 * each glyph lies in a few images, which are called pages. All measures are pixels. */
#pragma once

#include "core/text.h"

#define BMFONT_MOST_PAGES 256

typedef struct BmChar {
    int32_t code;
    int x, y, width, height; /* In its page. */
    int x_offset, y_offset;  /* Of the picture, from the pen and from the top of the line. */
    int advance, page;
    int channel; /* 1, 2, 4 or 8 if only blue, green, red or alpha holds it. */
    int order;   /* In the file. */
} BmChar;

typedef struct BmKerning {
    int32_t first, second; /* Characters. */
    int amount, order;
} BmKerning;

typedef struct BmFontFile {
    char face[64]; /* The family of the font that it was made from; it may be empty. */
    int size, line_height;
    int base;                       /* From the top of the line to the baseline. */
    bool packed;                    /* Each channel of a page holds different glyphs. */
    char *pages[BMFONT_MOST_PAGES]; /* File names, from the description's folder. */
    BmChar *chars;
    BmKerning *kernings;
    size_t char_count, kerning_count;
} BmFontFile;

/* May overwrite `file`. Call bmfont_file_free either way. An error gives the cause alone. */
bool bmfont_file_read(Bytes *file, BmFontFile *font, Error *error);
void bmfont_file_free(BmFontFile *font);
