/* One frame, as a list of what the game drew.
 *
 * Drawing only appends commands to the list, leaving out what cannot be seen. A Renderer turns the
 * list into pixels after the script has returned. So Lua never runs inside a graphics driver, and
 * a frame can be painted again at another size without running the game.
 *
 * The drawing functions take positions and sizes in the world. The view and the pushed transforms
 * map those to the target, which is the game's screen unless a canvas is attached. None of them
 * fails: a frame that passes the limits below, or runs out of memory, gets `overflowed` set. Shapes
 * with no width, height, radius or thickness, or a negative one, draw nothing.
 *
 * The list owns its memory, which is outside the arena and is reused from frame to frame. */
#pragma once

#include "assets/assets.h"
#include "render/commands.h"
#include "render/geometry.h"

#define DRAW_LIST_COMMAND_LIMIT 1000000
#define DRAW_LIST_POINT_LIMIT 1000000 /* Of the polygons and polylines that the game gives. */
#define DRAW_LIST_TEXT_LIMIT 1000000  /* Bytes. */
#define DRAW_LIST_DATA_LIMIT ((size_t)1 << 30)
#define POLYGON_MOST_POINTS 1024
#define MOST_PUSHES 64        /* Transforms that are pushed at once. */
#define MOST_NESTED_TARGETS 8 /* Canvases and masks that are being drawn, one within another. */
#define MOST_SURFACE_USES 32  /* Those of a frame that are kept track of. */

/* A region of an image, and where in the world it goes. */
typedef struct Picture {
    AssetId image;
    int x, y, w, h;
    Vec2 origin;      /* Where the region's top-left corner lands. */
    Vec2 right, down; /* Its whole top edge and left edge, from there. */
    Color flash;      /* Replaces the image's colours, by as much as its alpha. */
    uint8_t flags;    /* As in a DrawCommand. */
} Picture;

/* What is put aside while a canvas or a mask is drawn, and comes back afterwards. */
typedef struct OuterTarget {
    int width, height;
    View view;
    Area clip;
    int first_push, view_push, push_count;
    uint32_t surface; /* The canvas that took its place, or 0 for a mask. */
    Blend blend;
} OuterTarget;

/* What a frame does with one surface. */
typedef struct SurfaceUse {
    uint32_t surface;
    bool painted;
    bool attached_first; /* It is drawn into before it is read. */
    size_t first_command;
} SurfaceUse;

typedef struct DrawList {
    int width, height; /* Of the target. In a finished frame, that is the screen. */
    Color background;
    Blend blend;
    View view;
    View scene_view;     /* The view, other than the plain one, under which most was drawn. */
    Area clip;           /* In the target's pixels. */
    Transform transform; /* From the world to the target: the view and the pushes together. */
    bool overflowed;
    uint32_t serial;      /* Tells a new frame of a game from one that is painted again. */
    bool paints_surfaces; /* Painting the list changes canvases or pixels that outlast it. */
    const char *needs_gl; /* The first thing drawn that only OpenGL can paint, or NULL. */

    DrawCommand *commands;
    size_t command_count;

    /* If set, it is called with true before the list takes more memory, and with false after. */
    void (*shield)(bool raised);

    /* Private to src/render. */
    char *data;
    size_t command_capacity, data_size, data_capacity;
    size_t point_count, text_size, view_start, scene_commands;
    double scale;         /* The most that `transform` stretches a length. */
    bool only_moves;      /* `transform` neither turns nor scales. */
    bool upright;         /* `transform` keeps level lines level. */
    bool keeps_shapes;    /* `transform` keeps circles round. */
    int push_count;       /* Of `pushes`, which apply from `first_push`. */
    int first_push;       /* Those below it belong to outer targets. */
    int view_push;        /* The view applies inside the pushes below this, and outside the rest. */
    int target_depth;     /* Of `outer`. */
    bool must_be_painted; /* No later frame can stand in for it. */
    int use_count;
    SurfaceUse uses[MOST_SURFACE_USES];
    uint32_t shader_start, shader_length; /* The record of the shader in use. */
    uint32_t live_start, live_count;      /* The surfaces that the game still holds. */
    Transform pushes[MOST_PUSHES];
    OuterTarget outer[MOST_NESTED_TARGETS];
} DrawList;

/* False if malloc fails. A list that is left zero instead follows the view, the clip and the
 * transforms but records nothing, which suits a game that nobody watches. */
