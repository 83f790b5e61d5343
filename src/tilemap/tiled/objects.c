/* Reads objects and their templates. */
#include "tilemap/grid.h"
#include "tilemap/tiled/reader.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* A template file, with its object as Tiled describes it, before apply_anchor. */
typedef struct Template {
    const char *file;
    MapObject object;
    struct Template *next;
} Template;

static const MapObject plain_object = {.name = "", "", "", .opacity = 1, .visible = true};

static void parse_points(Reader *reader, const char *text, MapObject *object) {
    size_t count = 0;
    for (const char *at = text; *at; at++) count += *at == ',';
    Vec2 *points = reader_allocate(reader, count, sizeof *points);
    bool good = true;
    for (size_t i = 0; good && i < count; i++) {
        char *comma, *end = NULL;
        points[i].x = strtod(text, &comma);
        if (comma > text && *comma == ',') points[i].y = strtod(comma + 1, &end);
        good = end && end > comma + 1 && vec2_length(points[i]) <= NUMBER_LIMIT;
        if (good) text = end;
    }
    if (!good || text[strspn(text, " ")])
        reader_fail(reader, "'points' must be like '0,0 8,0', not '%.40s'", text);
    object->points = points;
    object->point_count = count;
}

static void read_points(Reader *reader, const cJSON *node, const char *key, MapObject *object) {
    if (cJSON_IsObject(field_of(node, key))) {
        parse_points(reader, field_string(reader, field_of(node, key), "points"), object);
        return;
    }
    const cJSON *item = field_list(reader, node, key, &object->point_count);
    Vec2 *point = reader_allocate(reader, object->point_count, sizeof *point);
    for (object->points = point; item; item = item->next, point++) {
        point->x = field_pixels(reader, item, "x", REQUIRED);
        point->y = field_pixels(reader, item, "y", REQUIRED);
    }
}

static void read_text(Reader *reader, const cJSON *node, MapObject *object) {
    static const char *const across[] = {"left", "center", "right", "justify", NULL};
    static const char *const down[] = {"top", "center", "bottom", NULL};
    object->text = reader_copy(reader, field_string(reader, node, "text"));
    MapTextStyle *style = &object->text_style;
    *style = (MapTextStyle){.color = {0, 0, 0, 255}};
    style->family = reader_copy(reader, field_string(reader, node, "fontfamily"));
    style->bold = field_boolean(reader, node, "bold", false);
    style->italic = field_boolean(reader, node, "italic", false);
    style->size = field_whole(reader, node, "pixelsize", 16, INT_MIN, INT_MAX);
    field_color(reader, node, "color", &style->color);
    style->wraps = field_boolean(reader, node, "wrap", false);
    style->align =
        field_choice(reader, node, "halign", across) % 3; /* Justified is shown as left. */
    style->vertical_align = field_choice(reader, node, "valign", down);
}

static void read_shape(Reader *reader, const cJSON *node, MapObject *object) {
    static const char *const keys[] = {NULL,      "ellipse",  "capsule", "point",
                                       "polygon", "polyline", "text"};
    for (MapShape shape = MAP_ELLIPSE; shape <= MAP_TEXT; shape++) {
        const cJSON *value = field_of(node, keys[shape]);
        if (!value || cJSON_IsFalse(value)) continue;
        object->shape = shape;
        object->point_count = 0;
        if (shape == MAP_POLYGON || shape == MAP_POLYLINE)
            read_points(reader, node, keys[shape], object);
        if (shape == MAP_TEXT) read_text(reader, value, object);
    }
}

/* In a template, tile ids count from `first_id` within its own `tileset`. In a map, `tileset` is
 * NULL. */
static void read_tile(Reader *reader, const cJSON *node, const Tileset *tileset, uint32_t first_id,
                      MapObject *object) {
    uint32_t cell = (uint32_t)field_number(reader, node, "gid", 0, 0, UINT32_MAX);
    uint32_t id = cell & TILE_ID_MASK;
    if (!id) return;
    object->tile = tileset ? tileset_tile(tileset, id - first_id + tileset->first_id)
                           : map_tile(reader->map, id);
    if (!object->tile) reader_warn(reader, "no tileset has its tile, %u; it has no picture", id);
    object->box.flips = cell & ~TILE_ID_MASK;
}

/* Overwrites what `node` sets, and leaves what it inherits. */
static void read_fields(Reader *reader, const cJSON *node, MapObject *object) {
    const char *name = field_string(reader, node, "name"), *class_name = field_class(reader, node);
    if (name[0]) object->name = reader_copy(reader, name);
    if (class_name[0]) object->class_name = class_name;
    object->properties = read_properties(reader, node, object->properties);
    object->visible = field_boolean(reader, node, "visible", object->visible);
    object->opacity = field_number(reader, node, "opacity", object->opacity, 0, 1);
    MapBox *box = &object->box;
    box->x = field_pixels(reader, node, "x", 0);
    box->y = field_pixels(reader, node, "y", 0);
    box->w = field_pixels(reader, node, "width", box->w);
    box->h = field_pixels(reader, node, "height", box->h);
    box->angle = field_pixels(reader, node, "rotation", box->angle);
    read_shape(reader, node, object);
}

