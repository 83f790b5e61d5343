#include "bindings/map/draw.h"

#include "bindings/args.h"
#include "bindings/host.h"
#include "bindings/map/handle.h"
#include "tilemap/tiled/tiled.h"

#include <string.h>

/* What stays the same across a layer. */
typedef struct Brush {
    DrawList *draw_list;
    const Map *map;
    double time;
    Vec2 shift; /* By parallax. */
    Color tint;
} Brush;

/* Columns and rows, from `left` and `top` up to but not including the others. */
typedef struct Cells {
    int left, top, right, bottom;
} Cells;

static Color fade(Color color, double opacity) {
    color.a = (uint8_t)(color.a * opacity + 0.5);
    return color;
}

static void draw_tile(const Brush *brush, const MapTile *tile, MapBox box, Color tint) {
    tile = tile_at_time(tile, brush->time);
    MapQuad quad = map_quad(box, tile);
    Picture picture = {tile->image, tile->x,  tile->y,
                       tile->w,     tile->h,  vec2_add(quad.origin, brush->shift),
                       quad.right,  quad.down};
    draw_list_image(brush->draw_list, &picture, tint);
}

static int to_cell(double cells) {
    const double farthest = MAP_FARTHEST_CELL + MAP_LARGEST_SIDE;
    return (int)fmin(fmax(cells, -farthest), farthest);
}

/* The cells of `w` by `h` from `origin` that come within `margin` of what shows. */
static Cells visible_cells(const Brush *brush, Vec2 origin, int w, int h, double margin) {
    Area area = draw_list_visible(brush->draw_list);
    origin = vec2_add(origin, brush->shift);
    return (Cells){to_cell(floor((area.left - origin.x - margin) / w)),
                   to_cell(floor((area.top - origin.y - margin) / h)),
                   to_cell(ceil((area.right - origin.x + margin) / w)),
                   to_cell(ceil((area.bottom - origin.y + margin) / h))};
}

static void draw_strip(const Brush *brush, const MapLayer *layer, const TileStrip *strip,
                       Cells cells) {
    int end = strip->column + strip->count;
    int left = cells.left > strip->column ? cells.left : strip->column;
    int right = cells.right < end ? cells.right : end;
    for (int step = 0; step < right - left; step++) {
        int column = brush->map->paints_leftward ? right - 1 - step : left + step;
        uint32_t cell = strip->cells[column - strip->column];
        if (!(cell & TILE_ID_MASK)) continue;
        const MapTile *tile = map_tile(brush->map, cell);
        MapBox box = map_cell_box(brush->map, tile, cell, column, strip->row, layer->offset);
        draw_tile(brush, tile, box, brush->tint);
    }
}

static void draw_row(const Brush *brush, const MapLayer *layer, int row, Cells cells) {
    size_t first = layer_find_strip(layer, cells.left, row), end = first;
    while (end < layer->strip_count && layer->strips[end].row == row &&
           layer->strips[end].column < cells.right) {
        end++;
    }
    for (size_t step = 0; step < end - first; step++) {
        size_t index = brush->map->paints_leftward ? end - 1 - step : first + step;
        draw_strip(brush, layer, &layer->strips[index], cells);
    }
}

static void draw_cells(const Brush *brush, const MapLayer *layer) {
    const Map *map = brush->map;
    Cells cells =
        visible_cells(brush, layer->offset, map->tile_width, map->tile_height, layer->overhang);
    size_t first = layer_find_strip(layer, INT_MIN, cells.top);
    size_t end = layer_find_strip(layer, INT_MIN, cells.bottom);
    while (first < end && !brush->draw_list->overflowed) {
        int row = layer->strips[map->paints_upward ? end - 1 : first].row;
        draw_row(brush, layer, row, cells);
        if (map->paints_upward) {
            end = layer_find_strip(layer, INT_MIN, row);
        } else {
            first = layer_find_strip(layer, INT_MIN, row + 1);
        }
    }
}

