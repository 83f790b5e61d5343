#include "os/system.h"

/* players/web/page/saves.js keeps what is under it in the browser's storage. */
void system_data_directory(char path[static PATH_SIZE]) {
    snprintf(path, PATH_SIZE, "/storage");
}

/* A page has only WebGL to paint with, emulated or not. */
bool system_has_graphics_card(void) {
    return true;
}
