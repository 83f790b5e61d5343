#include "render/screenshot.h"

#include "render/image_codec.h"

#include <SDL.h>

static bool write_png(const char *path, SDL_Surface *picture, Error *error) {
    SDL_Surface *rgba = SDL_ConvertSurfaceFormat(picture, SDL_PIXELFORMAT_RGBA32, 0);
    bool written = rgba ? image_write_png(path, rgba->pixels, rgba->w, rgba->h, error)
                        : error_set(error, "%s: %s", path, SDL_GetError());
    SDL_FreeSurface(rgba);
    return written;
}

bool screenshot_save(const char *path, Fonts *fonts, const DrawList *draw_list, bool pixel_art,
                     PaintMore *more, void *context, Error *error) {
    Viewport area = {0, 0, draw_list->width, draw_list->height, 1};
    SDL_Surface *picture =
        SDL_CreateRGBSurfaceWithFormat(0, area.width, area.height, 32, SDL_PIXELFORMAT_RGB888);
    SDL_Renderer *sdl = picture ? SDL_CreateSoftwareRenderer(picture) : NULL;
    if (!sdl) error_set(error, "%s: %s", path, SDL_GetError());
    Renderer *renderer = sdl ? renderer_create(sdl, fonts, error) : NULL;
    bool saved = false;
    if (renderer) {
        renderer_draw(renderer, draw_list, area, pixel_art);
        if (more) more(context, renderer, area);
        SDL_RenderFlush(sdl);
        saved = write_png(path, picture, error);
    }
    renderer_destroy(renderer);
    if (sdl) SDL_DestroyRenderer(sdl);
    SDL_FreeSurface(picture);
    return saved;
}
