#include "tilemap/grid.h"

#include <limits.h>
#include <stdlib.h>

#define FARTHEST_CELL 500000000 /* Sums of two such numbers still fit in an int. */

/* The measures of a staggered or hexagonal grid. A staggered one has hexagons with no sides. */
typedef struct Hexagon {
    int side_x, side_y;   /* The length of its level or upright sides. One of them is 0. */
    int slope_x, slope_y; /* The width and height of a sloping side. */
    int w, h;
} Hexagon;

static bool is_staggered(const Map *map) {
    return map->orientation == MAP_STAGGERED || map->orientation == MAP_HEXAGONAL;
}

static Hexagon hexagon_of(const Map *map) {
    Hexagon hexagon = {.side_x = map->staggers_columns ? map->hex_side : 0,
                       .side_y = map->staggers_columns ? 0 : map->hex_side};
    hexagon.slope_x = (map->tile_width - hexagon.side_x) / 2;
    hexagon.slope_y = (map->tile_height - hexagon.side_y) / 2;
    hexagon.w = 2 * hexagon.slope_x + hexagon.side_x;
    hexagon.h = 2 * hexagon.slope_y + hexagon.side_y;
    return hexagon;
}

/* The top-left corner of a cell of an oblique grid. An orthogonal one has no skew. */
static Vec2 corner_of(const Map *map, double column, double row) {
    return (Vec2){column * map->tile_width + row * map->skew_x,
                  row * map->tile_height + column * map->skew_y};
}

MapBox map_cell_bounds(const Map *map, int column, int row) {
    double w = map->tile_width, h = map->tile_height;
    if (map->orientation == MAP_ORTHOGONAL) return (MapBox){column * w, row * h, w, .h = h};
    if (map->orientation == MAP_OBLIQUE) {
        Vec2 corner = corner_of(map, column, row);
        return (MapBox){corner.x + fmin(map->skew_x, 0), corner.y + fmin(map->skew_y, 0),
                        w + abs(map->skew_x), .h = h + abs(map->skew_y)};
    }
    if (map->orientation == MAP_ISOMETRIC) {
        double x = map->isometric_origin + (column - row - 1) * w / 2;
        return (MapBox){x, (column + row) * h / 2, w, .h = h};
    }
    Hexagon hexagon = hexagon_of(map);
    double across = hexagon.slope_x + hexagon.side_x, down = hexagon.slope_y + hexagon.side_y;
    MapBox box = {.w = hexagon.w, .h = hexagon.h};
    if (map->staggers_columns) {
        box.x = column * across;
        box.y = row * box.h + (map_line_is_shifted(map, column) ? down : 0);
    } else {
        box.x = column * box.w + (map_line_is_shifted(map, row) ? across : 0);
        box.y = row * down;
    }
    return box;
}

MapBox map_bounds(const Map *map) {
    if (map->columns == 0 || map->rows == 0) {
        return (MapBox){.w = (double)map->columns * map->tile_width,
                        .h = (double)map->rows * map->tile_height};
    }
    /* The outermost cells are at the corners or, where lines are shifted, next to them. */
    const int columns[] = {0, map->columns > 1, map->columns - 1};
    const int rows[] = {0, map->rows > 1, map->rows - 1};
    Vec2 low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (int i = 0; i < 9; i++) {
        MapBox box = map_cell_bounds(map, map->column + columns[i % 3], map->row + rows[i / 3]);
        low = (Vec2){fmin(low.x, box.x), fmin(low.y, box.y)};
        high = (Vec2){fmax(high.x, box.x + box.w), fmax(high.y, box.y + box.h)};
    }
    return (MapBox){low.x, low.y, high.x - low.x, .h = high.y - low.y};
}

int map_cell_outline(const Map *map, int column, int row, Vec2 corners[CELL_MOST_CORNERS]) {
    MapBox box = map_cell_bounds(map, column, row);
    double left = box.x, top = box.y, right = left + box.w, bottom = top + box.h;
    double x = left + box.w / 2, y = top + box.h / 2, half = map->hex_side / 2.0;
    int count = 0;
    if (map_has_plain_rows(map)) {
        corners[count++] = corner_of(map, column, row);
        corners[count++] = corner_of(map, column + 1, row);
        corners[count++] = corner_of(map, column + 1, row + 1);
        corners[count++] = corner_of(map, column, row + 1);
        return count;
    }
    double level = map->staggers_columns ? half : 0, upright = map->staggers_columns ? 0 : half;
    corners[count++] = (Vec2){x - level, top};
    if (level > 0) corners[count++] = (Vec2){x + level, top};
    corners[count++] = (Vec2){right, y - upright};
    if (upright > 0) corners[count++] = (Vec2){right, y + upright};
    corners[count++] = (Vec2){x + level, bottom};
    if (level > 0) corners[count++] = (Vec2){x - level, bottom};
    corners[count++] = (Vec2){left, y + upright};
    if (upright > 0) corners[count++] = (Vec2){left, y - upright};
    return count;
}

/* Clamps first, since converting a huge number to int is undefined. */
static int whole(double cells) {
    return (int)fmin(fmax(floor(cells), -FARTHEST_CELL), FARTHEST_CELL);
}

