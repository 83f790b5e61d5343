#include "gfx/painter.h"

#include "gfx/typeset.h"

#include <stdlib.h>
#include <string.h>

struct Painter {
    SDL_Renderer *renderer;
    Batch *batch;
    Fonts *fonts;
    SDL_Texture *small_frame; /* Pixel art before it is enlarged. */
};

Painter *painter_create(SDL_Renderer *renderer, Error *error) {
    Painter *painter = malloc(sizeof *painter);
    if (painter) *painter = (Painter){renderer, batch_create(renderer), fonts_create(), NULL};
    if (painter && painter->batch && painter->fonts) return painter;
    error_set(error, "cannot set up drawing: %s", SDL_GetError());
    painter_destroy(painter);
    return NULL;
}

void painter_destroy(Painter *painter) {
    if (!painter) return;
    if (painter->small_frame) SDL_DestroyTexture(painter->small_frame);
    fonts_destroy(painter->fonts);
    batch_destroy(painter->batch);
    free(painter);
}

static SDL_Rect rect_of(Viewport viewport) {
    return (SDL_Rect){viewport.x, viewport.y, viewport.width, viewport.height};
}

static void paint_marks(Painter *painter, const Canvas *canvas, Viewport viewport,
                        bool hard_edges) {
    SDL_Rect area = rect_of(viewport);
    SDL_RenderSetViewport(painter->renderer, &area);
    Target target = {painter->batch, viewport.scale, (float)area.w, (float)area.h, hard_edges};
    for (size_t i = 0; i < canvas->mark_count; i++) {
        const Mark *mark = &canvas->marks[i];
        switch (mark->kind) {
        case MARK_RECT:
            paint_rect(&target, mark);
            break;
        case MARK_CIRCLE:
            paint_circle(&target, mark);
            break;
        case MARK_LINE:
            paint_line(&target, mark);
            break;
        case MARK_TEXT:
            paint_text(&target, painter->fonts, mark, canvas->text + mark->start);
            break;
        }
    }
    batch_flush(painter->batch);
    SDL_RenderSetViewport(painter->renderer, NULL);
}

/* Clearing is far cheaper than filling, so the whole output takes the background, and the bars are
 * painted afterwards. */
static void clear(const Painter *painter, Color color) {
    SDL_SetRenderDrawColor(painter->renderer, color.r, color.g, color.b, 255);
    SDL_RenderClear(painter->renderer);
}

static void paint_bars(const Painter *painter, Viewport view) {
    int width, height, right = view.x + view.width, bottom = view.y + view.height;
    SDL_GetRendererOutputSize(painter->renderer, &width, &height);
    SDL_Rect bars[] = {{0, 0, width, view.y},
                       {0, bottom, width, height - bottom},
                       {0, 0, view.x, height},
                       {right, 0, width - right, height}};
    SDL_SetRenderDrawColor(painter->renderer, 0, 0, 0, 255);
    for (int i = 0; i < 4; i++) {
        if (!SDL_RectEmpty(&bars[i])) SDL_RenderFillRect(painter->renderer, &bars[i]);
    }
}

/* False where the renderer cannot paint into a texture of that size. */
static bool aim_at_small_frame(Painter *painter, const Canvas *canvas) {
    int width = 0, height = 0;
    if (painter->small_frame) SDL_QueryTexture(painter->small_frame, NULL, NULL, &width, &height);
    if (width != canvas->width || height != canvas->height) {
        if (painter->small_frame) SDL_DestroyTexture(painter->small_frame);
        painter->small_frame =
            SDL_CreateTexture(painter->renderer, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_TARGET,
                              canvas->width, canvas->height);
        if (painter->small_frame)
            SDL_SetTextureScaleMode(painter->small_frame, SDL_ScaleModeNearest);
    }
    return painter->small_frame &&
           SDL_SetRenderTarget(painter->renderer, painter->small_frame) == 0;
}

void painter_paint(Painter *painter, const Canvas *canvas, Viewport viewport, bool pixel_art) {
    bool enlarged = pixel_art && viewport.scale != 1 && aim_at_small_frame(painter, canvas);
    clear(painter, canvas->background);
    Viewport actual_size = {0, 0, canvas->width, canvas->height, 1};
    paint_marks(painter, canvas, enlarged ? actual_size : viewport, pixel_art);
    if (enlarged) {
        SDL_Rect area = rect_of(viewport);
        SDL_SetRenderTarget(painter->renderer, NULL);
        SDL_RenderCopy(painter->renderer, painter->small_frame, NULL, &area);
    }
    paint_bars(painter, viewport);
}

void painter_overlay(Painter *painter, const Canvas *canvas, Viewport viewport) {
    if (canvas->mark_count) paint_marks(painter, canvas, viewport, false);
}

float painter_text_height(Painter *painter, const char *text, TextStyle style, float scale) {
    Target target = {.batch = painter->batch, .scale = scale};
    return typeset_height(&target, painter->fonts, text, strlen(text), style);
}
