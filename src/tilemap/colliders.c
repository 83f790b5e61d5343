#include "tilemap/colliders.h"

#include "core/assert.h"
#include "core/polygon.h"
#include "tilemap/grid.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ROUND_CORNERS 16 /* Of an ellipse or a capsule. */
#define FLAT 0.005       /* In pixels: a corner that stands out by less is dropped. */
#define THINNEST 0.01
#define TOUCHING 1e-6
/* A new box is merged with its left neighbour only if that is among this many latest colliders. */
#define MERGE_WINDOW 8

/* The sources that a tile has in one layer. They are worked out for its first cell, and reused. */
typedef struct SourceRange {
    const MapLayer *layer;
    size_t first, count; /* In `sources`. */
} SourceRange;

typedef struct Builder {
    const Map *map;
    MapColliders *colliders; /* Its arrays are from malloc while it is being built. */
    size_t most, collider_room, corner_room;
    SourceRange *ranges; /* By the tile's ordinal. May be NULL. */
    ColliderSource *sources;
    size_t source_count, source_room;
    const ColliderSource *source; /* Of the collider that is being added. */
    Error *error;
    bool failed;
} Builder;

/* An affine transform from a tile's own pixels to the map's. */
typedef struct Transform {
    Vec2 origin, x, y;
} Transform;

static void fail(Builder *builder, const char *cause) {
    if (!builder->failed) collider_explain(builder->map, builder->source, cause, builder->error);
    builder->failed = true;
}

/* Returns `items`, grown to hold `count` if need be. Check `builder->failed` before using the room.
 */
static void *reserve(Builder *builder, void *items, size_t *room, size_t count, size_t size) {
    if (count <= *room || builder->failed) return items;
    void *grown = realloc(items, 2 * count * size);
    if (grown) *room = 2 * count;
    if (!grown) fail(builder, "out of memory");
    return grown ? grown : items;
}

static void add(Builder *builder, Collider collider) {
    MapColliders *colliders = builder->colliders;
    if ((collider.kind == COLLIDER_CHAIN ? fmax : fmin)(collider.w, collider.h) < THINNEST) return;
    if (colliders->count == builder->most)
        fail(builder, "the map makes more than a million bodies");
    colliders->all = reserve(builder, colliders->all, &builder->collider_room, colliders->count + 1,
                             sizeof collider);
    collider.source = *builder->source;
    if (!builder->failed) colliders->all[colliders->count++] = collider;
}

static bool near(double a, double b) {
    return fabs(a - b) < TOUCHING;
}

static void add_box(Builder *builder, Collider box) {
    MapColliders *colliders = builder->colliders;
    size_t earlier = builder->source->object ? 0 : colliders->count;
    for (size_t back = 1; back <= earlier && back <= MERGE_WINDOW; back++) {
        Collider *last = &colliders->all[colliders->count - back];
        if (last->kind == COLLIDER_BOX && last->source.merge_key == builder->source->merge_key &&
            near(last->x + last->w, box.x) && near(last->y, box.y) && near(last->h, box.h)) {
            last->w = box.x + box.w - last->x;
            return;
        }
    }
    add(builder, box);
}

static Collider box_around(ColliderKind kind, const Vec2 *points, int count) {
    Vec2 low = points[0], high = points[0];
    for (int i = 1; i < count; i++) {
        low = (Vec2){fmin(low.x, points[i].x), fmin(low.y, points[i].y)};
        high = (Vec2){fmax(high.x, points[i].x), fmax(high.y, points[i].y)};
    }
    return (Collider){kind, .x = low.x, .y = low.y, .w = high.x - low.x, .h = high.y - low.y};
}

static void add_with_corners(Builder *builder, ColliderKind kind, const Vec2 *corners, int count) {
    MapColliders *colliders = builder->colliders;
    Collider collider = box_around(kind, corners, count);
    collider.first_corner = colliders->corner_count;
    collider.corner_count = count;
    colliders->corners = reserve(builder, colliders->corners, &builder->corner_room,
                                 colliders->corner_count + (size_t)count, sizeof *corners);
    for (int i = 0; i < count && !builder->failed; i++)
        colliders->corners[colliders->corner_count++] =
            vec2_sub(corners[i], (Vec2){collider.x, collider.y});
    add(builder, collider);
}

