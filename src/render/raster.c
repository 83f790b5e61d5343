/* Paths are filled with an active edge table (Foley and van Dam, "Computer Graphics", 3.6). Each
 * row of pixels is sampled on four lines, and coverage along a line is exact. */
#include "render/raster.h"

#include "render/path.h"

#include <stdlib.h>
#include <string.h>

#define SAMPLES_IN_A_ROW 4
#define WIDEST_ROW 16384
#define BLOCK 16 /* Pixels of a row that share a mark of being touched. */
#define SHORT_LIST 16

typedef struct Edge {
    double top, bottom;
    double top_x, slope; /* x changes by `slope` for each pixel down. */
    double x;            /* On the line that is being sampled. */
    int winding;
} Edge;

/* One row of pixels. How much of each is covered is the running sum of `steps`. */
typedef struct Row {
    float steps[WIDEST_ROW + 2 * BLOCK];
    bool touched[WIDEST_ROW / BLOCK + 2];
    int first, last; /* The steps that are not zero lie within these. */
} Row;

static double clamp(double value, double low, double high) {
    return value < low ? low : value > high ? high : value;
}

static uint8_t covered_alpha(const Rasterizer *rasterizer, Color color, double share) {
    share = rasterizer->hard_edges ? share >= 0.5 : clamp(share, 0, 1);
    return (uint8_t)(color.a * share + 0.5); // NOLINT(bugprone-incorrect-roundings)
}

void rasterizer_free(Rasterizer *rasterizer) {
    free(rasterizer->edges);
    rasterizer->edges = NULL;
    rasterizer->capacity = 0;
}

static int by_top(const void *a, const void *b) {
    double first = ((const Edge *)a)->top, second = ((const Edge *)b)->top;
    return (first > second) - (first < second);
}

static void sort_by_top(Edge *edges, size_t count) {
    if (count > SHORT_LIST) {
        qsort(edges, count, sizeof *edges, by_top);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        Edge edge = edges[i];
        size_t at = i;
        for (; at > 0 && edges[at - 1].top > edge.top; at--) edges[at] = edges[at - 1];
        edges[at] = edge;
    }
}

/* Lists the edges that cross the output's rows, from the top down, and finds their bounds. */
static size_t list_edges(Rasterizer *rasterizer, const Vec2 *points, size_t count, double scale,
                         Area *bounds) {
    size_t found = 0;
    for (size_t i = 0, contour = 0; i < count; i++) {
        if (path_is_break(points[i])) {
            contour = i + 1;
            continue;
        }
        bool closes = i + 1 == count || path_is_break(points[i + 1]);
        Vec2 a = vec2_scale(points[i], scale);
        Vec2 b = vec2_scale(points[closes ? contour : i + 1], scale);
        Vec2 top = a.y < b.y ? a : b, bottom = a.y < b.y ? b : a;
        if (!(bottom.y - top.y > 1e-9) || bottom.y < 0 || top.y > rasterizer->height) continue;
        *bounds = area_including(area_including(*bounds, a), b);
        double slope = (bottom.x - top.x) / (bottom.y - top.y);
        rasterizer->edges[found++] = (Edge){top.y, bottom.y, top.x, slope, 0, a.y < b.y ? 1 : -1};
    }
    sort_by_top(rasterizer->edges, found);
    return found;
}

static inline void add_step(Row *row, double at, float height) {
    float x = (float)at;
    int pixel = (int)x;
    row->steps[pixel] += height * ((float)pixel + 1 - x);
    row->steps[pixel + 1] += height * (x - (float)pixel);
    row->touched[(unsigned)pixel / BLOCK] = row->touched[(unsigned)(pixel + 1) / BLOCK] = true;
    if (pixel < row->first) row->first = pixel;
    if (pixel >= row->last) row->last = pixel + 1;
}

/* The edges that cross the line being sampled are the first `active` of `edges`, from left to
 * right. Those from `next` on start further down. */
typedef struct Sweep {
    Edge *edges;
    size_t active, next, count;
    double left, right; /* The bounds of the edges, within the row. */
} Sweep;

static void sweep_to(Sweep *sweep, double y) {
    Edge *edges = sweep->edges;
    while (sweep->next < sweep->count && edges[sweep->next].top <= y)
        edges[sweep->active++] = edges[sweep->next++];
    size_t kept = 0;
    for (size_t i = 0; i < sweep->active; i++) {
        if (edges[i].bottom <= y) continue;
        /* Rounding can put a far-off edge outside the bounds, beyond which the row is not ready. */
        double x =
            clamp(edges[i].top_x + (y - edges[i].top) * edges[i].slope, sweep->left, sweep->right);
        size_t at = kept++;
        if (at != i || (at > 0 && edges[at - 1].x > x)) {
            Edge edge = edges[i];
            for (; at > 0 && edges[at - 1].x > x; at--) edges[at] = edges[at - 1];
            edges[at] = edge;
        }
        edges[at].x = x;
    }
    sweep->active = kept;
}

