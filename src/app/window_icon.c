#include "app/window_icon.h"

#include "render/icon.h"

#define SIDE 64

void window_icon_follow(WindowIcon *shown, const Window *window, Game *game) {
    const char *name = game->config.icon;
    Error ignored; /* rt.config has loaded the image already. */
    AssetId image = name[0] ? assets_load(&game->assets, &image_asset, name, 0, &ignored) : 0;
    WindowIcon wanted = {image, image ? assets_at(&game->assets, image)->version : 1};
    if (wanted.image == shown->image && wanted.version == shown->version) return;
    *shown = wanted;
    Color pixels[SIDE * SIDE];
    if (!icon_paint(&game->assets, name, SIDE, pixels, &ignored)) return;
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormatFrom(
        pixels, SIDE, SIDE, 32, SIDE * sizeof(Color), SDL_PIXELFORMAT_RGBA32);
    if (surface) SDL_SetWindowIcon(window->handle, surface);
    SDL_FreeSurface(surface);
}
