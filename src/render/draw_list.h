/* A frame, as the list of what was drawn, in canvas pixels.
 *
 * Drawing only adds to the list, leaving out what is off the canvas; a Renderer turns the list into
 * pixels later. So scripts never run inside SDL, and a frame can be painted again, at any size,
 * without them. Drawing never allocates or fails: past the limits it sets `overflowed`.
 *
 * Positions and sizes are the world's, which the view maps to the canvas. */
#pragma once

#include "assets/assets.h"
#include "core/color.h"
#include "core/vec2.h"

#define DRAW_LIST_COMMAND_LIMIT 1000000
#define DRAW_LIST_POINT_LIMIT 1000000
#define DRAW_LIST_TEXT_LIMIT 1000000 /* Bytes. */
#define POLYGON_MOST_POINTS 1024

typedef struct Area {
    double left, top, right, bottom;
} Area;

/* A point of the world is drawn at (point - corner) × zoom. */
typedef struct View {
    Vec2 corner;
    double zoom;
} View;

#define PLAIN_VIEW ((View){{0, 0}, 1})

typedef enum Blend { BLEND_ALPHA, BLEND_ADD, BLEND_MULTIPLY } Blend;
typedef enum Align { ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT } Align;

typedef struct TextStyle {
    float size;  /* Of the font's em. */
    float width; /* Lines wrap at it and align within it. With 0 they align about x. */
    Align align;
    AssetId font; /* 0 for the system's. */
} TextStyle;

/* A region of an image, and where it goes. Its two edges must be at right angles. */
typedef struct Picture {
    AssetId image;
    int x, y, w, h;
    Vec2 origin;      /* Where the region's top-left corner lands. */
    Vec2 right, down; /* Its whole top edge and left edge, from there. */
} Picture;

typedef enum DrawKind {
    DRAW_RECT,
    DRAW_CIRCLE,
    DRAW_LINE,
    DRAW_POLYGON,
    DRAW_TEXT,
    DRAW_IMAGE,
    DRAW_CLIP /* Later marks stay within this rect. */
} DrawKind;

typedef struct DrawCommand {
    uint8_t kind;  /* DrawKind */
    uint8_t blend; /* Blend */
    Color color;
    float x, y;
    union {
        struct {
            float x2, y2;    /* A rect's far corner, or a line's end. */
            float radius;    /* Of a circle. */
            float thickness; /* Of a line or a ring; 0 for a disc. */
        };
        struct {
            TextStyle style;
            uint32_t start, length; /* In `text`, or in `points`. */
        };
        struct {
            AssetId image;
            uint16_t region[4]; /* x, y, w, h */
            float right[2], down[2];
        };
    };
} DrawCommand;

typedef struct DrawList {
    int width, height;
    Color background;
    Blend blend;
    View view;
    View scene_view; /* The view, other than the plain one, under which most was drawn. */
    Area clip;       /* In canvas pixels. */
    bool overflowed;
    DrawCommand *commands;
    Vec2 *points;
    char *text;
    size_t command_count, point_count, text_size;
    size_t view_start, scene_commands;
} DrawList;

/* False if malloc fails. A canvas that is left zero instead ignores all drawing. */
bool draw_list_init(DrawList *draw_list);
void draw_list_free(DrawList *draw_list);

/* Starts an empty, black frame, with the plain view and no clipping. */
void draw_list_begin(DrawList *draw_list, int width, int height);

/* Paints over all that is within the clip. */
void draw_list_clear(DrawList *draw_list, Color color);

void draw_list_look(DrawList *draw_list, View view);

/* `area` is in canvas pixels, whatever the view. */
void draw_list_clip(DrawList *draw_list, Area area);

/* The part of the world that shows. */
Area draw_list_visible(const DrawList *draw_list);

void draw_list_rect(DrawList *draw_list, double x, double y, double w, double h, Color color);
void draw_list_circle(DrawList *draw_list, double x, double y, double r, Color color);

/* These outlines lie inside their shape. */
void draw_list_frame(DrawList *draw_list, double x, double y, double w, double h, double thickness,
                     Color color);
void draw_list_ring(DrawList *draw_list, double x, double y, double r, double thickness,
                    Color color);

void draw_list_line(DrawList *draw_list, Vec2 from, Vec2 to, double thickness, Color color);

/* Any polygon of up to POLYGON_MOST_POINTS. A thickness of 0 fills it; any other draws a line along
 * its edges. */
void draw_list_polygon(DrawList *draw_list, const Vec2 *points, int count, double thickness,
                       Color color);

/* `text` is UTF-8, and is copied. */
void draw_list_text(DrawList *draw_list, const char *text, size_t length, Vec2 at, TextStyle style,
                    Color color);

/* What the image lacks of the region, as it may after a reload, is left out. */
void draw_list_image(DrawList *draw_list, const Picture *picture, Color tint);

static inline Area area_including(Area area, Vec2 point) {
    return (Area){
        point.x < area.left ? point.x : area.left, point.y < area.top ? point.y : area.top,
        point.x > area.right ? point.x : area.right, point.y > area.bottom ? point.y : area.bottom};
}

static inline Vec2 view_to_canvas(View view, Vec2 point) {
    return vec2_scale(vec2_sub(point, view.corner), view.zoom);
}

static inline Vec2 view_to_world(View view, Vec2 point) {
    return vec2_add(vec2_scale(point, 1 / view.zoom), view.corner);
}
