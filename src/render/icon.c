#include "render/icon.h"

#include <math.h>

/* A sum of colours, each weighted by its alpha and by the area that it covers. */
typedef struct Blend {
    double r, g, b, a;
} Blend;

static void blend_add(Blend *blend, Color color, double area) {
    double weight = area * color.a;
    *blend = (Blend){blend->r + weight * color.r, blend->g + weight * color.g,
                     blend->b + weight * color.b, blend->a + weight};
}

static Color blend_result(Blend blend, double whole_area) {
    if (blend.a == 0) return (Color){0};
    return (Color){(uint8_t)lround(blend.r / blend.a), (uint8_t)lround(blend.g / blend.a),
                   (uint8_t)lround(blend.b / blend.a), (uint8_t)lround(blend.a / whole_area)};
}

/* The average over a square of the image, which may reach outside it. This box filter leaves pixel
 * art crisp when it enlarges. */
static Color average(const Image *image, const Color *pixels, double left, double top,
                     double side) {
    Blend blend = {0};
    for (int y = (int)fmax(top, 0); y < image->height && y < top + side; y++) {
        double height = fmin(y + 1, top + side) - fmax(y, top);
        for (int x = (int)fmax(left, 0); x < image->width && x < left + side; x++) {
            double width = fmin(x + 1, left + side) - fmax(x, left);
            blend_add(&blend, pixels[(size_t)y * image->width + x], width * height);
        }
    }
    return blend_result(blend, side * side);
}

/* The runtime's icon is a blue square with two eyes: rounded boxes on a grid of 16, the top one
 * first. */
static const struct {
    double x, y, half_width, half_height, radius;
    Color color;
} boxes[] = {{6, 7.5, 1, 1.5, 1, {15, 23, 42, 255}}, {12, 7.5, 1, 1.5, 1, {15, 23, 42, 255}},
             {5, 7, 2, 3, 2, {248, 250, 252, 255}},  {11, 7, 2, 3, 2, {248, 250, 252, 255}},
             {8, 7, 7, 6, 3, {56, 160, 240, 255}},   {8, 8, 7, 7, 3, {30, 110, 190, 255}}};

static Color own_icon_at(double x, double y) {
    for (size_t i = 0; i < sizeof boxes / sizeof *boxes; i++) {
        double radius = boxes[i].radius;
        double dx = fmax(fabs(x - boxes[i].x) - boxes[i].half_width + radius, 0);
        double dy = fmax(fabs(y - boxes[i].y) - boxes[i].half_height + radius, 0);
        if (dx * dx + dy * dy <= radius * radius) return boxes[i].color;
    }
    return (Color){0};
}

static Color own_icon_pixel(int x, int y, int side) {
    enum { GRID = 16, SAMPLES = 4 };
    Blend blend = {0};
    double step = (double)GRID / side / SAMPLES;
    for (int row = y * SAMPLES; row < (y + 1) * SAMPLES; row++) {
        for (int column = x * SAMPLES; column < (x + 1) * SAMPLES; column++)
            blend_add(&blend, own_icon_at((column + 0.5) * step, (row + 0.5) * step), 1);
    }
    return blend_result(blend, SAMPLES * SAMPLES);
}

bool icon_paint(Assets *assets, const char *name, int side, Color *pixels, Error *error) {
    if (!name[0]) {
        for (int i = 0; i < side * side; i++) pixels[i] = own_icon_pixel(i % side, i / side, side);
        return true;
    }
    AssetId id = assets_load(assets, &image_asset, name, 0, error);
    if (!id) return false;
    const Color *source = image_pixels(assets, id);
    if (!source) return error_set(error, "%s: it can no longer be read", name);
    const Image *image = image_of(assets, id);
    double longest = fmax(image->width, image->height), step = longest / side;
    double left = (image->width - longest) / 2, top = (image->height - longest) / 2;
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++)
            *pixels++ = average(image, source, left + x * step, top + y * step, step);
    }
    return true;
}
