/* A draw list's memory and state, and its images and text. The shapes are in draw_shapes.c. */
#include "render/draw_list.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_COMMANDS 1024
#define FIRST_DATA 16384
#define RECORD_ALIGNMENT 8
#define PREFETCHED_COMMANDS 16 /* A long list is not in the cache from the frame before last. */

bool draw_list_init(DrawList *draw_list) {
    *draw_list = (DrawList){.commands = malloc(FIRST_COMMANDS * sizeof(DrawCommand)),
                            .command_capacity = FIRST_COMMANDS,
                            .data = malloc(FIRST_DATA),
                            .data_capacity = FIRST_DATA};
    return draw_list->commands && draw_list->data;
}

void draw_list_free(DrawList *draw_list) {
    free(draw_list->commands);
    free(draw_list->data);
    *draw_list = (DrawList){0};
}

void draw_list_begin(DrawList *draw_list, int width, int height) {
    *draw_list = (DrawList){width,
                            height,
                            .background = {0, 0, 0, 255},
                            .view = PLAIN_VIEW,
                            .scene_view = PLAIN_VIEW,
                            .clip = {0, 0, width, height},
                            .commands = draw_list->commands,
                            .command_capacity = draw_list->command_capacity,
                            .data = draw_list->data,
                            .data_capacity = draw_list->data_capacity,
                            .shield = draw_list->shield};
    draw_list_update_transform(draw_list);
}

static bool grow_commands(DrawList *draw_list) {
    size_t capacity = 2 * draw_list->command_capacity;
    if (capacity > DRAW_LIST_COMMAND_LIMIT) capacity = DRAW_LIST_COMMAND_LIMIT;
    if (capacity == draw_list->command_capacity) return false;
    draw_list_shield(draw_list, true);
    DrawCommand *commands = realloc(draw_list->commands, capacity * sizeof *commands);
    if (commands) {
        draw_list->commands = commands;
        draw_list->command_capacity = capacity;
    }
    draw_list_shield(draw_list, false);
    return commands != NULL;
}

static bool grow_data(DrawList *draw_list, size_t more) {
    if (more > DRAW_LIST_DATA_LIMIT - draw_list->data_size) return false;
    size_t capacity = draw_list->data_capacity;
    while (capacity < draw_list->data_size + more) capacity *= 2;
    draw_list_shield(draw_list, true);
    char *data = realloc(draw_list->data, capacity);
    if (data) {
        draw_list->data = data;
        draw_list->data_capacity = capacity;
    }
    draw_list_shield(draw_list, false);
    return data != NULL;
}

static inline DrawCommand *append(DrawList *draw_list, DrawKind kind, Color color) {
    if (draw_list->command_count == draw_list->command_capacity) {
        if (!draw_list->commands) return NULL;
        if (!grow_commands(draw_list)) {
            draw_list->overflowed = true;
            return NULL;
        }
    }
    DrawCommand *command = &draw_list->commands[draw_list->command_count++];
    __builtin_prefetch(command + PREFETCHED_COMMANDS, 1);
    *command = (DrawCommand){(uint8_t)kind, (uint8_t)draw_list->blend, .color = color};
    return command;
}

DrawCommand *draw_list_add(DrawList *draw_list, DrawKind kind, Color color) {
    return append(draw_list, kind, color);
}

void *draw_list_allocate(DrawList *draw_list, size_t size, uint32_t *start) {
    if (!draw_list->data) return NULL;
    if (size > draw_list->data_capacity - draw_list->data_size && !grow_data(draw_list, size)) {
        draw_list->overflowed = true;
        return NULL;
    }
    *start = (uint32_t)draw_list->data_size;
    draw_list->data_size += (size + RECORD_ALIGNMENT - 1) / RECORD_ALIGNMENT * RECORD_ALIGNMENT;
    return draw_list->data + *start;
}

void *draw_list_add_record(DrawList *draw_list, DrawKind kind, Color color, size_t size) {
    uint32_t start;
    void *record = draw_list_allocate(draw_list, size, &start);
    DrawCommand *command = record ? draw_list_add(draw_list, kind, color) : NULL;
    if (!command) return NULL;
    command->start = start;
    command->length = (uint32_t)size;
    return record;
}

