/* The outline is cut into triangles by ear clipping (Meisters, 1975). Edge flips then make the
 * triangles as fat as they can be (Lawson, 1977), and neighbours are merged for as long as they
 * stay convex (Hertel and Mehlhorn, 1983). */
#include "core/polygon.h"

#include "core/assert.h"

#include <stdlib.h>
#include <string.h>

#define NONE (-1)
/* Flipping only improves the pieces, so it may stop before it is done. */
#define MOST_FLIP_PASSES 64

/* One side of an edge, which runs clockwise around its piece. */
typedef struct HalfEdge {
    int16_t from;           /* A point, or NONE once the edge has been merged away. */
    int16_t previous, next; /* Around the piece. */
    int16_t twin;           /* The other side, or NONE on the outline. */
} HalfEdge;

typedef struct Mesh {
    Vec2 points[POLYGON_SPLIT_LIMIT];
    HalfEdge edges[3 * POLYGON_SPLIT_LIMIT];
    int point_count, edge_count;
    double tolerance;
} Mesh;

/* Twice the triangle's area: positive if it runs clockwise on the screen. */
static double area_of(Vec2 a, Vec2 b, Vec2 c) {
    return vec2_cross(vec2_sub(b, a), vec2_sub(c, a));
}

/* 1 for a clockwise turn at `b`, -1 for the other way, and 0 if the three are in line. */
static int turn_at(Vec2 a, Vec2 b, Vec2 c, double tolerance) {
    double longest = fmax(fmax(vec2_distance(a, b), vec2_distance(b, c)), vec2_distance(a, c));
    double area = area_of(a, b, c), least = tolerance * longest;
    return (area > least) - (area < -least);
}

int polygon_simplify(Vec2 *points, int count, double tolerance) {
    for (int i = 0, kept = 0; count >= 3 && kept < count; i %= count) {
        Vec2 before = points[(i + count - 1) % count], after = points[(i + 1) % count];
        if (turn_at(before, points[i], after, tolerance)) {
            i++;
            kept++;
        } else {
            memmove(points + i, points + i + 1, (size_t)(--count - i) * sizeof *points);
            kept = 0;
        }
    }
    return count;
}

/* Checking */

/* Whether `c` and `d` are on opposite sides of the line through `a` and `b`. */
static bool straddle(Vec2 a, Vec2 b, Vec2 c, Vec2 d, double tolerance) {
    double first = area_of(a, b, c), second = area_of(a, b, d);
    if ((first > 0) == (second > 0)) return false;
    return fmin(fabs(first), fabs(second)) > tolerance * vec2_distance(a, b);
}

static bool has_crossing(const Vec2 *points, int count, double tolerance) {
    for (int i = 0; i < count; i++) {
        for (int j = i + 2; j < count; j++) {
            Vec2 a = points[i], b = points[i + 1], c = points[j];
            Vec2 d = points[j + 1 < count ? j + 1 : 0];
            if (straddle(a, b, c, d, tolerance) && straddle(c, d, a, b, tolerance)) return true;
        }
    }
    return false;
}

static bool points_down(Vec2 way) {
    return way.y > 0 || (way.y == 0 && way.x > 0);
}

/* How many whole clockwise turns the outline's direction makes. A simple polygon makes 1 or -1. */
static int count_laps(const Vec2 *points, int count, bool *convex) {
    int half_turns = 0, clockwise = 0;
    for (int i = 0; i < count; i++) {
        Vec2 in = vec2_sub(points[i], points[(i + count - 1) % count]);
        Vec2 out = vec2_sub(points[(i + 1) % count], points[i]);
        int turn = vec2_cross(in, out) > 0 ? 1 : -1;
        clockwise += turn;
        if (points_down(in) != points_down(out)) half_turns += turn;
    }
    *convex = abs(clockwise) == count;
    return half_turns / 2;
}

