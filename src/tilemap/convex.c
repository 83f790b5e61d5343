/* Ear clipping, except that an ear is not only a triangle: it takes in further corners for as long
 * as it stays convex. */
#include "tilemap/convex.h"

#include <string.h>

/* A corner that is within this many pixels of a straight line counts as flat. */
#define FLAT 0.005

/* How far `point` lies to the inner side of the edge, times the edge's length. */
static double side(Vec2 from, Vec2 to, Vec2 point) {
    return vec2_cross(vec2_sub(to, from), vec2_sub(point, from));
}

/* Positive for a convex corner, negative for a concave one, and 0 for a flat one or a spike with no
 * width. */
static int bend(Vec2 before, Vec2 corner, Vec2 after) {
    double longest = fmax(vec2_distance(before, corner), vec2_distance(corner, after));
    double area = side(before, corner, after),
           least = FLAT * fmax(longest, vec2_distance(before, after));
    return (area > least) - (area < -least);
}

static int drop_flat_corners(Vec2 *outline, int count) {
    for (int i = 0, sound = 0; count >= 3 && sound < count; i %= count) {
        if (bend(outline[(i + count - 1) % count], outline[i], outline[(i + 1) % count])) {
            i++;
            sound++;
        } else {
            memmove(outline + i, outline + i + 1, (size_t)(--count - i) * sizeof *outline);
            sound = 0;
        }
    }
    return count;
}

static bool crosses_itself(const Vec2 *outline, int count) {
    for (int i = 0; i < count; i++) {
        for (int j = i + 2; j < count; j++) {
            Vec2 a = outline[i], b = outline[i + 1], c = outline[j], d = outline[(j + 1) % count];
            if (side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0) return true;
        }
    }
    return false;
}

static void run_clockwise(Vec2 *outline, int count) {
    double area = 0;
    for (int i = 2; i < count; i++) area += side(outline[0], outline[i - 1], outline[i]);
    for (int i = 0; area < 0 && i < count / 2; i++) {
        Vec2 kept = outline[i];
        outline[i] = outline[count - 1 - i];
        outline[count - 1 - i] = kept;
    }
}

static bool is_clear(const Vec2 *outline, int count, Vec2 a, Vec2 b, Vec2 c) {
    for (int i = 0; i < count; i++) {
        Vec2 point = outline[i];
        if (side(a, b, point) < 0 || side(b, c, point) < 0 || side(c, a, point) < 0) continue;
        if (vec2_distance(point, a) > 0 && vec2_distance(point, b) > 0 &&
            vec2_distance(point, c) > 0)
            return false;
    }
    return true;
}

/* Fills `ear` with the longest run of corners from `first` that can be cut off, and returns their
 * number. Fewer than 3 means that there is no ear here. */
static int grow_ear(const Vec2 *outline, int count, int first, Vec2 *ear) {
    ear[0] = outline[first];
    ear[1] = outline[(first + 1) % count];
    int size = 2;
    for (; size < count && size < CONVEX_MOST_CORNERS; size++) {
        Vec2 last = ear[size - 1], next = outline[(first + size) % count];
        if (bend(ear[size - 2], last, next) <= 0 || bend(last, next, ear[0]) <= 0 ||
            bend(next, ear[0], ear[1]) <= 0 || !is_clear(outline, count, ear[0], last, next)) {
            break;
        }
        ear[size] = next;
    }
    return size;
}

/* Removes the `cut` corners that follow `first`. Returns the new index of the corner after them. */
static int cut_corners(Vec2 *outline, int count, int first, int cut) {
    int kept = 0, after = 0;
    for (int i = 0; i < count; i++) {
        int ahead = (i - first + count) % count;
        if (ahead == cut + 1) after = kept;
        if (ahead == 0 || ahead > cut) outline[kept++] = outline[i];
    }
    return after;
}

bool convex_split(Vec2 *outline, int count, ConvexSink *sink, void *context) {
    count = drop_flat_corners(outline, count);
    if (crosses_itself(outline, count)) return false;
    run_clockwise(outline, count);
    for (int first = 0, tries = 0; count >= 3; first %= count ? count : 1) {
        Vec2 ear[CONVEX_MOST_CORNERS];
        int size = grow_ear(outline, count, first, ear);
        if (size < 3) {
            if (++tries > count) return false;
            first++;
            continue;
        }
        sink(context, ear, size);
        first = cut_corners(outline, count, first, size - 2);
        count = drop_flat_corners(outline, count - (size - 2));
        tries = 0;
    }
    return true;
}
