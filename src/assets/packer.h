/* Makes the zip of a packed game. */
#pragma once

#include "assets/selection.h"

/* Packs the entries of `selection` that are not left out, and `manifest`. The same files always
 * give the same bytes. The caller frees `zip`. An error names the file. */
bool packer_zip(const Folder *folder, const Selection *selection, const Manifest *manifest,
                Bytes *zip, Error *error);

typedef struct PackerFile {
    const char *name;
    Bytes content;
} PackerFile;

/* Likewise, of files that are in memory. It takes each `content` that it uses, and leaves it empty.
 */
bool packer_zip_files(PackerFile *files, int count, Bytes *zip, Error *error);
