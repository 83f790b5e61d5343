#include "render/sdl/particles.h"

#include "render/sdl/shapes.h"

/* Each particle becomes the command that would have drawn it alone. */
static void paint_frame(const Target *target, Textures *textures, const ParticlesRecord *record,
                        const ParticleSprite *sprite, Vec2 middle) {
    double height = (double)sprite->size * record->frame_height / record->frame_width;
    Transform own = transform_make(middle, sprite->angle, (Vec2){sprite->size, height});
    Vec2 right = transform_direction(&record->to_target, own.right);
    Vec2 down = transform_direction(&record->to_target, own.down);
    Vec2 corner = vec2_sub(middle, vec2_scale(vec2_add(right, down), 0.5));
    int column = (int)sprite->frame % record->columns, row = (int)sprite->frame / record->columns;
    DrawCommand command = {
        DRAW_IMAGE,
        .color = sprite->color,
        .x = (float)corner.x,
        .y = (float)corner.y,
        .right = {(float)right.x, (float)right.y},
        .down = {(float)down.x, (float)down.y},
        .image = record->texture.id,
        .region = {(uint16_t)(record->margin + column * (record->frame_width + record->spacing)),
                   (uint16_t)(record->margin + row * (record->frame_height + record->spacing)),
                   (uint16_t)record->frame_width, (uint16_t)record->frame_height}};
    paint_image(target, textures, &command);
}

void paint_particles(const Target *target, Textures *textures, const ParticlesRecord *record) {
    double zoom = vec2_length(record->to_target.right);
    double width = target->width / target->scale, height = target->height / target->scale;
    /* No corner of a particle is further from its middle than this, for each unit of its size. */
    double extent = record->texture.id ? 1 + (double)record->frame_height / record->frame_width : 1;
    for (uint32_t i = 0; i < record->count; i++) {
        const ParticleSprite *sprite = &record->sprites[i];
        Vec2 at = transform_point(&record->to_target, (Vec2){sprite->x, sprite->y});
        double reach = sprite->size * zoom * extent / 2;
        bool shows = reach > 0 && at.x > -reach && at.x < width + reach && at.y > -reach &&
                     at.y < height + reach;
        if (!shows || sprite->color.a == 0) continue;
        if (record->texture.id) {
            paint_frame(target, textures, record, sprite, at);
        } else {
            paint_circle(target,
                         &(DrawCommand){DRAW_CIRCLE, .color = sprite->color, .x = (float)at.x,
                                        .y = (float)at.y, .radius = (float)reach});
        }
    }
}
