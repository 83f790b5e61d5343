/* The file of the font that text has by default. built_in_font.cmake makes it from DejaVu Sans. */
#pragma once

#include <stddef.h>

extern const unsigned char BUILT_IN_FONT[];
extern const size_t BUILT_IN_FONT_SIZE;
