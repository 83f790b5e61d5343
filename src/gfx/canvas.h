/* A frame, as the list of what was drawn, in canvas pixels.
 *
 * Drawing only adds to the list, leaving out what is off the canvas; a Painter turns the list into
 * pixels later. So scripts never run inside SDL, and a frame can be painted again, at any size,
 * without them. Drawing never allocates or fails: past the limits it sets `overflowed`. */
#pragma once

#include "base/color.h"
#include "base/vec2.h"

#define CANVAS_MARK_LIMIT 1000000
#define CANVAS_TEXT_LIMIT 1000000 /* Bytes. */

typedef enum Align { ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT } Align;

typedef struct TextStyle {
    float size;  /* Of the font's em. */
    float width; /* Lines wrap at it and align within it. With 0 they align about x. */
    Align align;
} TextStyle;

typedef enum MarkKind { MARK_RECT, MARK_CIRCLE, MARK_LINE, MARK_TEXT } MarkKind;

typedef struct Mark {
    MarkKind kind;
    Color color;
    float x, y;
    union {
        struct {
            float x2, y2;    /* A rect's far corner, or a line's end. */
            float radius;    /* Of a circle. */
            float thickness; /* Of a line or a ring; 0 for a disc. */
        };
        struct {
            TextStyle style;
            uint32_t start, length; /* In `text`. */
        };
    };
} Mark;

typedef struct Canvas {
    int width, height;
    Color background;
    bool overflowed;
    Mark *marks;
    char *text;
    size_t mark_count, text_size;
} Canvas;

/* False if malloc fails. A canvas that is left zero instead ignores all drawing. */
bool canvas_init(Canvas *canvas);
void canvas_free(Canvas *canvas);

/* Starts an empty, black frame. */
void canvas_begin(Canvas *canvas, int width, int height);

/* Drops all that was drawn. */
void canvas_clear(Canvas *canvas, Color color);

void canvas_rect(Canvas *canvas, double x, double y, double w, double h, Color color);
void canvas_circle(Canvas *canvas, double x, double y, double r, Color color);

/* Outlines lie inside their shape. */
void canvas_frame(Canvas *canvas, double x, double y, double w, double h, double thickness,
                  Color color);
void canvas_ring(Canvas *canvas, double x, double y, double r, double thickness, Color color);

void canvas_line(Canvas *canvas, Vec2 from, Vec2 to, double thickness, Color color);

/* `text` is UTF-8, and is copied. */
void canvas_text(Canvas *canvas, const char *text, size_t length, Vec2 at, TextStyle style,
                 Color color);
