#include "render/effects.h"

#include "core/assert.h"

#include <string.h>

static const Color NO_COLOR = {0, 0, 0, 0};

/* The frame's note of what it does with a surface. NULL if it uses too many to keep track of. */
static SurfaceUse *use_of(DrawList *draw_list, uint32_t surface) {
    for (int i = 0; i < draw_list->use_count; i++) {
        if (draw_list->uses[i].surface == surface) return &draw_list->uses[i];
    }
    if (draw_list->use_count == MOST_SURFACE_USES) {
        draw_list->must_be_painted = true;
        return NULL;
    }
    SurfaceUse *use = &draw_list->uses[draw_list->use_count++];
    *use = (SurfaceUse){surface, .first_command = draw_list->command_count};
    return use;
}

Color *draw_list_upload(DrawList *draw_list, const UploadRecord *upload) {
    size_t size = sizeof *upload + (size_t)upload->w * (size_t)upload->h * sizeof(Color);
    UploadRecord *record = draw_list_add_record(draw_list, DRAW_UPLOAD, NO_COLOR, size);
    if (!record) return NULL;
    draw_list_need_gl(draw_list, "canvases or pixels");
    draw_list->paints_surfaces = draw_list->must_be_painted = true;
    *record = *upload;
    return record->pixels;
}

void draw_list_read_surface(DrawList *draw_list, uint32_t surface) {
    draw_list_need_gl(draw_list, "canvases or pixels");
    if (draw_list->use_count < MOST_SURFACE_USES) use_of(draw_list, surface);
}

uint32_t *draw_list_keep_surfaces(DrawList *draw_list, uint32_t count) {
    uint32_t *live = draw_list_allocate(draw_list, count * sizeof *live, &draw_list->live_start);
    draw_list->live_count = live ? count : 0;
    return live;
}

/* Whether the first that the frame does with `surface` is to attach it and clear it. */
static bool starts_by_clearing(const DrawList *draw_list, uint32_t surface) {
    for (const SurfaceUse *use = draw_list->uses; use < draw_list->uses + draw_list->use_count;
         use++) {
        if (use->surface != surface || !use->attached_first) continue;
        size_t next = use->first_command + 1;
        return next < draw_list->command_count && draw_list->commands[next].kind == DRAW_CLEAR;
    }
    return false;
}

bool draw_list_supersedes(const DrawList *next, const DrawList *last) {
    for (int i = 0; i < last->use_count; i++) {
        if (last->uses[i].painted && !starts_by_clearing(next, last->uses[i].surface)) return false;
    }
    return !last->must_be_painted;
}

static bool begin_target(DrawList *draw_list, uint32_t surface) {
    if (draw_list->target_depth == MOST_NESTED_TARGETS) return false;
    draw_list->outer[draw_list->target_depth++] = (OuterTarget){
        draw_list->width,      draw_list->height,    draw_list->view,       draw_list->clip,
        draw_list->first_push, draw_list->view_push, draw_list->push_count, surface,
        draw_list->blend};
    return true;
}

bool draw_list_begin_canvas(DrawList *draw_list, uint32_t surface, int width, int height) {
    if (!begin_target(draw_list, surface)) return false;
    draw_list->width = width;
    draw_list->height = height;
    draw_list->view = PLAIN_VIEW;
    draw_list->clip = (Area){0, 0, width, height};
    draw_list->first_push = draw_list->view_push = draw_list->push_count;
    draw_list_update_transform(draw_list);

    int known = draw_list->use_count;
    SurfaceUse *use = use_of(draw_list, surface);
    if (use) use->painted = true;
    if (use && draw_list->use_count > known) use->attached_first = true;
    DrawCommand *command = draw_list_add(draw_list, DRAW_CANVAS_BEGIN, NO_COLOR);
    if (command) command->image = surface;
    draw_list_need_gl(draw_list, "canvases");
    draw_list->paints_surfaces = true;
    return true;
}

bool draw_list_begin_mask(DrawList *draw_list, bool inverted) {
    if (!begin_target(draw_list, 0)) return false;
    draw_list->blend = BLEND_ALPHA;
    DrawCommand *command = draw_list_add(draw_list, DRAW_MASK_BEGIN, NO_COLOR);
    if (command && inverted) command->flags = DRAW_INVERTED;
    draw_list_need_gl(draw_list, "masks");
    return true;
}

void draw_list_end_target(DrawList *draw_list) {
    ASSERT(draw_list->target_depth > 0);
    OuterTarget outer = draw_list->outer[--draw_list->target_depth];
    draw_list_look(draw_list, outer.view);
    draw_list->width = outer.width;
    draw_list->height = outer.height;
    draw_list->clip = outer.clip;
    draw_list->first_push = outer.first_push;
    draw_list->view_push = outer.view_push;
    draw_list->push_count = outer.push_count;
    if (!outer.surface) draw_list->blend = outer.blend;
    draw_list_update_transform(draw_list);
    draw_list_add(draw_list, DRAW_TARGET_END, NO_COLOR);
}