static void add_polygon(Builder *builder, const Vec2 *corners, int count) {
    bool upright = count == 4;
    for (int i = 0; i < count && upright; i++) {
        Vec2 edge = vec2_sub(corners[(i + 1) % count], corners[i]);
        upright = near(edge.x, 0) || near(edge.y, 0);
    }
    if (upright) {
        add_box(builder, box_around(COLLIDER_BOX, corners, count));
    } else {
        add_with_corners(builder, COLLIDER_POLYGON, corners, count);
    }
}

static void add_piece(void *builder, const Vec2 *corners, int count, uint32_t cuts) {
    (void)cuts;
    if (polygon_fault(corners, count) == POLYGON_SOUND) add_polygon(builder, corners, count);
}

/* An outline with no area makes nothing. */
static void add_outline(Builder *builder, Vec2 *outline, int count) {
    count = polygon_simplify(outline, count, FLAT);
    bool is_too_long = count > COLLIDER_MOST_CORNERS;
    PolygonFault fault = polygon_split(outline, count, POLYGON_MOST_PIECE_CORNERS,
                                       is_too_long ? add_piece : NULL, builder);
    if (fault == POLYGON_CROSSED)
        fail(builder, "its outline crosses itself; move a corner, or make it two polygons");
    if (fault == POLYGON_SOUND && !is_too_long) add_polygon(builder, outline, count);
}

static Vec2 transform_vector(const Transform *transform, Vec2 edge) {
    return vec2_add(vec2_scale(transform->x, edge.x), vec2_scale(transform->y, edge.y));
}

static Vec2 transform_point(const Transform *transform, Vec2 point) {
    return vec2_add(transform->origin, transform_vector(transform, point));
}

static void add_points(Builder *builder, const MapObject *shape, const Transform *transform) {
    Vec2 outline[MAP_MOST_CORNERS];
    if (shape->point_count > MAP_MOST_CORNERS) {
        fail(builder, "it has more than the limit of 2000 points");
        return;
    }
    int count = (int)shape->point_count;
    for (int i = 0; i < count; i++) {
        Vec2 point = map_turn(shape->points[i], shape->box.angle);
        outline[i] =
            transform_point(transform, vec2_add((Vec2){shape->box.x, shape->box.y}, point));
    }
    if (shape->shape == MAP_POLYGON) add_outline(builder, outline, count);
    if (shape->shape == MAP_POLYLINE && count > 1)
        add_with_corners(builder, COLLIDER_CHAIN, outline, count);
}

/* `square` maps the unit square to the capsule's box, which may be turned. */
static void add_capsule(Builder *builder, const Transform *square) {
    Vec2 centre = transform_point(square, (Vec2){0.5, 0.5});
    double w = vec2_length(square->x), h = vec2_length(square->y);
    Collider capsule = {COLLIDER_CAPSULE,
                        .x = centre.x - w / 2,
                        centre.y - h / 2,
                        w,
                        h,
                        atan2(square->x.y, square->x.x)};
    if (near(square->x.x, 0) || near(square->x.y, 0))
        capsule = box_around(COLLIDER_CAPSULE,
                             (Vec2[]){square->origin, transform_point(square, (Vec2){1, 1})}, 2);
    add(builder, capsule);
}

/* `square` maps the unit square to the shape's box. */
static void add_rounded(Builder *builder, const MapObject *shape, const Transform *square) {
    double w = vec2_length(square->x), h = vec2_length(square->y);
    bool is_square_cornered = fabs(vec2_dot(square->x, square->y)) <= 0.01 * w * h;
    if (fabs(w - h) <= 0.01 * w && is_square_cornered) {
        Vec2 centre = transform_point(square, (Vec2){0.5, 0.5});
        add(builder, (Collider){COLLIDER_CIRCLE, .x = centre.x - w / 2, centre.y - w / 2, w, w});
        return;
    }
    bool is_stretched = fabs(w * shape->box.h - h * shape->box.w) > 0.01 * w * shape->box.h;
    if (shape->shape == MAP_CAPSULE && is_square_cornered && !is_stretched) {
        add_capsule(builder, square);
        return;
    }
    /* What is left has elliptical ends, which a polygon stands in for. A stretched capsule is two
     * half ellipses set apart, so its corners come in pairs at the seams. */
    bool capsule = shape->shape == MAP_CAPSULE, tall = shape->box.h > shape->box.w;
    double least = fmin(shape->box.w, shape->box.h);
    Vec2 r = {capsule ? least / shape->box.w / 2 : 0.5, capsule ? least / shape->box.h / 2 : 0.5};
    Vec2 outline[ROUND_CORNERS];
    const int half = ROUND_CORNERS / 2;
    for (int i = 0; i < ROUND_CORNERS; i++) {
        bool second = i >= half;
        double angle = PI * (second + (double)(i % half) / (half - capsule)) + (tall ? 0 : PI / 2);
        Vec2 centre = {second ? 1 - r.x : r.x, second ? r.y : 1 - r.y};
        Vec2 out = map_turn((Vec2){1, 0}, angle);
        outline[i] =
            transform_point(square, (Vec2){centre.x + out.x * r.x, centre.y + out.y * r.y});
    }
    add_outline(builder, outline, ROUND_CORNERS);
}

