#include "render/screenshot.h"

#include <SDL_image.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

static bool write_png(const char *path, SDL_Surface *picture, Error *error) {
    FILE *file = fopen(path, "wb");
    if (!file) return error_set(error, "%s: %s", path, strerror(errno));
    bool encoded = IMG_SavePNG_RW(picture, SDL_RWFromFP(file, SDL_FALSE), 1) == 0;
    bool written = !ferror(file);
    if (fclose(file) != 0 || !written) return error_set(error, "%s: %s", path, strerror(errno));
    return encoded || error_set(error, "%s: %s", path, SDL_GetError());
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
