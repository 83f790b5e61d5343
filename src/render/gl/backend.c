#include "render/gl/backend.h"

#include "core/assert.h"
#include "render/gl/lights.h"
#include "render/gl/shapes.h"
#include "render/gl/sprites.h"
#include "render/snap.h"

#include <stdlib.h>

/* A scratch texture is freed when it has not been used for this many frames. */
#define IDLE_FRAMES 300

/* The scratch textures. A mask and a light map have the size of their target, so there is one of
 * each for every depth of nesting. */
enum {
    LAYER_FRAME,
    LAYER_FIRST_MASK,
    LAYER_FIRST_LIGHT_MAP = LAYER_FIRST_MASK + MOST_NESTED_TARGETS,
    LAYER_COUNT = LAYER_FIRST_LIGHT_MAP + MOST_NESTED_TARGETS + 1
};

struct GlBackend {
    Gl gl;
    GlGlyphs glyphs;
    Rasterizer rasterizer;
    Texture layers[LAYER_COUNT];
    uint32_t last_serial; /* Of the last frame that was painted. */
    Bitmap picture;
    GlTarget outer[MOST_NESTED_TARGETS];
    int depth;
    GlBatch batch;
};

GlBackend *gl_backend_create(GlLookup *lookup, void *context, Fonts *fonts, Error *error) {
    GlBackend *backend = calloc(1, sizeof *backend);
    if (!backend) error_set(error, "out of memory");
    if (!backend || !gl_load(&backend->gl, lookup, context, error)) {
        free(backend);
        return NULL;
    }
    gl_batch_init(&backend->batch, &backend->gl, fonts->assets);
    backend->glyphs = (GlGlyphs){&backend->batch, .fonts = fonts};
    return backend;
}

void gl_backend_destroy(GlBackend *backend) {
    if (!backend) return;
    for (int i = 0; i < LAYER_COUNT; i++) texture_free(&backend->gl, &backend->layers[i]);
    gl_glyphs_free(&backend->glyphs);
    gl_batch_free(&backend->batch);
    rasterizer_free(&backend->rasterizer);
    free(backend->picture.pixels);
    free(backend);
}

static void complain_of_size(GlBackend *backend, int width, int height) {
    Error error;
    error_set(&error,
              "the graphics card has no room for a canvas of %d by %d pixels; it takes up to %d on "
              "a side",
              width, height, backend->gl.largest_texture);
    gl_batch_complain(&backend->batch, &error);
}

/* It has no `name` if the driver refuses. */
static const Texture *layer_of(GlBackend *backend, int index, int width, int height) {
    Texture *layer = &backend->layers[index];
    gl_batch_flush(&backend->batch);
    if (!texture_resize(&backend->gl, layer, width, height, true))
        complain_of_size(backend, width, height);
    layer->used_frame = backend->batch.textures.frame;
    return layer;
}

/* For a texture that does not exist, the clip is empty and stays so. */
static GlTarget target_of(const Texture *texture, float scale, bool hard_edges) {
    return (GlTarget){texture->framebuffer,      .width = texture->width,
                      .height = texture->height, .scale = scale,
                      .hard_edges = hard_edges,  .clip = {0, 0, texture->width, texture->height}};
}

static void push_target(GlBackend *backend, GlTarget target) {
    ASSERT(backend->depth < MOST_NESTED_TARGETS);
    backend->outer[backend->depth++] = backend->batch.target;
    backend->batch.target = target;
}

static void begin_mask(GlBackend *backend, bool inverted) {
    GlBatch *batch = &backend->batch;
    GlTarget *target = &batch->target;
    Texture mask = {0};
    if (target->width)
        mask = *layer_of(backend, LAYER_FIRST_MASK + backend->depth, target->width, target->height);
    target->mask = mask.name;
    target->mask_inverted = inverted;
    Area clip = target->clip;
    push_target(backend, target_of(&mask, target->scale, target->hard_edges));
    gl_batch_clear(batch, (Color){0});
    target->clip = area_overlap(clip, target->clip);
}

/* A frame that is painted again after its shader was edited has the old version's uniforms. */
static const ShaderRecord *usable_shader(const GlBatch *batch, const ShaderRecord *record) {
    bool current = assets_at(batch->textures.assets, record->shader)->version == record->version;
    return current ? record : NULL;
}

