/* Finds the text of a game that its players may not be able to show. */
#pragma once

#include "assets/selection.h"
#include "render/text/fonts.h"

/* Warns of each packed script, map or file of data with characters that only a font of the player's
 * system could supply. `fonts` are those of the packed game, all of whose font files this loads. */
void warn_of_missing_characters(Fonts *fonts, const Selection *selection);
