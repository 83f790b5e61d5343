/* Splitting polygons, against counting the edges that a ray crosses. */
#include "core/polygon.h"
#include "core/random.h"
#include "suite.h"

typedef struct Pieces {
    Vec2 corners[POLYGON_SPLIT_LIMIT][8];
    int sizes[POLYGON_SPLIT_LIMIT], count;
    double area, outline; /* The outline is the length of the edges that are not cuts. */
} Pieces;

static Pieces pieces;

static void keep_piece(void *context, const Vec2 *corners, int count, uint32_t cuts) {
    (void)context;
    if (count < 3 || count > 8) ck_abort_msg("%d corners", count);
    for (int i = 0; i < count; i++) {
        Vec2 a = corners[i], b = corners[(i + 1) % count], c = corners[(i + 2) % count];
        if (vec2_cross(vec2_sub(b, a), vec2_sub(c, b)) <= 0) ck_abort_msg("not convex");
        pieces.corners[pieces.count][i] = a;
        pieces.area += vec2_cross(a, b) / 2;
        if (!(cuts >> i & 1)) pieces.outline += vec2_distance(a, b);
    }
    pieces.sizes[pieces.count++] = count;
}

static bool holds(const Vec2 *corners, int count, Vec2 point) {
    bool inside = false;
    for (int i = 0; i < count; i++) {
        Vec2 a = corners[i], b = corners[(i + 1) % count];
        if ((a.y > point.y) == (b.y > point.y)) continue;
        inside ^= point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y);
    }
    return inside;
}

/* Returns the length of the outline. The points lie within `span` of the origin. */
static double check_split(const Vec2 *points, int count, double span, Random *random) {
    pieces.count = 0;
    pieces.area = pieces.outline = 0;
    ck_assert_int_eq(polygon_split(points, count, 8, keep_piece, NULL), POLYGON_SOUND);
    double area = 0, outline = 0;
    for (int i = 0; i < count; i++) {
        area += vec2_cross(points[i], points[(i + 1) % count]) / 2;
        outline += vec2_distance(points[i], points[(i + 1) % count]);
    }
    ck_assert_double_eq_tol(pieces.area, fabs(area), 1e-6 * span);
    for (int round = 0; round < 100; round++) {
        Vec2 point = {span * (2 * random_unit(random) - 1), span * (2 * random_unit(random) - 1)};
        int covers = 0;
        for (int i = 0; i < pieces.count; i++)
            covers += holds(pieces.corners[i], pieces.sizes[i], point);
        if (covers != holds(points, count, point)) ck_abort_msg("covered %d times", covers);
    }
    return outline;
}

START_TEST(stars_spirals_and_skylines_are_covered_exactly_once) {
    Random random = random_seeded(1, 0);
    static Vec2 points[POLYGON_SPLIT_LIMIT];
    for (int round = 0; round < 90; round++) {
        int count = round < 6 ? 1024 : 2 * (8 + (int)random_up_to(&random, 40));
        double way = round % 2 ? 1 : -1;
        for (int i = 0; i < count; i++) {
            double angle = 2 * PI * i / count, reach = 5 + 95 * random_unit(&random);
            if (round % 3 == 1) {
                angle = (i < count / 2 ? i : count - 1 - i) * fmin(0.5, 50.0 / count);
                reach = 10 + 3 * angle + (i < count / 2 ? 6 : 0);
            }
            points[i] = (Vec2){reach * cos(angle), way * reach * sin(angle)};
            if (round % 3 != 2) continue;
            int column = (i + 1) / 2;
            double height = i % 2 ? points[i - 1].y : (double)random_up_to(&random, 3) * 20;
            points[i] = (Vec2){way * column / 8, i < count - 2 ? height : -50};
            if (i == count - 1) points[i].x = 0;
        }
        double outline = check_split(points, count, 100, &random);
        ck_assert_double_eq_tol(pieces.outline, outline, 1e-6);
        ck_assert_int_lt(pieces.count, count - 2);
    }
}
END_TEST

START_TEST(an_outline_may_touch_itself) {
    Random random = random_seeded(2, 0);
    const Vec2 keyhole[] = {{0, 0}, {9, 0}, {9, 9}, {0, 9}, {0, 0},
                            {3, 3}, {3, 6}, {6, 6}, {6, 3}, {3, 3}};
    const Vec2 lobes[] = {{0, 0}, {2, -2}, {9, -1}, {0, 0}, {9, 1}, {2, 2}};
    const Vec2 notch[] = {{0, 0}, {8, 0}, {8, 8}, {6, 8}, {4, 0}, {2, 8}, {0, 8}};
    const Vec2 *outlines[] = {keyhole, lobes, notch};
    const int counts[] = {10, 6, 7};
    for (int i = 0; i < 3; i++) {
        for (int start = 0; start < counts[i]; start++) {
            Vec2 points[10];
            for (int j = 0; j < counts[i]; j++) points[j] = outlines[i][(start + j) % counts[i]];
            check_split(points, counts[i], 10, &random);
        }
    }
}
END_TEST

/* On a small grid, edges often overlap and pass through each other's ends. */
START_TEST(any_scribble_is_refused_or_split_into_its_own_area) {
    Random random = random_seeded(3, 0);
    int sound = 0;
    for (int round = 0; round < 20000; round++) {
        Vec2 points[9];
        int count = 4 + round % 6;
        double area = 0;
        for (int i = 0; i < count; i++)
            points[i] = (Vec2){(double)random_up_to(&random, 4), (double)random_up_to(&random, 4)};
        for (int i = 0; i < count; i++) area += vec2_cross(points[i], points[(i + 1) % count]) / 2;
        pieces.count = 0;
        pieces.area = 0;
        PolygonFault fault = polygon_split(points, count, 8, keep_piece, NULL);
        if (fault != polygon_fault(points, count) || pieces.area != (fault ? 0 : fabs(area)))
            ck_abort_msg("round %d", round);
        sound += !fault;
    }
    ck_assert_int_gt(sound, 2000);
}
END_TEST

START_TEST(a_crossing_at_a_shared_point_is_a_crossing) {
    const Vec2 eight[] = {{0, 0}, {4, 5}, {10, 10}, {10, 0}, {4, 5}, {0, 10}};
    ck_assert_int_eq(polygon_fault(eight, 6), POLYGON_CROSSED);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, stars_spirals_and_skylines_are_covered_exactly_once);
    tcase_add_test(tests, an_outline_may_touch_itself);
    tcase_add_test(tests, any_scribble_is_refused_or_split_into_its_own_area);
    tcase_add_test(tests, a_crossing_at_a_shared_point_is_a_crossing);
}
