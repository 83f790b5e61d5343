/* Makes the zip of a packed game. */
#pragma once

#include "assets/folder.h"

/* Called for each file in the folder that is not hidden. `why_left_out` is NULL if it is packed. */
typedef void PackerListener(void *context, const char *name, const char *why_left_out);

/* Packs every file that the game could read, except hidden files and other packed games. The same
 * files always give the same bytes. The caller frees `zip`. An error names the file. */
bool packer_zip(const Folder *folder, PackerListener *listener, void *context, Bytes *zip,
                Error *error);
