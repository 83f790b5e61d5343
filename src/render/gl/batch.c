#include "render/gl/batch.h"

#include <stddef.h>
#include <string.h>

#define ALL_QUAD_FEATURES                                                                          \
    (FEATURE_TEXTURE | FEATURE_PLAIN | FEATURE_CLAMP | FEATURE_EDGES | FEATURE_ROUND |             \
     FEATURE_WEDGES | FEATURE_FLASH)

enum { LAYOUT_QUADS, LAYOUT_MESH, LAYOUT_PARTICLES, LAYOUT_SHADOWS, LAYOUT_COUNT };

typedef enum AttributeKind { FLOAT_1, FLOAT_4, COLOR, BOOL_4 } AttributeKind;

typedef struct Layout {
    size_t stride;
    bool instanced;
    GLuint count;
    struct {
        AttributeKind kind;
        size_t offset;
    } attributes[6];
} Layout;

/* In the order of the inputs in quad.vert and light.vert. */
static const Layout LAYOUTS[LAYOUT_COUNT] = {
    {sizeof(Quad),
     true,
     6,
     {{FLOAT_4, offsetof(Quad, x)},
      {FLOAT_4, offsetof(Quad, right)},
      {FLOAT_4, offsetof(Quad, uv)},
      {COLOR, offsetof(Quad, color)},
      {COLOR, offsetof(Quad, flash)},
      {BOOL_4, offsetof(Quad, smooth)}}},
    {sizeof(MeshVertex), false, 2, {{FLOAT_4, 0}, {COLOR, offsetof(MeshVertex, color)}}},
    {sizeof(ParticleSprite),
     true,
     3,
     {{FLOAT_4, 0},
      {COLOR, offsetof(ParticleSprite, color)},
      {FLOAT_1, offsetof(ParticleSprite, frame)}}},
    {sizeof(ShadowEdge), true, 1, {{FLOAT_4, 0}}}};

static void describe_layout(const Gl *gl, const Layout *layout) {
    for (GLuint i = 0; i < layout->count; i++) {
        AttributeKind kind = layout->attributes[i].kind;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes offsets as pointers.
        const void *offset = (const void *)layout->attributes[i].offset;
        gl->EnableVertexAttribArray(i);
        gl->VertexAttribPointer(i, kind == FLOAT_1 ? 1 : 4,
                                kind <= FLOAT_4 ? GL_FLOAT : GL_UNSIGNED_BYTE, kind == COLOR,
                                (GLsizei)layout->stride, offset);
        gl->VertexAttribDivisor(i, layout->instanced);
    }
}

void gl_batch_init(GlBatch *batch, const Gl *gl, Assets *assets) {
    batch->gl = batch->programs.gl = batch->textures.gl = gl;
    batch->programs.assets = batch->textures.assets = assets;
    gl->GenBuffers(1, &batch->buffer);
    gl->BindBuffer(GL_ARRAY_BUFFER, batch->buffer);
    gl->GenVertexArrays(LAYOUT_COUNT, batch->layouts);
    for (int i = 0; i < LAYOUT_COUNT; i++) {
        gl->BindVertexArray(batch->layouts[i]);
        describe_layout(gl, &LAYOUTS[i]);
    }
    gl->GenSamplers(2, batch->samplers);
    for (int nearest = 0; nearest < 2; nearest++) {
        GLuint sampler = batch->samplers[nearest];
        gl->SamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, nearest ? GL_NEAREST : GL_LINEAR);
        gl->SamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, nearest ? GL_NEAREST : GL_LINEAR);
        gl->SamplerParameteri(sampler, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        gl->SamplerParameteri(sampler, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    }
    gl->Enable(GL_BLEND);
    gl->Enable(GL_SCISSOR_TEST);
    gl->Disable(GL_DITHER);
    if (texture_resize(gl, &batch->white, 1, 1, false))
        texture_write(gl, &batch->white, 0, 0, 1, 1, &(Color){255, 255, 255, 255});
}

void gl_batch_free(GlBatch *batch) {
    const Gl *gl = batch->gl;
    programs_free(&batch->programs);
    gl_textures_free(&batch->textures);
    texture_free(gl, &batch->white);
    texture_free(gl, &batch->backdrop);
    gl->DeleteSamplers(2, batch->samplers);
    gl->DeleteVertexArrays(LAYOUT_COUNT, batch->layouts);
    gl->DeleteBuffers(1, &batch->buffer);
}

void gl_batch_complain(GlBatch *batch, const Error *error) {
    if (!batch->problem.message[0]) batch->problem = *error;
}

void gl_batch_bind_target(const GlBatch *batch) {
    const GlTarget *target = &batch->target;
    Area clip = target->clip;
    int first_row = (int)(target->bottom_up ? target->height - clip.bottom : clip.top);
    batch->gl->BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    batch->gl->Viewport(target->x, target->y, target->width, target->height);
    batch->gl->Scissor(target->x + (int)clip.left, target->y + first_row,
                       (int)fmax(clip.right - clip.left, 0), (int)fmax(clip.bottom - clip.top, 0));
}

