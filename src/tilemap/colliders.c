#include "tilemap/colliders.h"

#include "tilemap/convex.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ROUND_CORNERS 16 /* Of an ellipse or a capsule. */
#define LINE_THICKNESS 1
#define THINNEST 0.01
#define TOUCHING 1e-6
#define LOOK_BACK 8 /* Among the last so many solids is the one that a new box may lengthen. */

/* What a cell's tile comes to in the layer at hand. */
typedef struct TilePlan {
    const MapLayer *layer;
    size_t first, count; /* In `sources`. */
} TilePlan;

typedef struct Maker {
    const Map *map;
    MapSolids *solids;
    TilePlan *plans; /* By the tile's ordinal. */
    SolidSource *sources;
    size_t source_count, source_room;
    const SolidSource *source; /* Of what is being added. */
    size_t layer_start;
    Error *error;
    bool failed;
} Maker;

/* Maps a tile's own pixels into the map's. */
typedef struct Transform {
    Vec2 origin, x, y;
} Transform;

const MapProperty *solid_property(const SolidSource *source, const char *name) {
    const MapProperty *found = source->shape ? map_property(source->shape->properties, name) : NULL;
    if (!found && source->object) found = map_property(source->object->properties, name);
    if (!found && source->tile) found = map_property(source->tile->properties, name);
    for (const MapLayer *layer = source->layer; layer && !found; layer = layer->group)
        found = map_property(layer->properties, name);
    return found;
}

bool solid_explain(const Map *map, const SolidSource *source, const char *cause, Error *error) {
    char object[40] = "", tile[160] = "";
    if (source->object) snprintf(object, sizeof object, "object %d: ", source->object->id);
    if (source->tile) {
        const Tileset *tileset = source->tile->tileset;
        snprintf(tile, sizeof tile, "tile %u of '%.100s': ", source->tile->id - tileset->first_id,
                 tileset->name);
    }
    return error_set(error, "%s: layer '%s': %s%s%s", map->name, source->layer->name, object, tile,
                     cause);
}

static void refuse(Maker *maker, const char *cause) {
    if (!maker->failed) solid_explain(maker->map, maker->source, cause, maker->error);
    maker->failed = true;
}

/* Returns `items`, with room for `count`. Once the maker has failed they may lack it. */
static void *reserve(Maker *maker, void *items, size_t *room, size_t count, size_t size) {
    if (count <= *room || maker->failed) return items;
    void *grown = realloc(items, 2 * count * size);
    if (grown) *room = 2 * count;
    if (!grown) refuse(maker, "out of memory");
    return grown ? grown : items;
}

static void add(Maker *maker, Solid solid) {
    MapSolids *solids = maker->solids;
    if (solid.w < THINNEST || solid.h < THINNEST) return;
    if (solids->count == MAP_MOST_SOLIDS) refuse(maker, "the map makes more than a million bodies");
    solids->all = reserve(maker, solids->all, &solids->room, solids->count + 1, sizeof solid);
    solid.source = *maker->source;
    if (!maker->failed) solids->all[solids->count++] = solid;
}

static bool near(double a, double b) {
    return fabs(a - b) < TOUCHING;
}

static void add_box(Maker *maker, Solid box) {
    MapSolids *solids = maker->solids;
    size_t earlier = maker->source->object ? 0 : solids->count - maker->layer_start;
    for (size_t back = 1; back <= earlier && back <= LOOK_BACK; back++) {
        Solid *last = &solids->all[solids->count - back];
        if (last->kind == SOLID_BOX && last->source.likeness == maker->source->likeness &&
            near(last->x + last->w, box.x) && near(last->y, box.y) && near(last->h, box.h)) {
            last->w = box.x + box.w - last->x;
            return;
        }
    }
    add(maker, box);
}

static Solid box_around(SolidKind kind, const Vec2 *points, int count) {
    Vec2 low = points[0], high = points[0];
    for (int i = 1; i < count; i++) {
        low = (Vec2){fmin(low.x, points[i].x), fmin(low.y, points[i].y)};
        high = (Vec2){fmax(high.x, points[i].x), fmax(high.y, points[i].y)};
    }
    return (Solid){kind, .x = low.x, .y = low.y, .w = high.x - low.x, .h = high.y - low.y};
}

