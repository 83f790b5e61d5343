#include "render/path.h"

/* How far, in pixels, a chord may stray from its curve. It is small enough that a frame which is
 * enlarged a few times for the window still looks round. */
#define TOLERANCE 0.04
#define MOST_CHORDS 512 /* In a whole turn. */
#define FEWEST_CHORDS 8

static int chords_for(const Path *path, double radius, double sweep) {
    double in_a_turn = PI * sqrt(radius * path->scale / (2 * TOLERANCE));
    in_a_turn = fmin(fmax(in_a_turn, FEWEST_CHORDS), MOST_CHORDS);
    return (int)fmax(ceil(in_a_turn * fabs(sweep) / (2 * PI) - 1e-9), 1);
}

/* Adds both ends of an arc that starts at centre + spoke, and the points between. */
static void add_arc(Path *path, Vec2 centre, Vec2 spoke, double sweep) {
    int chords = vec2_is_zero(spoke) ? 0 : chords_for(path, vec2_length(spoke), sweep);
    Vec2 step = chords ? (Vec2){cos(sweep / chords), sin(sweep / chords)} : (Vec2){1, 0};
    for (int i = 0; i <= chords; i++, spoke = vec2_turned(spoke, step))
        path_add(path, vec2_add(centre, spoke));
}

/* `way` is 1 for clockwise and -1 for the reverse. */
static void add_rounded_contour(Path *path, Area area, double radius, double way) {
    Vec2 middle = {(area.left + area.right) / 2, (area.top + area.bottom) / 2};
    Vec2 reach = {area.right - middle.x - radius, area.bottom - middle.y - radius};
    Vec2 spoke = {radius, 0}, side = {1, way}, quarter = {0, way};
    for (int i = 0; i < 4; i++) {
        Vec2 centre = {middle.x + side.x * reach.x, middle.y + side.y * reach.y};
        add_arc(path, centre, spoke, way * PI / 2);
        spoke = vec2_turned(spoke, quarter);
        side = vec2_turned(side, quarter);
    }
}

void path_rounded_rect(Path *path, Area area, double radius, double thickness) {
    add_rounded_contour(path, area, radius, 1);
    Area hole = {area.left + thickness, area.top + thickness, area.right - thickness,
                 area.bottom - thickness};
    if (area_is_empty(hole)) return;
    path_add(path, PATH_BREAK);
    add_rounded_contour(path, hole, fmax(radius - thickness, 0), -1);
}

/* Adds the curve that lies `inset` inside an ellipse. Where the ellipse bends more tightly than
 * that, the curve would cross the long axis and make a loop, so those points are left out. */
static void add_ellipse_contour(Path *path, Vec2 centre, Vec2 radii, double inset, double way) {
    int chords = (chords_for(path, fmax(radii.x, radii.y), 2 * PI) + 3) / 4 * 4;
    Vec2 unit = {1, 0}, step = {cos(2 * PI / chords), way * sin(2 * PI / chords)};
    for (int i = 0; i < chords; i++, unit = vec2_turned(unit, step)) {
        double share = inset / vec2_length((Vec2){unit.x * radii.y, unit.y * radii.x});
        Vec2 reach = {radii.x - share * radii.y, radii.y - share * radii.x};
        if (reach.x > 0 && reach.y > 0)
            path_add(path, (Vec2){centre.x + unit.x * reach.x, centre.y + unit.y * reach.y});
    }
}

void path_ellipse(Path *path, Vec2 centre, Vec2 radii, double thickness) {
    add_ellipse_contour(path, centre, radii, 0, 1);
    if (thickness >= fmin(radii.x, radii.y)) return;
    path_add(path, PATH_BREAK);
    add_ellipse_contour(path, centre, radii, thickness, -1);
}

void path_arc(Path *path, Vec2 centre, double radius, double from_angle, double sweep,
              double thickness) {
    double inner = fmax(radius - thickness, 0), to_angle = from_angle + sweep;
    add_arc(path, centre, vec2_scale((Vec2){cos(from_angle), sin(from_angle)}, radius), sweep);
    add_arc(path, centre, vec2_scale((Vec2){cos(to_angle), sin(to_angle)}, inner), -sweep);
}

/* Joins the left sides of two segments that meet at `corner`, and run along the unit vectors `in`
 * and `out`. The outside of a bend gets an arc. The inside goes through the corner itself, which
 * makes the path the sum of a rectangle for each segment and a wedge for each bend. */
static void add_join(Path *path, Vec2 corner, Vec2 in, Vec2 out, double radius) {
    Vec2 spoke = vec2_scale((Vec2){in.y, -in.x}, radius);
    double cross = vec2_cross(in, out);
    if (cross >= 0) {
        add_arc(path, corner, spoke, atan2(fabs(cross), vec2_dot(in, out)));
        return;
    }
    path_add(path, vec2_add(corner, spoke));
    path_add(path, corner);
    path_add(path, vec2_add(corner, vec2_scale((Vec2){out.y, -out.x}, radius)));
}

/* One walk along the points, with the left side of the line added on the way. */
typedef struct Side {
    const Vec2 *points;
    int count;
    bool there_and_back; /* An open line is walked as a loop that turns round at both ends. */
    bool backwards;
} Side;

static Vec2 point_at(const Side *side, int step) {
    int length = side->there_and_back ? 2 * side->count - 2 : side->count;
    int index = step % length;
    if (index >= side->count) index = length - index;
    return side->points[side->backwards ? side->count - 1 - index : index];
}

/* False if all the points are the same. */
static bool add_side(Path *path, const Side *side, double radius) {
    int length = side->there_and_back ? 2 * side->count - 2 : side->count;
    Vec2 first = {0, 0}, in = {0, 0};
    for (int step = 0; step < length; step++) {
        Vec2 corner = point_at(side, step), along = vec2_sub(point_at(side, step + 1), corner);
        double distance = vec2_length(along);
        if (distance < 1e-9) continue;
        Vec2 out = vec2_scale(along, 1 / distance);
        if (vec2_is_zero(in)) {
            first = out;
        } else {
            add_join(path, corner, in, out, radius);
        }
        in = out;
    }
    if (vec2_is_zero(in)) return false;
    add_join(path, point_at(side, 0), in, first, radius);
    return true;
}

void path_stroke(Path *path, const Vec2 *points, int count, bool closed, double radius) {
    bool loop = closed && count > 2;
    if (!add_side(path, &(Side){points, count, .there_and_back = !loop}, radius)) {
        path_ellipse(path, points[0], (Vec2){radius, radius}, INFINITY);
    } else if (loop) {
        path_add(path, PATH_BREAK);
        add_side(path, &(Side){points, count, .backwards = true}, radius);
    }
}