static void add_clipped(DrawList *draw_list, DrawKind kind, Color color) {
    DrawCommand *command = draw_list_add(draw_list, kind, color);
    if (!command) return;
    command->blend = BLEND_ALPHA;
    command->x = (float)draw_list->clip.left;
    command->y = (float)draw_list->clip.top;
    command->x2 = (float)draw_list->clip.right;
    command->y2 = (float)draw_list->clip.bottom;
}

void draw_list_clear(DrawList *draw_list, Color color) {
    Area clip = draw_list->clip;
    if (draw_list->target_depth == 0) color.a = 255;
    if (draw_list->needs_gl) {
        /* What came before may have painted a canvas or set a shader, so it has to stay. */
        add_clipped(draw_list, DRAW_CLEAR, color);
    } else if (clip.right - clip.left == draw_list->width &&
               clip.bottom - clip.top == draw_list->height) {
        draw_list->background = color;
        draw_list->command_count = draw_list->data_size = draw_list->view_start = 0;
        draw_list->point_count = draw_list->text_size = 0;
    } else {
        add_clipped(draw_list, DRAW_RECT, color);
    }
}

void draw_list_update_transform(DrawList *draw_list) {
    Transform total = IDENTITY_TRANSFORM, view = view_transform(draw_list->view);
    for (int i = draw_list->first_push; i < draw_list->view_push; i++)
        total = transform_combine(&total, &draw_list->pushes[i]);
    total = transform_combine(&total, &view);
    for (int i = draw_list->view_push; i < draw_list->push_count; i++)
        total = transform_combine(&total, &draw_list->pushes[i]);

    double wide = vec2_length(total.right), tall = vec2_length(total.down);
    /* Scales multiply, and past this their products would overflow a command's floats. */
    if (!(wide + tall < NUMBER_LIMIT)) {
        total = (Transform){0};
        wide = tall = 0;
    }
    const double slack = 1e-9; /* The sine of a half turn is not quite zero. */
    draw_list->transform = total;
    draw_list->only_moves =
        !vec2_differ(total.right, (Vec2){1, 0}) && !vec2_differ(total.down, (Vec2){0, 1});
    draw_list->scale = fmax(wide, tall);
    draw_list->upright = fabs(total.right.y) <= slack * wide && fabs(total.down.x) <= slack * tall;
    draw_list->keeps_shapes = fabs(wide - tall) <= slack * wide &&
                              fabs(vec2_dot(total.right, total.down)) <= slack * wide * tall;
}

void draw_list_look(DrawList *draw_list, View view) {
    View last = draw_list->view;
    size_t drawn = draw_list->command_count - draw_list->view_start;
    bool plain = vec2_is_zero(last.corner) && last.zoom == 1 && last.angle == 0;
    if (!plain && drawn >= draw_list->scene_commands) {
        draw_list->scene_view = last;
        draw_list->scene_commands = drawn;
    }
    draw_list->view = view;
    draw_list->view_start = draw_list->command_count;
    draw_list->view_push = draw_list->push_count;
    draw_list_update_transform(draw_list);
}

bool draw_list_push(DrawList *draw_list, Transform transform) {
    if (draw_list->push_count == MOST_PUSHES) return false;
    draw_list->pushes[draw_list->push_count++] = transform;
    draw_list_update_transform(draw_list);
    return true;
}

bool draw_list_pop(DrawList *draw_list) {
    int depth = draw_list->target_depth;
    if (draw_list->push_count == (depth ? draw_list->outer[depth - 1].push_count : 0)) return false;
    draw_list->push_count--;
    if (draw_list->view_push > draw_list->push_count) draw_list->view_push = draw_list->push_count;
    draw_list_update_transform(draw_list);
    return true;
}

void draw_list_clip(DrawList *draw_list, Area area) {
    draw_list->clip = area_overlap(area, (Area){0, 0, draw_list->width, draw_list->height});
    if (area_is_empty(draw_list->clip)) draw_list->clip = (Area){0};
    add_clipped(draw_list, DRAW_CLIP, (Color){0});
}