static void add_convex(void *context, const Vec2 *corners, int count) {
    Maker *maker = context;
    MapSolids *solids = maker->solids;
    bool upright = count == 4;
    for (int i = 0; i < count && upright; i++) {
        Vec2 edge = vec2_sub(corners[(i + 1) % count], corners[i]);
        upright = near(edge.x, 0) || near(edge.y, 0);
    }
    Solid solid = box_around(upright ? SOLID_BOX : SOLID_POLYGON, corners, count);
    if (upright) {
        add_box(maker, solid);
        return;
    }
    solid.first_corner = solids->corner_count;
    solid.corner_count = count;
    solids->corners = reserve(maker, solids->corners, &solids->corner_room,
                              solids->corner_count + (size_t)count, sizeof *corners);
    for (int i = 0; i < count && !maker->failed; i++)
        solids->corners[solids->corner_count++] = vec2_sub(corners[i], (Vec2){solid.x, solid.y});
    add(maker, solid);
}

static void add_outline(Maker *maker, Vec2 *outline, int count) {
    if (!convex_split(outline, count, add_convex, maker))
        refuse(maker, "its outline crosses itself; move a corner, or make it two polygons");
}

static Vec2 stretch(const Transform *transform, Vec2 edge) {
    return vec2_add(vec2_scale(transform->x, edge.x), vec2_scale(transform->y, edge.y));
}

static Vec2 place(const Transform *transform, Vec2 point) {
    return vec2_add(transform->origin, stretch(transform, point));
}

/* The drawn line is the top of a floor, or the left side of a wall. */
static void add_segment(Maker *maker, Vec2 from, Vec2 to) {
    bool floor = fabs(to.x - from.x) >= fabs(to.y - from.y);
    Vec2 depth = floor ? (Vec2){0, LINE_THICKNESS} : (Vec2){LINE_THICKNESS, 0};
    add_outline(maker, (Vec2[]){from, to, vec2_add(to, depth), vec2_add(from, depth)}, 4);
}

static void add_points(Maker *maker, const MapObject *shape, const Transform *transform) {
    Vec2 outline[MAP_MOST_CORNERS];
    if (shape->point_count > MAP_MOST_CORNERS) {
        refuse(maker, "it has more than the limit of 2000 points");
        return;
    }
    int count = (int)shape->point_count;
    for (int i = 0; i < count; i++) {
        Vec2 point = map_turn(shape->points[i], shape->box.angle);
        outline[i] = place(transform, vec2_add((Vec2){shape->box.x, shape->box.y}, point));
        if (shape->shape == MAP_POLYLINE && i > 0) add_segment(maker, outline[i - 1], outline[i]);
    }
    if (shape->shape == MAP_POLYGON) add_outline(maker, outline, count);
}

/* `square` maps the unit square to the shape's box. */
static void add_round(Maker *maker, const MapObject *shape, const Transform *square) {
    double w = vec2_length(square->x), h = vec2_length(square->y);
    if (fabs(w - h) <= 0.01 * w && fabs(vec2_dot(square->x, square->y)) <= 0.01 * w * h) {
        Vec2 centre = place(square, (Vec2){0.5, 0.5});
        add(maker, (Solid){SOLID_CIRCLE, .x = centre.x - w / 2, centre.y - w / 2, w, w});
        return;
    }
    /* A capsule is two half circles set apart, so its corners come in pairs at the seams. */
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
        outline[i] = place(square, (Vec2){centre.x + out.x * r.x, centre.y + out.y * r.y});
    }
    add_outline(maker, outline, ROUND_CORNERS);
}

static void add_square(Maker *maker, const Transform *square) {
    Vec2 far = place(square, (Vec2){1, 1});
    if (square->x.x * square->x.y == 0 && square->y.x * square->y.y == 0) {
        add_box(maker, box_around(SOLID_BOX, (Vec2[]){square->origin, far}, 2));
        return;
    }
    Vec2 outline[] = {square->origin, place(square, (Vec2){1, 0}), far,
                      place(square, (Vec2){0, 1})};
    add_outline(maker, outline, 4);
}

static void add_shape(Maker *maker, const MapObject *shape, const Transform *transform) {
    if (shape->shape == MAP_POLYGON || shape->shape == MAP_POLYLINE) {
        add_points(maker, shape, transform);
        return;
    }
    if (shape->shape == MAP_TEXT || shape->box.w == 0 || shape->box.h == 0) return;
    MapQuad quad = map_quad(shape->box, NULL);
    Transform square = {place(transform, quad.origin), stretch(transform, quad.right),
                        stretch(transform, quad.down)};
    if (shape->shape == MAP_ELLIPSE || shape->shape == MAP_CAPSULE) {
        add_round(maker, shape, &square);
    } else {
        add_square(maker, &square);
    }
}

