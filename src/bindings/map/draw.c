#include "bindings/map/draw.h"

#include "bindings/args.h"
#include "bindings/host.h"
#include "bindings/map/cells.h"
#include "bindings/map/handle.h"
#include "render/text/layout.h"
#include "script/watchdog.h"
#include "tilemap/grid.h"
#include "tilemap/tiled/tiled.h"

#include <string.h>

/* What stays the same while one layer is drawn. */
typedef struct DrawContext {
    DrawList *draw_list;
    const Map *map;
    lua_State *L;
    double time; /* rt.time, which chooses the frames of animated tiles. */
    Vec2 shift;  /* How far parallax moves the layer. */
    Color tint;
    Blend outer_blend; /* That of rt.gfx.blend. */
} DrawContext;

static Color fade(Color color, double opacity) {
    color.a = (uint8_t)(color.a * opacity + 0.5);
    return color;
}

static void draw_tile(const DrawContext *context, const MapTile *tile, MapBox box, Color tint) {
    tile = tile_at_time(tile, context->time);
    MapQuad quad = map_quad(box, tile);
    Picture picture = {tile->image, tile->x,          tile->y,
                       tile->w,     tile->h,          vec2_add(quad.origin, context->shift),
                       quad.right,  .down = quad.down};
    draw_list_image(context->draw_list, &picture, tint);
}

/* Clamps first, since converting a huge number to int is undefined. */
static int to_cell(double cells) {
    const double farthest = MAP_FARTHEST_CELL + MAP_LARGEST_SIDE;
    return (int)fmin(fmax(cells, -farthest), farthest);
}

/* For a grid of `w` by `h` pixel cells that starts at `origin`: the cells that are in view, or
 * within `margin` pixels of it. */
static CellRange visible_cells(const DrawContext *context, Vec2 origin, int w, int h,
                               double margin) {
    Area area = draw_list_visible(context->draw_list);
    origin = vec2_add(origin, context->shift);
    return (CellRange){to_cell(floor((area.left - origin.x - margin) / w)),
                       to_cell(floor((area.top - origin.y - margin) / h)),
                       to_cell(ceil((area.right - origin.x + margin) / w)),
                       to_cell(ceil((area.bottom - origin.y + margin) / h))};
}

static void draw_cell(const DrawContext *context, const MapLayer *layer, uint32_t cell, int column,
                      int row) {
    const MapTile *tile = cell ? map_tile(context->map, cell) : NULL;
    if (!tile) return;
    MapBox box = map_cell_box(context->map, tile, cell, column, row, layer->offset);
    draw_tile(context, tile, box, context->tint);
}

static void draw_strip(const DrawContext *context, const MapLayer *layer, const TileStrip *strip,
                       CellRange cells) {
    int end = strip->column + strip->count;
    int left = cells.left > strip->column ? cells.left : strip->column;
    int right = cells.right < end ? cells.right : end;
    for (int step = 0; step < right - left; step++) {
        int column = context->map->paints_leftward ? right - 1 - step : left + step;
        draw_cell(context, layer, strip->cells[column - strip->column], column, strip->row);
    }
}

static void draw_row(const DrawContext *context, const MapLayer *layer, int row, CellRange cells) {
    size_t first = layer_find_strip(layer, cells.left, row), end = first;
    while (end < layer->strip_count && layer->strips[end].row == row &&
           layer->strips[end].column < cells.right) {
        end++;
    }
    for (size_t step = 0; step < end - first; step++) {
        size_t index = context->map->paints_leftward ? end - 1 - step : first + step;
        draw_strip(context, layer, &layer->strips[index], cells);
    }
}

/* The quick way, for an orthogonal layer that is as its file has it. It skips empty stretches. */
static void draw_strips(const DrawContext *context, const MapLayer *layer) {
    const Map *map = context->map;
    CellRange cells =
        visible_cells(context, layer->offset, map->tile_width, map->tile_height, layer->overhang);
    size_t first = layer_find_strip(layer, INT_MIN, cells.top);
    size_t end = layer_find_strip(layer, INT_MIN, cells.bottom);
    while (first < end && !context->draw_list->overflowed) {
        int row = layer->strips[map->paints_upward ? end - 1 : first].row;
        draw_row(context, layer, row, cells);
        if (map->paints_upward) {
            end = layer_find_strip(layer, INT_MIN, row);
        } else {
            first = layer_find_strip(layer, INT_MIN, row + 1);
        }
    }
}

static void draw_place(const DrawContext *context, const LayerCells *cells, int column, int row) {
    draw_cell(context, cells->layer, read_layer_cell(cells, column, row), column, row);
}

