/* Facts about the user's account and computer. */
#pragma once

#include "os/file.h"

/* Writes the directory in which programs keep this user's data, with no slash at its end. It may
 * not exist yet. */
void system_data_directory(char path[static PATH_SIZE]);

/* False if OpenGL would have to be emulated on the processor. */
bool system_has_graphics_card(void);
