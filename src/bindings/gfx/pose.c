#include "bindings/gfx/pose.h"

#include "bindings/gfx/gfx.h"
#include "bindings/gfx/shader.h"
#include "bindings/host.h"
#include "render/image_codec.h"

#define LARGEST_SCALE 1e6

enum {
    ANGLE,
    SCALE,
    COLOR,
    ALPHA,
    PIVOT_X,
    PIVOT_Y,
    SCALE_X,
    SCALE_Y,
    BLEND,
    FLASH,
    SHADER,
    SMOOTH,
    FLIP_X,
    FLIP_Y,
    REGION,
    BORDER,
    TILE
};

#define MESH_OPTIONS                                                                               \
    "angle", "scale", "color", "alpha", "pivot_x", "pivot_y", "scale_x", "scale_y", "blend",       \
        "flash", "shader", "smooth"
#define PICTURE_OPTIONS MESH_OPTIONS, "flip_x", "flip_y", "region"

static const char *const OPTIONS[][TILE + 2] = {
    {MESH_OPTIONS}, {PICTURE_OPTIONS}, {PICTURE_OPTIONS, "border", "tile"}};

/* Reads the list of four on top of the stack. */
static void check_four(lua_State *L, const char *where, const char *name, const char *expected,
                       int numbers[static 4]) {
    if (!lua_istable(L, -1) || lua_rawlen(L, -1) != 4) fail_value(L, -1, where, name, expected);
    for (int i = 0; i < 4; i++) {
        lua_rawgeti(L, -1, i + 1);
        numbers[i] = check_whole(L, -1, where, name, 0, IMAGE_LARGEST_SIDE);
        lua_pop(L, 1);
    }
}

static Region check_region(lua_State *L, const char *where, Region whole) {
    int part[4];
    check_four(L, where, "region", "{x, y, w, h}", part);
    if (part[0] + part[2] > whole.w || part[1] + part[3] > whole.h)
        fail(L, where, "'region' must lie within %d by %d pixels", whole.w, whole.h);
    return (Region){whole.x + part[0], whole.y + part[1], part[2], part[3]};
}

static void check_border(lua_State *L, const char *where, int border[static 4]) {
    if (lua_type(L, -1) != LUA_TNUMBER) {
        check_four(L, where, "border", "a number, or {left, top, right, bottom}", border);
        return;
    }
    for (int i = 0; i < 4; i++)
        border[i] = check_whole(L, -1, where, "border", 0, IMAGE_LARGEST_SIDE);
}

/* Reads an option that has a field to itself. */
static void read_option(lua_State *L, const char *where, int option, const char *name, Pose *pose) {
    switch (option) {
    case ANGLE:
        pose->angle = check_number(L, -1, where, name);
        break;
    case COLOR:
        pose->tint = check_color(L, -1, where, name);
        break;
    case PIVOT_X:
    case PIVOT_Y:
        *(option == PIVOT_X ? &pose->pivot.x : &pose->pivot.y) = check_number(L, -1, where, name);
        break;
    case SCALE_X:
    case SCALE_Y:
        *(option == SCALE_X ? &pose->scale.x : &pose->scale.y) =
            check_range(L, -1, where, name, -LARGEST_SCALE, LARGEST_SCALE);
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

void check_pose(lua_State *L, int index, const char *where, PoseKind kind, Region whole,
                Pose *pose) {
    const char *const *names = OPTIONS[kind];
    *pose = (Pose){.scale = {1, 1},
                   .tint = WHITE,
                   .blend = host_of(L)->draw_list->blend,
                   .region = whole,
                   .border = {-1}};
    double scale = 1, alpha = 1;
    for (int option = first_option(L, index, where, names); option >= 0;
         option = next_option(L, index, where, names)) {
        if (option == SCALE) {
            scale = check_range(L, -1, where, "scale", -LARGEST_SCALE, LARGEST_SCALE);
        } else if (option == ALPHA) { /* A fade may overshoot a little, as in a colour. */
            alpha = check_range(L, -1, where, "alpha", -1, 2);
        } else {
            read_option(L, where, option, names[option], pose);
        }
    }
    pose->scale = vec2_scale(pose->scale, scale);
    if (alpha < 1) pose->tint.a = (uint8_t)lround(pose->tint.a * fmax(alpha, 0));
}

Transform pose_transform(const Pose *pose, Vec2 at, Vec2 size) {
    Transform placed = transform_make(at, pose->angle, pose->scale);
    /* A flip mirrors the picture where it lies. */
    Vec2 corner = {(pose->flip_x ? size.x : 0) - pose->pivot.x,
                   (pose->flip_y ? size.y : 0) - pose->pivot.y};
    placed.origin = transform_point(&placed, corner);
    if (pose->flip_x) placed.right = vec2_scale(placed.right, -1);
    if (pose->flip_y) placed.down = vec2_scale(placed.down, -1);
    return placed;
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
    DrawList *draw_list = check_draw_list(L, where);
    Vec2 at = {check_number(L, index, where, "x"), 0};
    at.y = check_number(L, index + 1, where, "y");
    Pose pose;
    check_pose(L, index + 2, where, POSE_OF_PICTURE, region, &pose);
    region = pose.region;
    Transform placed = pose_transform(&pose, at, (Vec2){region.w, region.h});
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
