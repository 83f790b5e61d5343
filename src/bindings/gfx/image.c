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

/* Reads a number of the sheet that is the second argument. */
static int sheet_field(lua_State *L, const char *where, const char *name, int low) {
    lua_getfield(L, 2, name);
    int value = check_whole(L, -1, where, name, low, IMAGE_LARGEST_SIDE);
    lua_pop(L, 1);
    return value;
}

/* For lua/helpers/sheet.lua: where, sheet, frame, x, y, options. The frames are counted at each
 * use, since a saved image may have another size. */
static int l_draw_frame(lua_State *L) {
    enum { WHERE = 1, SHEET, FRAME, X, Y, OPTIONS, IMAGE };
    const char *where = lua_tostring(L, WHERE);
    lua_settop(L, OPTIONS);
    lua_getfield(L, SHEET, "image");
    TextureSize size = check_texture(L, IMAGE, where, "image");
    int w = sheet_field(L, where, "frame_width", 1), h = sheet_field(L, where, "frame_height", 1);
    int margin = sheet_field(L, where, "margin", 0), spacing = sheet_field(L, where, "spacing", 0);
    int columns = (size.width + spacing - margin) / (w + spacing);
    int rows = (size.height + spacing - margin) / (h + spacing);
    if (columns < 1 || rows < 1) fail(L, where, "the image has become too small for one frame");
    int index = check_whole(L, FRAME, where, "frame", 1, columns * rows) - 1;
    Region frame = {margin + index % columns * (w + spacing),
                    margin + index / columns * (h + spacing), w, h};
    draw_region(L, X, where, use_texture(L, IMAGE, where, "image"), frame);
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
    lua_pushcfunction(L, l_draw_frame);
    lua_setfield(L, -2, "draw_frame");
}
