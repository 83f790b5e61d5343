/* rt.gfx.gradient, and the argument of a shape that may be a colour or a gradient. */
#pragma once

#include "render/effects.h"

#include <lua.h>

typedef struct Paint {
    Color color; /* White for a gradient. */
    bool is_gradient;
    double angle;
    GradientRecord gradient;
} Paint;

/* Reads a colour, a gradient, or nil for white. */
void check_paint(lua_State *L, int index, const char *where, Paint *paint);

/* Bracket the drawing of a shape that fills `bounds`, in the paint's colour. */
static inline void paint_begin(DrawList *draw_list, const Paint *paint, Area bounds) {
    if (paint->is_gradient)
        draw_list_begin_gradient(draw_list, paint->gradient, paint->angle, bounds);
}

static inline void paint_end(DrawList *draw_list, const Paint *paint) {
    if (paint->is_gradient) draw_list_end_gradient(draw_list);
}

/* Adds it to rt.gfx, which is on top of the stack. */
void open_gfx_gradient(lua_State *L);
