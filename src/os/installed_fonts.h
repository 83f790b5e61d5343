/* The fonts that are installed on the machine, numbered from 0, best first for sans-serif text. */
#pragma once

#include "os/file.h"

typedef struct InstalledFonts InstalledFonts;

/* Lists them, which may take a while. NULL, with a `count` of 0, if there are none or if the system
 * has no way to tell. */
InstalledFonts *installed_fonts_open(int *count);

/* Takes NULL too. */
void installed_fonts_close(InstalledFonts *fonts);

/* Whether a font has a character, without opening its file. */
bool installed_font_has(InstalledFonts *fonts, int font, uint32_t code);

/* Writes where a font's file is, and which of that file's fonts it is. False if it has no file. */
bool installed_font_locate(InstalledFonts *fonts, int font, char path[static PATH_SIZE],
                           int *index);