/* Each diagonal of an isometric grid is level on the screen. */
static void draw_diagonals(const DrawContext *context, const LayerCells *cells, CellRange range) {
    for (int sum = range.left + range.top; sum < range.right + range.bottom - 1; sum++) {
        int column = sum - range.bottom + 1 > range.left ? sum - range.bottom + 1 : range.left;
        for (; column < range.right && sum - column >= range.top; column++)
            draw_place(context, cells, column, sum - column);
    }
}

static void draw_rows(const DrawContext *context, const LayerCells *cells, CellRange range) {
    const Map *map = context->map;
    bool leftward = map_has_plain_rows(map) && map->paints_leftward;
    bool upward = map_has_plain_rows(map) && map->paints_upward;
    for (int down = 0; down < range.bottom - range.top; down++) {
        int row = upward ? range.bottom - 1 - down : range.top + down;
        /* Columns that are shifted down are in front of the others, so they take a second pass. */
        for (int pass = 0; pass <= map->staggers_columns; pass++) {
            for (int across = 0; across < range.right - range.left; across++) {
                int column = leftward ? range.right - 1 - across : range.left + across;
                if (!map->staggers_columns || map_line_is_shifted(map, column) == pass)
                    draw_place(context, cells, column, row);
            }
        }
    }
}

static void draw_cells(const DrawContext *context, const MapLayer *layer) {
    const Map *map = context->map;
    LayerCells cells = push_layer_cells(context->L, map, layer);
    if (map->orientation == MAP_ORTHOGONAL && !cells.changed && !cells.filled) {
        draw_strips(context, layer);
        return;
    }
    Area area = draw_list_visible(context->draw_list);
    Vec2 origin = vec2_add(layer->offset, context->shift);
    double margin = cells.changed || cells.filled ? map->overhang : layer->overhang;
    CellRange range =
        map_cells_within(map, (Vec2){area.left - origin.x - margin, area.top - origin.y - margin},
                         (Vec2){area.right - origin.x + margin, area.bottom - origin.y + margin});
    if (range.left < map->extent.left) range.left = map->extent.left;
    if (range.top < map->extent.top) range.top = map->extent.top;
    if (range.right > map->extent.right) range.right = map->extent.right;
    if (range.bottom > map->extent.bottom) range.bottom = map->extent.bottom;
    if (range.left >= range.right || range.top >= range.bottom) return;
    if (cell_range_count(range) > MAP_MOST_CELLS) {
        context->draw_list->overflowed = true;
    } else if (map->orientation == MAP_ISOMETRIC) {
        draw_diagonals(context, &cells, range);
    } else {
        draw_rows(context, &cells, range);
    }
}

static void draw_image(const DrawContext *context, const MapLayer *layer) {
    int w = layer->image.width, h = layer->image.height;
    CellRange copies = visible_cells(context, layer->offset, w, h, 0);
    if (!layer->repeats_x) copies = (CellRange){0, copies.top, 1, copies.bottom};
    if (!layer->repeats_y) copies = (CellRange){copies.left, 0, copies.right, 1};
    if (cell_range_count(copies) > DRAW_LIST_COMMAND_LIMIT) {
        context->draw_list->overflowed = true;
        return;
    }
    Picture picture = {layer->image.id, .w = w, .h = h, .right = {w, 0}, .down = {0, h}};
    Vec2 origin = vec2_add(layer->offset, context->shift);
    for (int row = copies.top; row < copies.bottom; row++) {
        for (int column = copies.left; column < copies.right; column++) {
            picture.origin = (Vec2){origin.x + (double)column * w, origin.y + (double)row * h};
            draw_list_image(context->draw_list, &picture, context->tint);
        }
    }
}

static void draw_text(const DrawContext *context, const MapObject *object) {
    const MapTextStyle *look = &object->text_style;
    size_t length = strlen(object->text);
    if (look->size <= 0 || length > TEXT_MOST_BYTES) return;
    MapBox box = object->box;
    Text text = {
        object->text, .length = (uint32_t)length, .color = look->color,
        .style = {(float)look->size, look->wraps ? (float)box.w : 0, .align = (Align)look->align}};
    Fonts *fonts = &host_of(context->L)->fonts;
    text.style.fonts[0] = fonts_find_family(fonts, look->family, look->bold, look->italic);
    Vec2 start = {text.style.width > 0 ? 0 : box.w * look->align / 2, 0};
    if (look->vertical_align) {
        watchdog_shield();
        Vec2 size = text_layout_measure(fonts, text.style, text.bytes, text.length);
        watchdog_unshield();
        start.y = (box.h - size.y) * look->vertical_align / 2;
    }
    Vec2 corner = vec2_add(map_quad(box, NULL).origin, context->shift);
    draw_list_text(context->draw_list, &text, vec2_add(corner, map_turn(start, box.angle)),
                   box.angle, fade(context->tint, object->opacity));
}

