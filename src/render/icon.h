/* A game's icon, at any size: the image that rt.config names, or else the runtime's own. */
#pragma once

#include "render/image.h"

/* Fills `side` × `side` pixels, in rows from the top. An image that is not square is centred
 * between clear borders. `name` is empty for the runtime's icon, and `assets` is then not used. An
 * error names the file. */
bool icon_paint(Assets *assets, const char *name, int side, Color *pixels, Error *error);