/* The least width of a clockwise convex polygon. */
static double width_of(const Vec2 *corners, int count) {
    double least = INFINITY;
    for (int i = 0; i < count; i++) {
        Vec2 a = corners[i], b = corners[(i + 1) % count];
        double most = 0;
        for (int j = 0; j < count; j++) most = fmax(most, area_of(a, b, corners[j]));
        least = fmin(least, most / vec2_distance(a, b));
    }
    return least;
}

/* Ear clipping */

/* A point of the outline that is left to clip. */
typedef struct Link {
    int16_t previous, next;
    int16_t outside; /* The half-edge beyond the edge to `next`, or NONE. */
} Link;

static bool is_ear(const Mesh *mesh, const Link *ring, int tip) {
    const Vec2 *points = mesh->points;
    int first = ring[tip].previous, last = ring[tip].next;
    Vec2 a = points[first], b = points[tip], c = points[last];
    if (turn_at(a, b, c, mesh->tolerance) <= 0) return false;
    double margin = -mesh->tolerance * vec2_distance(a, c);
    for (int i = ring[last].next; i != first; i = ring[i].next) {
        Vec2 point = points[i];
        if (area_of(c, a, point) < margin || area_of(a, b, point) < 0 || area_of(b, c, point) < 0)
            continue;
        if (!vec2_differ(point, a) || !vec2_differ(point, c)) continue;
        if (vec2_differ(point, b)) return false;
        /* The outline touches itself at the tip, and must not lead into the ear from there. */
        const Vec2 ends[] = {points[ring[i].previous], points[ring[i].next]};
        for (int j = 0; j < 2; j++) {
            if (area_of(a, b, ends[j]) > 0 && area_of(b, c, ends[j]) > 0) return false;
        }
    }
    return true;
}

/* Whether the outline goes out to `tip` and straight back, which encloses nothing. */
static bool is_spike(const Mesh *mesh, const Link *ring, int tip) {
    Vec2 a = mesh->points[ring[tip].previous], b = mesh->points[tip];
    Vec2 c = mesh->points[ring[tip].next];
    return vec2_dot(vec2_sub(b, a), vec2_sub(c, b)) <= 0 && !turn_at(a, b, c, mesh->tolerance);
}

static void unlink_point(Link *ring, int tip, int outside) {
    Link link = ring[tip];
    ring[link.previous].next = link.next;
    ring[link.previous].outside = (int16_t)outside;
    ring[link.next].previous = link.previous;
}

static void join_twins(Mesh *mesh, int edge, int twin) {
    mesh->edges[edge].twin = (int16_t)twin;
    if (twin != NONE) mesh->edges[twin].twin = (int16_t)edge;
}

static void link_edges(Mesh *mesh, int edge, int next) {
    mesh->edges[edge].next = (int16_t)next;
    mesh->edges[next].previous = (int16_t)edge;
}

static void link_triangle(Mesh *mesh, int a, int b, int c) {
    link_edges(mesh, a, b);
    link_edges(mesh, b, c);
    link_edges(mesh, c, a);
}

static void clip_ear(Mesh *mesh, Link *ring, int tip) {
    const int corners[] = {ring[tip].previous, tip, ring[tip].next};
    int first = mesh->edge_count;
    mesh->edge_count += 3;
    for (int i = 0; i < 3; i++) {
        mesh->edges[first + i].from = (int16_t)corners[i];
        bool on_ring = ring[corners[i]].next == corners[(i + 1) % 3];
        join_twins(mesh, first + i, on_ring ? ring[corners[i]].outside : NONE);
    }
    link_triangle(mesh, first, first + 1, first + 2);
    unlink_point(ring, tip, first + 2);
}

