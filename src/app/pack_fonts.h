/* Checks that a game's text will show in the players as it does for its author. */
#pragma once

#include "assets/selection.h"
#include "render/text/fonts.h"

/* `fonts` are those of the packed game, which has just loaded. It fails if the players cannot read
 * one of them, and warns if they cannot read a font that the game has not loaded yet. It also warns
 * of each script, map or file of text with a character that only the player's system could supply.
 */
bool pack_check_fonts(Fonts *fonts, const Selection *selection, Error *error);
