/* The game's fonts, as assets, and the choice of a font for each character: the first of the game's
 * that has it, or else the built-in font, or else one of the system's. The last two are opened on
 * first use. */
#pragma once

#include "assets/assets.h"
#include "render/text/face.h"
#include "render/text/paragraph_cache.h"
#include "render/text/text.h"

/* A font in the game's folder. Its data is a Face. */
extern const AssetType font_asset;

/* Set `assets`, and leave the rest zero. */
typedef struct Fonts {
    Assets *assets;
    Face *built_in;
    struct SystemFonts *system;
    ParagraphCache paragraphs; /* They point to faces, so they are kept with them. */
} Fonts;

void fonts_close(Fonts *fonts);

/* Of the fonts of that family that the game has loaded, the one nearest in style; or 0. */
AssetId fonts_find_family(const Fonts *fonts, const char *family, bool bold, bool italic);

/* Gives each of the characters a face. A letter and its accents, or
 * the parts of one emoji, share a face where they can. A character that no font has gets one that
 * shows a box for it, or NULL if memory runs out. */
void fonts_choose(Fonts *fonts, const TextStyle *style, const uint32_t *codes, int count,
                  Face **faces);

/* Whether a character would be looked for among the system's fonts even if the text had every font
 * that the game has loaded. `next` follows it, or is 0. */
bool fonts_need_system(Fonts *fonts, uint32_t code, uint32_t next);