static void draw_image(const Brush *brush, const MapLayer *layer) {
    int w = layer->image.width, h = layer->image.height;
    Cells copies = visible_cells(brush, layer->offset, w, h, 0);
    if (!layer->repeats_x) copies = (Cells){0, copies.top, 1, copies.bottom};
    if (!layer->repeats_y) copies = (Cells){copies.left, 0, copies.right, 1};
    if ((double)(copies.right - copies.left) * (copies.bottom - copies.top) >
        DRAW_LIST_COMMAND_LIMIT) {
        brush->draw_list->overflowed = true;
        return;
    }
    Picture picture = {layer->image.id, .w = w, .h = h, .right = {w, 0}, .down = {0, h}};
    Vec2 origin = vec2_add(layer->offset, brush->shift);
    for (int row = copies.top; row < copies.bottom; row++) {
        for (int column = copies.left; column < copies.right; column++) {
            picture.origin = (Vec2){origin.x + (double)column * w, origin.y + (double)row * h};
            draw_list_image(brush->draw_list, &picture, brush->tint);
        }
    }
}

static void draw_objects(const Brush *brush, const MapLayer *layer) {
    for (size_t i = 0; i < layer->object_count; i++) {
        const MapObject *object = layer->paint_order[i];
        if (object->tile && object->visible)
            draw_tile(brush, object->tile, object->box, fade(brush->tint, object->opacity));
    }
}

/* What is asked for by name is drawn even if Tiled hides it. */
static bool is_drawn(const MapLayer *layer, const char *name) {
    if (name && strcmp(layer->name, name) == 0) return true;
    if (!layer->visible || layer->kind == LAYER_OBJECTS) return false;
    return layer->group ? is_drawn(layer->group, name) : !name;
}

static Brush check_brush(lua_State *L, const char *where) {
    const Map *map = check_map(L, where);
    return (Brush){check_draw_list(L, where), map, .time = script_of(L)->state->now.time};
}

int l_map_draw(lua_State *L) {
    const char *where = "map:draw";
    Brush brush = check_brush(L, where);
    const char *name = check_layer_name(L, 2, where, brush.map);
    DrawList *draw_list = brush.draw_list;
    if (!draw_list->commands) return 0;
    Vec2 centre =
        view_to_world(draw_list->view, (Vec2){draw_list->width / 2.0, draw_list->height / 2.0});
    Vec2 away = vec2_sub(centre, brush.map->parallax_origin);
    for (const MapLayer *layer = brush.map->layers; layer; layer = layer->next) {
        if (!is_drawn(layer, name)) continue;
        brush.shift = (Vec2){away.x * (1 - layer->parallax.x), away.y * (1 - layer->parallax.y)};
        brush.tint = fade(layer->tint, layer->opacity);
        draw_cells(&brush, layer);
        draw_objects(&brush, layer);
        if (layer->image.id) draw_image(&brush, layer);
    }
    return 0;
}

static double number_field(lua_State *L, const char *where, const char *name, double fallback) {
    return push_option(L, 2, name) ? check_number(L, -1, where, name) : fallback;
}

static uint32_t flip_field(lua_State *L, const char *where, const char *name, uint32_t flip) {
    return push_option(L, 2, name) && check_boolean(L, -1, where, name) ? flip : 0;
}

int l_map_draw_tile(lua_State *L) {
    const char *where = "map:draw_tile";
    Brush brush = check_brush(L, where);
    lua_settop(L, 4);
    if (!lua_istable(L, 2) || !push_option(L, 2, "tile"))
        fail_value(L, 2, where, "tile", "a tile object, or a table such as {tile = 5}");
    int id = check_whole(L, -1, where, "tile", 1, TILE_ID_MASK);
    const MapTile *tile = map_tile(brush.map, (uint32_t)id);
    if (!tile) fail(L, where, "%s has no tile %d", brush.map->name, id);
    MapBox box = {0};
    box.x = lua_isnil(L, 3) ? number_field(L, where, "x", 0) : check_number(L, 3, where, "x");
    box.y = lua_isnil(L, 4) ? number_field(L, where, "y", 0) : check_number(L, 4, where, "y");
    box.flips = flip_field(L, where, "flip_x", TILE_FLIP_X);
    box.flips |= flip_field(L, where, "flip_y", TILE_FLIP_Y);
    box.flips |= flip_field(L, where, "flip_diagonal", TILE_FLIP_DIAGONAL);
    bool lying = box.flips & TILE_FLIP_DIAGONAL;
    box.w = number_field(L, where, "w", lying ? tile->h : tile->w);
    box.h = number_field(L, where, "h", lying ? tile->w : tile->h);
    box.angle = number_field(L, where, "angle", 0);
    double opacity = fmin(fmax(number_field(L, where, "opacity", 1), 0), 1);
    draw_tile(&brush, tile, box, fade((Color){255, 255, 255, 255}, opacity));
    return 0;
}
