/* Turns the characters of one paragraph into glyphs, a line at a time.
 *
 * Each character is given its direction (bidi.h). The characters are then cut into runs of one
 * direction, font and script, and HarfBuzz shapes each: it kerns, forms ligatures, joins Arabic and
 * reorders Indic syllables. Measures are in ems. */
#pragma once

#include "render/text/fonts.h"
#include "render/text/text.h"

/* Each array has an item for each character, in the order in which they were typed. */
typedef struct Shaper {
    const TextStyle *style;
    int count;
    bool right_to_left;
    uint32_t *codes;
    uint32_t *bytes; /* Where each starts in the text. */
    Face **faces;
    uint32_t *scripts;
    int8_t *levels; /* Bidirectional embedding levels. Odd ones run right to left. */

    /* Set by shaper_add_line. A cluster is what cannot be split, such as a letter with its accents
     * or a ligature. Its whole advance goes to its first character. */
    float *advances;
    bool *starts_cluster;

    const char *text;
    struct Run *runs;
    struct hb_buffer_t *buffer;
} Shaper;

/* Control characters are left out. `style` and `text` must outlive it. False if malloc fails; call
 * shaper_close either way. */
bool shaper_open(Shaper *shaper, Fonts *fonts, const TextStyle *style, const char *text,
                 size_t length);
void shaper_close(Shaper *shaper);

/* Adds the characters from `start` up to `end` to the paragraph, as one more line. False if malloc
 * fails. */
bool shaper_add_line(Shaper *shaper, int start, int end, TextParagraph *paragraph);

/* The advance of one character alone, in the font of the one at `position`. */
float shaper_advance_of(const Shaper *shaper, int position, uint32_t code);