/* False if it runs out of ears, which means that the outline crosses itself at a shared point. */
static bool triangulate(Mesh *mesh) {
    Link ring[POLYGON_SPLIT_LIMIT];
    int left = mesh->point_count;
    for (int i = 0; i < left; i++)
        ring[i] = (Link){(int16_t)((i + left - 1) % left), (int16_t)((i + 1) % left), NONE};
    mesh->edge_count = 0;
    for (int tip = 0, tries = 0; left >= 3;) {
        if (!is_ear(mesh, ring, tip)) {
            tip = ring[tip].next;
            if (++tries > left) return false;
            continue;
        }
        clip_ear(mesh, ring, tip);
        left--;
        tries = 0;
        for (tip = ring[tip].previous; left >= 3; left--) {
            int spike = is_spike(mesh, ring, tip) ? tip : ring[tip].next;
            if (!is_spike(mesh, ring, spike)) break;
            unlink_point(ring, spike, NONE);
            tip = ring[spike].previous;
        }
        /* Going on past the cut spreads the ears around the outline, and so avoids thin fans. */
        tip = ring[ring[tip].next].next;
    }
    return true;
}

/* Flipping and merging */

static Vec2 start_of(const Mesh *mesh, int edge) {
    return mesh->points[mesh->edges[edge].from];
}

/* Whether `d` is clearly inside the circle through a clockwise triangle. */
static bool is_in_circle(Vec2 a, Vec2 b, Vec2 c, Vec2 d) {
    a = vec2_sub(a, d);
    b = vec2_sub(b, d);
    c = vec2_sub(c, d);
    double x = vec2_dot(a, a) * vec2_cross(b, c), y = vec2_dot(b, b) * vec2_cross(c, a);
    double z = vec2_dot(c, c) * vec2_cross(a, b);
    return x + y + z > 1e-9 * (fabs(x) + fabs(y) + fabs(z));
}

/* Swaps the edge between two triangles for the other diagonal, if that makes them fatter. */
static bool flip(Mesh *mesh, int edge) {
    HalfEdge near = mesh->edges[edge], far = mesh->edges[near.twin];
    Vec2 a = start_of(mesh, edge), b = start_of(mesh, near.next);
    Vec2 c = start_of(mesh, near.previous), d = start_of(mesh, far.previous);
    if (!is_in_circle(a, b, c, d) || turn_at(c, a, d, mesh->tolerance) <= 0 ||
        turn_at(d, b, c, mesh->tolerance) <= 0) {
        return false;
    }
    mesh->edges[edge].from = mesh->edges[far.previous].from;
    mesh->edges[near.twin].from = mesh->edges[near.previous].from;
    link_triangle(mesh, edge, near.previous, far.next);
    link_triangle(mesh, near.twin, far.previous, near.next);
    return true;
}

static void flip_all(Mesh *mesh) {
    bool flipped = true;
    for (int pass = 0; flipped && pass < MOST_FLIP_PASSES; pass++) {
        flipped = false;
        for (int i = 0; i < mesh->edge_count; i++) {
            if (mesh->edges[i].twin > i) flipped |= flip(mesh, i);
        }
    }
}

static int count_corners(const Mesh *mesh, int edge) {
    int count = 1;
    for (int i = mesh->edges[edge].next; i != edge; i = mesh->edges[i].next) count++;
    return count;
}

/* Whether there would be a convex corner where `edge` starts, if the edge were taken out. */
static bool stays_convex(const Mesh *mesh, int edge) {
    const HalfEdge *edges = mesh->edges;
    Vec2 after = start_of(mesh, edges[edges[edges[edge].twin].next].next);
    return turn_at(start_of(mesh, edges[edge].previous), start_of(mesh, edge), after,
                   2 * mesh->tolerance) > 0;
}

typedef struct Cut {
    float length;
    int edge;
} Cut;

static int longest_first(const void *first, const void *second) {
    const Cut *a = first, *b = second;
    return a->length != b->length ? (a->length < b->length ? 1 : -1) : a->edge - b->edge;
}

