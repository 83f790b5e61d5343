#include "bindings/gfx/pixels.h"

#include "bindings/asset.h"
#include "bindings/gfx/pose.h"
#include "bindings/gfx/surface.h"
#include "bindings/host.h"
#include "render/image.h"
#include "script/watchdog.h"

#include <string.h>

/* A rectangle of whole pixels that lies within the picture. It may be empty. */
typedef struct Span {
    int left, top, right, bottom;
} Span;

static int pixel_within(double position, int size) {
    return position < 0 ? 0 : position > size ? size : (int)position;
}

/* Reads x and y. Any fraction is dropped, so a position in the world can be used as it is. */
static Span check_span(lua_State *L, const char *where, const Surface *pixels, double w, double h) {
    double x = floor(check_number(L, 2, where, "x")), y = floor(check_number(L, 3, where, "y"));
    return (Span){pixel_within(x, pixels->width), pixel_within(y, pixels->height),
                  pixel_within(x + w, pixels->width), pixel_within(y + h, pixels->height)};
}

static bool is_empty(Span span) {
    return span.left >= span.right || span.top >= span.bottom;
}

static void fill(Surface *pixels, Span span, Color color) {
    if (is_empty(span)) return;
    for (ptrdiff_t y = span.top; y < span.bottom; y++) {
        for (int x = span.left; x < span.right; x++) pixels->pixels[y * pixels->width + x] = color;
    }
    bool first = pixels->changed.right == 0;
    if (first || span.left < pixels->changed.left) pixels->changed.left = span.left;
    if (first || span.top < pixels->changed.top) pixels->changed.top = span.top;
    if (span.right > pixels->changed.right) pixels->changed.right = span.right;
    if (span.bottom > pixels->changed.bottom) pixels->changed.bottom = span.bottom;
}

static int l_get(lua_State *L) {
    const char *where = "pixels:get";
    const Surface *pixels = check_surface(L, PIXELS, where);
    Span at = check_span(L, where, pixels, 1, 1);
    Color color = is_empty(at) ? (Color){0} : pixels->pixels[at.top * pixels->width + at.left];
    const uint8_t channels[] = {color.r, color.g, color.b, color.a};
    for (int i = 0; i < 4; i++) lua_pushnumber(L, channels[i] / 255.0);
    return 4;
}

/* A colour, or the r, g, b and a that `get` gives. */
static Color check_pixel(lua_State *L, int index, const char *where) {
    if (lua_type(L, index) != LUA_TNUMBER) return check_color(L, index, where, "color");
    static const char *const names[] = {"r", "g", "b", "a"};
    uint8_t channels[4] = {0, 0, 0, 255};
    for (int i = 0; i < 3 || (i == 3 && !lua_isnoneornil(L, index + i)); i++) {
        double value = check_range(L, index + i, where, names[i], -1, 2);
        channels[i] = (uint8_t)lround((value < 0 ? 0 : value > 1 ? 1 : value) * 255);
    }
    return (Color){channels[0], channels[1], channels[2], channels[3]};
}

static int l_set(lua_State *L) {
    const char *where = "pixels:set";
    Surface *pixels = check_surface(L, PIXELS, where);
    Span at = check_span(L, where, pixels, 1, 1);
    fill(pixels, at, check_pixel(L, 4, where));
    return 0;
}

static int l_fill(lua_State *L) {
    const char *where = "pixels:fill";
    Surface *pixels = check_surface(L, PIXELS, where);
    double w = check_number(L, 4, where, "w"), h = check_number(L, 5, where, "h");
    Span span = check_span(L, where, pixels, w, h);
    fill(pixels, span, check_pixel(L, 6, where));
    return 0;
}

static int l_draw(lua_State *L) {
    const char *where = "pixels:draw";
    const Surface *pixels = check_surface(L, PIXELS, where);
    draw_region(L, 2, where, use_texture(L, 1, where, "self"),
                (Region){0, 0, pixels->width, pixels->height});
    return 0;
}

static int l_index(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"get", l_get}, {"set", l_set}, {"fill", l_fill}, {"draw", l_draw}, {0}};
    static const char *const names[] = {"get", "set", "fill", "draw", "width", "height", NULL};
    return surface_index(L, PIXELS, methods, names);
}

static void push_from_file(lua_State *L, const char *where) {
    Assets *assets = host_of(L)->assets;
    AssetId id = check_asset_path(L, 1, where, &image_asset, 0);
    Image size = *image_of(assets, id);
    if (size.width > SURFACE_LARGEST_SIDE || size.height > SURFACE_LARGEST_SIDE) {
        fail(L, where, "%s is %d by %d; pixels may have %d on a side", lua_tostring(L, 1),
             size.width, size.height, SURFACE_LARGEST_SIDE);
    }
    Surface *pixels = surface_new(L, PIXELS, size.width, size.height);
    watchdog_shield();
    const Color *decoded = image_pixels(assets, id);
    watchdog_unshield();
    if (!decoded) fail(L, where, "%s can no longer be read", lua_tostring(L, 1));
    /* The decoder gives a transparent pixel its neighbour's colour, for the sake of filtering. */
    for (size_t i = 0; i < (size_t)size.width * (size_t)size.height; i++) {
        if (decoded[i].a) pixels->pixels[i] = decoded[i];
    }
}

static int l_pixels(lua_State *L) {
    const char *where = "rt.gfx.pixels";
    if (lua_type(L, 1) == LUA_TSTRING) {
        push_from_file(L, where);
        return 1;
    }
    int width = check_whole(L, 1, where, "w", 1, SURFACE_LARGEST_SIDE);
    surface_new(L, PIXELS, width, check_whole(L, 2, where, "h", 1, SURFACE_LARGEST_SIDE));
    return 1;
}

void open_gfx_pixels(lua_State *L) {
    surface_define(L, PIXELS, l_index);
    lua_pushcfunction(L, l_pixels);
    lua_setfield(L, -2, "pixels");
}
