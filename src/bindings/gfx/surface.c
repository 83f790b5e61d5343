#include "bindings/gfx/surface.h"

#include "bindings/host.h"

#include <stddef.h>
#include <string.h>

/* Keys in the registry. */
static const char FRAME_KEY = 0;    /* The arena's copy of GfxState.frame. */
static const char TEXTURED_KEY = 0; /* A weak set of the surfaces that have been given textures. */

void open_surfaces(lua_State *L) {
    lua_pushinteger(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &FRAME_KEY);
    lua_newtable(L);
    lua_newtable(L);
    lua_pushliteral(L, "k");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &TEXTURED_KEY);
}

static int l_newindex(lua_State *L) {
    fail(L, to_surface(L, 1)->has_pixels ? PIXELS : CANVAS, "its fields can only be read");
}

void surface_define(lua_State *L, const char *name, lua_CFunction index) {
    const luaL_Reg metamethods[] = {{"__index", index}, {"__newindex", l_newindex}, {0}};
    push_drawing_metatable(L, name, metamethods);
    /* A reload compares the bytes from here on, to tell whether the source has changed it. */
    lua_pushinteger(L, offsetof(Surface, width));
    lua_setfield(L, -2, "__plain_data");
    if (strcmp(name, PIXELS) == 0) {
        lua_pushnil(L); /* Pixels are game state, so they count in a replay's checks. */
        lua_setfield(L, -2, "__drawing");
    }
    lua_pop(L, 1);
}

static uint64_t texture_bytes(const Surface *surface) {
    return (uint64_t)surface->width * (uint64_t)surface->height * sizeof(Color);
}

Surface *surface_new(lua_State *L, const char *name, int width, int height) {
    bool has_pixels = strcmp(name, PIXELS) == 0;
    size_t bytes = (size_t)width * (size_t)height * sizeof(Color);
    /* The collector cannot see a canvas's texture. Without this, a game that makes one in every
     * frame would fill the graphics card long before the next collection. */
    if (!has_pixels && bytes >= 1024 && lua_gc(L, LUA_GCISRUNNING))
        lua_gc(L, LUA_GCSTEP, (int)(bytes / 1024));
    size_t size = sizeof(Surface) + (has_pixels ? bytes : 0);
    Surface *surface = memset(lua_newuserdatauv(L, size, 0), 0, size);
    surface->width = width;
    surface->height = height;
    surface->has_pixels = has_pixels;
    luaL_setmetatable(L, name);
    return surface;
}

Surface *to_surface(lua_State *L, int index) {
    Surface *surface = luaL_testudata(L, index, CANVAS);
    return surface ? surface : luaL_testudata(L, index, PIXELS);
}

Surface *check_surface(lua_State *L, const char *name, const char *where) {
    Surface *surface = luaL_testudata(L, 1, name);
    if (!surface) fail_self(L, 1, where, name);
    return surface;
}

bool surface_has_texture(lua_State *L, const Surface *surface) {
    return surface->id > host_of(L)->gfx.lost_surfaces;
}

static void give_texture(lua_State *L, int index, Surface *surface) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &TEXTURED_KEY);
    lua_pushvalue(L, index);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
    lua_pop(L, 1);
    surface->id = ++host_of(L)->gfx.last_surface;
    surface->painted = false;
    surface->changed.left = surface->changed.top = 0;
    surface->changed.right = surface->has_pixels ? surface->width : 0;
    surface->changed.bottom = surface->has_pixels ? surface->height : 0;
}

void surface_prepare(lua_State *L, int index) {
    Surface *surface = lua_touserdata(L, index);
    if (!surface_has_texture(L, surface)) {
        give_texture(L, lua_absindex(L, index), surface);
    } else if (surface->changed.right == 0) {
        return;
    }
    int x = surface->changed.left, y = surface->changed.top;
    int w = surface->changed.right - x, h = surface->changed.bottom - y;
    UploadRecord upload = {surface->id, surface->width, surface->height, x, y, w, h};
    Color *copy = draw_list_upload(host_of(L)->draw_list, &upload);
    for (ptrdiff_t row = 0; copy && row < h; row++)
        memcpy(copy + row * w, surface->pixels + (y + row) * surface->width + x,
               (size_t)w * sizeof *copy);
    memset(&surface->changed, 0, sizeof surface->changed);
}

int surface_index(lua_State *L, const char *name, const luaL_Reg *methods,
                  const char *const *names) {
    const Surface *surface = lua_touserdata(L, 1);
    const char *key = lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : "";
    for (; methods->name; methods++) {
        if (methods->name[0] != key[0] || strcmp(methods->name, key) != 0) continue;
        lua_pushcfunction(L, methods->func);
        return 1;
    }
    bool wide = strcmp(key, "width") == 0;
    if (!wide && strcmp(key, "height") != 0) fail_unknown(L, 2, name, "field", names);
    lua_pushinteger(L, wide ? surface->width : surface->height);
    return 1;
}

void surfaces_begin_frame(lua_State *L) {
    GfxState *gfx = &host_of(L)->gfx;
    lua_rawgetp(L, LUA_REGISTRYINDEX, &FRAME_KEY);
    bool recording = host_of(L)->draw_list->commands != NULL;
    /* What was drawn in frames that were not recorded, as during a redo, never reached a texture.
     */
    if (lua_tointeger(L, -1) != gfx->frame || (recording && !gfx->recording))
        gfx->lost_surfaces = gfx->last_surface;
    gfx->recording = recording;
    lua_pushinteger(L, ++gfx->frame);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &FRAME_KEY);
    lua_pop(L, 1);
    host_of(L)->draw_list->serial = gfx->frame;
}

typedef struct Census {
    uint32_t count;
    uint64_t bytes;
} Census;

/* Counts the surfaces that have textures, and lists their numbers in `ids` unless that is NULL. */
static Census take_census(lua_State *L, uint32_t *ids) {
    Census census = {0};
    lua_rawgetp(L, LUA_REGISTRYINDEX, &TEXTURED_KEY);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        const Surface *surface = lua_touserdata(L, -2);
        if (!surface_has_texture(L, surface)) continue;
        if (ids) ids[census.count] = surface->id;
        census.count++;
        census.bytes += texture_bytes(surface);
    }
    lua_pop(L, 1);
    return census;
}

void surfaces_end_frame(lua_State *L) {
    Census census = take_census(L, NULL);
    if (census.bytes > SURFACE_MEMORY_LIMIT) {
        lua_gc(L, LUA_GCCOLLECT);
        census = take_census(L, NULL);
    }
    if (census.bytes > SURFACE_MEMORY_LIMIT) {
        fail(L, "rt.draw", "the game's %u canvases and pixels take %d MiB; the limit is %d",
             census.count, (int)(census.bytes >> 20), (int)(SURFACE_MEMORY_LIMIT >> 20));
    }
    if (census.count) take_census(L, draw_list_keep_surfaces(host_of(L)->draw_list, census.count));
}
