#include "core/color.h"

#include <stdio.h>

static int hex_digit(char c) {
    if (c >= '0' && c <= '9') return c - '0';
    int lower = c | 0x20;
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

bool color_parse(const char *text, size_t length, Color *color) {
    if ((length != 4 && length != 5 && length != 7 && length != 9) || text[0] != '#') return false;
    uint8_t channels[4] = {0, 0, 0, 255};
    size_t digits = length <= 5 ? 1 : 2;
    for (size_t i = 0; 1 + i * digits < length; i++) {
        int high = hex_digit(text[1 + i * digits]), low = hex_digit(text[(i + 1) * digits]);
        if (high < 0 || low < 0) return false;
        channels[i] = (uint8_t)(high * 16 + low);
    }
    *color = (Color){channels[0], channels[1], channels[2], channels[3]};
    return true;
}

void color_format(Color color, char text[static 10]) {
    snprintf(text, 10, "#%02x%02x%02x%02x", color.r, color.g, color.b, color.a);
    if (color.a == 255) text[7] = '\0';
}
