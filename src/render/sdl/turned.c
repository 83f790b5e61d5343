#include "render/sdl/turned.h"

#include <string.h>

#define TILE BATCH_SCRATCH_SIDE
#define MOST_SAMPLES (4 * TILE)

/* From the output's pixels to the picture's. */
typedef struct Sampler {
    const TurnedPicture *picture;
    Vec2 u, v;                /* How each coordinate grows with x and y. */
    float u_length, v_length; /* The breadth of one of the picture's pixels in the output. */
} Sampler;

/* Pixels of a tile that wait to be filtered. Each step of that is a plain loop over all of them,
 * which the compiler can turn into vector instructions. */
typedef struct Samples {
    int count;
    float u[MOST_SAMPLES], v[MOST_SAMPLES];
    int place[MOST_SAMPLES]; /* In the tile. */
} Samples;

static inline float least(float a, float b) {
    return a < b ? a : b;
}

static inline float between(float value, float high) {
    return least(value > 0 ? value : 0, high);
}

/* `shift` chooses a channel of a Color that is read as a little-endian number. */
static inline float channel(uint32_t color, int shift) {
    return (float)(int32_t)(color >> shift & 255);
}

static inline uint32_t mix(const uint32_t corners[static 4], const float weights[static 4],
                           int shift) {
    float sum = weights[0] * channel(corners[0], shift) + weights[1] * channel(corners[1], shift) +
                weights[2] * channel(corners[2], shift) + weights[3] * channel(corners[3], shift);
    return (uint32_t)(int32_t)(sum + 0.5F) << shift; // NOLINT(bugprone-incorrect-roundings)
}

/* Filters bilinearly. Colours are weighted by their alpha, so that clear pixels leave no fringe. */
static void filter(const Sampler *sampler, Samples *samples, Color *tile) {
    const TurnedPicture *picture = sampler->picture;
    int count = samples->count, x[MOST_SAMPLES], y[MOST_SAMPLES];
    float across[MOST_SAMPLES], down[MOST_SAMPLES], cover[MOST_SAMPLES];
    float width = (float)picture->width, height = (float)picture->height;
    /* A hard edge is one that fades over no distance. */
    float u_fade = picture->smooth_edges ? sampler->u_length : 1e20F;
    float v_fade = picture->smooth_edges ? sampler->v_length : 1e20F;
    float middle = picture->smooth_edges ? 0.5F : 1;
    for (int i = 0; i < count; i++) {
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): those below `count` are set.
        float u = samples->u[i], v = samples->v[i];
        cover[i] = between(least(u, width - u) * u_fade + middle, 1) *
                   between(least(v, height - v) * v_fade + middle, 1);
        u = between(u - 0.5F, width - 1);
        v = between(v - 0.5F, height - 1);
        x[i] = (int)u;
        y[i] = (int)v;
        across[i] = u - (float)x[i];
        down[i] = v - (float)y[i];
    }
    uint32_t around[4][MOST_SAMPLES], mixed[MOST_SAMPLES];
    for (int i = 0; i < count; i++) {
        const Color *first = &picture->pixels[(ptrdiff_t)y[i] * picture->stride + x[i]];
        ptrdiff_t right = x[i] + 1 < picture->width,
                  below = y[i] + 1 < picture->height ? picture->stride : 0;
        memcpy(&around[0][i], first, sizeof *first);
        memcpy(&around[1][i], first + right, sizeof *first);
        memcpy(&around[2][i], first + below, sizeof *first);
        memcpy(&around[3][i], first + below + right, sizeof *first);
    }
    for (int i = 0; i < count; i++) {
        const uint32_t corners[] = {around[0][i], around[1][i], around[2][i], around[3][i]};
        float weights[] = {(1 - across[i]) * (1 - down[i]) * channel(corners[0], 24),
                           across[i] * (1 - down[i]) * channel(corners[1], 24),
                           (1 - across[i]) * down[i] * channel(corners[2], 24),
                           across[i] * down[i] * channel(corners[3], 24)};
        float alpha = weights[0] + weights[1] + weights[2] + weights[3],
              share = 1 / (alpha + 1e-9F);
        for (int k = 0; k < 4; k++) weights[k] *= share;
        mixed[i] = mix(corners, weights, 0) | mix(corners, weights, 8) | mix(corners, weights, 16) |
                   (uint32_t)(int32_t)nearest(alpha * cover[i]) << 24;
    }
    for (int i = 0; i < count; i++) memcpy(&tile[samples->place[i]], &mixed[i], sizeof *tile);
    samples->count = 0;
}