/* Makes the unit the active one. */
static void bind_texture(const GlBatch *batch, GLuint unit, GLuint texture, bool nearest) {
    batch->gl->ActiveTexture(GL_TEXTURE0 + unit);
    batch->gl->BindTexture(GL_TEXTURE_2D, texture);
    batch->gl->BindSampler(unit, batch->samplers[nearest]);
}

/* Binds the images of a sampler2D uniform to the units from `unit` on. One that is not set is
 * white. */
static void send_images(GlBatch *batch, GLint place, const uint32_t *words, int count, int unit) {
    GLint units[SHADER_MOST_IMAGES];
    for (int i = 0; i < count; i++, words += 2) {
        TextureRef ref = {words[0], words[1]};
        units[i] = unit + i;
        batch->gl->ActiveTexture(GL_TEXTURE0 + (GLuint)units[i]); /* Finding it may upload it. */
        GLuint texture = gl_textures_find(&batch->textures, ref).name;
        bind_texture(batch, (GLuint)units[i], texture ? texture : batch->white.name,
                     batch->target.hard_edges);
    }
    batch->gl->Uniform1iv(place, count, units);
}

static void send_numbers(const Gl *gl, GLint place, const Uniform *uniform, const void *words) {
    PFNGLUNIFORM1FVPROC floats[] = {gl->Uniform1fv, gl->Uniform2fv, gl->Uniform3fv, gl->Uniform4fv};
    PFNGLUNIFORM1IVPROC ints[] = {gl->Uniform1iv, gl->Uniform2iv, gl->Uniform3iv, gl->Uniform4iv};
    PFNGLUNIFORM1UIVPROC uints[] = {gl->Uniform1uiv, gl->Uniform2uiv, gl->Uniform3uiv,
                                    gl->Uniform4uiv};
    int size = uniform->type->words;
    if (uniform->type->kind == UNIFORM_MATRIX) {
        (size == 4   ? gl->UniformMatrix2fv
         : size == 9 ? gl->UniformMatrix3fv
                     : gl->UniformMatrix4fv)(place, uniform->count, GL_FALSE, words);
    } else if (uniform->type->kind == UNIFORM_FLOAT) {
        floats[size - 1](place, uniform->count, words);
    } else if (uniform->type->kind == UNIFORM_UINT) {
        uints[size - 1](place, uniform->count, words);
    } else {
        ints[size - 1](place, uniform->count, words);
    }
}

static void send_uniforms(GlBatch *batch, const Program *program) {
    const Shader *shader = shader_of(batch->textures.assets, program->shader);
    int unit = UNIT_FIRST_UNIFORM;
    for (int i = 0; i < shader->uniform_count; i++) {
        const Uniform *uniform = &shader->uniforms[i];
        const uint32_t *words = batch->shader->words + uniform->first_word;
        if (program->uniforms[i] < 0) continue; /* The shader does not use it. */
        if (uniform->type->kind == UNIFORM_IMAGE) {
            send_images(batch, program->uniforms[i], words, uniform->count, unit);
            unit += uniform->count;
        } else {
            send_numbers(batch->gl, program->uniforms[i], uniform, words);
        }
    }
}

static void send_gradient(const GlBatch *batch, const Program *program) {
    const GradientRecord *gradient = batch->gradient;
    Vec2 right = vec2_scale(gradient->from_target.right, 1 / batch->target.scale);
    Vec2 down = vec2_scale(gradient->from_target.down, 1 / batch->target.scale);
    Vec2 origin = gradient->from_target.origin;
    float vectors[2 + GRADIENT_MOST_COLORS][4] = {
        {(float)right.x, (float)right.y, (float)down.x, (float)down.y},
        {(float)origin.x, (float)origin.y, gradient->radial, (float)gradient->count - 1}};
    for (int i = 0; i < gradient->count; i++) premultiply(gradient->colors[i], vectors[2 + i]);
    batch->gl->Uniform4fv(program->gradient, 2 + GRADIENT_MOST_COLORS, vectors[0]);
}

/* Adding and multiplying leave the target's alpha alone. So light that is added to an empty canvas
 * still only adds when the canvas is drawn. */
