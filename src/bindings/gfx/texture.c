#include "bindings/gfx/texture.h"

#include "bindings/asset.h"
#include "bindings/gfx/surface.h"
#include "bindings/host.h"
#include "bindings/quick.h"
#include "render/image.h"

#include <string.h>

#define IMAGE "image"

/* Its address, at index 1 of a metatable, marks an image. */
static const char IMAGE_MARK = 0;

/* The __index of an image's table of methods. Its upvalue is the image's id. */
static int l_image_field(lua_State *L) {
    static const char *const fields[] = {"draw", "width", "height", NULL};
    const char *key = lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : "";
    const Image *image =
        image_of(host_of(L)->assets, (AssetId)lua_tointeger(L, lua_upvalueindex(1)));
    bool wide = strcmp(key, "width") == 0;
    if (!wide && strcmp(key, "height") != 0) fail_unknown(L, 2, IMAGE, "field", fields);
    lua_pushinteger(L, wide ? image->width : image->height);
    return 1;
}

static int l_image_newindex(lua_State *L) {
    fail(L, IMAGE, "its fields can only be read");
}

/* Each image has a metatable of its own, so that its __index can be a table and still give the
 * image's size. Finding `draw` in a table costs a third of what calling a function for it does. */
void push_image(lua_State *L, AssetId id, lua_CFunction draw) {
    push_asset(L, id, IMAGE);
    if (to_image(L, -1)) return;
    lua_createtable(L, 1, 4);
    lua_pushlightuserdata(L, (void *)&IMAGE_MARK);
    lua_rawseti(L, -2, 1);
    lua_pushliteral(L, IMAGE);
    lua_setfield(L, -2, "__name");
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "__metatable");
    lua_pushcfunction(L, l_image_newindex);
    lua_setfield(L, -2, "__newindex");

    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, draw);
    lua_setfield(L, -2, "draw");
    lua_createtable(L, 0, 1);
    lua_pushinteger(L, id);
    lua_pushcclosure(L, l_image_field, 1);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
}

AssetId to_image(lua_State *L, int index) {
    const VmValue *value = index > 0 ? quick_argument(L, index) : vm_thread(L)->top + index;
    if (vm_type(value) != LUA_TUSERDATA) return 0;
    const VmUserdata *userdata = value->pointer;
    const VmTable *metatable = userdata->metatable;
    bool marked = metatable && metatable->array_limit == 1 &&
                  metatable->array[0].tag == LUA_TLIGHTUSERDATA &&
                  metatable->array[0].pointer == &IMAGE_MARK;
    /* With no user values, its bytes start where they would. */
    AssetId id = 0;
    if (marked) memcpy(&id, &userdata->gray_list, sizeof id);
    return id;
}

TextureSize check_texture(lua_State *L, int index, const char *where, const char *name) {
    AssetId id = to_image(L, index);
    if (id) {
        const Image *image = image_of(host_of(L)->assets, id);
        return (TextureSize){image->width, image->height};
    }
    const Surface *surface = to_surface(L, index);
    if (!surface) fail_value(L, index, where, name, "an image, a canvas or pixels");
    return (TextureSize){surface->width, surface->height};
}

void option_texture(lua_State *L, const char *where, const Option *option, void *field) {
    *(TextureSize *)field = check_texture(L, -1, where, option->name);
}

TextureRef use_texture(lua_State *L, int index, const char *where, const char *name) {
    AssetId id = to_image(L, index);
    if (id) return (TextureRef){id, 0};
    check_texture(L, index, where, name);
    const Surface *surface = lua_touserdata(L, index);
    DrawList *draw_list = check_draw_list(L, where);
    surface_prepare(L, index);
    if (surface->id == draw_list_canvas(draw_list))
        fail(L, where,
             "a canvas cannot be drawn into itself; detach it first, or use a second one");
    draw_list_read_surface(draw_list, surface->id);
    return (TextureRef){surface->id, DRAW_FROM_SURFACE};
}