void draw_list_lift_mask(DrawList *draw_list) {
    if (draw_list->needs_gl) draw_list_add(draw_list, DRAW_MASK_OFF, NO_COLOR);
}

void draw_list_shader(DrawList *draw_list, AssetId shader, uint32_t version, const uint32_t *words,
                      size_t count) {
    size_t size = shader ? sizeof(ShaderRecord) + count * sizeof *words : 0;
    if (size == draw_list->shader_length) {
        if (!shader) return;
        const ShaderRecord *last = draw_list_data(draw_list, draw_list->shader_start);
        if (last->shader == shader && memcmp(last->words, words, count * sizeof *words) == 0)
            return;
    }
    ShaderRecord *record = draw_list_add_record(draw_list, DRAW_SHADER, NO_COLOR, size);
    if (!record) return;
    draw_list->shader_start = draw_list->commands[draw_list->command_count - 1].start;
    draw_list->shader_length = (uint32_t)size;
    if (!shader) return;
    draw_list_need_gl(draw_list, "shaders");
    *record = (ShaderRecord){shader, version};
    memcpy(record->words, words, count * sizeof *words);
}

void draw_list_begin_gradient(DrawList *draw_list, GradientRecord gradient, double angle,
                              Area bounds) {
    Vec2 centre = {(bounds.left + bounds.right) / 2, (bounds.top + bounds.bottom) / 2};
    Vec2 half = {bounds.right - centre.x, bounds.bottom - centre.y};
    Transform placed = transform_make(centre, 0, half);
    if (!gradient.radial) {
        /* As in CSS, the first and last colours just reach the corners. */
        Vec2 axis = {cos(angle), sin(angle)};
        double reach = fabs(axis.x * half.x) + fabs(axis.y * half.y);
        placed = transform_make(vec2_sub(centre, vec2_scale(axis, reach)), angle,
                                (Vec2){2 * reach, 2 * reach});
    }
    Transform to_target = transform_combine(&draw_list->transform, &placed);
    if (!transform_invert(&to_target, &gradient.from_target)) gradient.from_target = (Transform){0};
    GradientRecord *record =
        draw_list_add_record(draw_list, DRAW_GRADIENT, NO_COLOR, sizeof gradient);
    if (record) *record = gradient;
    draw_list_need_gl(draw_list, "gradients");
}

void draw_list_end_gradient(DrawList *draw_list) {
    draw_list_add(draw_list, DRAW_GRADIENT, NO_COLOR);
}

MeshRecord *draw_list_new_mesh(DrawList *draw_list, uint32_t count, uint32_t *start) {
    return draw_list_allocate(draw_list, sizeof(MeshRecord) + count * sizeof(MeshVertex), start);
}

void draw_list_mesh(DrawList *draw_list, uint32_t start) {
    DrawCommand *command = draw_list_add(draw_list, DRAW_MESH, NO_COLOR);
    if (command) command->start = start;
    draw_list_need_gl(draw_list, "meshes");
}

ParticlesRecord *draw_list_particles(DrawList *draw_list, const ParticlesRecord *particles) {
    size_t size = sizeof *particles + particles->count * sizeof(ParticleSprite);
    ParticlesRecord *record = draw_list_add_record(draw_list, DRAW_PARTICLES, NO_COLOR, size);
    if (!record) return NULL;
    *record = *particles;
    record->to_target = transform_combine(&draw_list->transform, &particles->to_target);
    if (!draw_list->keeps_shapes) draw_list_need_gl(draw_list, "stretched particles");
    return record;
}

void draw_list_lights(DrawList *draw_list, Color ambient) {
    draw_list_add(draw_list, DRAW_LIGHTS, ambient);
    draw_list_need_gl(draw_list, "lights");
}

bool draw_list_light(DrawList *draw_list, Vec2 at, const LightRecord *light, Color color) {
    Transform to_target = draw_list->transform;
    to_target.origin = transform_point(&draw_list->transform, at);
    Area reach = {-light->radius, -light->radius, light->radius, light->radius};
    if (area_is_empty(reach) || !draw_list_shows(draw_list, transform_area(&to_target, reach)))
        return false;
    LightRecord *record = draw_list_add_record(draw_list, DRAW_LIGHT, color, sizeof *record);
    if (!record) return false;
    *record = *light;
    record->to_target = to_target;
    record->edge_count = 0;
    return true;
}

void draw_list_shadow_edge(DrawList *draw_list, ShadowEdge edge) {
    const DrawCommand *command = &draw_list->commands[draw_list->command_count - 1];
    ASSERT(command->kind == DRAW_LIGHT);
    uint32_t start;
    /* This lengthens the light's record, which is the last in the list's data. */
    if (!draw_list_allocate(draw_list, sizeof edge, &start)) return;
    LightRecord *light = (LightRecord *)(draw_list->data + command->start);
    light->edges[light->edge_count++] = edge;
}