static void add_square(Builder *builder, const Transform *square) {
    Vec2 far = transform_point(square, (Vec2){1, 1});
    if (square->x.x * square->x.y == 0 && square->y.x * square->y.y == 0) {
        add_box(builder, box_around(COLLIDER_BOX, (Vec2[]){square->origin, far}, 2));
        return;
    }
    Vec2 outline[] = {square->origin, transform_point(square, (Vec2){1, 0}), far,
                      transform_point(square, (Vec2){0, 1})};
    add_outline(builder, outline, 4);
}

static void add_shape(Builder *builder, const MapObject *shape, const Transform *transform) {
    if (shape->shape == MAP_POLYGON || shape->shape == MAP_POLYLINE) {
        add_points(builder, shape, transform);
        return;
    }
    if (shape->shape == MAP_TEXT || shape->box.w == 0 || shape->box.h == 0) return;
    MapQuad quad = map_quad(shape->box, NULL);
    Transform square = {transform_point(transform, quad.origin),
                        transform_vector(transform, quad.right),
                        transform_vector(transform, quad.down)};
    if (shape->shape == MAP_ELLIPSE || shape->shape == MAP_CAPSULE) {
        add_rounded(builder, shape, &square);
    } else {
        add_square(builder, &square);
    }
}

/* Adds the source's shape, or else the whole of its tile. */
static void add_tile(Builder *builder, MapBox box) {
    const MapTile *tile = builder->source->tile;
    MapQuad quad = map_quad(box, tile);
    if (!builder->source->shape) {
        add_square(builder, &(Transform){quad.origin, quad.right, quad.down});
        return;
    }
    Transform pixels = {quad.origin,
                        {quad.right.x / tile->w, quad.right.y / tile->w},
                        {quad.down.x / tile->h, quad.down.y / tile->h}};
    add_shape(builder, builder->source->shape, &pixels);
}

static bool resolve_source(Builder *builder, ColliderSource *source) {
    const MapProperty *wrong = NULL;
    bool makes_body = collider_resolve(source, &wrong);
    if (!wrong) return makes_body;
    char cause[80];
    snprintf(cause, sizeof cause, "the property '%s' must be a bool", wrong->name);
    builder->source = source;
    fail(builder, cause);
    return false;
}

/* Adds a source for each of the tile's collision shapes that makes a body. With no shapes, the
 * whole tile or object is the one candidate. */
static SourceRange list_sources(Builder *builder, ColliderSource whole) {
    SourceRange made = {whole.layer, builder->source_count, 0};
    size_t shapes = whole.tile ? whole.tile->shape_count : 0;
    for (size_t i = 0; i < shapes || i == 0; i++) {
        ColliderSource source = whole;
        source.shape = shapes ? &whole.tile->shapes[i] : NULL;
        if (!resolve_source(builder, &source)) continue;
        builder->sources = reserve(builder, builder->sources, &builder->source_room,
                                   builder->source_count + 1, sizeof source);
        if (builder->failed) break;
        builder->sources[builder->source_count++] = source;
        made.count++;
    }
    builder->source = NULL;
    return made;
}

static int compare(double a, double b) {
    return near(a, b) ? 0 : a < b ? -1 : 1;
}

static int by_column(const void *first, const void *second) {
    const Collider *a = *(Collider *const *)first, *b = *(Collider *const *)second;
    int order = compare(a->x, b->x);
    if (!order) order = compare(a->w, b->w);
    if (!order) order = compare(a->y, b->y);
    return order ? order : (a > b) - (a < b);
}

/* Merges boxes of equal width that lie on top of each other. One-way boxes stay apart, since each
 * has a top to stand on. */
