/* The fonts that are installed on the machine, best first for sans-serif text. This one uses
 * fontconfig; a system without that needs only another file behind this header. */
#pragma once

#include "render/text/face.h"

typedef struct SystemFonts SystemFonts;

/* Says so on standard error if there are none. NULL if malloc fails, which the other functions take
 * as no fonts. */
SystemFonts *system_fonts_open(void);
void system_fonts_close(SystemFonts *system);

/* The first that has the character, or with a `code` of 0 the first of all; NULL if there is none.
 * With `emoji`, only colour fonts count. A face is opened on first use, and belongs to `system`. */
Face *system_fonts_find(SystemFonts *system, uint32_t code, bool emoji);