static void sample(Row *row, const Sweep *sweep, float share) {
    int winding = 0;
    for (const Edge *edge = sweep->edges; edge < sweep->edges + sweep->active; edge++) {
        if (winding == 0) add_step(row, edge->x, share);
        winding += edge->winding;
        if (winding == 0) add_step(row, edge->x, -share);
    }
}

/* Reports each run of equal coverage, and leaves the row empty. */
static void report_row(const Rasterizer *rasterizer, Row *row, int y, Color color) {
    float cover = 0;
    int start = 0;
    Color run = {color.r, color.g, color.b, 0};
    for (int block = row->first / BLOCK; block <= row->last / BLOCK; block++) {
        if (!row->touched[block]) continue;
        row->touched[block] = false;
        int first = block * BLOCK > row->first ? block * BLOCK : row->first;
        int end = (block + 1) * BLOCK <= row->last ? (block + 1) * BLOCK : row->last + 1;
        for (int x = first; x < end; x++) {
            if (row->steps[x] == 0) continue;
            cover += row->steps[x];
            row->steps[x] = 0;
            uint8_t alpha = covered_alpha(rasterizer, color, cover);
            if (alpha == run.a) continue;
            if (run.a) rasterizer->sink(rasterizer->context, start, y, x, y + 1, run);
            run.a = alpha;
            start = x;
        }
    }
}

void rasterize_path(Rasterizer *rasterizer, const Vec2 *points, size_t count, double scale,
                    Color color) {
    if (count > rasterizer->capacity) {
        Edge *edges = realloc(rasterizer->edges, 2 * count * sizeof *edges);
        if (!edges) return;
        rasterizer->edges = edges;
        rasterizer->capacity = 2 * count;
    }
    Area bounds = NO_AREA;
    Sweep sweep = {rasterizer->edges,
                   .count = list_edges(rasterizer, points, count, scale, &bounds)};
    if (sweep.count == 0) return;

    Row row;
    double width = fmin(rasterizer->width, WIDEST_ROW);
    sweep.left = clamp(bounds.left, 0, width);
    sweep.right = clamp(bounds.right, 0, width);
    size_t first = (size_t)sweep.left / BLOCK;
    size_t blocks = (size_t)(sweep.right + 2) / BLOCK + 1 - first;
    memset(row.steps + first * BLOCK, 0, blocks * BLOCK * sizeof(float));
    memset(row.touched + first, 0, blocks);
    int samples = rasterizer->hard_edges ? 1 : SAMPLES_IN_A_ROW;
    int end = (int)clamp(bounds.bottom + 1, 0, rasterizer->height);
    for (int y = (int)clamp(bounds.top, 0, rasterizer->height); y < end; y++) {
        row.first = WIDEST_ROW + BLOCK;
        row.last = 0;
        for (int i = 0; i < samples; i++) {
            sweep_to(&sweep, y + (i + 0.5) / samples);
            sample(&row, &sweep, 1 / (float)samples);
        }
        report_row(rasterizer, &row, y, color);
    }
}

static void report_pixel(const Rasterizer *rasterizer, int x, int y, double share, Color color) {
    color.a = covered_alpha(rasterizer, color, share);
    if (color.a) rasterizer->sink(rasterizer->context, x, y, x + 1, y + 1, color);
}

/* A run whose two end pixels are covered in part. */
static void report_span(const Rasterizer *rasterizer, double from, double to, int y, Color color) {
    double left = clamp(from, 0, rasterizer->width), right = clamp(to, 0, rasterizer->width);
    int first = (int)ceil(left), last = (int)right;
    if (first > last) {
        report_pixel(rasterizer, last, y, right - left, color);
        return;
    }
    report_pixel(rasterizer, first - 1, y, first - left, color);
    if (first < last) rasterizer->sink(rasterizer->context, first, y, last, y + 1, color);
    report_pixel(rasterizer, last, y, right - last, color);
}

void rasterize_circle(const Rasterizer *rasterizer, Vec2 centre, double radius, double hole,
                      Color color) {
    int end = (int)clamp(centre.y + radius + 1, 0, rasterizer->height);
    for (int y = (int)clamp(centre.y - radius, 0, rasterizer->height); y < end; y++) {
        double dy = fabs(y + 0.5 - centre.y);
        if (dy >= radius) continue;
        double outer = sqrt(radius * radius - dy * dy);
        if (dy >= hole) {
            report_span(rasterizer, centre.x - outer, centre.x + outer, y, color);
        } else {
            double inner = sqrt(hole * hole - dy * dy);
            report_span(rasterizer, centre.x - outer, centre.x - inner, y, color);
            report_span(rasterizer, centre.x + inner, centre.x + outer, y, color);
        }
    }
}