static void set_blend(const Gl *gl, Blend blend) {
    if (blend == BLEND_ADD) {
        gl->BlendFuncSeparate(GL_ONE, GL_ONE, GL_ZERO, GL_ONE);
    } else if (blend == BLEND_MULTIPLY) {
        gl->BlendFuncSeparate(GL_DST_COLOR, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    } else {
        gl->BlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    }
}

/* What a shader that does not compile would have painted is painted without it. */
static const Program *choose_program(GlBatch *batch, unsigned features) {
    if (!batch->gl->emulated && features & (FEATURE_TEXTURE | FEATURE_PLAIN) &&
        !(features & (FEATURE_MESH | FEATURE_PARTICLES | FEATURE_LIGHT))) {
        features |= ALL_QUAD_FEATURES;
    }
    if (batch->target.hard_edges && features & (FEATURE_ROUND | FEATURE_EDGES))
        features |= FEATURE_HARD;
    if (features & (FEATURE_ROUND | FEATURE_WEDGES)) features |= FEATURE_EDGES;
    if (batch->target.mask) features |= FEATURE_MASK;
    if (batch->gradient) features |= FEATURE_GRADIENT;
    Error error;
    for (AssetId shader = batch->shader ? batch->shader->shader : 0;; shader = 0) {
        const Program *program = programs_find(&batch->programs, features, shader, &error);
        if (!program) gl_batch_complain(batch, &error);
        if (program || !shader) return program;
    }
}

/* NULL if nothing can be painted. */
static const Program *set_state(GlBatch *batch, unsigned features, const void *vertices,
                                size_t size) {
    const Gl *gl = batch->gl;
    const GlTarget *target = &batch->target;
    if (batch->blend >= BLEND_SCREEN && gl_copy_backdrop(batch)) features |= FEATURE_BACKDROP;
    const Program *program = area_is_empty(target->clip) ? NULL : choose_program(batch, features);
    if (!program) return NULL;
    gl->UseProgram(program->name);
    if (program->shader) send_uniforms(batch, program);
    if (batch->gradient) send_gradient(batch, program);
    if (target->mask) bind_texture(batch, UNIT_MASK, target->mask, true);
    if (features & FEATURE_BACKDROP) bind_texture(batch, UNIT_BACKDROP, batch->backdrop.name, true);
    const Texture *texture = features & FEATURE_TEXTURE ? &batch->texture : &batch->white;
    bind_texture(batch, UNIT_IMAGE, texture->name, batch->nearest);
    float up = target->bottom_up ? -1 : 1;
    gl->Uniform4f(program->view, 2 / (float)target->width, 2 * up / (float)target->height, -1, -up);
    gl->Uniform4f(program->texel, batch->texel[0], batch->texel[1], 0, 0);
    gl->Uniform4f(program->target, 1 / target->scale, target->mask_inverted,
                  (float)batch->blend - BLEND_SCREEN, 0);
    gl_batch_bind_target(batch);
    set_blend(gl, batch->blend);
    gl->BindVertexArray(batch->layouts[features & FEATURE_MESH        ? LAYOUT_MESH
                                       : features & FEATURE_PARTICLES ? LAYOUT_PARTICLES
                                       : features & FEATURE_LIGHT     ? LAYOUT_SHADOWS
                                                                      : LAYOUT_QUADS]);
    /* A new store each time, so that the driver need not wait until it has used the last. */
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, vertices, GL_STREAM_DRAW);
    return program;
}

void gl_batch_flush(GlBatch *batch) {
    if (batch->count == 0) return;
    if (set_state(batch, batch->features, batch->quads, (size_t)batch->count * sizeof(Quad)))
        batch->gl->DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, batch->count);
    batch->count = 0;
    batch->features = 0;
    batch->has_large = false;
}

bool gl_batch_prepare(GlBatch *batch, unsigned features, const void *vertices, size_t size,
                      const float *details, int detail_count) {
    gl_batch_flush(batch);
    const Program *program = set_state(batch, features, vertices, size);
    if (program) batch->gl->Uniform4fv(program->details, detail_count, details);
    return program != NULL;
}

void gl_batch_set_blend(GlBatch *batch, Blend blend) {
    if (blend == batch->blend) return;
    gl_batch_flush(batch);
    batch->blend = blend;
}

void gl_batch_set_texture(GlBatch *batch, const Texture *texture, bool nearest) {
    bool differs = texture->name != batch->texture.name || nearest != batch->nearest;
    if (differs && batch->features & FEATURE_TEXTURE) gl_batch_flush(batch);
    batch->texture = *texture;
    batch->texel[0] = 1 / (float)texture->width;
    batch->texel[1] = 1 / (float)texture->height;
    batch->nearest = nearest;
}

void gl_batch_make_room(GlBatch *batch, unsigned features, bool large) {
    /* A game's shader is given a white image for shapes, so they cannot share its batch. */
    unsigned kinds = (features | batch->features) & (FEATURE_TEXTURE | FEATURE_PLAIN);
    bool apart = ((large || batch->has_large) && batch->gl->emulated) ||
                 (batch->shader && kinds == (FEATURE_TEXTURE | FEATURE_PLAIN));
    if (batch->count == BATCH_QUADS || (apart && features != batch->features))
        gl_batch_flush(batch);
    batch->features |= features;
    batch->has_large |= large;
}

void gl_batch_clear(GlBatch *batch, Color color) {
    float rgba[4];
    premultiply(color, rgba);
    gl_batch_flush(batch);
    gl_batch_bind_target(batch);
    batch->gl->ClearColor(rgba[0], rgba[1], rgba[2], rgba[3]);
    batch->gl->Clear(GL_COLOR_BUFFER_BIT);
}
