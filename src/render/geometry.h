/* Rectangles, affine transforms and camera views, for drawing.
 *
 * Lengths are pixels, y points down, and angles are radians, clockwise. Everything is in doubles,
 * because a world may be far larger than a float can resolve. */
#pragma once

#include "core/vec2.h"

typedef struct Area {
    double left, top, right, bottom;
} Area;

/* Holds no point. Start from it to find the bounds of several with area_including. */
#define NO_AREA ((Area){INFINITY, INFINITY, -INFINITY, -INFINITY})

static inline Area area_including(Area area, Vec2 point) {
    return (Area){
        point.x < area.left ? point.x : area.left, point.y < area.top ? point.y : area.top,
        point.x > area.right ? point.x : area.right, point.y > area.bottom ? point.y : area.bottom};
}

static inline Area area_overlap(Area a, Area b) {
    return (Area){a.left > b.left ? a.left : b.left, a.top > b.top ? a.top : b.top,
                  a.right < b.right ? a.right : b.right, a.bottom < b.bottom ? a.bottom : b.bottom};
}

/* Also true if an edge is NaN. */
static inline bool area_is_empty(Area area) {
    return !(area.left < area.right && area.top < area.bottom);
}

/* Takes the point (x, y) to origin + x * right + y * down. */
typedef struct Transform {
    Vec2 right, down, origin;
} Transform;

#define IDENTITY_TRANSFORM ((Transform){{1, 0}, {0, 1}, {0, 0}})

/* Scales, then turns, then moves to `origin`. */
static inline Transform transform_make(Vec2 origin, double angle, Vec2 scale) {
    Vec2 axis = angle == 0 ? (Vec2){1, 0} : (Vec2){cos(angle), sin(angle)};
    return (Transform){vec2_scale(axis, scale.x), vec2_scale((Vec2){-axis.y, axis.x}, scale.y),
                       origin};
}

static inline Vec2 transform_direction(const Transform *transform, Vec2 direction) {
    return vec2_add(vec2_scale(transform->right, direction.x),
                    vec2_scale(transform->down, direction.y));
}

static inline Vec2 transform_point(const Transform *transform, Vec2 point) {
    return vec2_add(transform_direction(transform, point), transform->origin);
}

/* The transform that applies `inner` first, and then `outer`. */
static inline Transform transform_combine(const Transform *outer, const Transform *inner) {
    return (Transform){transform_direction(outer, inner->right),
                       transform_direction(outer, inner->down),
                       transform_point(outer, inner->origin)};
}

/* False if the transform flattens the plane, as a scale of 0 does, and so cannot be undone. */
static inline bool transform_invert(const Transform *transform, Transform *inverse) {
    double determinant = vec2_cross(transform->right, transform->down);
    if (!(fabs(determinant) > 1e-60)) return false;
    inverse->right = vec2_scale((Vec2){transform->down.y, -transform->right.y}, 1 / determinant);
    inverse->down = vec2_scale((Vec2){-transform->down.x, transform->right.x}, 1 / determinant);
    inverse->origin = vec2_scale(transform_direction(inverse, transform->origin), -1);
    return true;
}

/* The bounds of `area` once it has been transformed. */
static inline Area transform_area(const Transform *transform, Area area) {
    Area bounds = NO_AREA;
    for (int i = 0; i < 4; i++) {
        Vec2 corner = {i & 1 ? area.right : area.left, i & 2 ? area.bottom : area.top};
        bounds = area_including(bounds, transform_point(transform, corner));
    }
    return bounds;
}

/* What a camera shows: which point of the world is at the top left of the screen, how many screen
 * pixels a pixel of the world takes, and how far the camera is turned. */
typedef struct View {
    Vec2 corner;
    double zoom, angle;
} View;

#define PLAIN_VIEW ((View){{0, 0}, 1, 0})

/* From the world to the screen. */
static inline Transform view_transform(View view) {
    Transform transform = transform_make((Vec2){0, 0}, -view.angle, (Vec2){view.zoom, view.zoom});
    transform.origin = vec2_scale(transform_direction(&transform, view.corner), -1);
    return transform;
}

static inline Vec2 view_to_world(View view, Vec2 point) {
    Transform back = transform_make(view.corner, view.angle, (Vec2){1 / view.zoom, 1 / view.zoom});
    return transform_point(&back, point);
}