/* Adds the source's shape, or else the whole of its tile. */
static void add_tile(Maker *maker, MapBox box) {
    const MapTile *tile = maker->source->tile;
    MapQuad quad = map_quad(box, tile);
    if (!maker->source->shape) {
        add_square(maker, &(Transform){quad.origin, quad.right, quad.down});
        return;
    }
    Transform pixels = {quad.origin,
                        {quad.right.x / tile->w, quad.right.y / tile->w},
                        {quad.down.x / tile->h, quad.down.y / tile->h}};
    add_shape(maker, maker->source->shape, &pixels);
}

/* 1 for true, -1 for false and 0 for absent. Maps from before Tiled had types use strings. */
static int read_flag(Maker *maker, const MapProperty *property) {
    if (!property) return 0;
    if (property->kind == PROPERTY_BOOLEAN) return property->number != 0 ? 1 : -1;
    if (!strcmp(property->string, "true")) return 1;
    if (!strcmp(property->string, "false")) return -1;
    char cause[80];
    snprintf(cause, sizeof cause, "the property '%s' must be a bool", property->name);
    refuse(maker, cause);
    return 0;
}

/* As a flag: whether one owner asks for a body. An object overrides what its tile has. */
static int read_wish(Maker *maker, const MapProperty *own, const MapProperty *inherited) {
    static const char *const names[] = {"sensor", "solid", "one_way"};
    int flags[3];
    for (int i = 0; i < 3; i++) {
        const MapProperty *property = map_property(own, names[i]);
        flags[i] = read_flag(maker, property ? property : map_property(inherited, names[i]));
    }
    return flags[0] > 0 ? 1 : flags[1] ? flags[1] : flags[2] > 0;
}

static uint64_t mix(uint64_t hash, const void *bytes, size_t size) {
    return (hash ^ hash >> 29) * 0x2545f4914f6cdd1d + bytes_hash(bytes, size);
}

static uint64_t mix_properties(uint64_t hash, const MapProperty *property) {
    for (; property; property = property->next) {
        hash = mix(hash + property->kind, property->name, strlen(property->name));
        hash = mix(hash, property->string, strlen(property->string));
        hash = mix(hash, &property->number, sizeof property->number);
        hash += mix_properties(1, property->members);
    }
    return hash;
}

/* Fills in the rest of `source`. False if it makes no body. */
static bool judge(Maker *maker, SolidSource *source) {
    const MapObject *shape = source->shape;
    const MapTile *tile = source->tile;
    maker->source = source;
    int most = read_wish(maker, source->object ? source->object->properties : NULL,
                         tile ? tile->properties : NULL);
    bool forbidden = most < 0 || (shape && read_wish(maker, shape->properties, NULL) < 0);
    for (const MapLayer *layer = source->layer; layer; layer = layer->group) {
        int wish = read_wish(maker, layer->properties, NULL);
        forbidden |= wish < 0;
        most |= wish > 0;
    }
    if (forbidden || !(most || shape)) return false;
    source->one_way = read_flag(maker, solid_property(source, "one_way")) > 0;
    source->sensor = read_flag(maker, solid_property(source, "sensor")) > 0;
    if (source->object || !tile) return true;
    const char *class_name = shape && shape->class_name[0] ? shape->class_name : tile->class_name;
    source->likeness = mix_properties(mix(0, class_name, strlen(class_name)), tile->properties);
    source->likeness = mix_properties(source->likeness, shape ? shape->properties : NULL);
    return true;
}

/* Lists what makes a body: each collision shape of the tile, or else the thing as a whole. */
static TilePlan plan(Maker *maker, SolidSource whole) {
    TilePlan made = {whole.layer, maker->source_count, 0};
    size_t shapes = whole.tile ? whole.tile->shape_count : 0;
    for (size_t i = 0; i < shapes || i == 0; i++) {
        SolidSource source = whole;
        source.shape = shapes ? &whole.tile->shapes[i] : NULL;
        if (!judge(maker, &source)) continue;
        maker->sources = reserve(maker, maker->sources, &maker->source_room,
                                 maker->source_count + 1, sizeof source);
        if (maker->failed) break;
        maker->sources[maker->source_count++] = source;
        made.count++;
    }
    maker->source = NULL;
    return made;
}

