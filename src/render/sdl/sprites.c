#include "render/sdl/sprites.h"

#include "render/image.h"
#include "render/sdl/shapes.h"
#include "render/sdl/turned.h"
#include "render/snap.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The software renderer makes a copy of the whole size of what it scales or turns. */
#define LARGEST_COPY 8192

typedef struct Texture {
    TexturePair pair;
    uint32_t version;
    bool refused, smooth;
} Texture;

/* A region of an image, placed in output pixels. */
typedef struct Placed {
    SDL_Rect region;
    Vec2 origin;
    Vec2 across, down; /* The edges of one texel. */
} Placed;

void textures_free(Textures *textures) {
    for (size_t i = 0; i < textures->count; i++) texture_pair_free(&textures->all[i].pair);
    free(textures->all);
}

void textures_begin_frame(Textures *textures) {
    Assets *assets = textures->assets;
    if (textures->evictions == assets->evictions) return;
    textures->evictions = assets->evictions;
    for (AssetId id = 1; id < textures->count && id <= assets->count; id++) {
        if (assets_at(assets, id)->evicted) texture_pair_free(&textures->all[id].pair);
    }
}

static SDL_Texture *upload(const Batch *batch, const Image *image, const Color *pixels) {
    SDL_Rect all = {0, 0, image->width, image->height};
    SDL_Texture *texture = SDL_CreateTexture(batch->sdl, SDL_PIXELFORMAT_ARGB8888,
                                             SDL_TEXTUREACCESS_STATIC, all.w, all.h);
    if (texture) texture_update(texture, all, pixels, all.w, batch->blend == BLEND_MULTIPLY);
    return texture;
}

/* NULL if the renderer cannot hold the image, which is said once. */
static SDL_Texture *texture_of(const Target *target, Textures *textures, AssetId id) {
    if (id >= textures->count) {
        size_t count = (size_t)id * 2;
        Texture *all = realloc(textures->all, count * sizeof *all);
        if (!all) return NULL;
        memset(all + textures->count, 0, (count - textures->count) * sizeof *all);
        textures->all = all;
        textures->count = count;
    }
    assets_use(textures->assets, id);
    Texture *kept = &textures->all[id];
    const Asset *asset = assets_at(textures->assets, id);
    if (kept->version != asset->version || kept->smooth == target->hard_edges) {
        texture_pair_free(&kept->pair);
        *kept = (Texture){.version = asset->version, .smooth = !target->hard_edges};
    }
    SDL_Texture **texture = batch_choose(target->batch, &kept->pair);
    if (*texture || kept->refused) return *texture;
    const Color *pixels = image_pixels(textures->assets, id);
    if (!pixels) return NULL;
    *texture = upload(target->batch, image_of(textures->assets, id), pixels);
    kept->refused = !*texture;
    if (kept->refused) {
        fprintf(stderr, "%s: it cannot be shown: %s\n", asset->name, SDL_GetError());
    } else {
        SDL_SetTextureScaleMode(*texture,
                                kept->smooth ? SDL_ScaleModeLinear : SDL_ScaleModeNearest);
    }
    return *texture;
}

static Vec2 corner_of(const Placed *placed, double x, double y) {
    return vec2_add(placed->origin,
                    vec2_add(vec2_scale(placed->across, x), vec2_scale(placed->down, y)));
}

/* Which of `count` texels, laid along `edge`, can show on the target. */
static void crop_axis(const Target *target, Vec2 origin, Vec2 edge, int *first, int *count) {
    Vec2 inverse = vec2_scale(edge, 1 / vec2_dot(edge, edge));
    double start = -vec2_dot(origin, inverse);
    double x = target->width * inverse.x, y = target->height * inverse.y;
    double low = start + fmin(x, 0) + fmin(y, 0) - 1, high = start + fmax(x, 0) + fmax(y, 0) + 2;
    *first = (int)fmin(fmax(low, 0), *count);
    *count = (int)fmax(fmin(high, *count), 0) - *first;
}

static void crop(const Target *target, Placed *placed) {
    int x, y;
    crop_axis(target, placed->origin, placed->across, &x, &placed->region.w);
    crop_axis(target, placed->origin, placed->down, &y, &placed->region.h);
    placed->origin = corner_of(placed, x, y);
    placed->region.x += x;
    placed->region.y += y;
}

