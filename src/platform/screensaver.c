#include "platform/screensaver.h"

#include <SDL_syswm.h>

/* On a desktop that has no screensaver service on D-Bus, SDL 2.26 suspends X's own screensaver, but
 * then takes D-Bus's "nothing to resume" for success. Resuming twice does no harm. */
static void resume_on_x11(SDL_Window *window) {
#ifdef SDL_VIDEO_DRIVER_X11
    SDL_SysWMinfo system;
    SDL_VERSION(&system.version);
    if (!window || !SDL_GetWindowWMInfo(window, &system) || system.subsystem != SDL_SYSWM_X11)
        return;
    /* It stays loaded, because Xlib calls back into it when the display closes. */
    static void *library;
    if (!library) library = SDL_LoadObject("libXss.so.1");
    union {
        void *address;
        void (*call)(Display *display, Bool suspend);
    } suspend = {library ? SDL_LoadFunction(library, "XScreenSaverSuspend") : NULL};
    if (suspend.address) suspend.call(system.info.x11.display, False);
#else
    (void)window;
#endif
}

void screensaver_hold_off(SDL_Window *window, bool wanted) {
    if (wanted) {
        SDL_DisableScreenSaver();
    } else if (!SDL_IsScreenSaverEnabled()) {
        SDL_EnableScreenSaver();
        resume_on_x11(window);
    }
}