static void change_state(GlBackend *backend, const DrawList *draw_list,
                         const DrawCommand *command) {
    GlBatch *batch = &backend->batch;
    GlTarget *target = &batch->target;
    gl_batch_flush(batch);
    switch (command->kind) {
    case DRAW_CLIP:
        target->clip = area_overlap(snap_area(command, target->scale),
                                    (Area){0, 0, target->width, target->height});
        break;
    case DRAW_CLEAR:
        gl_batch_clear(batch, command->color);
        break;
    case DRAW_GRADIENT:
        batch->gradient = command->length ? draw_list_data(draw_list, command->start) : NULL;
        break;
    case DRAW_SHADER:
        batch->shader = command->length
                            ? usable_shader(batch, draw_list_data(draw_list, command->start))
                            : NULL;
        break;
    case DRAW_UPLOAD: {
        const UploadRecord *upload = draw_list_data(draw_list, command->start);
        if (!gl_textures_upload(&batch->textures, upload))
            complain_of_size(backend, upload->width, upload->height);
        break;
    }
    case DRAW_CANVAS_BEGIN: {
        TextureRef ref = {command->image, DRAW_FROM_SURFACE};
        Texture canvas = gl_textures_find(&batch->textures, ref);
        push_target(backend, target_of(&canvas, 1, target->hard_edges));
        break;
    }
    case DRAW_MASK_BEGIN:
        begin_mask(backend, command->flags & DRAW_INVERTED);
        break;
    case DRAW_MASK_OFF:
        target->mask = 0;
        break;
    default:
        ASSERT(command->kind == DRAW_TARGET_END && backend->depth > 0);
        *target = backend->outer[--backend->depth];
        break;
    }
}

/* Returns the next command to paint. */
static const DrawCommand *paint_command(GlBackend *backend, const DrawList *draw_list,
                                        const DrawCommand *command) {
    GlBatch *batch = &backend->batch;
    gl_batch_set_blend(batch, (Blend)command->blend);
    if (command->kind <= DRAW_POLYGON) {
        gl_paint_shape(batch, &backend->rasterizer, draw_list, command);
    } else if (command->kind == DRAW_IMAGE) {
        return gl_paint_images(batch, command, draw_list->commands + draw_list->command_count);
    } else if (command->kind == DRAW_TEXT) {
        gl_paint_text(&backend->glyphs, command, draw_list_data(draw_list, command->start));
    } else if (command->kind == DRAW_PARTICLES) {
        gl_paint_particles(batch, draw_list_data(draw_list, command->start));
    } else if (command->kind == DRAW_MESH) {
        gl_paint_mesh(batch, draw_list_data(draw_list, command->start));
    } else if (command->kind == DRAW_LIGHTS) {
        const Texture *map = layer_of(backend, LAYER_FIRST_LIGHT_MAP + backend->depth,
                                      batch->target.width, batch->target.height);
        if (map->name) return gl_paint_lights(batch, map, draw_list, command);
    }
    return command + 1;
}

static void paint_commands(GlBackend *backend, const DrawList *draw_list) {
    GlBatch *batch = &backend->batch;
    const DrawCommand *end = draw_list->commands + draw_list->command_count;
    for (const DrawCommand *command = draw_list->commands; command < end;) {
        if (command->kind >= DRAW_CLIP) {
            change_state(backend, draw_list, command++);
        } else if (area_is_empty(batch->target.clip)) {
            command++;
        } else {
            command = paint_command(backend, draw_list, command);
        }
    }
    gl_batch_flush(batch);
    /* A game that quits while it draws may leave any of these set. */
    backend->depth = 0;
    batch->shader = NULL;
    batch->gradient = NULL;
}

static void paint_frame(GlBackend *backend, const DrawList *draw_list, GlTarget target) {
    GlBatch *batch = &backend->batch;
    gl_textures_begin_frame(&batch->textures);
    batch->target = target;
    gl_batch_clear(batch, draw_list->background);
    paint_commands(backend, draw_list);
    gl_textures_end_frame(&batch->textures, draw_list);
    backend->last_serial = draw_list->serial;
    for (Texture *layer = backend->layers; layer < backend->layers + LAYER_COUNT; layer++) {
        if (layer->used_frame + IDLE_FRAMES < batch->textures.frame)
            texture_free(&backend->gl, layer);
    }
}

static bool report(GlBackend *backend, Error *error) {
    Error *problem = &backend->batch.problem;
    if (!problem->message[0]) return true;
    *error = *problem;
    problem->message[0] = '\0';
    return false;
}