/* For an image so enlarged that only a few texels show. */
static void paint_texels(Target target, Assets *assets, AssetId id, const Placed *placed,
                         Color tint) {
    const Color *pixels = image_pixels(assets, id);
    if (!pixels) return;
    assets_use(assets, id);
    target.scale = 1;
    target.hard_edges = true;
    for (int y = 0; y < placed->region.h; y++) {
        const Color *row = pixels + (ptrdiff_t)(placed->region.y + y) * image_of(assets, id)->width;
        for (int x = 0; x < placed->region.w; x++) {
            Color texel = row[placed->region.x + x];
            Color color = {(uint8_t)(texel.r * tint.r / 255), (uint8_t)(texel.g * tint.g / 255),
                           (uint8_t)(texel.b * tint.b / 255), (uint8_t)(texel.a * tint.a / 255)};
            Vec2 corners[] = {corner_of(placed, x, y), corner_of(placed, x + 1, y),
                              corner_of(placed, x + 1, y + 1), corner_of(placed, x, y + 1)};
            paint_polygon(&target, corners, 4, color);
        }
    }
}

static void copy(Batch *batch, SDL_Texture *texture, SDL_Rect region,
                 const SDL_FPoint corners[static 4], Color tint) {
    SDL_FPoint right = {corners[1].x - corners[0].x, corners[1].y - corners[0].y};
    SDL_FPoint down = {corners[3].x - corners[0].x, corners[3].y - corners[0].y};
    batch_prepare_copy(batch, texture, tint);
    if (right.y == 0 && down.x == 0 && right.x >= 0 && down.y >= 0) {
        SDL_RenderCopyF(batch->sdl, texture, &region,
                        &(SDL_FRect){corners[0].x, corners[0].y, right.x, down.y});
        return;
    }
    /* Turned about its first corner, a quarter turn lands on whole pixels whatever its size. */
    bool mirrored = right.x * down.y < right.y * down.x;
    SDL_FPoint first = corners[mirrored ? 3 : 0];
    SDL_FRect to = {roundf(first.x), roundf(first.y), roundf(hypotf(right.x, right.y)),
                    roundf(hypotf(down.x, down.y))};
    SDL_RenderCopyExF(batch->sdl, texture, &region, &to,
                      atan2((double)right.y, (double)right.x) / PI * 180, &(SDL_FPoint){0, 0},
                      mirrored ? SDL_FLIP_VERTICAL : SDL_FLIP_NONE);
}

static void paint_at_angle(const Target *target, Assets *assets, const DrawCommand *command,
                           const Placed *placed) {
    const Color *pixels = image_pixels(assets, command->image);
    if (!pixels) return;
    assets_use(assets, command->image);
    SDL_Rect region = placed->region;
    int stride = image_of(assets, command->image)->width;
    TurnedPicture picture = {pixels + (ptrdiff_t)region.y * stride + region.x,
                             stride,
                             region.w,
                             region.h,
                             placed->origin,
                             vec2_scale(placed->across, region.w),
                             vec2_scale(placed->down, region.h),
                             target->hard_edges,
                             command->flags & DRAW_SMOOTH_EDGES && !target->hard_edges,
                             command->color};
    paint_turned(target, &picture);
}

void paint_image(const Target *target, Textures *textures, const DrawCommand *command) {
    const Image *image = image_of(textures->assets, command->image);
    const uint16_t *asked = command->region;
    double scale = target->scale;
    Placed placed = {{asked[0], asked[1], SDL_min(asked[2], image->width - asked[0]),
                      SDL_min(asked[3], image->height - asked[1])},
                     vec2_scale((Vec2){command->x, command->y}, scale),
                     vec2_scale((Vec2){command->right[0], command->right[1]}, scale / asked[2]),
                     vec2_scale((Vec2){command->down[0], command->down[1]}, scale / asked[3])};
    double wide = vec2_length(placed.across), tall = vec2_length(placed.down);
    SDL_Rect *region = &placed.region;
    if (wide < 1e-6 || tall < 1e-6 || SDL_RectEmpty(region)) return;
    if (fabs(placed.across.x * placed.across.y) >= 1e-6 * wide * wide) {
        paint_at_angle(target, textures->assets, command, &placed);
        return;
    }
    if (wide * region->w + tall * region->h > target->width + target->height) crop(target, &placed);
    if (wide * region->w > LARGEST_COPY + target->width ||
        tall * region->h > LARGEST_COPY + target->height) {
        paint_texels(*target, textures->assets, command->image, &placed, command->color);
        return;
    }
    SDL_Texture *texture = texture_of(target, textures, command->image);
    if (!texture || SDL_RectEmpty(region)) return;

    Vec2 exact[] = {placed.origin, corner_of(&placed, region->w, 0),
                    corner_of(&placed, region->w, region->h), corner_of(&placed, 0, region->h)};
    /* Upright pictures take whole pixels, so that they are sharp and tiles have no seams. */
    SDL_FPoint corners[4];
    for (int i = 0; i < 4; i++) corners[i] = point_of((Vec2){snap(exact[i].x), snap(exact[i].y)});
    copy(target->batch, texture, *region, corners, command->color);
}
