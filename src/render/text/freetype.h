/* Fonts that FreeType reads: TrueType and OpenType, with outlines, bitmaps or colour; their
 * collections and WOFF; and the bitmap formats BDF and PCF. Close each with face_close. */
#pragma once

#include "core/text.h"
#include "render/text/face.h"

/* A font of the system's. NULL if it cannot be opened. */
Face *freetype_open_path(const char *path, int index);

/* A font that is part of the program. NULL if memory runs out. */
Face *freetype_open_constant(const void *data, size_t size);

/* Takes `file` over, even on failure. An error gives the cause alone. */
Face *freetype_open_bytes(Bytes file, Error *error);
