#include "render/renderer.h"

#include "render/sdl/shapes.h"
#include "render/sdl/sprites.h"
#include "render/sdl/text.h"
#include "render/snap.h"

#include <stdlib.h>

struct Renderer {
    SDL_Renderer *sdl;
    TextPainter *text;
    Atlas *atlas;
    Textures textures;
    SDL_Texture *small_frame; /* Pixel art before it is enlarged. */
    Rasterizer rasterizer;
    Batch batch;
};

Renderer *renderer_create(void *sdl, Fonts *fonts, Error *error) {
    Renderer *renderer = calloc(1, sizeof *renderer);
    if (renderer) renderer->atlas = atlas_create(&renderer->batch);
    if (renderer) renderer->text = text_painter_create(fonts, &renderer->batch);
    if (!renderer || !renderer->atlas || !renderer->text) {
        renderer_destroy(renderer);
        error_set(error, "cannot set up drawing: out of memory");
        return NULL;
    }
    renderer->sdl = sdl;
    renderer->textures.assets = fonts->assets;
    batch_init(&renderer->batch, sdl);
    return renderer;
}

void renderer_destroy(Renderer *renderer) {
    if (!renderer) return;
    if (renderer->small_frame) SDL_DestroyTexture(renderer->small_frame);
    textures_free(&renderer->textures, &renderer->batch);
    text_painter_destroy(renderer->text);
    atlas_destroy(renderer->atlas);
    rasterizer_free(&renderer->rasterizer);
    free(renderer);
}

static SDL_Rect rect_of(Viewport viewport) {
    return (SDL_Rect){viewport.x, viewport.y, viewport.width, viewport.height};
}

/* False if it leaves nothing, which SDL would take to mean everything. */
static bool clip(const Target *target, const DrawCommand *command) {
    Area edges = snap_area(command, target->scale);
    SDL_Rect area = {(int)edges.left, (int)edges.top, (int)(edges.right - edges.left),
                     (int)(edges.bottom - edges.top)};
    batch_flush(target->batch);
    SDL_RenderSetClipRect(target->batch->sdl, &area);
    return !SDL_RectEmpty(&area);
}

static void paint_command(Renderer *renderer, const Target *target, const DrawList *draw_list,
                          const DrawCommand *command) {
    batch_set_blend(target->batch, (Blend)command->blend);
    switch (command->kind) {
    case DRAW_RECT:
        paint_rect(target, command);
        break;
    case DRAW_CIRCLE:
        paint_circle(target, command);
        break;
    case DRAW_LINE:
        paint_line(target, command);
        break;
    case DRAW_BOX:
        paint_box(target, command);
        break;
    case DRAW_POLYGON:
        paint_polygon(target, draw_list_data(draw_list, command->start),
                      command->length / sizeof(Vec2), command->color);
        break;
    case DRAW_TEXT:
        paint_text(target, renderer->text, command, draw_list_data(draw_list, command->start));
        break;
    default:
        paint_image(target, &renderer->textures, command);
        break;
    }
}

static void paint_commands(Renderer *renderer, const DrawList *draw_list, Viewport viewport,
                           bool hard_edges) {
    SDL_Rect area = rect_of(viewport);
    SDL_RenderSetViewport(renderer->sdl, &area);
    Target target = {&renderer->batch, renderer->atlas, &renderer->rasterizer,
                     viewport.scale,   (float)area.w,   (float)area.h,
                     hard_edges};
    bool showing = true;
    for (const DrawCommand *command = draw_list->commands;
         command < draw_list->commands + draw_list->command_count; command++) {
        if (command->kind == DRAW_CLIP) {
            showing = clip(&target, command);
        } else if (showing) {
            paint_command(renderer, &target, draw_list, command);
        }
    }
    batch_flush(&renderer->batch);
    batch_set_blend(&renderer->batch, BLEND_ALPHA);
    SDL_RenderSetClipRect(renderer->sdl, NULL);
    SDL_RenderSetViewport(renderer->sdl, NULL);
}

/* Clearing is far cheaper than filling, so the whole output takes the background, and the bars are
 * painted afterwards. */
static void clear(const Renderer *renderer, Color color) {
    SDL_SetRenderDrawColor(renderer->sdl, color.r, color.g, color.b, 255);
    SDL_RenderClear(renderer->sdl);
}

static void paint_bars(const Renderer *renderer, Viewport view) {
    int width, height, right = view.x + view.width, bottom = view.y + view.height;
    SDL_GetRendererOutputSize(renderer->sdl, &width, &height);
    SDL_Rect bars[] = {{0, 0, width, view.y},
                       {0, bottom, width, height - bottom},
                       {0, 0, view.x, height},
                       {right, 0, width - right, height}};
    SDL_SetRenderDrawColor(renderer->sdl, 0, 0, 0, 255);
    for (int i = 0; i < 4; i++) {
        if (!SDL_RectEmpty(&bars[i])) SDL_RenderFillRect(renderer->sdl, &bars[i]);
    }
}

/* False where the renderer cannot paint into a texture of that size. */
static bool aim_at_small_frame(Renderer *renderer, const DrawList *draw_list) {
    int width = 0, height = 0;
    if (renderer->small_frame) SDL_QueryTexture(renderer->small_frame, NULL, NULL, &width, &height);
    if (width != draw_list->width || height != draw_list->height) {
        if (renderer->small_frame) SDL_DestroyTexture(renderer->small_frame);
        renderer->small_frame =
            SDL_CreateTexture(renderer->sdl, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_TARGET,
                              draw_list->width, draw_list->height);
        if (renderer->small_frame)
            SDL_SetTextureScaleMode(renderer->small_frame, SDL_ScaleModeNearest);
    }
    return renderer->small_frame && SDL_SetRenderTarget(renderer->sdl, renderer->small_frame) == 0;
}

void renderer_draw(Renderer *renderer, const DrawList *draw_list, Viewport viewport,
                   bool pixel_art) {
    textures_begin_frame(&renderer->textures, &renderer->batch);
    bool enlarged = pixel_art && viewport.scale != 1 && aim_at_small_frame(renderer, draw_list);
    clear(renderer, draw_list->background);
    Viewport actual_size = {0, 0, draw_list->width, draw_list->height, 1};
    paint_commands(renderer, draw_list, enlarged ? actual_size : viewport, pixel_art);
    if (enlarged) {
        SDL_Rect area = rect_of(viewport);
        SDL_SetRenderTarget(renderer->sdl, NULL);
        SDL_RenderCopy(renderer->sdl, renderer->small_frame, NULL, &area);
    }
    paint_bars(renderer, viewport);
}

void renderer_overlay(Renderer *renderer, const DrawList *draw_list, Viewport viewport) {
    if (draw_list->command_count) paint_commands(renderer, draw_list, viewport, false);
}
