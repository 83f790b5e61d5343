#include "bindings/gfx/nine_slice.h"

#include "bindings/gfx/pose.h"

/* One of the three columns or rows: a stretch of the image, and the stretch that it covers. */
typedef struct Slice {
    int from, length;
    double at, size;
    bool repeats;
} Slice;

/* Borders that do not fit in `size` shrink together. */
static void cut(int from, int length, int first, int last, double size, bool tile,
                Slice slices[static 3]) {
    double fit = fmin(size / fmax(first + last, 1), 1);
    slices[0] = (Slice){from, first, 0, first * fit, false};
    slices[1] = (Slice){from + first, length - first - last, first * fit,
                        size - (first + last) * fit, tile};
    slices[2] = (Slice){from + length - last, last, size - last * fit, last * fit, false};
}

/* A slice that repeats does so a whole number of times, stretched a little to fit. */
static double copies_of(Slice slice) {
    if (slice.length == 0 || slice.size <= 0) return 0;
    return slice.repeats ? fmax(round(slice.size / slice.length), 1) : 1;
}

static void draw_cell(DrawList *draw_list, Picture picture, const Transform *placed, Slice column,
                      Slice row, Color tint) {
    double across = copies_of(column), down = copies_of(row);
    if (across * down == 0) return;
    if (across * down > DRAW_LIST_COMMAND_LIMIT) {
        draw_list->overflowed = true;
        return;
    }
    Vec2 size = {column.size / across, row.size / down};
    picture.x = column.from;
    picture.y = row.from;
    picture.w = column.length;
    picture.h = row.length;
    picture.right = vec2_scale(placed->right, size.x);
    picture.down = vec2_scale(placed->down, size.y);
    for (int j = 0; j < (int)down; j++) {
        for (int i = 0; i < (int)across; i++) {
            picture.origin =
                transform_point(placed, (Vec2){column.at + i * size.x, row.at + j * size.y});
            draw_list_image(draw_list, &picture, tint);
        }
    }
}

static int l_nine_slice(lua_State *L) {
    const char *where = "rt.gfx.nine_slice";
    DrawList *draw_list = check_draw_list(L, where);
    TextureSize whole = check_texture(L, 1, where, "image");
    double x = check_number(L, 2, where, "x"), y = check_number(L, 3, where, "y");
    double w = check_number(L, 4, where, "w"), h = check_number(L, 5, where, "h");
    Pose pose;
    check_pose(L, 6, where, POSE_OF_NINE_SLICE, (Region){0, 0, whole.width, whole.height}, &pose);
    Region region = pose.region;
    int *border = pose.border;
    if (border[0] < 0) {
        border[0] = border[2] = region.w / 3;
        border[1] = border[3] = region.h / 3;
    }
    if (border[0] + border[2] > region.w || border[1] + border[3] > region.h)
        fail(L, where, "'border' must fit within %d by %d pixels", region.w, region.h);
    if (w <= 0 || h <= 0 || fabs(pose.scale.x * pose.scale.y) < 1e-12) return 0;

    /* The scale enlarges the image's pixels, and leaves the panel's size and its pivot alone. */
    Vec2 size = {w / fabs(pose.scale.x), h / fabs(pose.scale.y)};
    pose.pivot = (Vec2){pose.pivot.x / fabs(pose.scale.x), pose.pivot.y / fabs(pose.scale.y)};
    Transform placed = pose_transform(&pose, (Vec2){x, y}, size);
    Slice columns[3], rows[3];
    cut(region.x, region.w, border[0], border[2], size.x, pose.tile, columns);
    cut(region.y, region.h, border[1], border[3], size.y, pose.tile, rows);
    TextureRef texture = use_texture(L, 1, where, "image");
    Picture picture = {texture.id, .flash = pose.flash,
                       .flags = (uint8_t)(texture.flags | pose.flags)};
    pose_begin(L, 6, where, &pose);
    for (int i = 0; i < 9; i++)
        draw_cell(draw_list, picture, &placed, columns[i % 3], rows[i / 3], pose.tint);
    pose_end(L, where, &pose);
    return 0;
}

void open_gfx_nine_slice(lua_State *L) {
    lua_pushcfunction(L, l_nine_slice);
    lua_setfield(L, -2, "nine_slice");
}