bool draw_list_init(DrawList *draw_list);
void draw_list_free(DrawList *draw_list);

/* Starts an empty, black frame, with the plain view and no clipping. */
void draw_list_begin(DrawList *draw_list, int width, int height);

/* Paints over all that is within the clip. On the screen, the colour's alpha is ignored. */
void draw_list_clear(DrawList *draw_list, Color color);

/* Replaces the view. Transforms that were pushed earlier apply to the view as a whole. */
void draw_list_look(DrawList *draw_list, View view);

/* Applies `transform` to all later drawing. False if MOST_PUSHES are in use. */
bool draw_list_push(DrawList *draw_list, Transform transform);

/* False if nothing has been pushed since the target became current. */
bool draw_list_pop(DrawList *draw_list);

/* `area` is in the target's pixels, whatever the view and the transforms. */
void draw_list_clip(DrawList *draw_list, Area area);

/* A rectangle of the world that holds all that shows. */
Area draw_list_visible(const DrawList *draw_list);

void draw_list_rect(DrawList *draw_list, double x, double y, double w, double h, Color color);
void draw_list_circle(DrawList *draw_list, double x, double y, double r, Color color);

/* The outlines of a rectangle and of a circle. They lie inside their shape. */
void draw_list_frame(DrawList *draw_list, double x, double y, double w, double h, double thickness,
                     Color color);
void draw_list_ring(DrawList *draw_list, double x, double y, double r, double thickness,
                    Color color);

/* These are drawn `thickness` deep, inwards from their edge. INFINITY fills them. */
void draw_list_rounded_rect(DrawList *draw_list, Area area, double radius, double thickness,
                            Color color);
void draw_list_ellipse(DrawList *draw_list, Vec2 centre, Vec2 radii, double thickness, Color color);
void draw_list_arc(DrawList *draw_list, Vec2 centre, double radius, double from_angle,
                   double to_angle, double thickness, Color color);

/* Its ends are square. */
void draw_list_line(DrawList *draw_list, Vec2 from, Vec2 to, double thickness, Color color);

/* A line through all the points, with round joins and ends. No pixel is blended twice. */
void draw_list_polyline(DrawList *draw_list, const Vec2 *points, int count, bool closed,
                        double thickness, Color color);

/* The polygon may be concave, or cross itself. A thickness of 0 fills it; any other draws a line
 * along its edges. */
void draw_list_polygon(DrawList *draw_list, const Vec2 *points, int count, double thickness,
                       Color color);

/* What the image lacks of the region, as it may after a reload, is left out. */
void draw_list_image(DrawList *draw_list, const Picture *picture, Color tint);

/* Adds a text whose unit axes lie along `right` and `down` in the world. Returns its record of
 * `size` bytes for the caller to fill, or NULL if nothing is to be recorded. */
void *draw_list_add_text(DrawList *draw_list, Vec2 origin, Vec2 right, Vec2 down, Color color,
                         size_t size);

/* The rest is for src/render. */

/* Appends a command with the list's blend, and all else zero. NULL if nothing is recorded. */
DrawCommand *draw_list_add(DrawList *draw_list, DrawKind kind, Color color);

/* Takes `size` bytes of the list's data, aligned for any record, and tells where they start. NULL
 * if nothing is recorded. The pointer is good until the next call. */
void *draw_list_allocate(DrawList *draw_list, size_t size, uint32_t *start);

/* Appends a command and returns its record, as the two functions above do. */
void *draw_list_add_record(DrawList *draw_list, DrawKind kind, Color color, size_t size);

/* Recomputes `transform`, after the view or the pushes have been changed directly. */
void draw_list_update_transform(DrawList *draw_list);

static inline void draw_list_shield(const DrawList *draw_list, bool raised) {
    if (draw_list->shield) draw_list->shield(raised);
}

static inline const void *draw_list_data(const DrawList *draw_list, uint32_t start) {
    return draw_list->data + start;
}

/* `feature` is a plural noun for a message, such as "shaders". */
static inline void draw_list_need_gl(DrawList *draw_list, const char *feature) {
    if (!draw_list->needs_gl) draw_list->needs_gl = feature;
}

/* Whether any of `area`, which is in the target's pixels, would be recorded. */
static inline bool draw_list_shows(const DrawList *draw_list, Area area) {
    return draw_list->commands && !area_is_empty(area_overlap(draw_list->clip, area));
}
