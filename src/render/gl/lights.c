#include "render/gl/lights.h"

/* The share of a cone's half-width over which it fades out. */
#define CONE_FADE 0.3

/* A square has no vertex data, but the layout that it shares with shadows expects some. */
static const ShadowEdge NO_EDGE = {0};

static void clear_alpha(GlBatch *batch) {
    batch->gl->ColorMask(false, false, false, true);
    gl_batch_clear(batch, (Color){0});
    batch->gl->ColorMask(true, true, true, true);
}

/* Fills rt_details as light.vert and light.frag describe. */
static void describe(const LightRecord *light, Color color, float scale, float details[4][4]) {
    Transform placed = light->to_target;
    double half = light->spread / 2;
    bool all_round = half >= PI;
    float rgba[4];
    premultiply(color, rgba);
    const float values[4][4] = {{(float)placed.right.x * scale, (float)placed.right.y * scale,
                                 (float)placed.down.x * scale, (float)placed.down.y * scale},
                                {(float)placed.origin.x * scale, (float)placed.origin.y * scale,
                                 light->radius, light->size},
                                {rgba[0] * light->intensity, rgba[1] * light->intensity,
                                 rgba[2] * light->intensity, light->falloff},
                                {cosf(light->angle), sinf(light->angle),
                                 all_round ? -2 : (float)cos(half * (1 - CONE_FADE)) + 1e-6F,
                                 all_round ? -3 : (float)cos(half)}};
    for (int i = 0; i < 16; i++) details[i / 4][i % 4] = values[i / 4][i % 4];
}

static Area reach_of(const LightRecord *light, double scale) {
    Area area = transform_area(
        &light->to_target, (Area){-light->radius, -light->radius, light->radius, light->radius});
    return (Area){floor(area.left * scale), floor(area.top * scale), ceil(area.right * scale),
                  ceil(area.bottom * scale)};
}

static void paint_light(GlBatch *batch, const LightRecord *light, Color color) {
    const Gl *gl = batch->gl;
    float details[4][4];
    describe(light, color, batch->target.scale, details);
    if (light->edge_count) {
        clear_alpha(batch);
        if (gl_batch_prepare(batch, FEATURE_LIGHT | FEATURE_SHADOW, light->edges,
                             light->edge_count * sizeof(ShadowEdge), details[0], 4)) {
            gl->BlendFuncSeparate(GL_ONE, GL_ONE, GL_ONE, GL_ONE);
            gl->DrawArraysInstanced(GL_TRIANGLES, 0, 15, (GLsizei)light->edge_count);
        }
    }
    if (gl_batch_prepare(batch, FEATURE_LIGHT, &NO_EDGE, sizeof NO_EDGE, details[0], 4)) {
        gl->BlendFuncSeparate(light->edge_count ? GL_ONE_MINUS_DST_ALPHA : GL_ONE, GL_ONE, GL_ZERO,
                              GL_ONE);
        gl->DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, 1);
    }
}

static void multiply_target(GlBatch *batch, const Texture *map) {
    float reach = (float)(map->width > map->height ? map->width : map->height);
    const float details[4][4] = {{1, 0, 0, 1}, {0, 0, reach, 0}};
    gl_batch_set_texture(batch, map, true);
    if (gl_batch_prepare(batch, FEATURE_LIGHT | FEATURE_TEXTURE, &NO_EDGE, sizeof NO_EDGE,
                         details[0], 4)) {
        /* This multiplies by twice the map. */
        batch->gl->BlendFuncSeparate(GL_DST_COLOR, GL_SRC_COLOR, GL_ZERO, GL_ONE);
        batch->gl->DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, 1);
    }
}

const DrawCommand *gl_paint_lights(GlBatch *batch, const Texture *map, const DrawList *draw_list,
                                   const DrawCommand *command) {
    gl_batch_flush(batch);
    GlTarget outer = batch->target;
    const ShaderRecord *shader = batch->shader;
    batch->shader = NULL;
    batch->target = (GlTarget){map->framebuffer, .width = map->width, .height = map->height,
                               .scale = outer.scale, .clip = outer.clip};
    float ambient[4];
    premultiply(command->color, ambient);
    gl_batch_bind_target(batch);
    batch->gl->ClearColor(ambient[0] / 2, ambient[1] / 2, ambient[2] / 2, 0);
    batch->gl->Clear(GL_COLOR_BUFFER_BIT);
    const DrawCommand *end = draw_list->commands + draw_list->command_count;
    for (command++; command < end && command->kind == DRAW_LIGHT; command++) {
        const LightRecord *light = draw_list_data(draw_list, command->start);
        batch->target.clip = area_overlap(reach_of(light, outer.scale), outer.clip);
        if (!area_is_empty(batch->target.clip)) paint_light(batch, light, command->color);
    }
    batch->target = outer;
    multiply_target(batch, map);
    batch->shader = shader;
    return command;
}
