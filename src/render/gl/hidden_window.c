/* egl.h's context for Windows, which has no EGL: that of a window which is never shown. */
#include "render/gl/egl.h"

#include <SDL.h>
#include <stdlib.h>

struct Offscreen {
    SDL_Window *window;
    SDL_GLContext context;
};

GlFunction *offscreen_lookup(void *context, const char *name) {
    (void)context;
    union {
        void *address;
        GlFunction *function;
    } found = {SDL_GL_GetProcAddress(name)};
    return found.function;
}

/* Every driver for Windows that has OpenGL ES 3.0 also has OpenGL 3.3. */
Offscreen *offscreen_create(bool prefer_es, Error *error) {
    (void)prefer_es;
    Offscreen *offscreen = calloc(1, sizeof *offscreen);
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1"); /* Ctrl+C must still end a headless run. */
    if (!offscreen || SDL_InitSubSystem(SDL_INIT_VIDEO) != 0) {
        error_set(error, "%s", offscreen ? SDL_GetError() : "out of memory");
        free(offscreen);
        return NULL;
    }
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    offscreen->window = SDL_CreateWindow("", 0, 0, 1, 1, SDL_WINDOW_OPENGL | SDL_WINDOW_HIDDEN);
    if (offscreen->window) offscreen->context = SDL_GL_CreateContext(offscreen->window);
    if (offscreen->context) return offscreen;
    error_set(error, "no driver offers it");
    offscreen_destroy(offscreen);
    return NULL;
}

void offscreen_destroy(Offscreen *offscreen) {
    if (!offscreen) return;
    if (offscreen->context) SDL_GL_DeleteContext(offscreen->context);
    if (offscreen->window) SDL_DestroyWindow(offscreen->window);
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
    free(offscreen);
}

void offscreen_enter(Offscreen *offscreen) {
    SDL_GL_MakeCurrent(offscreen->window, offscreen->context);
}

/* A software window has no context here, so there is none to bring back. */
void offscreen_leave(Offscreen *offscreen) {
    (void)offscreen;
}