static int compare(double a, double b) {
    return near(a, b) ? 0 : a < b ? -1 : 1;
}

static int by_column(const void *first, const void *second) {
    const Solid *a = *(Solid *const *)first, *b = *(Solid *const *)second;
    int order = compare(a->x, b->x);
    if (!order) order = compare(a->w, b->w);
    if (!order) order = compare(a->y, b->y);
    return order ? order : (a > b) - (a < b);
}

/* Joins the layer's runs that lie one on another. Each one-way run has a top to stand on. */
static void stack_boxes(Maker *maker) {
    MapSolids *solids = maker->solids;
    size_t count = 0, kept = maker->layer_start;
    Solid **boxes = malloc((solids->count - kept + 1) * sizeof(Solid *));
    if (!boxes) {
        error_set(maker->error, "%s: out of memory", maker->map->name);
        maker->failed = true;
        return;
    }
    for (size_t i = kept; i < solids->count; i++) {
        Solid *solid = &solids->all[i];
        if (solid->kind == SOLID_BOX && !solid->source.one_way) boxes[count++] = solid;
    }
    qsort(boxes, count, sizeof(Solid *), by_column);
    for (size_t top = 0, i = 1; i < count; i++) {
        Solid *above = boxes[top], *box = boxes[i];
        if (near(above->x, box->x) && near(above->w, box->w) && near(above->y + above->h, box->y) &&
            above->source.likeness == box->source.likeness) {
            above->h = box->y + box->h - above->y;
            box->h = 0;
        } else {
            top = i;
        }
    }
    free(boxes);
    for (size_t i = kept; i < solids->count; i++) {
        if (solids->all[i].h > 0) solids->all[kept++] = solids->all[i];
    }
    solids->count = kept;
}

static void add_cell(Maker *maker, const MapLayer *layer, uint32_t cell, int column, int row) {
    const MapTile *tile = map_tile(maker->map, cell);
    if (!tile) return;
    TilePlan *known = &maker->plans[tile->ordinal];
    if (known->layer != layer) *known = plan(maker, (SolidSource){layer, .tile = tile});
    for (size_t i = 0; i < known->count; i++) {
        MapBox box = map_cell_box(maker->map, tile, cell, column, row, layer->offset);
        maker->source = &maker->sources[known->first + i];
        add_tile(maker, box);
    }
}

static void add_object(Maker *maker, const MapLayer *layer, const MapObject *object) {
    static const Transform same = {.x = {1, 0}, .y = {0, 1}};
    maker->source_count = 0;
    size_t count = plan(maker, (SolidSource){layer, object, .tile = object->tile}).count;
    for (size_t i = 0; i < count; i++) {
        maker->source = &maker->sources[i];
        if (object->tile) {
            add_tile(maker, object->box);
        } else {
            add_shape(maker, object, &same);
        }
    }
}

static void add_layer(Maker *maker, const MapLayer *layer) {
    maker->layer_start = maker->solids->count;
    maker->source_count = 0;
    for (size_t i = 0; i < layer->strip_count && !maker->failed; i++) {
        const TileStrip *strip = &layer->strips[i];
        for (int k = 0; k < strip->count; k++)
            add_cell(maker, layer, strip->cells[k], strip->column + k, strip->row);
    }
    if (!maker->failed) stack_boxes(maker);
    for (size_t i = 0; i < layer->object_count && !maker->failed; i++)
        add_object(maker, layer, &layer->objects[i]);
}

const MapSolids *map_solids(Map *map, Error *error) {
    if (map->solids) return map->solids;
    Maker maker = {map, calloc(1, sizeof(MapSolids)), calloc(map->tile_count + 1, sizeof(TilePlan)),
                   .error = error};
    maker.failed = !maker.solids || !maker.plans;
    if (maker.failed) error_set(error, "%s: out of memory", map->name);
    for (const MapLayer *layer = map->layers; layer && !maker.failed; layer = layer->next)
        add_layer(&maker, layer);
    free(maker.plans);
    free(maker.sources);
    if (maker.failed) map_solids_free(maker.solids);
    return map->solids = maker.failed ? NULL : maker.solids;
}

void map_solids_free(MapSolids *solids) {
    if (!solids) return;
    free(solids->all);
    free(solids->corners);
    free(solids);
}
