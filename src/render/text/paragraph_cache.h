/* Paragraphs that have been laid out, kept so that text which is drawn in every frame is shaped
 * once. A paragraph is the text between two newlines. Its measures are in ems, so one layout serves
 * for a window of any size. When the cache passes its limit it is emptied, and fills again. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Glyph {
    struct Face *face;
    uint32_t id;   /* In its face. */
    uint32_t byte; /* Where its characters start in the paragraph. */
    float x, y;    /* From the left end of the line's baseline. y points down. */
} Glyph;

typedef struct TextLine {
    uint32_t first, end; /* Its glyphs, from left to right. */
    float width;
} TextLine;

/* All but the text that a layout depends on. It has no padding, so it can be compared as bytes. */
typedef struct ParagraphKey {
    uint64_t fonts;    /* A hash of their ids and versions, and of the strikes that are used. */
    uint64_t language; /* A hash. */
    uint32_t direction;
    float width; /* At which lines wrap; 0 for none. */
} ParagraphKey;

typedef struct TextParagraph {
    Glyph *glyphs; /* From malloc, as are the lines. */
    TextLine *lines;
    uint32_t glyph_count, line_count;
    bool right_to_left;
} TextParagraph;

/* Start it as zero. */
typedef struct ParagraphCache {
    struct CachedParagraph **buckets;
    size_t size; /* In bytes. */
} ParagraphCache;

/* NULL if it is not there. What these two return is good until the next one is added. */
const TextParagraph *paragraph_cache_find(const ParagraphCache *cache, const ParagraphKey *key,
                                          const char *text, size_t length);

/* Takes the paragraph's arrays over. NULL if malloc fails. */
const TextParagraph *paragraph_cache_add(ParagraphCache *cache, const ParagraphKey *key,
                                         const char *text, size_t length, TextParagraph paragraph);

/* Frees all that it holds. */
void paragraph_cache_clear(ParagraphCache *cache);
