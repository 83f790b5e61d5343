/* The Lua values that can be drawn as a picture: images, canvases and pixels. */
#pragma once

#include "bindings/gfx/object.h"
#include "render/effects.h"

typedef struct TextureSize {
    int width, height;
} TextureSize;

/* Raises an error unless the value at `index` is one of the three. It works outside rt.draw. */
TextureSize check_texture(lua_State *L, int index, const char *where, const char *name);

/* An OptionReader for such a value. Its field is a TextureSize. */
OptionReader option_texture;

/* Within rt.draw: gets the value ready to be drawn. This may add commands to the draw list, so call
 * it before adding the one that uses it. A canvas that is being drawn into is an error. */
TextureRef use_texture(lua_State *L, int index, const char *where, const char *name);

/* Pushes the value that stands for an image asset. */
void push_image(lua_State *L, AssetId id, lua_CFunction draw);

/* 0 unless the value is an image. */
AssetId to_image(lua_State *L, int index);
