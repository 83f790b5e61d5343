/* Makes the contents of the resources by which Windows shows a program's icon and name. Each result
 * is for the caller to free, and its `data` is NULL if malloc fails. */
#pragma once

#include "assets/pe.h"
#include "core/color.h"

/* A PE_ICON of `side` × `side` pixels, given in rows from the top. `side` is at most 256. */
Bytes pe_make_icon(const Color *pixels, int side);

/* The PE_ICON_GROUP that offers these icons as sizes of one picture. */
Bytes pe_make_icon_group(const PeResource *icons, int count);

/* The PE_VERSION that names the program in Explorer and in the Task Manager. `title` is UTF-8. */
Bytes pe_make_version(const char *title);
