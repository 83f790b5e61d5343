/* A piece of text and how it is to look, and recording one in a draw list.
 *
 * Lengths are in the units of whatever the text is drawn in: the world's under a camera, otherwise
 * the screen's pixels. A field that is left zero has no effect, except for the size and `color`. */
#pragma once

#include "assets/assets.h"
#include "core/color.h"
#include "core/vec2.h"

#define TEXT_MOST_BYTES 1000000
#define TEXT_MOST_FONTS 8

/* START and END are left and right in a paragraph that runs left to right, and the reverse in one
 * that runs right to left. */
typedef enum Align { ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT, ALIGN_START, ALIGN_END } Align;

/* With AUTO, each paragraph takes the direction of its first letter. */
typedef enum Direction { DIRECTION_AUTO, DIRECTION_LTR, DIRECTION_RTL } Direction;

/* What decides where the glyphs go. */
typedef struct TextStyle {
    float size;  /* Of the font's em. */
    float width; /* Lines wrap at it and align within it. With 0 they align about x. */
    Align align;
    AssetId fonts[TEXT_MOST_FONTS]; /* Tried in order, up to a 0, before the built-in one. */
    float line_height;              /* In ems; 0 for the usual. */
    Direction direction;
    char language[12]; /* A BCP 47 tag such as "tr", for fonts whose letters depend on it. */
} TextStyle;

/* A stretch of the text in one colour. It starts where the last one ended. */
typedef struct TextSpan {
    uint32_t end; /* In bytes. */
    Color color;
} TextSpan;

typedef struct Text {
    const char *bytes;     /* UTF-8. A byte that is not shows as U+FFFD. */
    const TextSpan *spans; /* In order. What follows the last has `color`. */
    uint32_t length, span_count;
    uint32_t hidden; /* This many bytes at the end take their room but are not drawn. */
    TextStyle style;
    Color color, outline, shadow; /* There is no outline or shadow if its alpha is 0. */
    float outline_width, shadow_x, shadow_y;
} Text;

struct DrawList;

/* Copies the text into the list. `at` is the top of its first line, about which it turns clockwise
 * by `angle`. `tint` multiplies all of its colours. */
void draw_list_text(struct DrawList *draw_list, const Text *text, Vec2 at, double angle,
                    Color tint);

/* The text in the data of a command that draw_list_text added. It points into `record`. */
Text text_from_record(const void *record);
