/* rt.gfx.image, and drawing images and their parts. */
#include "render/image.h"
#include "bindings/asset.h"
#include "bindings/gfx/gfx.h"
#include "bindings/host.h"

#include <lauxlib.h>
#include <string.h>

#define IMAGE "image"
#define LARGEST_SCALE 1e6

typedef struct Pose {
    Vec2 scale, pivot;
    double angle;
    bool flip_x, flip_y;
    Color tint;
    Blend blend;
} Pose;

static AssetId check_image(lua_State *L, int index, const char *where) {
    return check_asset(L, index, where, "self", IMAGE, "an image (call it with a colon)");
}

/* Narrows the picture to the {x, y, w, h} on top of the stack. */
static void check_region(lua_State *L, const char *where, Picture *picture) {
    if (!lua_istable(L, -1) || lua_rawlen(L, -1) != 4)
        fail_value(L, -1, where, "region", "{x, y, w, h}");
    int numbers[4];
    for (int i = 0; i < 4; i++) {
        lua_rawgeti(L, -1, i + 1);
        numbers[i] = check_whole(L, -1, where, "region", 0, IMAGE_LARGEST_SIDE);
        lua_pop(L, 1);
    }
    if (numbers[0] + numbers[2] > picture->w || numbers[1] + numbers[3] > picture->h)
        fail(L, where, "'region' must lie within %d by %d pixels", picture->w, picture->h);
    picture->x += numbers[0];
    picture->y += numbers[1];
    picture->w = numbers[2];
    picture->h = numbers[3];
}

static Pose check_pose(lua_State *L, int index, const char *where, Picture *picture, Blend blend) {
    enum { ANGLE, SCALE, SCALE_X, SCALE_Y, PIVOT_X, PIVOT_Y, FLIP_X, FLIP_Y, COLOR, ALPHA, BLEND };
    static const char *const options[] = {"angle",   "scale",  "scale_x", "scale_y", "pivot_x",
                                          "pivot_y", "flip_x", "flip_y",  "color",   "alpha",
                                          "blend",   "region", NULL};
    Pose pose = {.scale = {1, 1}, .tint = WHITE, .blend = blend};
    double scale = 1, alpha = 1;
    for (int option = first_option(L, index, where, options); option >= 0;
         option = next_option(L, index, where, options)) {
        const char *name = options[option];
        switch (option) {
        case ANGLE:
            pose.angle = check_number(L, -1, where, name);
            break;
        case SCALE:
            scale = check_range(L, -1, where, name, -LARGEST_SCALE, LARGEST_SCALE);
            break;
        case SCALE_X:
        case SCALE_Y:
            *(option == SCALE_X ? &pose.scale.x : &pose.scale.y) =
                check_range(L, -1, where, name, -LARGEST_SCALE, LARGEST_SCALE);
            break;
        case PIVOT_X:
        case PIVOT_Y:
            *(option == PIVOT_X ? &pose.pivot.x : &pose.pivot.y) = check_number(L, -1, where, name);
            break;
        case FLIP_X:
        case FLIP_Y:
            *(option == FLIP_X ? &pose.flip_x : &pose.flip_y) = check_boolean(L, -1, where, name);
            break;
        case COLOR:
            pose.tint = check_color(L, -1, where, name);
            break;
        case ALPHA: /* A fade may overshoot a little, as in a colour. */
            alpha = fmin(fmax(check_range(L, -1, where, name, -1, 2), 0), 1);
            break;
        case BLEND:
            pose.blend = check_blend(L, -1, where, name);
            break;
        default:
            check_region(L, where, picture);
            break;
        }
    }
    pose.scale = vec2_scale(pose.scale, scale);
    if (alpha < 1) pose.tint.a = (uint8_t)lround(pose.tint.a * alpha);
    return pose;
}

/* Draws at the x, y and options that start at `index`. */
static int draw(lua_State *L, int index, const char *where, Picture picture) {
    DrawList *draw_list = check_draw_list(L, where);
    Vec2 at = {check_number(L, index, where, "x"), check_number(L, index + 1, where, "y")};
    Blend blend = draw_list->blend;
    Pose pose = check_pose(L, index + 2, where, &picture, blend);
    Vec2 turn = pose.angle == 0 ? (Vec2){1, 0} : (Vec2){cos(pose.angle), sin(pose.angle)};
    Vec2 across = vec2_scale(turn, pose.scale.x);
    Vec2 down = vec2_scale((Vec2){-turn.y, turn.x}, pose.scale.y);
    /* A flip mirrors the picture where it lies. */
    Vec2 corner = {(pose.flip_x ? picture.w : 0) - pose.pivot.x,
                   (pose.flip_y ? picture.h : 0) - pose.pivot.y};
    picture.origin =
        vec2_add(at, vec2_add(vec2_scale(across, corner.x), vec2_scale(down, corner.y)));
    picture.right = vec2_scale(across, pose.flip_x ? -picture.w : picture.w);
    picture.down = vec2_scale(down, pose.flip_y ? -picture.h : picture.h);
    draw_list->blend = pose.blend;
    draw_list_image(draw_list, &picture, pose.tint);
    draw_list->blend = blend;
    return 0;
}

static int l_draw(lua_State *L) {
    const char *where = "image:draw";
    AssetId id = check_image(L, 1, where);
    const Image *image = image_of(host_of(L)->assets, id);
    return draw(L, 2, where, (Picture){id, .w = image->width, .h = image->height});
}

/* For the runtime's own Lua: where, image, left, top, w, h, x, y, options. */
static int l_draw_part(lua_State *L) {
    const char *where = lua_tostring(L, 1);
    int part[4];
    for (int i = 0; i < 4; i++)
        part[i] = check_whole(L, 3 + i, where, "frame", 0, IMAGE_LARGEST_SIDE);
    AssetId id = check_asset(L, 2, where, "image", IMAGE, "an image");
    return draw(L, 7, where, (Picture){id, part[0], part[1], part[2], .h = part[3]});
}

static int l_index(lua_State *L) {
    static const char *const fields[] = {"draw", "width", "height", NULL};
    const char *key = lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : "";
    const Image *image = image_of(host_of(L)->assets, *(const AssetId *)lua_touserdata(L, 1));
    if (strcmp(key, "draw") == 0) {
        lua_pushcfunction(L, l_draw);
    } else if (strcmp(key, "width") == 0) {
        lua_pushinteger(L, image->width);
    } else if (strcmp(key, "height") == 0) {
        lua_pushinteger(L, image->height);
    } else {
        fail_unknown(L, 2, IMAGE, "field", fields);
    }
    return 1;
}

static int l_newindex(lua_State *L) {
    fail(L, IMAGE, "its fields can only be read");
}

static int l_image(lua_State *L) {
    push_asset(L, check_asset_path(L, 1, "rt.gfx.image", &image_asset, 0), IMAGE);
    return 1;
}

void open_gfx_images(lua_State *L) {
    static const luaL_Reg methods[] = {{"__index", l_index}, {"__newindex", l_newindex}, {0}};
    lua_pushcfunction(L, l_image);
    lua_setfield(L, -2, "image");
    luaL_newmetatable(L, IMAGE);
    luaL_setfuncs(L, methods, 0);
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "__metatable");
    lua_pop(L, 1);
}

void open_host_images(lua_State *L) {
    lua_pushcfunction(L, l_draw_part);
    lua_setfield(L, -2, "draw_part");
}
