#include "bindings/gfx/pose.h"

#include "bindings/gfx/gfx.h"
#include "bindings/gfx/shader.h"
#include "bindings/host.h"
#include "bindings/quick.h"
#include "render/image_codec.h"

#include <string.h>

#define LARGEST_SCALE 1e6

/* The numbers come first. */
// clang-format off
enum {
    ANGLE, SCALE, ALPHA, PIVOT_X, PIVOT_Y, SCALE_X, SCALE_Y,
    COLOR, BLEND, FLASH, SHADER, SMOOTH, FLIP_X, FLIP_Y, REGION, BORDER, TILE
};
// clang-format on

/* Each has from 4 to 7 letters, which find_option relies on. */
static const char NAMES[TILE + 1][8] = {
    "angle", "scale",  "alpha",  "pivot_x", "pivot_y", "scale_x", "scale_y", "color", "blend",
    "flash", "shader", "smooth", "flip_x",  "flip_y",  "region",  "border",  "tile"};

/* How many of them each PoseKind has. */
static const int OPTION_COUNTS[] = {FLIP_X, BORDER, TILE + 1};

/* A fade may overshoot a little, as in a colour. */
static const double RANGES[COLOR][2] = {[ANGLE] = {-NUMBER_LIMIT, NUMBER_LIMIT},
                                        [SCALE] = {-LARGEST_SCALE, LARGEST_SCALE},
                                        [ALPHA] = {-1, 2},
                                        [PIVOT_X] = {-NUMBER_LIMIT, NUMBER_LIMIT},
                                        [PIVOT_Y] = {-NUMBER_LIMIT, NUMBER_LIMIT},
                                        [SCALE_X] = {-LARGEST_SCALE, LARGEST_SCALE},
                                        [SCALE_Y] = {-LARGEST_SCALE, LARGEST_SCALE}};

/* Reads the list of four on top of the stack. */
/* Those from `first_size` on are sizes, which count as zero if they are less. */
static void check_four(lua_State *L, const char *where, const char *name, const char *expected,
                       int first_size, int numbers[static 4]) {
    if (!lua_istable(L, -1) || lua_rawlen(L, -1) != 4) fail_value(L, -1, where, name, expected);
    for (int i = 0; i < 4; i++) {
        lua_rawgeti(L, -1, i + 1);
        bool is_nothing = i >= first_size && check_number(L, -1, where, name) < 0;
        numbers[i] = is_nothing ? 0 : check_whole(L, -1, where, name, 0, IMAGE_LARGEST_SIDE);
        lua_pop(L, 1);
    }
}

static Region check_region(lua_State *L, const char *where, Region whole) {
    int part[4];
    check_four(L, where, "region", "{x, y, w, h}", 2, part);
    if (part[0] + part[2] > whole.w || part[1] + part[3] > whole.h)
        fail(L, where, "'region' must lie within %d by %d pixels", whole.w, whole.h);
    return (Region){whole.x + part[0], whole.y + part[1], part[2], part[3]};
}

static void check_border(lua_State *L, const char *where, int border[static 4]) {
    if (lua_type(L, -1) != LUA_TNUMBER) {
        check_four(L, where, "border", "a number, or {left, top, right, bottom}", 0, border);
        return;
    }
    for (int i = 0; i < 4; i++)
        border[i] = check_whole(L, -1, where, "border", 0, IMAGE_LARGEST_SIDE);
}