static Color nearest_pixel(const TurnedPicture *picture, float u, float v) {
    bool is_inside = u >= 0 && v >= 0 && u < (float)picture->width && v < (float)picture->height;
    return is_inside ? picture->pixels[(ptrdiff_t)(int)v * picture->stride + (int)u] : (Color){0};
}

/* Narrows a range of columns to those near which a coordinate is between 0 and `size`. */
static void narrow(float start, float step, int size, float margin, float *first, float *end) {
    if (step == 0) return;
    float a = (-margin - start) / step, b = ((float)size + margin - start) / step;
    *first = clamp(a < b ? a : b, *first, *end);
    *end = clamp((a < b ? b : a) + 1, *first, *end);
}

static void paint_tile(Batch *batch, SDL_Texture *scratch, const Sampler *sampler, SDL_Rect tile) {
    Color pixels[TILE * TILE];
    Samples samples;
    samples.count = 0;
    float u_step = (float)sampler->u.x, v_step = (float)sampler->v.x;
    for (int row = 0; row < tile.h; row++) {
        Vec2 start = vec2_sub((Vec2){tile.x + 0.5, tile.y + row + 0.5}, sampler->picture->origin);
        float u = (float)vec2_dot(start, sampler->u), v = (float)vec2_dot(start, sampler->v);
        float first = 0, end = (float)tile.w;
        narrow(u, u_step, sampler->picture->width, 0.5F / sampler->u_length, &first, &end);
        narrow(v, v_step, sampler->picture->height, 0.5F / sampler->v_length, &first, &end);
        memset(&pixels[(ptrdiff_t)row * TILE], 0, (size_t)tile.w * sizeof *pixels);
        if (samples.count + TILE > MOST_SAMPLES) filter(sampler, &samples, pixels);
        int count = (int)end - (int)first, place = row * TILE + (int)first;
        u += (float)(int)first * u_step;
        v += (float)(int)first * v_step;
        if (sampler->picture->sharp) {
            for (int i = 0; i < count; i++)
                pixels[place + i] =
                    nearest_pixel(sampler->picture, u + (float)i * u_step, v + (float)i * v_step);
            continue;
        }
        for (int i = 0; i < count; i++) {
            samples.u[samples.count + i] = u + (float)i * u_step;
            samples.v[samples.count + i] = v + (float)i * v_step;
            samples.place[samples.count + i] = place + i;
        }
        samples.count += count;
    }
    filter(sampler, &samples, pixels);
    SDL_Rect from = {0, 0, tile.w, tile.h};
    texture_update(scratch, from, pixels, TILE, batch->blend == BLEND_MULTIPLY);
    batch_prepare_copy(batch, scratch, sampler->picture->tint);
    SDL_RenderCopy(batch->sdl, scratch, &from, &tile);
}

/* The pixels from 0 to `size` that a parallelogram covers along one axis. */
static void find_extent(double start, double a, double b, float size, int *first, int *end) {
    *first = (int)clamp((float)(start + fmin(a, 0) + fmin(b, 0)), 0, size);
    *end = (int)ceilf(clamp((float)(start + fmax(a, 0) + fmax(b, 0)), 0, size));
}

void paint_turned(const Target *target, const TurnedPicture *picture) {
    Vec2 right = picture->right, down = picture->down;
    double area = vec2_cross(right, down);
    SDL_Texture *scratch = batch_scratch(target->batch);
    /* Less than that could not be seen, and would overflow the sampler's numbers. */
    bool is_hairline = fabs(area) <= 1e-3 * fmax(vec2_length(right), vec2_length(down));
    if (!scratch || is_hairline) return;
    Sampler sampler = {picture, .u = vec2_scale((Vec2){down.y, -down.x}, picture->width / area),
                       .v = vec2_scale((Vec2){-right.y, right.x}, picture->height / area)};
    sampler.u_length = (float)(1 / vec2_length(sampler.u));
    sampler.v_length = (float)(1 / vec2_length(sampler.v));
    int left, end, top, bottom;
    find_extent(picture->origin.x, right.x, down.x, target->width, &left, &end);
    find_extent(picture->origin.y, right.y, down.y, target->height, &top, &bottom);
    for (int y = top; y < bottom; y += TILE) {
        for (int x = left; x < end; x += TILE) {
            SDL_Rect tile = {x, y, SDL_min(end - x, TILE), SDL_min(bottom - y, TILE)};
            paint_tile(target->batch, scratch, &sampler, tile);
        }
    }
}
