#include "os/installed_fonts.h"

InstalledFonts *installed_fonts_open(int *count) {
    *count = 0;
    return NULL;
}

void installed_fonts_close(InstalledFonts *fonts) {
    (void)fonts;
}

bool installed_font_has(InstalledFonts *fonts, int font, uint32_t code) {
    (void)fonts, (void)font, (void)code;
    return false;
}

bool installed_font_locate(InstalledFonts *fonts, int font, char path[static PATH_SIZE],
                           int *index) {
    (void)fonts, (void)font;
    path[0] = 0;
    *index = 0;
    return false;
}
