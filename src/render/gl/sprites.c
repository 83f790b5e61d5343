#include "render/gl/sprites.h"

#include "render/snap.h"

#include <string.h>

#define PREFETCHED_COMMANDS 32

/* Part of a texture, placed in the output's pixels. */
typedef struct Sprite {
    float x, y;              /* Where the region's top-left corner lands. */
    float right[2], down[2]; /* Its whole top edge and left edge. */
    float region[4];         /* Left, top, right and bottom, in the texture's pixels. */
} Sprite;

static Quad *add_sprite(GlBatch *batch, const Sprite *sprite, unsigned features, Color color) {
    const float *right = sprite->right, *down = sprite->down, *region = sprite->region;
    float across = batch->texel[0], along = batch->texel[1];
    Quad *quad = gl_batch_add(batch, FEATURE_TEXTURE | features,
                              fabsf(right[0] * down[1] - right[1] * down[0]));
    *quad =
        (Quad){sprite->x + (right[0] + down[0]) / 2,
               sprite->y + (right[1] + down[1]) / 2,
               .right = {right[0] / 2, right[1] / 2},
               .down = {down[0] / 2, down[1] / 2},
               .uv = {region[0] * across, region[1] * along, region[2] * across, region[3] * along},
               .color = color,
               .smooth = features & FEATURE_EDGES,
               .textured = true,
               .clamped = features & FEATURE_CLAMP};
    return quad;
}

/* Whether its edges are level and plumb, which they also are after a quarter turn. */
static inline bool is_upright(const float right[static 2], const float down[static 2]) {
    float right_x = fabsf(right[0]), right_y = fabsf(right[1]);
    float down_x = fabsf(down[0]), down_y = fabsf(down[1]);
    return (right_y < 1e-6F * right_x && down_x < 1e-6F * down_y) ||
           (right_x < 1e-6F * right_y && down_y < 1e-6F * down_x);
}

static void snap_sprite(Sprite *sprite) {
    float corner[] = {sprite->x, sprite->y};
    for (int axis = 0; axis < 2; axis++) {
        double first = snap(corner[axis]);
        sprite->right[axis] = (float)(snap(corner[axis] + sprite->right[axis]) - first);
        sprite->down[axis] = (float)(snap(corner[axis] + sprite->down[axis]) - first);
        *(axis ? &sprite->y : &sprite->x) = (float)first;
    }
}

/* Leaves out what the image lacks of the region, as it may after a reload. False if that is all. */
static bool place_sprite(const GlBatch *batch, const DrawCommand *command, Sprite *sprite) {
    const uint16_t *asked = command->region;
    int right = asked[0] + asked[2], bottom = asked[1] + asked[3];
    float wide = batch->target.scale, tall = wide;
    if (right > batch->texture.width || bottom > batch->texture.height) {
        right = right < batch->texture.width ? right : batch->texture.width;
        bottom = bottom < batch->texture.height ? bottom : batch->texture.height;
        wide *= (float)(right - asked[0]) / (float)asked[2];
        tall *= (float)(bottom - asked[1]) / (float)asked[3];
    }
    *sprite = (Sprite){command->x * batch->target.scale,
                       command->y * batch->target.scale,
                       {command->right[0] * wide, command->right[1] * wide},
                       {command->down[0] * tall, command->down[1] * tall},
                       {asked[0], asked[1], (float)right, (float)bottom}};
    return wide > 0 && tall > 0;
}

static bool is_same_image(const DrawCommand *a, const DrawCommand *b) {
    return a->kind == b->kind && a->blend == b->blend && a->flags == b->flags &&
           a->image == b->image;
}

/* Returns its quad if that can be a model for repeat_turned_image, or else NULL. */
static const Quad *paint_image(GlBatch *batch, const DrawCommand *command) {
    Sprite sprite;
    if (!place_sprite(batch, command, &sprite)) return NULL;
    unsigned features = command->flash.a ? FEATURE_FLASH : 0;
    bool whole =
        command->region[2] == batch->texture.width && command->region[3] == batch->texture.height;
    bool upright = is_upright(sprite.right, sprite.down), one_to_one = false;
    if (upright) {
        snap_sprite(&sprite);
        one_to_one = fabsf(sprite.right[0] + sprite.right[1]) == (float)command->region[2] &&
                     fabsf(sprite.down[0] + sprite.down[1]) == (float)command->region[3];
    } else if (command->flags & DRAW_SMOOTH_EDGES && !batch->target.hard_edges) {
        features |= FEATURE_EDGES;
    }
    if (!whole && !one_to_one) features |= FEATURE_CLAMP;
    Quad *quad = add_sprite(batch, &sprite, features, command->color);
    quad->flash = command->flash;
    bool cut = sprite.region[2] - sprite.region[0] < (float)command->region[2] ||
               sprite.region[3] - sprite.region[1] < (float)command->region[3];
    return upright || cut || command->flash.a ? NULL : quad;
}

/* Paints the turned images from `command` on that differ from it only in their place and tint, as a
 * swarm's do. `model` is the quad that the one before them got, and so most of the work is done.
 * Returns the first command that it has not painted. */
static const DrawCommand *repeat_turned_image(GlBatch *batch, Quad model,
                                              const DrawCommand *command, const DrawCommand *end) {
    const DrawCommand *first = command - 1;
    float half = batch->target.scale / 2;
    Quad *quad = batch->quads + batch->count;
    for (; command < end && quad < batch->quads + BATCH_QUADS; command++, quad++) {
        __builtin_prefetch(command + PREFETCHED_COMMANDS);
        const float *right = command->right, *down = command->down;
        if (!is_same_image(command, first) ||
            memcmp(command->region, first->region, sizeof first->region) != 0 || command->flash.a ||
            is_upright(right, down)) {
            break;
        }
        *quad = model;
        quad->x = (2 * command->x + right[0] + down[0]) * half;
        quad->y = (2 * command->y + right[1] + down[1]) * half;
        quad->right[0] = right[0] * half;
        quad->right[1] = right[1] * half;
        quad->down[0] = down[0] * half;
        quad->down[1] = down[1] * half;
        quad->color = command->color;
    }
    batch->count = (int)(quad - batch->quads);
    return command;
}

