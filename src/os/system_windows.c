#include "os/system.h"

#include "os/wide.h"

#include <shlobj.h>

/* The folder that %APPDATA% names. */
void system_data_directory(char path[static PATH_SIZE]) {
    wchar_t wide[MAX_PATH];
    if (SHGetFolderPathW(NULL, CSIDL_APPDATA, NULL, SHGFP_TYPE_CURRENT, wide) != S_OK ||
        !wide_to_path(wide, path)) {
        snprintf(path, PATH_SIZE, ".");
    }
}

/* Windows emulates only OpenGL 1.1, so without a card there is simply no context to be had. */
bool system_has_graphics_card(void) {
    return true;
}
