/* Paths: the outlines of curved shapes and thick lines, as polygons.
 *
 * A path is an array of points. It holds one or more closed contours, separated by PATH_BREAK, and
 * covers whatever they wind around (the non-zero rule). So overlapping parts are filled once, and a
 * contour that runs the other way cuts a hole. */
#pragma once

#include "render/geometry.h"

#include <stddef.h>

#define PATH_BREAK ((Vec2){NAN, NAN})

/* The most points that any one of the functions below adds, path_stroke excepted. */
#define PATH_MOST_SHAPE_POINTS 1100

/* Builds a path. With `points` left NULL it only counts, which tells how much room is needed. */
typedef struct Path {
    Vec2 *points;
    size_t count;
    Transform transform; /* Applied to each point as it is added. */
    double scale;        /* Pixels to a unit of the input. It decides how finely curves are cut. */
} Path;

static inline bool path_is_break(Vec2 point) {
    return isnan(point.x);
}

static inline void path_add(Path *path, Vec2 point) {
    if (path->points) path->points[path->count] = transform_point(&path->transform, point);
    path->count++;
}

/* Each adds the band that reaches `thickness` inwards from the shape's edge, which is the whole
 * shape if it is thick enough. */
void path_rounded_rect(Path *path, Area area, double radius, double thickness);
void path_ellipse(Path *path, Vec2 centre, Vec2 radii, double thickness);
void path_arc(Path *path, Vec2 centre, double radius, double from_angle, double sweep,
              double thickness);

/* Adds all that is within `radius` of the line through `points`. */
void path_stroke(Path *path, const Vec2 *points, int count, bool closed, double radius);
