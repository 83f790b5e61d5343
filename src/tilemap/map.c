#include "tilemap/map.h"

#include "core/assert.h"

#include <stdlib.h>
#include <string.h>

const char *const map_orientations[] = {"orthogonal", "isometric", "staggered",
                                        "hexagonal",  "oblique",   NULL};

const char *const map_blend_modes[] = {
    "normal",      "add",        "multiply",   "screen",     "overlay",    "darken",    "lighten",
    "color-dodge", "color-burn", "hard-light", "soft-light", "difference", "exclusion", NULL};

typedef struct MapBlock {
    struct MapBlock *next;
    max_align_t bytes[];
} MapBlock;

void *map_allocate(Map *map, size_t size) {
    MapBlock *block = calloc(1, sizeof *block + size);
    if (!block) return NULL;
    block->next = map->blocks;
    map->blocks = block;
    map->size += sizeof *block + size;
    return block->bytes;
}

void map_free(Map *map) {
    if (!map) return;
    while (map->blocks) {
        MapBlock *block = map->blocks;
        map->blocks = block->next;
        free(block);
    }
    free(map);
}

const MapProperty *map_property(const MapProperty *chain, const char *name) {
    while (chain && strcmp(chain->name, name) != 0) chain = chain->next;
    return chain && chain->kind != PROPERTY_UNSET ? chain : NULL;
}

static int compare_id(const void *id, const void *tile) {
    uint32_t a = *(const uint32_t *)id, b = ((const MapTile *)tile)->id;
    return (a > b) - (a < b);
}

const MapTile *tileset_tile(const Tileset *tileset, uint32_t id) {
    /* Only a collection from which tiles were deleted has gaps. */
    uint32_t index = id - tileset->first_id;
    if (index < tileset->tile_count && tileset->tiles[index].id == id)
        return &tileset->tiles[index];
    return bsearch(&id, tileset->tiles, tileset->tile_count, sizeof(MapTile), compare_id);
}

const MapTile *map_tile(const Map *map, uint32_t cell) {
    uint32_t id = cell & TILE_ID_MASK;
    size_t low = 0, high = map->tileset_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (map->tilesets[middle]->first_id <= id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low ? tileset_tile(map->tilesets[low - 1], id) : NULL;
}

const MapTile *tile_at_time(const MapTile *tile, double seconds) {
    if (tile->frame_count == 0) return tile;
    const TileFrame *frame = tile->frames;
    int64_t length = frame[tile->frame_count - 1].end;
    /* Without rounding, a frame of 100 ms would last sometimes six ticks and sometimes seven. */
    int64_t now = length ? llround(seconds * 1000) % length : -1;
    while (frame->end <= now) frame++;
    ASSERT(frame < tile->frames + tile->frame_count);
    return frame->tile;
}

size_t layer_find_strip(const MapLayer *layer, int column, int row) {
    size_t low = 0, high = layer->strip_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        const TileStrip *strip = &layer->strips[middle];
        if (strip->row < row || (strip->row == row && strip->column + strip->count <= column)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

uint32_t layer_cell(const MapLayer *layer, int column, int row) {
    size_t index = layer_find_strip(layer, column, row);
    if (index == layer->strip_count) return 0;
    const TileStrip *strip = &layer->strips[index];
    return strip->row == row && strip->column <= column ? strip->cells[column - strip->column] : 0;
}

static Vec2 scale_of(const MapTile *tile, double w, double h) {
    Vec2 scale = {w / tile->w, h / tile->h};
    if (tile->tileset->keeps_aspect) scale.x = scale.y = fmin(scale.x, scale.y);
    return scale;
}

Vec2 tile_offset(const MapTile *tile, double w, double h) {
    Vec2 scale = scale_of(tile, w, h), offset = tile->tileset->offset;
    return (Vec2){offset.x * scale.x, offset.y * scale.y};
}

Vec2 map_turn(Vec2 point, double angle) {
    if (angle == 0) return point;
    double c = cos(angle), s = sin(angle);
    if (fabs(c) < 1e-12) c = 0;
    if (fabs(s) < 1e-12) s = 0;
    return vec2_turned(point, (Vec2){c, s});
}

MapQuad map_quad(MapBox box, const MapTile *tile) {
    bool lying = box.flips & TILE_FLIP_DIAGONAL;
    Vec2 size = {box.w, box.h};
    if (tile && tile->tileset->keeps_aspect) {
        double scale = (lying ? scale_of(tile, box.h, box.w) : scale_of(tile, box.w, box.h)).x;
        size = vec2_scale(lying ? (Vec2){tile->h, tile->w} : (Vec2){tile->w, tile->h}, scale);
    }
    Vec2 across = map_turn((Vec2){box.flips & TILE_FLIP_X ? -size.x : size.x, 0}, box.angle);
    Vec2 along = map_turn((Vec2){0, box.flips & TILE_FLIP_Y ? -size.y : size.y}, box.angle);
    Vec2 origin = {box.x + (box.w - across.x - along.x) / 2,
                   box.y + (box.h - across.y - along.y) / 2};
    return lying ? (MapQuad){origin, along, across} : (MapQuad){origin, across, along};
}
