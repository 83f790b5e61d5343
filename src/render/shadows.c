#include "render/shadows.h"

#include <stdlib.h>

#define HALF_CIRCLE_EDGES 16

/* Narrows an edge, which is relative to the light, to what lies within the light's radius. This
 * also keeps its numbers small enough for floats. False if nothing does. */
static bool clip_to_light(double radius, Vec2 *a, Vec2 *b) {
    Vec2 along = vec2_sub(*b, *a);
    double length = vec2_length(along);
    if (!(length > 1e-3)) return false;
    along = vec2_scale(along, 1 / length);
    double aside = vec2_cross(along, *a), nearest = -vec2_dot(*a, along);
    if (fabs(aside) >= radius) return false;
    double half_chord = sqrt(radius * radius - aside * aside);
    double first = nearest - half_chord, last = nearest + half_chord;
    if (last < length) *b = vec2_add(*a, vec2_scale(along, last));
    if (first > 0) *a = vec2_add(*a, vec2_scale(along, first));
    return fmin(last, length) - fmax(first, 0) > 1e-3;
}

/* Adds an edge whose shadow falls on its right, if any of the source is on its left. */
static void add_edge(const Shadows *shadows, Vec2 a, Vec2 b) {
    a = vec2_sub(a, shadows->light);
    b = vec2_sub(b, shadows->light);
    /* For a sharp shadow, these are the edges that have the light's centre on their left. */
    if (vec2_cross(b, a) <= -shadows->size * vec2_distance(a, b)) return;
    if (!clip_to_light(shadows->radius + shadows->size, &a, &b)) return;
    draw_list_shadow_edge(shadows->draw_list,
                          (ShadowEdge){(float)a.x, (float)a.y, (float)b.x, (float)b.y});
}

static int by_place(const void *first, const void *second) {
    const EdgeEnd *a = first, *b = second;
    if (a->plumb != b->plumb) return a->plumb - b->plumb;
    if (a->line != b->line) return a->line < b->line ? -1 : 1;
    return (a->along > b->along) - (a->along < b->along);
}

static Vec2 point_of(const EdgeEnd *end) {
    return end->plumb ? (Vec2){end->line, end->along} : (Vec2){end->along, end->line};
}

/* Shapes that touch have edges there that run opposite ways, and so cancel out. */
void shadows_finish(Shadows *shadows) {
    draw_list_shield(shadows->draw_list, true); /* qsort may allocate. */
    qsort(shadows->ends, (size_t)shadows->end_count, sizeof(EdgeEnd), by_place);
    draw_list_shield(shadows->draw_list, false);
    const EdgeEnd *last = shadows->ends + shadows->end_count;
    Vec2 start = {0, 0};
    int sum = 0, way = 0;
    for (const EdgeEnd *end = shadows->ends; end < last; end++) {
        sum += end->change;
        int new_way = (sum > 0) - (sum < 0);
        if (new_way == way || (end + 1 < last && by_place(end, end + 1) == 0)) continue;
        if (way > 0) add_edge(shadows, start, point_of(end));
        if (way < 0) add_edge(shadows, point_of(end), start);
        start = point_of(end);
        way = new_way;
    }
    shadows->end_count = 0;
}

static void add_side(Shadows *shadows, Vec2 a, Vec2 b) {
    bool plumb = a.x == b.x;
    if (!plumb && a.y != b.y) {
        add_edge(shadows, a, b);
        return;
    }
    if (shadows->end_count == MOST_EDGE_ENDS) shadows_finish(shadows);
    shadows->ends[shadows->end_count++] = (EdgeEnd){plumb ? a.x : a.y, plumb ? a.y : a.x, plumb, 1};
    shadows->ends[shadows->end_count++] =
        (EdgeEnd){plumb ? b.x : b.y, plumb ? b.y : b.x, plumb, -1};
}

static void add_polygon(Shadows *shadows, const Vec2 *points, int count) {
    double area = 0;
    bool holds_light = false;
    for (int i = 0, before = count - 1; i < count; before = i++) {
        Vec2 a = vec2_sub(points[before], shadows->light), b = vec2_sub(points[i], shadows->light);
        area += vec2_cross(a, b);
        if ((a.y > 0) != (b.y > 0) && (vec2_cross(a, b) > 0) == (b.y > 0))
            holds_light = !holds_light;
    }
    if (holds_light) return;
    /* Going clockwise, the inside is on the right. */
    bool forwards = (area > 0) == shadows->shade_bodies;
    for (int i = 0, before = count - 1; i < count; before = i++)
        add_side(shadows, points[forwards ? before : i], points[forwards ? i : before]);
}

static void add_capsule(Shadows *shadows, Vec2 from, Vec2 to, double radius) {
    /* A circle is cut so that two corners are where the light grazes it, wherever the light is. */
    Vec2 along = vec2_sub(vec2_differ(from, to) ? to : shadows->light, from);
    if (vec2_is_zero(along)) return;
    Vec2 spoke = vec2_scale((Vec2){along.y, -along.x}, radius / vec2_length(along));
    Vec2 step = {cos(PI / HALF_CIRCLE_EDGES), sin(PI / HALF_CIRCLE_EDGES)};
    Vec2 points[2 * (HALF_CIRCLE_EDGES + 1)];
    for (int i = 0; i <= HALF_CIRCLE_EDGES; i++, spoke = vec2_turned(spoke, step)) {
        points[i] = vec2_add(to, spoke);
        points[HALF_CIRCLE_EDGES + 1 + i] = vec2_sub(from, spoke);
    }
    add_polygon(shadows, points, 2 * (HALF_CIRCLE_EDGES + 1));
}

void shadows_add(Shadows *shadows, const Vec2 *points, int count, double radius, bool open) {
    if (open) {
        for (int i = 1; i < count; i++) {
            add_edge(shadows, points[i - 1], points[i]);
            add_edge(shadows, points[i], points[i - 1]);
        }
    } else if (count > 2) {
        add_polygon(shadows, points, count);
    } else if (count > 0) {
        add_capsule(shadows, points[0], points[count - 1], radius);
    }
}
