/* Chooses a font for each character: the game's if it has it, or else the first of the system's
 * that does, in fontconfig's order for sans-serif. The system's are opened on first use. */
#pragma once

#include "render/text/face.h"

/* Set `assets`, and leave the rest zero. */
typedef struct Fonts {
    Assets *assets;
    struct SystemFonts *system;
} Fonts;

void fonts_close(Fonts *fonts);

/* `font` is a font asset, or 0. If no font has the character, this is one that shows a box for it;
 * NULL if there is none at all. */
Face *fonts_choose(Fonts *fonts, AssetId font, uint32_t code);
