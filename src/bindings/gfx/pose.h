/* The options of `draw`, which images, sheets, canvases, pixels, meshes and nine-slices share. */
#pragma once

#include "bindings/gfx/texture.h"

/* Each has the options of the one before, and some more. */
typedef enum PoseKind { POSE_OF_MESH, POSE_OF_PICTURE, POSE_OF_NINE_SLICE } PoseKind;

typedef struct Region {
    int x, y, w, h;
} Region;

typedef struct Pose {
    Vec2 scale, pivot;
    double angle;
    bool flip_x, flip_y, has_shader, tile;
    Color tint, flash;
    Blend blend;
    uint8_t flags; /* DRAW_NEAREST or DRAW_LINEAR. */
    Region region;
    int border[4]; /* Left, top, right and bottom. The first is -1 if it was not given. */
} Pose;

/* Reads the options at `index`, which may be nil. `whole` is what the option `region` is a part of.
 */
void check_pose(lua_State *L, int index, const char *where, PoseKind kind, Region whole,
                Pose *pose);

/* Places a picture of `size` in the world, with its pivot at `at`. */
Transform pose_transform(const Pose *pose, Vec2 at, Vec2 size);

/* Bracket the drawing: they apply the pose's blend and shader, and then take them back. */
void pose_begin(lua_State *L, int index, const char *where, Pose *pose);
void pose_end(lua_State *L, const char *where, const Pose *pose);

/* Draws a region of a texture at the x, y and options that start at `index`. */
void draw_region(lua_State *L, int index, const char *where, TextureRef texture, Region region);