Area draw_list_visible(const DrawList *draw_list) {
    Transform inverse;
    if (!transform_invert(&draw_list->transform, &inverse)) return (Area){0};
    return transform_area(&inverse, draw_list->clip);
}

static void place(DrawCommand *command, Vec2 at, Vec2 right, Vec2 down) {
    command->x = (float)at.x;
    command->y = (float)at.y;
    command->right[0] = (float)right.x;
    command->right[1] = (float)right.y;
    command->down[0] = (float)down.x;
    command->down[1] = (float)down.y;
}

/* The software renderer can turn a single image, but cannot slant one, and would leave cracks
 * between the tiles of a turned map. */
static void note_what_image_needs(DrawList *draw_list, const Picture *picture, Vec2 right,
                                  Vec2 down) {
    if (picture->flags & (DRAW_NEAREST | DRAW_LINEAR))
        draw_list_need_gl(draw_list, "images with their own smoothing");
    if (draw_list->blend >= BLEND_SCREEN) draw_list_need_gl(draw_list, "these blend modes");
    if (picture->flash.a) draw_list_need_gl(draw_list, "flashes");
    if (!draw_list->upright && !(picture->flags & DRAW_SMOOTH_EDGES))
        draw_list_need_gl(draw_list, "turned cameras or tiles");
    if (!draw_list->keeps_shapes &&
        fabs(vec2_dot(right, down)) > 1e-6 * fabs(vec2_cross(right, down)))
        draw_list_need_gl(draw_list, "slanted images");
}

static bool parallelogram_shows(const DrawList *draw_list, Vec2 at, Vec2 right, Vec2 down) {
    Area clip = draw_list->clip;
    if (at.x > clip.left && at.x < clip.right && at.y > clip.top && at.y < clip.bottom) return true;
    Vec2 centre = vec2_add(at, vec2_scale(vec2_add(right, down), 0.5));
    Vec2 half = {(fabs(right.x) + fabs(down.x)) / 2, (fabs(right.y) + fabs(down.y)) / 2};
    return draw_list_shows(draw_list, (Area){centre.x - half.x, centre.y - half.y,
                                             centre.x + half.x, centre.y + half.y});
}

void draw_list_image(DrawList *draw_list, const Picture *picture, Color tint) {
    const Transform *transform = &draw_list->transform;
    Vec2 at, right = picture->right, down = picture->down;
    if (draw_list->only_moves) {
        at = vec2_add(picture->origin, transform->origin);
    } else {
        at = transform_point(transform, picture->origin);
        right = transform_direction(transform, right);
        down = transform_direction(transform, down);
    }
    int far = (picture->x + picture->w) | (picture->y + picture->h);
    if (picture->w <= 0 || picture->h <= 0 || (picture->x | picture->y) < 0 || far > UINT16_MAX ||
        tint.a == 0 || !parallelogram_shows(draw_list, at, right, down)) {
        return;
    }
    DrawCommand *command = append(draw_list, DRAW_IMAGE, tint);
    if (!command) return;
    note_what_image_needs(draw_list, picture, right, down);
    place(command, at, right, down);
    command->flags = picture->flags;
    command->image = picture->image;
    command->region[0] = (uint16_t)picture->x;
    command->region[1] = (uint16_t)picture->y;
    command->region[2] = (uint16_t)picture->w;
    command->region[3] = (uint16_t)picture->h;
    command->flash = picture->flash;
}

void *draw_list_add_text(DrawList *draw_list, Vec2 origin, Vec2 right, Vec2 down, Color color,
                         size_t size) {
    const Transform *transform = &draw_list->transform;
    void *record = color.a ? draw_list_add_record(draw_list, DRAW_TEXT, color, size) : NULL;
    if (record) {
        place(&draw_list->commands[draw_list->command_count - 1],
              transform_point(transform, origin), transform_direction(transform, right),
              transform_direction(transform, down));
    }
    return record;
}
