/* BMFont fonts: a description, and the images that hold its glyphs. */
#pragma once

#include "assets/assets.h"
#include "render/text/face.h"

/* `file` is the description, which the asset has read; it may be overwritten. The pages are read as
 * further files of the asset. NULL on failure, with an error that names the file at fault. */
Face *bmfont_open(Assets *assets, Asset *asset, Bytes *file, Error *error);
