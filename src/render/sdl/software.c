#include "render/sdl/software.h"

#include "render/sdl/particles.h"
#include "render/sdl/shapes.h"
#include "render/sdl/sprites.h"
#include "render/sdl/text.h"
#include "render/snap.h"

#include <stdlib.h>

struct Software {
    SDL_Renderer *sdl;
    TextPainter *text;
    Atlas *atlas;
    Textures textures;
    SDL_Texture *small_frame; /* Pixel art before it is enlarged. */
    SDL_Texture *picture;     /* A frame that OpenGL has painted. */
    Rasterizer rasterizer;
    Batch batch;
};

Software *software_create(SDL_Renderer *sdl, Fonts *fonts, Error *error) {
    Software *software = calloc(1, sizeof *software);
    if (software) software->atlas = atlas_create(&software->batch);
    if (software) software->text = text_painter_create(fonts, &software->batch);
    if (!software || !software->atlas || !software->text) {
        software_destroy(software);
        error_set(error, "cannot set up drawing: out of memory");
        return NULL;
    }
    software->sdl = sdl;
    software->textures.assets = fonts->assets;
    batch_init(&software->batch, sdl);
    return software;
}

void software_destroy(Software *software) {
    if (!software) return;
    if (software->small_frame) SDL_DestroyTexture(software->small_frame);
    if (software->picture) SDL_DestroyTexture(software->picture);
    textures_free(&software->textures);
    text_painter_destroy(software->text);
    atlas_destroy(software->atlas);
    batch_free(&software->batch);
    rasterizer_free(&software->rasterizer);
    free(software);
}

static SDL_Rect rect_of(Viewport viewport) {
    return (SDL_Rect){viewport.x, viewport.y, viewport.width, viewport.height};
}

/* False if it leaves nothing, which SDL would take to mean everything. */
static bool clip(const Target *target, const DrawCommand *command) {
    Area edges = snap_area(command, target->scale);
    SDL_Rect area = {(int)edges.left, (int)edges.top, (int)(edges.right - edges.left),
                     (int)(edges.bottom - edges.top)};
    SDL_RenderSetClipRect(target->batch->sdl, &area);
    return !SDL_RectEmpty(&area);
}

static void paint_command(Software *software, const Target *target, const DrawList *draw_list,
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
        paint_text(target, software->text, command, draw_list_data(draw_list, command->start));
        break;
    case DRAW_IMAGE:
        paint_image(target, &software->textures, command);
        break;
    case DRAW_PARTICLES:
        paint_particles(target, &software->textures, draw_list_data(draw_list, command->start));
        break;
    default:
        break;
    }
}

static void paint_commands(Software *software, const DrawList *draw_list, Viewport viewport,
                           bool hard_edges) {
    SDL_Rect area = rect_of(viewport);
    SDL_RenderSetViewport(software->sdl, &area);
    Target target = {&software->batch, software->atlas, &software->rasterizer,
                     viewport.scale,   (float)area.w,   (float)area.h,
                     hard_edges};
    bool showing = true;
    for (const DrawCommand *command = draw_list->commands;
         command < draw_list->commands + draw_list->command_count; command++) {
        if (command->kind == DRAW_CLIP) {
            showing = clip(&target, command);
        } else if (showing) {
            paint_command(software, &target, draw_list, command);
        }
    }
    batch_set_blend(&software->batch, BLEND_ALPHA);
    SDL_RenderSetClipRect(software->sdl, NULL);
    SDL_RenderSetViewport(software->sdl, NULL);
}

/* Clearing is far cheaper than filling, so the whole output takes the background, and the bars are
 * painted afterwards. */
static void clear(const Software *software, Color color) {
    SDL_SetRenderDrawColor(software->sdl, color.r, color.g, color.b, 255);
    SDL_RenderClear(software->sdl);
}

static void paint_bars(const Software *software, Viewport view) {
    int width, height, right = view.x + view.width, bottom = view.y + view.height;
    SDL_GetRendererOutputSize(software->sdl, &width, &height);
    SDL_Rect bars[] = {{0, 0, width, view.y},
                       {0, bottom, width, height - bottom},
                       {0, 0, view.x, height},
                       {right, 0, width - right, height}};
    SDL_SetRenderDrawColor(software->sdl, 0, 0, 0, 255);
    for (int i = 0; i < 4; i++) {
        if (!SDL_RectEmpty(&bars[i])) SDL_RenderFillRect(software->sdl, &bars[i]);
    }
}

/* Gives `*texture` a size, unless it has it already. False if there is no memory for it. */
static bool resize(const Software *software, SDL_Texture **texture, Uint32 format, int access,
                   int width, int height) {
    int old_width = 0, old_height = 0;
    if (*texture) SDL_QueryTexture(*texture, NULL, NULL, &old_width, &old_height);
    if (old_width != width || old_height != height) {
        if (*texture) SDL_DestroyTexture(*texture);
        *texture = SDL_CreateTexture(software->sdl, format, access, width, height);
        if (*texture) SDL_SetTextureScaleMode(*texture, SDL_ScaleModeNearest);
    }
    return *texture != NULL;
}

static bool aim_at_small_frame(Software *software, const DrawList *draw_list) {
    return resize(software, &software->small_frame, SDL_PIXELFORMAT_RGB888,
                  SDL_TEXTUREACCESS_TARGET, draw_list->width, draw_list->height) &&
           SDL_SetRenderTarget(software->sdl, software->small_frame) == 0;
}

void software_show(Software *software, Bitmap picture, Viewport viewport, bool pixel_art) {
    void *pixels;
    int pitch;
    /* Converted first, since SDL only scales quickly between pictures of the same format. */
    if (picture.pixels &&
        resize(software, &software->picture, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STREAMING,
               picture.width, picture.height) &&
        SDL_LockTexture(software->picture, NULL, &pixels, &pitch) == 0) {
        for (ptrdiff_t y = 0; y < picture.height; y++) {
            const Color *from = picture.pixels + y * picture.width;
            uint32_t *to = (uint32_t *)((char *)pixels + y * pitch);
            for (int x = 0; x < picture.width; x++)
                to[x] = (uint32_t)from[x].r << 16 | (uint32_t)from[x].g << 8 | from[x].b;
        }
        SDL_UnlockTexture(software->picture);
        SDL_SetTextureScaleMode(software->picture,
                                pixel_art ? SDL_ScaleModeNearest : SDL_ScaleModeLinear);
        SDL_Rect area = rect_of(viewport);
        SDL_RenderCopy(software->sdl, software->picture, NULL, &area);
    } else {
        clear(software, (Color){0});
    }
    paint_bars(software, viewport);
}

void software_draw(Software *software, const DrawList *draw_list, Viewport viewport,
                   bool pixel_art) {
    textures_begin_frame(&software->textures);
    bool enlarged = pixel_art && viewport.scale != 1 && aim_at_small_frame(software, draw_list);
    clear(software, draw_list->background);
    Viewport actual_size = {0, 0, draw_list->width, draw_list->height, 1};
    paint_commands(software, draw_list, enlarged ? actual_size : viewport, pixel_art);
    if (enlarged) {
        SDL_Rect area = rect_of(viewport);
        SDL_SetRenderTarget(software->sdl, NULL);
        SDL_RenderCopy(software->sdl, software->small_frame, NULL, &area);
    }
    paint_bars(software, viewport);
}

void software_overlay(Software *software, const DrawList *draw_list, Viewport viewport) {
    if (draw_list->command_count) paint_commands(software, draw_list, viewport, false);
}
