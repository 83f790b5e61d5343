#include "bindings/gfx/image.h"

#include "bindings/asset.h"
#include "bindings/gfx/pose.h"
#include "bindings/host.h"
#include "render/image.h"

static int l_draw(lua_State *L) {
    const char *where = "image:draw";
    AssetId id = to_image(L, 1);
    if (!id) fail_value(L, 1, where, "self", "an image (call it with a colon)");
    const Image *image = image_of(host_of(L)->assets, id);
    draw_region(L, 2, where, (TextureRef){id, 0}, (Region){0, 0, image->width, image->height});
    return 0;
}

/* For the runtime's own Lua: where, image, left, top, w, h, x, y, options. */
static int l_draw_part(lua_State *L) {
    const char *where = lua_tostring(L, 1);
    int part[4];
    for (int i = 0; i < 4; i++)
        part[i] = check_whole(L, 3 + i, where, "frame", 0, IMAGE_LARGEST_SIDE);
    draw_region(L, 7, where, use_texture(L, 2, where, "image"),
                (Region){part[0], part[1], part[2], part[3]});
    return 0;
}

static int l_image(lua_State *L) {
    push_image(L, check_asset_path(L, 1, "rt.gfx.image", &image_asset, 0), l_draw);
    return 1;
}

void open_gfx_images(lua_State *L) {
    lua_pushcfunction(L, l_image);
    lua_setfield(L, -2, "image");
}

void open_host_images(lua_State *L) {
    lua_pushcfunction(L, l_draw_part);
    lua_setfield(L, -2, "draw_part");
}
