/* An OpenGL context with no window, for screenshots and for windows that are painted in software.
 *
 * It comes from the system's EGL library, which is loaded only when a context is asked for. It
 * needs no display. Without a graphics card, Mesa emulates one. */
#pragma once

#include "render/gl/api.h"

typedef struct Offscreen Offscreen;

/* Gives OpenGL 3.3 or, if there is none or `prefer_es` is set, OpenGL ES 3.0. NULL on failure. */
Offscreen *offscreen_create(bool prefer_es, Error *error);
void offscreen_destroy(Offscreen *offscreen);

/* Bracket the use of the context. Leaving brings back the one that was current, because SDL shows
 * even a software window through a context of its own on Wayland. */
void offscreen_enter(Offscreen *offscreen);
void offscreen_leave(Offscreen *offscreen);

/* A GlLookup, for the Offscreen at `context`. */
GlFunction *offscreen_lookup(void *context, const char *name);