static void draw_objects(const DrawContext *context, const MapLayer *layer) {
    Blend blend = context->draw_list->blend;
    for (size_t i = 0; i < layer->object_count; i++) {
        const MapObject *object = layer->paint_order[i];
        /* As in Tiled, text does not take its layer's blend mode. */
        context->draw_list->blend = object->shape == MAP_TEXT ? context->outer_blend : blend;
        if (object->shape == MAP_TEXT && object->visible) draw_text(context, object);
        if (object->tile && object->visible)
            draw_tile(context, object->tile, object->box, fade(context->tint, object->opacity));
    }
}

/* A layer that the game asks for by name is drawn even if it is hidden in Tiled. */
static bool is_drawn(const MapLayer *layer, const char *name) {
    if (name && strcmp(layer->name, name) == 0) return true;
    if (!layer->visible || layer->kind == LAYER_OBJECTS) return false;
    return layer->group ? is_drawn(layer->group, name) : !name;
}

static DrawContext check_context(lua_State *L, const char *where) {
    const Map *map = check_map(L, where);
    return (DrawContext){check_draw_list(L, where), map, L, .time = script_of(L)->state->now.time};
}

int l_map_draw(lua_State *L) {
    const char *where = "map:draw";
    DrawContext context = check_context(L, where);
    const char *name = check_layer_name(L, 2, where, context.map);
    Vec2 position = optional_position(L, 3, where);
    DrawList *draw_list = context.draw_list;
    if (!draw_list->commands) return 0;
    Vec2 centre =
        view_to_world(draw_list->view, (Vec2){draw_list->width / 2.0, draw_list->height / 2.0});
    Vec2 away = vec2_sub(centre, vec2_add(position, context.map->parallax_origin));
    context.outer_blend = draw_list->blend;
    for (const MapLayer *layer = context.map->layers; layer; layer = layer->next) {
        if (!is_drawn(layer, name)) continue;
        context.shift = (Vec2){away.x * (1 - layer->parallax.x), away.y * (1 - layer->parallax.y)};
        context.shift = vec2_add(context.shift, position);
        if (layer->blend) draw_list->blend = (Blend)layer->blend;
        context.tint = fade(layer->tint, layer->opacity);
        lua_settop(L, 2);
        if (layer->kind == LAYER_TILES) draw_cells(&context, layer);
        draw_objects(&context, layer);
        if (layer->image.id) draw_image(&context, layer);
        draw_list->blend = context.outer_blend;
    }
    return 0;
}

static double number_field(lua_State *L, const char *where, const char *name, double fallback) {
    return push_option(L, 2, name) ? check_number(L, -1, where, name) : fallback;
}

int l_map_draw_tile(lua_State *L) {
    const char *where = "map:draw_tile";
    DrawContext context = check_context(L, where);
    lua_settop(L, 4);
    if (!lua_istable(L, 2) || !push_option(L, 2, "tile"))
        fail_value(L, 2, where, "tile", "a tile object, or a table such as {tile = 5}");
    int id = check_whole(L, -1, where, "tile", 1, TILE_ID_MASK);
    const MapTile *tile = map_tile(context.map, (uint32_t)id);
    if (!tile) fail(L, where, "%s has no tile %d", context.map->name, id);
    MapBox box = {0};
    box.x = lua_isnil(L, 3) ? number_field(L, where, "x", 0) : check_number(L, 3, where, "x");
    box.y = lua_isnil(L, 4) ? number_field(L, where, "y", 0) : check_number(L, 4, where, "y");
    box.flips = check_flips(L, 2, where);
    /* A diagonal flip swaps the width and the height. */
    bool transposed = box.flips & TILE_FLIP_DIAGONAL;
    box.w = number_field(L, where, "w", transposed ? tile->h : tile->w);
    box.h = number_field(L, where, "h", transposed ? tile->w : tile->h);
    box.angle = number_field(L, where, "angle", 0);
    double opacity = fmin(fmax(number_field(L, where, "opacity", 1), 0), 1);
    draw_tile(&context, tile, box, fade((Color){255, 255, 255, 255}, opacity));
    return 0;
}