static bool cell_holds(const Map *map, CellPlace place, Vec2 point) {
    Vec2 corners[CELL_MOST_CORNERS];
    int count = map_cell_outline(map, place.column, place.row, corners);
    for (int i = 0; i < count; i++) {
        Vec2 edge = vec2_sub(corners[(i + 1) % count], corners[i]);
        if (vec2_cross(edge, vec2_sub(point, corners[i])) < 0) return false;
    }
    return true;
}

/* The cell of a staggered line (a row or a column) whose box is level with the point. */
static CellPlace cell_in_line(const Map *map, int line, Vec2 point) {
    if (map->staggers_columns) {
        MapBox first = map_cell_bounds(map, line, 0);
        return (CellPlace){line, whole((point.y - first.y) / first.h)};
    }
    MapBox first = map_cell_bounds(map, 0, line);
    return (CellPlace){whole((point.x - first.x) / first.w), line};
}

CellPlace map_cell_at(const Map *map, Vec2 point) {
    if (is_staggered(map)) {
        /* Each line's points reach in between those of the line before it. */
        Hexagon hexagon = hexagon_of(map);
        int line = whole(map->staggers_columns ? point.x / (hexagon.slope_x + hexagon.side_x)
                                               : point.y / (hexagon.slope_y + hexagon.side_y));
        CellPlace place = cell_in_line(map, line, point);
        return cell_holds(map, place, point) ? place : cell_in_line(map, line - 1, point);
    }
    if (map->orientation == MAP_OBLIQUE) {
        Vec2 right = corner_of(map, 1, 0), down = corner_of(map, 0, 1);
        double area = vec2_cross(right, down);
        return (CellPlace){whole(vec2_cross(point, down) / area),
                           whole(vec2_cross(right, point) / area)};
    }
    double x = (point.x - map->isometric_origin) / map->tile_width, y = point.y / map->tile_height;
    if (map->orientation == MAP_ISOMETRIC) return (CellPlace){whole(y + x), whole(y - x)};
    return (CellPlace){whole(x), whole(y)};
}

CellRange map_cells_within(const Map *map, Vec2 low, Vec2 high) {
    int margin = map->orientation != MAP_ORTHOGONAL;
    CellRange range = {INT_MAX, INT_MAX, INT_MIN, INT_MIN};
    for (int i = 0; i < 4; i++) {
        CellPlace place = map_cell_at(map, (Vec2){i & 1 ? high.x : low.x, i & 2 ? high.y : low.y});
        if (place.column - margin < range.left) range.left = place.column - margin;
        if (place.row - margin < range.top) range.top = place.row - margin;
        if (place.column + margin >= range.right) range.right = place.column + margin + 1;
        if (place.row + margin >= range.bottom) range.bottom = place.row + margin + 1;
    }
    return range;
}

bool map_is_slanted(const Map *map) {
    return map->orientation == MAP_ISOMETRIC || map->skew_x || map->skew_y;
}

Vec2 map_project(const Map *map, Vec2 vector) {
    if (map->orientation == MAP_OBLIQUE)
        return corner_of(map, vector.x / map->tile_width, vector.y / map->tile_height);
    return (Vec2){(vector.x - vector.y) * map->tile_width / (2.0 * map->tile_height),
                  (vector.x + vector.y) / 2};
}

MapBox map_cell_box(const Map *map, const MapTile *tile, uint32_t cell, int column, int row,
                    Vec2 shift) {
    MapBox box = {.flips = cell & (TILE_FLIP_X | TILE_FLIP_Y | TILE_FLIP_DIAGONAL)};
    if (map->orientation == MAP_HEXAGONAL) {
        box.angle = (cell & TILE_TURN_60 ? PI / 3 : 0) + (cell & TILE_TURN_120 ? 2 * PI / 3 : 0);
        box.flips &= ~TILE_TURN_60;
    }
    bool fits = tile->tileset->fits_grid, lying = box.flips & TILE_FLIP_DIAGONAL;
    double w = fits ? map->tile_width : tile->w, h = fits ? map->tile_height : tile->h;
    Vec2 offset = fits ? tile_offset(tile, w, h) : tile->tileset->offset;
    MapBox bounds = map_cell_bounds(map, column, row);
    box.w = lying ? h : w;
    box.h = lying ? w : h;
    Vec2 foot = map->orientation == MAP_OBLIQUE ? corner_of(map, column, row + 1)
                                                : (Vec2){bounds.x, bounds.y + bounds.h};
    box.x = foot.x + offset.x + shift.x;
    box.y = foot.y - box.h + offset.y + shift.y;
    return box;
}

double map_cell_overhang(const Map *map, const MapTile *tile, uint32_t cell) {
    MapBox bounds = map_cell_bounds(map, 0, 0);
    MapBox box = map_cell_box(map, tile, cell, 0, 0, (Vec2){-bounds.x, -bounds.y});
    double x = fmax(-box.x, box.x + box.w - bounds.w), y = fmax(-box.y, box.y + box.h - bounds.h);
    return fmax(fmax(x, y), 0) + (box.angle != 0 ? fmax(box.w, box.h) / 2 : 0);
}