static bool is_repeat(const GlBackend *backend, const DrawList *draw_list) {
    return draw_list->paints_surfaces && draw_list->serial == backend->last_serial;
}

bool gl_backend_draw_offscreen(GlBackend *backend, const DrawList *draw_list, Viewport viewport,
                               bool pixel_art, Error *error) {
    if (is_repeat(backend, draw_list)) return true;
    if (pixel_art) viewport = (Viewport){0, 0, draw_list->width, draw_list->height, 1};
    const Texture *frame = layer_of(backend, LAYER_FRAME, viewport.width ? viewport.width : 1,
                                    viewport.height ? viewport.height : 1);
    paint_frame(backend, draw_list, target_of(frame, viewport.scale, pixel_art));
    return report(backend, error);
}

bool gl_backend_update_surfaces(GlBackend *backend, const DrawList *draw_list, bool pixel_art,
                                Error *error) {
    if (!is_repeat(backend, draw_list))
        paint_frame(backend, draw_list, target_of(&(Texture){0}, 1, pixel_art));
    return report(backend, error);
}

Bitmap gl_backend_read(GlBackend *backend) {
    const Texture *frame = &backend->layers[LAYER_FRAME];
    Bitmap *picture = &backend->picture;
    if (!frame->name) return (Bitmap){0};
    if (!picture->pixels || picture->width != frame->width || picture->height != frame->height) {
        free(picture->pixels);
        *picture = (Bitmap){frame->width, frame->height, NULL};
        picture->pixels = malloc(bitmap_area(picture) * sizeof(Color));
        if (!picture->pixels) return (Bitmap){0};
    }
    backend->gl.BindFramebuffer(GL_FRAMEBUFFER, frame->framebuffer);
    backend->gl.ReadPixels(0, 0, frame->width, frame->height, GL_RGBA, GL_UNSIGNED_BYTE,
                           picture->pixels);
    return *picture;
}

static GlTarget window_target(Viewport viewport, int window_height, bool hard_edges) {
    return (GlTarget){0,
                      viewport.x,
                      window_height - viewport.y - viewport.height,
                      viewport.width,
                      viewport.height,
                      .bottom_up = true,
                      .scale = viewport.scale,
                      .hard_edges = hard_edges,
                      .clip = {0, 0, viewport.width, viewport.height}};
}

static void show_frame_layer(GlBackend *backend, GlTarget window) {
    const Gl *gl = &backend->gl;
    const Texture *frame = &backend->layers[LAYER_FRAME];
    if (!frame->name) return;
    backend->batch.target = window;
    gl_batch_bind_target(&backend->batch);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, frame->framebuffer);
    bool sharp = window.hard_edges || frame->width == window.width;
    gl->BlitFramebuffer(0, 0, frame->width, frame->height, window.x, window.y + window.height,
                        window.x + window.width, window.y, GL_COLOR_BUFFER_BIT,
                        sharp ? GL_NEAREST : GL_LINEAR);
}

bool gl_backend_draw(GlBackend *backend, const DrawList *draw_list, Viewport viewport,
                     int window_height, bool pixel_art, Error *error) {
    const Gl *gl = &backend->gl;
    GlTarget window = window_target(viewport, window_height, pixel_art);
    bool indirect = draw_list->paints_surfaces || (pixel_art && viewport.scale != 1);
    bool good =
        !indirect || gl_backend_draw_offscreen(backend, draw_list, viewport, pixel_art, error);
    gl->BindFramebuffer(GL_FRAMEBUFFER, 0);
    gl->Disable(GL_SCISSOR_TEST);
    gl->ClearColor(0, 0, 0, 1);
    gl->Clear(GL_COLOR_BUFFER_BIT);
    gl->Enable(GL_SCISSOR_TEST);
    if (indirect) {
        show_frame_layer(backend, window);
        return good;
    }
    paint_frame(backend, draw_list, window);
    return report(backend, error);
}

void gl_backend_overlay(GlBackend *backend, const DrawList *draw_list, Viewport viewport,
                        int window_height) {
    backend->batch.target = window_target(viewport, window_height, false);
    paint_commands(backend, draw_list);
}

bool gl_backend_check_shader(GlBackend *backend, const char *file, const Shader *shader,
                             Error *error) {
    return programs_check(&backend->batch.programs, file, shader, error);
}
