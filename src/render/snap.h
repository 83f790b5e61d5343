/* Where shapes land on the output's pixels.
 *
 * Upright rectangles, lines and images take whole pixels, so that they are sharp and meet without
 * seams. Both renderers follow these rules, which keeps their pictures alike. `scale` is output
 * pixels to a pixel of the draw list. */
#pragma once

#include "render/commands.h"
#include "render/geometry.h"

/* The nearest pixel boundary. The bias keeps a value that should be a half, and has been rounded
 * slightly down on the way, on the same side as its neighbours. */
static inline double snap(double value) {
    return floor(value + 0.501);
}

/* For a DRAW_RECT or a DRAW_CLIP, whose coordinates are never negative. */
static inline Area snap_area(const DrawCommand *command, float scale) {
    // NOLINTBEGIN(bugprone-incorrect-roundings)
    return (Area){(int)(command->x * scale + 0.5F), (int)(command->y * scale + 0.5F),
                  (int)(command->x2 * scale + 0.5F), (int)(command->y2 * scale + 0.5F)};
    // NOLINTEND(bugprone-incorrect-roundings)
}

/* Likewise, but a thin outline does not vanish in a small window. */
static inline Area snap_rect(const DrawCommand *command, float scale) {
    Area area = snap_area(command, scale);
    if (area.right == area.left && command->x2 - command->x >= 0.99F) area.right++;
    if (area.bottom == area.top && command->y2 - command->y >= 0.99F) area.bottom++;
    return area;
}

/* A rectangle at any angle: its centre, and the vectors from there to the middles of two sides. */
typedef struct Box {
    Vec2 centre, right, down;
} Box;

static inline Box box_of_area(Area area) {
    return (Box){{(area.left + area.right) / 2, (area.top + area.bottom) / 2},
                 {(area.right - area.left) / 2, 0},
                 {0, (area.bottom - area.top) / 2}};
}

/* Where a DRAW_BOX goes. */
static inline Box snap_box(const DrawCommand *command, double scale) {
    Box box = {vec2_scale((Vec2){command->x, command->y}, scale),
               vec2_scale((Vec2){command->right[0], command->right[1]}, scale),
               vec2_scale((Vec2){command->down[0], command->down[1]}, scale)};
    if (box.right.y != 0 || box.down.x != 0) return box;
    Vec2 half = {fabs(box.right.x), fabs(box.down.y)};
    return box_of_area((Area){snap(box.centre.x - half.x), snap(box.centre.y - half.y),
                              snap(box.centre.x + half.x), snap(box.centre.y + half.y)});
}

/* Where a DRAW_LINE goes. It is at least a pixel thick. True if it is level or plumb, and so
 * covers whole pixels. */
static inline bool snap_line(const DrawCommand *command, double scale, Box *box) {
    Vec2 from = {command->x, command->y}, to = {command->x2, command->y2};
    double half = fmax(command->thickness, 1 / scale) / 2;
    if (from.x == to.x || from.y == to.y) {
        double wider = from.x == to.x ? half : 0, taller = from.y == to.y ? half : 0;
        *box = box_of_area((Area){floor((fmin(from.x, to.x) - wider) * scale + 0.5),
                                  floor((fmin(from.y, to.y) - taller) * scale + 0.5),
                                  floor((fmax(from.x, to.x) + wider) * scale + 0.5),
                                  floor((fmax(from.y, to.y) + taller) * scale + 0.5)});
        return true;
    }
    Vec2 along = vec2_sub(to, from);
    *box = (Box){vec2_scale(vec2_add(from, to), scale / 2), vec2_scale(along, scale / 2),
                 vec2_scale((Vec2){-along.y, along.x}, half * scale / vec2_length(along))};
    return false;
}