/* Reads an option that is not a number, from the top of the stack. */
static void read_option(lua_State *L, const char *where, int option, const char *name, Pose *pose) {
    switch (option) {
    case COLOR:
        pose->tint = check_color(L, -1, where, name);
        break;
    case BLEND:
        pose->blend = check_blend(L, -1, where, name);
        break;
    case FLASH: /* False is allowed here and for a shader, as in `flash = hurt and "#fff"`. */
        if (lua_toboolean(L, -1)) pose->flash = check_color(L, -1, where, name);
        break;
    case SHADER:
        pose->has_shader = lua_toboolean(L, -1);
        if (pose->has_shader) check_shader(L, -1, where, name);
        break;
    case SMOOTH:
        pose->flags = check_boolean(L, -1, where, name) ? DRAW_LINEAR : DRAW_NEAREST;
        break;
    case REGION:
        pose->region = check_region(L, where, pose->region);
        break;
    case BORDER:
        check_border(L, where, pose->border);
        break;
    default:
        *(option == FLIP_X   ? &pose->flip_x
          : option == FLIP_Y ? &pose->flip_y
                             : &pose->tile) = check_boolean(L, -1, where, name);
        break;
    }
}

/* Raises the error for a number that is wrong. */
static void refuse_number(lua_State *L, const char *where, int option, VmValue value) {
    vm_push(L, &value);
    const char *name = NAMES[option];
    if (RANGES[option][1] == NUMBER_LIMIT) check_number(L, -1, where, name);
    check_range(L, -1, where, name, RANGES[option][0], RANGES[option][1]);
}

/* Raises the error for anything but a table of known options. */
static void refuse_options(lua_State *L, int index, const char *where, PoseKind kind) {
    const char *names[TILE + 2] = {0};
    for (int i = 0; i < OPTION_COUNTS[kind]; i++) names[i] = NAMES[i];
    check_options(L, index, where, names);
}

/* -1 if `key` is NULL or names no option. */
static inline int find_option(PoseKind kind, const VmString *key) {
    if (!key || key->short_length < 4 || key->short_length > 7) return -1;
    /* Its first and last four bytes overlap, and so cover it and its closing zero. */
    int tail = key->short_length - 3;
    for (int option = 0; option < OPTION_COUNTS[kind]; option++) {
        const char *name = NAMES[option];
        if (!memcmp(name, key->text, 4) && !memcmp(name + tail, key->text + tail, 4) &&
            name[tail + 2])
            return option;
    }
    return -1;
}

static inline __attribute__((always_inline)) void
read_pose(lua_State *L, int index, const char *where, PoseKind kind, Region whole, Pose *pose) {
    pose->flip_x = pose->flip_y = pose->has_shader = pose->tile = false;
    pose->tint = WHITE;
    pose->flash = (Color){0};
    pose->blend = host_of(L)->draw_list->blend;
    pose->flags = 0;
    pose->region = whole;
    pose->border[0] = -1;
    double numbers[COLOR] = {[SCALE] = 1, [ALPHA] = 1, [SCALE_X] = 1, [SCALE_Y] = 1};
    const VmTable *table = quick_table(L, index);
    if (table ? table->array_limit > 0 : !quick_is_nil(L, index))
        refuse_options(L, index, where, kind);
    for (const VmNode *node = table ? table->nodes : NULL; table && node < quick_nodes_end(table);
         node++) {
        VmValue value = quick_node_value(node);
        if (vm_type(&value) == LUA_TNIL) continue;
        int option = find_option(kind, quick_node_name(node));
        if (option < 0) {
            refuse_options(L, index, where, kind);
        } else if (option < COLOR) {
            double number = quick_to_number(&value);
            numbers[option] = number;
            if (!(number >= RANGES[option][0] && number <= RANGES[option][1]))
                refuse_number(L, where, option, value);
        } else {
            vm_push(L, &value);
            read_option(L, where, option, NAMES[option], pose);
            lua_pop(L, 1);
        }
    }
    pose->angle = numbers[ANGLE];
    pose->scale = (Vec2){numbers[SCALE_X] * numbers[SCALE], numbers[SCALE_Y] * numbers[SCALE]};
    pose->pivot = (Vec2){numbers[PIVOT_X], numbers[PIVOT_Y]};
    if (numbers[ALPHA] < 1) pose->tint.a = (uint8_t)lround(pose->tint.a * fmax(numbers[ALPHA], 0));
}

