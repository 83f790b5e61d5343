/* What canvases and pixels share: a texture that the renderer holds for them.
 *
 * Both are userdata that start with a Surface. It names the texture by a number and owns nothing,
 * so a snapshot can copy it. It gets its number when it is first used in rt.draw, so one that a
 * shadow load or a repeated tick makes costs the renderer nothing. All numbers lapse whenever a
 * snapshot is restored. Each frame lists those that the game still holds, and the renderer frees
 * the rest; there are no finalizers, which could run in a state that is then undone. */
#pragma once

#include "bindings/gfx/object.h"
#include "render/effects.h"

#define CANVAS "canvas"
#define PIXELS "pixels"

/* All the textures of a game's canvases and pixels may take this much. */
#define SURFACE_MEMORY_LIMIT (2048 * (uint64_t)1048576)

typedef struct Surface {
    /* Bookkeeping, which depends on what has been drawn and is no part of the game's state. */
    uint32_t id;    /* 0 if it has never had a texture. */
    uint32_t edits; /* The host's count, when it was first painted. */
    bool painted;   /* A canvas has been attached and detached. */
    struct {
        int left, top, right, bottom;
    } changed; /* The pixels that have been set since the texture was last filled. */

    int width, height;
    bool has_pixels;
    Color pixels[];
} Surface;

/* Call it while `rt` is being made. */
void open_surfaces(lua_State *L);

/* Makes the metatable CANVAS or PIXELS. */
void surface_define(lua_State *L, const char *name, lua_CFunction index);

/* Pushes a transparent canvas or pixels. */
Surface *surface_new(lua_State *L, const char *name, int width, int height);

/* NULL unless the value is a canvas or pixels. */
Surface *to_surface(lua_State *L, int index);

/* The first argument of a method. `name` is CANVAS or PIXELS. */
Surface *check_surface(lua_State *L, const char *name, const char *where);

/* Whether the renderer has a texture for it. */
bool surface_has_texture(lua_State *L, const Surface *surface);

/* Within rt.draw: gives the surface at `index` a texture if it has none, and brings that up to date
 * with its pixels. */
void surface_prepare(lua_State *L, int index);

/* For __index: pushes `width`, `height` or one of `methods`. `names` lists all fields, for the
 * error that any other key gets. */
int surface_index(lua_State *L, const char *name, const luaL_Reg *methods,
                  const char *const *names);

/* Bracket rt.draw. The second raises an error if the surfaces pass SURFACE_MEMORY_LIMIT. */
void surfaces_begin_frame(lua_State *L);
void surfaces_end_frame(lua_State *L);