static void merge_all(Mesh *mesh, int most_corners) {
    Cut cuts[POLYGON_SPLIT_LIMIT];
    size_t count = 0;
    for (int i = 0; i < mesh->edge_count; i++) {
        int twin = mesh->edges[i].twin;
        if (twin > i)
            cuts[count++] = (Cut){(float)vec2_distance(start_of(mesh, i), start_of(mesh, twin)), i};
    }
    qsort(cuts, count, sizeof *cuts, longest_first);
    for (size_t i = 0; i < count; i++) {
        int edge = cuts[i].edge, twin = mesh->edges[edge].twin;
        if (count_corners(mesh, edge) + count_corners(mesh, twin) - 2 > most_corners) continue;
        if (!stays_convex(mesh, edge) || !stays_convex(mesh, twin)) continue;
        link_edges(mesh, mesh->edges[edge].previous, mesh->edges[twin].next);
        link_edges(mesh, mesh->edges[twin].previous, mesh->edges[edge].next);
        mesh->edges[edge].from = mesh->edges[twin].from = NONE;
    }
}

/* Returns the width of the widest piece. `sink` may be NULL. */
static double visit_pieces(const Mesh *mesh, PolygonSink *sink, void *context) {
    double widest = 0;
    for (int first = 0; first < mesh->edge_count; first++) {
        if (mesh->edges[first].from == NONE) continue;
        Vec2 corners[POLYGON_MOST_PIECE_CORNERS];
        uint32_t cuts = 0;
        int count = 0, edge = first;
        do {
            cuts |= (uint32_t)(mesh->edges[edge].twin != NONE) << count;
            corners[count++] = start_of(mesh, edge);
            edge = mesh->edges[edge].next;
        } while (edge > first);
        if (edge < first) continue; /* The piece has been visited from that edge. */
        widest = fmax(widest, width_of(corners, count));
        if (sink) sink(context, corners, count, cuts);
    }
    return widest;
}

/* Copies the outline without its flat corners. */
static void start_mesh(Mesh *mesh, const Vec2 *points, int count) {
    double farthest = 0;
    for (int i = 0; i < count; i++)
        farthest = fmax(farthest, fmax(fabs(points[i].x), fabs(points[i].y)));
    /* A millionth of a pixel, or a few rounding errors where doubles are coarser than that. */
    mesh->tolerance = fmax(1e-6, farthest * 0x1p-50);
    memcpy(mesh->points, points, (size_t)count * sizeof *points);
    mesh->point_count = polygon_simplify(mesh->points, count, mesh->tolerance);
}

PolygonFault polygon_split(const Vec2 *points, int count, int most_corners, PolygonSink *sink,
                           void *context) {
    ASSERT(count <= POLYGON_SPLIT_LIMIT);
    ASSERT(most_corners >= 3 && most_corners <= POLYGON_MOST_PIECE_CORNERS);
    Mesh mesh;
    start_mesh(&mesh, points, count);
    count = mesh.point_count;
    if (count < 3) return POLYGON_FLAT;
    bool convex;
    int laps = count_laps(mesh.points, count, &convex);
    if (abs(laps) != 1 || (!convex && has_crossing(mesh.points, count, mesh.tolerance)))
        return POLYGON_CROSSED;
    for (int i = 0; laps < 0 && i < count / 2; i++) {
        Vec2 kept = mesh.points[i];
        mesh.points[i] = mesh.points[count - 1 - i];
        mesh.points[count - 1 - i] = kept;
    }
    double thinnest = fmax(POLYGON_THINNEST, 4 * mesh.tolerance);
    if (convex && count <= most_corners) {
        if (width_of(mesh.points, count) < thinnest) return POLYGON_FLAT;
        if (sink) sink(context, mesh.points, count, 0);
        return POLYGON_SOUND;
    }
    if (!triangulate(&mesh)) return POLYGON_CROSSED;
    flip_all(&mesh);
    /* Whether it has area is judged by its triangles, so that `most_corners` makes no difference.
     */
    if (!convex && visit_pieces(&mesh, NULL, NULL) < thinnest) return POLYGON_FLAT;
    if (convex && width_of(mesh.points, count) < thinnest) return POLYGON_FLAT;
    if (!sink) return POLYGON_SOUND;
    merge_all(&mesh, most_corners);
    visit_pieces(&mesh, sink, context);
    return POLYGON_SOUND;
}

PolygonFault polygon_fault(const Vec2 *points, int count) {
    return polygon_split(points, count, POLYGON_MOST_PIECE_CORNERS, NULL, NULL);
}
