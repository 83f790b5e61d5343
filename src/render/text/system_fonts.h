/* The fonts that are installed on the machine, as faces. */
#pragma once

#include "render/text/face.h"

typedef struct SystemFonts SystemFonts;

/* NULL if malloc fails, which the other functions take as no fonts. */
SystemFonts *system_fonts_open(void);
void system_fonts_close(SystemFonts *system);

/* The best that has the character, or NULL. With `emoji`, only colour fonts count. A face is opened
 * on first use, and belongs to `system`. */
Face *system_fonts_find(SystemFonts *system, uint32_t code, bool emoji);
