/* Colours, with eight bits for each channel. Alpha is not premultiplied. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Color {
    uint8_t r, g, b, a;
} Color;

/* Reads "#rgb", "#rgba", "#rrggbb" or "#rrggbbaa". False for anything else. */
bool color_parse(const char *text, size_t length, Color *color);

/* Writes "#rrggbb", or "#rrggbbaa" unless the colour is opaque. */
void color_format(Color color, char text[static 10]);
