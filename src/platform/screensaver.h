/* The system's screensaver. */
#pragma once

#include <SDL.h>
#include <stdbool.h>

/* Holds it off, or lets it start. It is cheap if nothing changes. `window` may be NULL. */
void screensaver_hold_off(SDL_Window *window, bool wanted);