void check_pose(lua_State *L, int index, const char *where, PoseKind kind, Region whole,
                Pose *pose) {
    read_pose(L, index, where, kind, whole, pose);
}

/* The cosine and sine, to within 1e-8, several times as quickly as the library. It takes the
 * nearest of STEPS directions from a table, and turns that by the little that is left. */
static inline Vec2 axis_of(double angle) {
    enum { STEPS = 256 };
    static Vec2 steps[STEPS];
    if (angle == 0) return (Vec2){1, 0};
    if (fabs(angle) > 1e7) return (Vec2){cos(angle), sin(angle)};
    if (steps[0].x == 0) {
        for (int i = 0; i < STEPS; i++)
            steps[i] = (Vec2){cos(i * (2 * PI / STEPS)), sin(i * (2 * PI / STEPS))};
    }
    const double rounder = 0x1.8p52; /* Adding it leaves a double no room for a fraction. */
    double nearest = angle * (STEPS / (2 * PI)) + rounder - rounder;
    double rest = angle - nearest * (2 * PI / STEPS), square = rest * rest;
    return vec2_turned(steps[(int)nearest & (STEPS - 1)],
                       (Vec2){1 - square * 0.5, rest - rest * (1.0 / 6) * square});
}

static inline Transform place(const Pose *pose, Vec2 at, Vec2 size) {
    Vec2 axis = axis_of(pose->angle);
    Transform placed = {vec2_scale(axis, pose->scale.x),
                        vec2_scale((Vec2){-axis.y, axis.x}, pose->scale.y), at};
    if (!pose->flip_x && !pose->flip_y && vec2_is_zero(pose->pivot)) return placed;
    /* A flip mirrors the picture where it lies. */
    Vec2 corner = {(pose->flip_x ? size.x : 0) - pose->pivot.x,
                   (pose->flip_y ? size.y : 0) - pose->pivot.y};
    placed.origin = transform_point(&placed, corner);
    if (pose->flip_x) placed.right = vec2_scale(placed.right, -1);
    if (pose->flip_y) placed.down = vec2_scale(placed.down, -1);
    return placed;
}

Transform pose_transform(const Pose *pose, Vec2 at, Vec2 size) {
    return place(pose, at, size);
}

void pose_begin(lua_State *L, int index, const char *where, Pose *pose) {
    if (pose->has_shader && push_option(L, index, "shader")) {
        shader_use(L, -1, where);
        lua_pop(L, 1);
    }
    DrawList *draw_list = host_of(L)->draw_list;
    Blend outer = draw_list->blend;
    draw_list->blend = pose->blend;
    pose->blend = outer;
}

void pose_end(lua_State *L, const char *where, const Pose *pose) {
    host_of(L)->draw_list->blend = pose->blend;
    if (pose->has_shader) shader_restore(L, where);
}

void draw_region(lua_State *L, int index, const char *where, TextureRef texture, Region region) {
    DrawList *draw_list = quick_draw_list(L, where);
    Vec2 at = {quick_number(L, index, where, "x"), 0};
    at.y = quick_number(L, index + 1, where, "y");
    Pose pose;
    read_pose(L, index + 2, where, POSE_OF_PICTURE, region, &pose);
    region = pose.region;
    Transform placed = place(&pose, at, (Vec2){region.w, region.h});
    /* Pictures that only a camera turns may be tiles, between which smooth edges would show. */
    bool turned = pose.angle != 0 || (!draw_list->upright && draw_list->view.angle == 0);
    Picture picture = {texture.id,
                       region.x,
                       region.y,
                       region.w,
                       region.h,
                       placed.origin,
                       vec2_scale(placed.right, region.w),
                       vec2_scale(placed.down, region.h),
                       pose.flash,
                       (uint8_t)(texture.flags | pose.flags | (turned ? DRAW_SMOOTH_EDGES : 0))};
    pose_begin(L, index + 2, where, &pose);
    draw_list_image(draw_list, &picture, pose.tint);
    pose_end(L, where, &pose);
}
