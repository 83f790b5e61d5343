/* For the blends that OpenGL has no setting for. What lies behind the quads is copied to a texture,
 * and quad.frag works out their colours from that. Quads of one batch do not blend with each other
 * in this way. */
#include "render/gl/batch.h"

/* With a pixel to spare, for smoothed edges. */
static Area area_of_quads(const GlBatch *batch) {
    Area area = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (const Quad *quad = batch->quads; quad < batch->quads + batch->count; quad++) {
        double x = fabsf(quad->right[0]) + fabsf(quad->down[0]) + 1;
        double y = fabsf(quad->right[1]) + fabsf(quad->down[1]) + 1;
        area = (Area){fmin(area.left, quad->x - x), fmin(area.top, quad->y - y),
                      fmax(area.right, quad->x + x), fmax(area.bottom, quad->y + y)};
    }
    return area;
}

bool gl_copy_backdrop(GlBatch *batch) {
    const Gl *gl = batch->gl;
    const GlTarget *target = &batch->target;
    Texture *backdrop = &batch->backdrop;
    /* It only grows, so that targets of several sizes can take turns. */
    int width = (int)fmax(backdrop->width, target->x + target->width);
    int height = (int)fmax(backdrop->height, target->y + target->height);
    if (!texture_resize(gl, backdrop, width, height, true)) return false;
    Area area = area_overlap(area_of_quads(batch), target->clip);
    if (area_is_empty(area)) return true;
    int left = target->x + (int)area.left, right = target->x + (int)ceil(area.right);
    int top = (int)area.top, bottom = (int)ceil(area.bottom);
    int first = target->y + (target->bottom_up ? target->height - bottom : top);
    int end = first + bottom - top;
    gl_batch_bind_target(batch);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, backdrop->framebuffer);
    gl->BlitFramebuffer(left, first, right, end, left, first, right, end, GL_COLOR_BUFFER_BIT,
                        GL_NEAREST);
    return true;
}
