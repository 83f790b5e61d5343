#include "gfx/painter.h"

#include "gfx/lettering.h"
#include "gfx/pictures.h"
#include "gfx/polygon.h"
#include "gfx/shapes.h"

#include <stdlib.h>

struct Painter {
    SDL_Renderer *renderer;
    Fonts *fonts;
    Atlas *atlas;
    Textures textures;
    SDL_Texture *small_frame; /* Pixel art before it is enlarged. */
    Batch batch;
};

Painter *painter_create(SDL_Renderer *renderer, Fonts *fonts, Error *error) {
    Painter *painter = calloc(1, sizeof *painter);
    if (painter) painter->atlas = atlas_create(&painter->batch);
    if (!painter || !painter->atlas) {
        free(painter);
        error_set(error, "cannot set up drawing: out of memory");
        return NULL;
    }
    painter->renderer = renderer;
    painter->fonts = fonts;
    painter->textures.assets = fonts->assets;
    batch_init(&painter->batch, renderer);
    return painter;
}

void painter_destroy(Painter *painter) {
    if (!painter) return;
    if (painter->small_frame) SDL_DestroyTexture(painter->small_frame);
    textures_free(&painter->textures, &painter->batch);
    atlas_destroy(painter->atlas);
    free(painter);
}

static SDL_Rect rect_of(Viewport viewport) {
    return (SDL_Rect){viewport.x, viewport.y, viewport.width, viewport.height};
}

/* False if it leaves nothing, which SDL would take to mean everything. */
static bool clip(const Target *target, const Mark *mark) {
    int left = (int)nearest(mark->x * target->scale), top = (int)nearest(mark->y * target->scale);
    SDL_Rect area = {left, top, (int)nearest(mark->x2 * target->scale) - left,
                     (int)nearest(mark->y2 * target->scale) - top};
    batch_flush(target->batch);
    SDL_RenderSetClipRect(target->batch->renderer, &area);
    return !SDL_RectEmpty(&area);
}

static void paint_mark(Painter *painter, const Target *target, const Canvas *canvas,
                       const Mark *mark) {
    batch_set_blend(target->batch, (Blend)mark->blend);
    switch (mark->kind) {
    case MARK_RECT:
        paint_rect(target, mark);
        break;
    case MARK_CIRCLE:
        paint_circle(target, mark);
        break;
    case MARK_LINE:
        paint_line(target, mark);
        break;
    case MARK_POLYGON:
        paint_polygon(target, canvas->points + mark->start, (int)mark->length, mark->color);
        break;
    case MARK_TEXT:
        paint_text(target, painter->fonts, mark, canvas->text + mark->start);
        break;
    default:
        paint_image(target, &painter->textures, mark);
        break;
    }
}

static void paint_marks(Painter *painter, const Canvas *canvas, Viewport viewport,
                        bool hard_edges) {
    SDL_Rect area = rect_of(viewport);
    SDL_RenderSetViewport(painter->renderer, &area);
    Target target = {&painter->batch, painter->atlas, viewport.scale,
                     (float)area.w,   (float)area.h,  hard_edges};
    bool showing = true;
    for (const Mark *mark = canvas->marks; mark < canvas->marks + canvas->mark_count; mark++) {
        if (mark->kind == MARK_CLIP) {
            showing = clip(&target, mark);
        } else if (showing) {
            paint_mark(painter, &target, canvas, mark);
        }
    }
    batch_flush(&painter->batch);
    batch_set_blend(&painter->batch, BLEND_ALPHA);
    SDL_RenderSetClipRect(painter->renderer, NULL);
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