static void merge_vertically(Builder *builder) {
    MapColliders *colliders = builder->colliders;
    size_t count = 0, kept = 0;
    Collider **boxes = malloc((colliders->count + 1) * sizeof(Collider *));
    if (!boxes) {
        error_set(builder->error, "%s: out of memory", builder->map->name);
        builder->failed = true;
        return;
    }
    for (size_t i = 0; i < colliders->count; i++) {
        Collider *collider = &colliders->all[i];
        if (collider->kind == COLLIDER_BOX && !collider->source.one_way) boxes[count++] = collider;
    }
    qsort(boxes, count, sizeof(Collider *), by_column);
    for (size_t top = 0, i = 1; i < count; i++) {
        Collider *above = boxes[top], *box = boxes[i];
        if (near(above->x, box->x) && near(above->w, box->w) && near(above->y + above->h, box->y) &&
            above->source.merge_key == box->source.merge_key) {
            above->h = box->y + box->h - above->y;
            box->h = 0;
        } else {
            top = i;
        }
    }
    free(boxes);
    for (size_t i = 0; i < colliders->count; i++) {
        const Collider *collider = &colliders->all[i];
        if (collider->kind != COLLIDER_BOX || collider->h > 0)
            colliders->all[kept++] = colliders->all[i];
    }
    colliders->count = kept;
}

static void add_cell(Builder *builder, const MapLayer *layer, uint32_t cell, int column, int row) {
    const MapTile *tile = map_tile(builder->map, cell);
    if (!tile) return;
    ASSERT(tile->ordinal < builder->map->tile_count);
    SourceRange once = {0}, *known = builder->ranges ? &builder->ranges[tile->ordinal] : &once;
    if (known->layer != layer)
        *known = list_sources(builder, (ColliderSource){layer, .tile = tile});
    for (size_t i = 0; i < known->count; i++) {
        builder->source = &builder->sources[known->first + i];
        if (builder->source->shape || builder->map->orientation == MAP_ORTHOGONAL) {
            add_tile(builder, map_cell_box(builder->map, tile, cell, column, row, layer->offset));
            continue;
        }
        Vec2 corners[CELL_MOST_CORNERS];
        int count = map_cell_outline(builder->map, column, row, corners);
        for (int k = 0; k < count; k++) corners[k] = vec2_add(corners[k], layer->offset);
        add_outline(builder, corners, count);
    }
}

static void add_object(Builder *builder, const MapLayer *layer, const MapObject *object) {
    static const Transform same = {.x = {1, 0}, .y = {0, 1}};
    builder->source_count = 0;
    size_t count =
        list_sources(builder, (ColliderSource){layer, object, .tile = object->tile}).count;
    for (size_t i = 0; i < count; i++) {
        builder->source = &builder->sources[i];
        if (object->tile) {
            add_tile(builder, object->box);
        } else {
            add_shape(builder, object, &same);
        }
    }
}

static void add_strips(Builder *builder, const MapLayer *layer) {
    for (size_t i = 0; i < layer->strip_count && !builder->failed; i++) {
        const TileStrip *strip = &layer->strips[i];
        for (int k = 0; k < strip->count; k++)
            add_cell(builder, layer, strip->cells[k], strip->column + k, strip->row);
    }
}

static void add_range(Builder *builder, const MapLayer *layer, const CellSource *source) {
    CellRange range = source->range;
    for (int row = range.top; row < range.bottom && !builder->failed; row++) {
        for (int column = range.left; column < range.right; column++)
            add_cell(builder, layer, source->read(source->cells, column, row), column, row);
    }
}

bool colliders_of_layer(const Map *map, const MapLayer *layer, const CellSource *cells, size_t most,
                        MapColliders *colliders, Error *error) {
    *colliders = (MapColliders){0};
    Builder builder = {map, colliders, most, .error = error};
    /* One cell has nothing to reuse, and should not pay for the size of the tilesets. */
    if (layer->kind == LAYER_TILES && !(cells && cell_range_count(cells->range) == 1)) {
        builder.ranges = calloc(map->tile_count + 1, sizeof(SourceRange));
        if (!builder.ranges) return error_set(error, "%s: out of memory", map->name);
    }
    if (cells) {
        add_range(&builder, layer, cells);
    } else {
        add_strips(&builder, layer);
    }
    if (!builder.failed) merge_vertically(&builder);
    for (size_t i = 0; i < layer->object_count && !builder.failed; i++)
        add_object(&builder, layer, &layer->objects[i]);
    free(builder.ranges);
    free(builder.sources);
    if (builder.failed) colliders_free(colliders);
    return !builder.failed;
}

void colliders_free(MapColliders *colliders) {
    free(colliders->all);
    free(colliders->corners);
    *colliders = (MapColliders){0};
}