static const MapObject *find_template(Reader *reader, const char *file) {
    for (const Template *known = reader->templates; known; known = known->next) {
        if (strcmp(known->file, file) == 0) return &known->object;
    }
    Template *template = reader_allocate(reader, 1, sizeof *template);
    *template = (Template){file, plain_object, reader->templates};
    /* It is listed before it is read, or a tileset that used the same template would cause endless
     * recursion. */
    reader->templates = template;
    const ReaderPlace outer = reader->place;
    const cJSON *document = reader_open(reader, file, "template");
    const cJSON *node = field_of(document, "object"), *set = field_of(document, "tileset");
    if (!node) reader_fail(reader, "it has no object");
    read_fields(reader, node, &template->object);
    if (field_of(node, "gid")) {
        const char *source = field_string(reader, set, "source");
        if (!source[0]) reader_fail(reader, "it has a tile, but names no tileset file");
        uint32_t first_id = (uint32_t)field_whole(reader, set, "firstgid", 1, 1, TILE_ID_MASK);
        const Tileset *tileset = reader_find_tileset(reader, reader_path(reader, source));
        read_tile(reader, node, tileset, first_id, &template->object);
    }
    reader->place = outer;
    return &template->object;
}

/* Tiled positions an object by an anchor point, and rotates it about that point, in degrees. This
 * converts that to a MapBox. */
static void apply_anchor(MapObject *object, Vec2 offset) {
    MapBox *box = &object->box;
    const MapTile *tile = object->tile;
    object->depth = box->y;
    box->angle = fmod(box->angle, 360) * PI / 180;
    if (object->shape >= MAP_POINT && object->shape <= MAP_POLYLINE && !tile) box->w = box->h = 0;
    Vec2 corner = {fmin(box->w, 0), fmin(box->h, 0)};
    box->w = fabs(box->w);
    box->h = fabs(box->h);
    if (tile) {
        object->shape = MAP_TILE;
        object->point_count = 0;
        if (!object->class_name[0]) object->class_name = tile->class_name;
        if (box->w == 0) box->w = tile->w;
        if (box->h == 0) box->h = tile->h;
        Vec2 anchor = {tile->tileset->anchor.x * box->w, tile->tileset->anchor.y * box->h};
        corner = vec2_sub(tile_offset(tile, box->w, box->h), anchor);
    }
    Vec2 centre = vec2_add(corner, (Vec2){box->w / 2, box->h / 2});
    corner = vec2_add(corner, vec2_sub(map_turn(centre, box->angle), centre));
    box->x += corner.x + offset.x;
    box->y += corner.y + offset.y;
}

/* The corners of a rectangle, ellipse or capsule, from its top-left corner. */
static void make_polygon(Reader *reader, MapObject *object) {
    enum { CORNERS_PER_ARC = 5 };
    double w = object->box.w, h = object->box.h, least = fmin(w, h);
    Vec2 radii = {0, 0};
    if (object->shape == MAP_ELLIPSE) radii = (Vec2){w / 2, h / 2};
    if (object->shape == MAP_CAPSULE) radii = (Vec2){least / 2, least / 2};
    int per_arc = object->shape == MAP_RECT ? 1 : CORNERS_PER_ARC;
    Vec2 *point = reader_allocate(reader, 4 * (size_t)per_arc, sizeof *point);
    object->shape = MAP_POLYGON;
    object->points = point;
    for (int arc = 0; arc < 4; arc++) {
        Vec2 centre = {arc == 1 || arc == 2 ? w - radii.x : radii.x,
                       arc < 2 ? radii.y : h - radii.y};
        for (int i = 0; i < per_arc; i++) {
            Vec2 out = map_turn((Vec2){-1, 0}, (arc + i / (CORNERS_PER_ARC - 1.0)) * PI / 2);
            *point++ = (Vec2){centre.x + out.x * radii.x, centre.y + out.y * radii.y};
        }
    }
    object->point_count = (size_t)(point - object->points);
}

/* Lays an object on the ground of an isometric or oblique map. Tiles and text stay upright. */
static void project(Reader *reader, MapObject *object) {
    const Map *map = reader->map;
    MapBox *box = &object->box;
    Vec2 position = map_project(map, (Vec2){box->x, box->y});
    box->x = position.x + map->isometric_origin;
    box->y = position.y;
    if (object->tile) return;
    if (object->shape <= MAP_CAPSULE && (box->w != 0 || box->h != 0)) make_polygon(reader, object);
    Vec2 *points = reader_allocate(reader, object->point_count, sizeof *points);
    for (size_t i = 0; i < object->point_count; i++)
        points[i] = map_project(map, object->points[i]);
    object->points = points;
}

const MapObject *read_objects(Reader *reader, const cJSON *group, Vec2 offset, bool is_slanted,
                              size_t *count) {
    const cJSON *node = field_list(reader, group, "objects", count);
    if (!node) return NULL;
    MapObject *objects = reader_allocate(reader, *count, sizeof *objects);
    const ReaderPlace outer = reader->place;
    for (MapObject *object = objects; node; node = node->next, object++) {
        int id = field_whole(reader, node, "id", 0, 0, INT_MAX);
        reader_enter(reader, "%s: object %d", outer.part, id);
        const char *template = field_string(reader, node, "template");
        *object =
            template[0] ? *find_template(reader, reader_path(reader, template)) : plain_object;
        object->id = id;
        read_fields(reader, node, object);
        read_tile(reader, node, NULL, 0, object);
        object->properties = with_class_defaults(reader, object->properties, object->class_name,
                                                 object->tile ? object->tile->properties : NULL);
        if (is_slanted) project(reader, object);
        apply_anchor(object, offset);
        reader->place = outer;
    }
    return objects;
}