static bool wants_nearest(const GlBatch *batch, uint32_t flags) {
    return flags & DRAW_NEAREST || (batch->target.hard_edges && !(flags & DRAW_LINEAR));
}

/* False if there is nothing to show. */
static bool use_texture(GlBatch *batch, TextureRef ref) {
    Texture texture = gl_textures_find(&batch->textures, ref);
    if (texture.name) gl_batch_set_texture(batch, &texture, wants_nearest(batch, ref.flags));
    return texture.name != 0;
}

const DrawCommand *gl_paint_images(GlBatch *batch, const DrawCommand *command,
                                   const DrawCommand *end) {
    const DrawCommand *first = command;
    bool shown = use_texture(batch, (TextureRef){first->image, first->flags});
    while (command < end && is_same_image(command, first)) {
        const Quad *model = shown ? paint_image(batch, command) : NULL;
        command++;
        if (model) command = repeat_turned_image(batch, *model, command, end);
    }
    return command;
}

static void upload_glyph(void *context, int x, int y, int w, int h, const Color *pixels) {
    const GlGlyphs *glyphs = context;
    texture_write(glyphs->batch->gl, &glyphs->texture, x, y, w, h, pixels);
}

static void flush_glyphs(void *context) {
    gl_batch_flush(((GlGlyphs *)context)->batch);
}

static void draw_glyph(void *context, const GlyphQuad *glyph) {
    const GlGlyphs *glyphs = context;
    const uint16_t *region = glyph->region;
    Sprite sprite = {
        glyph->x,
        glyph->y,
        {glyph->right[0], glyph->right[1]},
        {glyph->down[0], glyph->down[1]},
        {region[0], region[1], (float)(region[0] + region[2]), (float)(region[1] + region[3])}};
    gl_batch_set_texture(glyphs->batch, &glyphs->texture, glyph->sharp);
    /* An enlarged glyph would otherwise pick up what an emptied atlas still holds beside it. */
    bool enlarged = sprite.right[0] != (float)region[2];
    add_sprite(glyphs->batch, &sprite, enlarged ? FEATURE_CLAMP : 0, glyph->color);
}

void gl_glyphs_free(GlGlyphs *glyphs) {
    glyph_atlas_destroy(glyphs->atlas);
    texture_free(glyphs->batch->gl, &glyphs->texture);
}

void gl_paint_text(GlGlyphs *glyphs, const DrawCommand *command, const void *record) {
    const GlTarget *target = &glyphs->batch->target;
    if (!glyphs->atlas)
        glyphs->atlas =
            glyph_atlas_create((GlyphPainter){glyphs, upload_glyph, flush_glyphs, draw_glyph});
    if (!glyphs->atlas || !texture_resize(glyphs->batch->gl, &glyphs->texture, GLYPH_ATLAS_SIDE,
                                          GLYPH_ATLAS_SIDE, false)) {
        return;
    }
    TextPlacement placement = {
        vec2_scale((Vec2){command->x, command->y}, target->scale),
        vec2_scale((Vec2){command->right[0], command->right[1]}, target->scale),
        vec2_scale((Vec2){command->down[0], command->down[1]}, target->scale),
        target->width,
        target->height,
        target->hard_edges};
    text_paint(glyphs->atlas, glyphs->fonts, record, &placement, command->color);
}

void gl_paint_mesh(GlBatch *batch, const MeshRecord *mesh) {
    if (mesh->texture.id && !use_texture(batch, mesh->texture)) return;
    unsigned features = FEATURE_MESH | (mesh->texture.id ? FEATURE_TEXTURE : 0) |
                        (mesh->flash.a ? FEATURE_FLASH : 0);
    Color flash = mesh->flash;
    float details[2][4] = {
        {batch->target.scale},
        {(float)flash.r / 255, (float)flash.g / 255, (float)flash.b / 255, (float)flash.a / 255}};
    if (gl_batch_prepare(batch, features, mesh->vertices, mesh->count * sizeof(MeshVertex),
                         details[0], 2)) {
        batch->gl->DrawArrays(GL_TRIANGLES, 0, (GLsizei)mesh->count);
    }
}

void gl_paint_particles(GlBatch *batch, const ParticlesRecord *particles) {
    if (particles->texture.id && !use_texture(batch, particles->texture)) return;
    bool whole = particles->frame_width == batch->texture.width &&
                 particles->frame_height == batch->texture.height;
    unsigned features = !particles->texture.id ? FEATURE_ROUND
                        : whole                ? FEATURE_TEXTURE
                                               : FEATURE_TEXTURE | FEATURE_CLAMP;
    float scale = batch->target.scale;
    Transform placed = particles->to_target;
    float details[3][4] = {
        {(float)placed.right.x * scale, (float)placed.right.y * scale, (float)placed.down.x * scale,
         (float)placed.down.y * scale},
        {(float)placed.origin.x * scale, (float)placed.origin.y * scale,
         (float)particles->frame_width, (float)particles->frame_height},
        {(float)particles->margin, (float)particles->spacing, (float)particles->columns}};
    if (gl_batch_prepare(batch, FEATURE_PARTICLES | features, particles->sprites,
                         particles->count * sizeof(ParticleSprite), details[0], 3)) {
        batch->gl->DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)particles->count);
    }
}
