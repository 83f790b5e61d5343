/* Lays text out in lines. The layout is in ems, so it is the same in a window of any size. */
#pragma once

#include "render/draw_list.h"
#include "render/text/fonts.h"

/* In ems, and the same for every font, so that a layout keeps its height on any machine. */
#define LINE_HEIGHT 1.25F
#define BASELINE 0.95F

/* A place in a line. Zero is its start. */
typedef struct Pen {
    float x, next; /* In ems: where the last character went, and where it ended. */
    uint32_t code;
    Face *face; /* NULL if the character has no glyph. */
} Pen;

typedef struct Line {
    const char *start, *end;
    float width; /* In ems. */
} Line;

/* Places one more character. */
Pen text_layout_step(Fonts *fonts, AssetId font, Pen pen, uint32_t code);

/* Takes the next line from `*cursor`. A word wider than a line is broken where it must be. */
Line text_layout_line(Fonts *fonts, TextStyle style, const char **cursor, const char *end);

/* The width of the longest line and the height of all, in the units of the style's size. */
Vec2 text_layout_measure(Fonts *fonts, TextStyle style, const char *text, size_t length);
