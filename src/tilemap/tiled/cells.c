/* Reads the cells of a tile layer, in each of Tiled's encodings. */
#include "tilemap/grid.h"
#include "tilemap/tiled/reader.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>
#include <zstd_errors.h>

#define ZLIB_CONST
#include <zlib.h>

#define TOO_MANY SIZE_MAX
#define CHECKED_CELLS 4096

typedef enum Compression {
    COMPRESSION_NONE,
    COMPRESSION_ZLIB,
    COMPRESSION_GZIP,
    COMPRESSION_ZSTD
} Compression;

typedef struct Encoding {
    bool base64;
    Compression compression;
} Encoding;

static const char *skip_space(const char *text) {
    while (*text == ' ' || (*text >= '\t' && *text <= '\r')) text++;
    return text;
}

/* Each of the next three functions writes at most `room` items, and returns how many it wrote, or
 * TOO_MANY if there are more. */

static size_t parse_csv(Reader *reader, const char *text, uint32_t *cells, size_t room) {
    size_t count = 0;
    while (*(text = skip_space(text))) {
        const char *start = text;
        uint64_t cell = 0;
        while (*text >= '0' && *text <= '9' && cell <= UINT32_MAX)
            cell = cell * 10 + (uint64_t)(*text++ - '0');
        const char *end = text;
        /* A script that has passed the map through floats writes 5.0. */
        if (*text == '.') text += 1 + strspn(text + 1, "0");
        text = skip_space(text);
        if (end == start || cell > UINT32_MAX || (*text && *text != ',')) {
            int length = (int)fmin((double)strcspn(start, ",\r\n"), 40);
            reader_fail(reader, "'%.*s' is not a tile id followed by a comma", length, start);
        }
        if (count == room) return TOO_MANY;
        cells[count++] = (uint32_t)cell;
        text += *text == ',';
    }
    return count;
}

static size_t unpack_zlib(Reader *reader, const Bytes *packed, void *bytes, size_t room) {
    enum { EITHER_HEADER = 32 };
    z_stream stream = {.next_in = (const Bytef *)packed->data,
                       .avail_in = (uInt)packed->size,
                       .next_out = bytes,
                       .avail_out = (uInt)room};
    if (inflateInit2(&stream, MAX_WBITS + EITHER_HEADER) != Z_OK)
        reader_fail(reader, "out of memory");
    int result = inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    if (result == Z_STREAM_END) return stream.total_out;
    if (result == Z_BUF_ERROR && stream.avail_in > 0) return TOO_MANY;
    reader_fail(reader, "its compressed data is %s",
                result == Z_BUF_ERROR ? "cut short" : "damaged");
}

static size_t unpack_zstd(Reader *reader, const Bytes *packed, void *bytes, size_t room) {
    size_t size = ZSTD_decompress(bytes, room, packed->data, packed->size);
    if (!ZSTD_isError(size)) return size;
    if (ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall) return TOO_MANY;
    reader_fail(reader, "its compressed data is damaged");
}

/* Decodes in place: the result points into `text`. */
static Bytes decode_base64(Reader *reader, char *text) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    int8_t values[256];
    memset(values, -1, sizeof values);
    for (int8_t i = 0; digits[i]; i++) values[(uint8_t)digits[i]] = i;
    size_t size = 0;
    uint32_t bits = 0;
    int held = 0;
    for (const char *at = text; *(at = skip_space(at)) && *at != '='; at++) {
        int8_t digit = values[(uint8_t)*at];
        if (digit < 0) reader_fail(reader, "its data is not valid base64");
        bits = bits << 6 | (uint32_t)digit;
        held += 6;
        if (held < 8) continue;
        held -= 8;
        text[size++] = (char)(bits >> held);
    }
    return (Bytes){text, size};
}

static size_t parse_binary(Reader *reader, char *text, Compression compression, uint32_t *cells,
                           size_t room) {
    Bytes packed = decode_base64(reader, text);
    size_t size = packed.size, most = room * sizeof *cells;
    if (compression == COMPRESSION_ZSTD) {
        size = unpack_zstd(reader, &packed, cells, most);
    } else if (compression != COMPRESSION_NONE) {
        size = unpack_zlib(reader, &packed, cells, most);
    } else if (size <= most) {
        memcpy(cells, packed.data, size);
    }
    if (size > most) return TOO_MANY;
    size_t count = size / sizeof *cells;
    for (size_t i = 0; i < count; i++) {
        const unsigned char *b = (const unsigned char *)&cells[i];
        cells[i] = b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
    }
    return count;
}

static uint32_t *parse_cells(Reader *reader, const cJSON *node, Encoding encoding, int columns,
                             int rows) {
    size_t wanted = (size_t)columns * (size_t)rows, count = 0;
    uint32_t *cells = reader_allocate(reader, wanted, sizeof *cells);
    const cJSON *data = field_of(node, "data");
    if (cJSON_IsString(data)) {
        count = encoding.base64
                    ? parse_binary(reader, data->valuestring, encoding.compression, cells, wanted)
                    : parse_csv(reader, data->valuestring, cells, wanted);
    } else if (data && (!cJSON_IsArray(data) || data->child)) {
        reader_fail(reader, "'data' must be a list of tile ids");
    }
    if (count == TOO_MANY)
        reader_fail(reader, "it has more tiles than fit its size of %d by %d", columns, rows);
    if (count < wanted)
        reader_fail(reader, "it has %zu tiles, too few for its size of %d by %d", count, columns,
                    rows);
    return cells;
}

/* What trim_strip has found in a layer so far. */
typedef struct Checked {
    uint32_t cells[CHECKED_CELLS]; /* By a hash. Few are different, and checking one is slow. */
    bool has_warned;
} Checked;

/* Drops the empty cells at each end of a strip, and checks that the others name real tiles. */
static void trim_strip(Reader *reader, TileStrip *strip, MapLayer *layer, Checked *checked) {
    const Map *map = reader->map;
    while (strip->count > 0 && !(strip->cells[strip->count - 1] & TILE_ID_MASK)) strip->count--;
    for (; strip->count > 0 && !(strip->cells[0] & TILE_ID_MASK); strip->count--) {
        strip->cells++;
        strip->column++;
    }
    for (int i = 0; i < strip->count; i++) {
        uint32_t cell = strip->cells[i];
        uint32_t *known = &checked->cells[(cell + (cell >> 28) * 251) % CHECKED_CELLS];
        if (*known == cell || !(cell & TILE_ID_MASK)) continue;
        *known = cell;
        const MapTile *tile = map_tile(map, cell);
        if (tile) {
            layer->overhang = fmax(layer->overhang, map_cell_overhang(map, tile, cell));
        } else if (!checked->has_warned) {
            checked->has_warned = true;
            reader_warn(
                reader,
                "no tileset has tile %u, which is at column %d, row %d; such cells are left empty",
                cell & TILE_ID_MASK, strip->column + i, strip->row);
        }
    }
}

static int by_place(const void *first, const void *second) {
    const TileStrip *a = first, *b = second;
    return a->row != b->row ? a->row - b->row : a->column - b->column;
}

static int read_side(Reader *reader, const cJSON *node, const char *key) {
    return field_whole(reader, node, key, REQUIRED, 0, MAP_LARGEST_SIDE);
}

/* The layer of a finite map has no chunks, and is treated as its own single chunk. */
static const cJSON *next_chunk(const cJSON *chunk, const cJSON *layer) {
    return chunk == layer ? NULL : chunk->next;
}

/* Checks the size that the chunks claim, before any is unpacked. */
static size_t count_rows(Reader *reader, const cJSON *first, const cJSON *node) {
    size_t count = 0;
    for (const cJSON *chunk = first; chunk; chunk = next_chunk(chunk, node)) {
        size_t rows = (size_t)read_side(reader, chunk, "height");
        reader->cell_count += rows * (size_t)read_side(reader, chunk, "width");
        count += rows;
    }
    if (reader->cell_count > (size_t)MAP_MOST_CELLS) {
        reader_fail(reader, "the layers hold %zu tiles; the limit is 8192 by 8192 in all",
                    reader->cell_count);
    }
    return count;
}

void read_cells(Reader *reader, const cJSON *node, MapLayer *layer) {
    static const char *const encodings[] = {"csv", "base64", NULL};
    static const char *const packings[] = {"", "zlib", "gzip", "zstd", NULL};
    Encoding encoding = {.base64 = field_choice(reader, node, "encoding", encodings)};
    encoding.compression = (Compression)field_choice(reader, node, "compression", packings);
    const cJSON *first = field_list(reader, node, "chunks", NULL);
    const cJSON *data = field_of(node, "data");
    bool has_data = cJSON_IsString(data) ? *skip_space(data->valuestring) : data && data->child;
    bool needs_data = !reader->infinite && !reader->map->description;
    if (!first && (has_data || needs_data)) first = node;
    TileStrip *strips = reader_allocate(reader, count_rows(reader, first, node), sizeof *strips);
    size_t count = 0;
    Checked checked = {0};
    for (const cJSON *chunk = first; chunk; chunk = next_chunk(chunk, node)) {
        int column = field_whole(reader, chunk, "x", 0, -MAP_FARTHEST_CELL, MAP_FARTHEST_CELL);
        int row = field_whole(reader, chunk, "y", 0, -MAP_FARTHEST_CELL, MAP_FARTHEST_CELL);
        int columns = read_side(reader, chunk, "width"), rows = read_side(reader, chunk, "height");
        const uint32_t *cells = parse_cells(reader, chunk, encoding, columns, rows);
        for (int i = 0; i < rows; i++, cells += columns) {
            strips[count] = (TileStrip){column, row + i, columns, cells};
            trim_strip(reader, &strips[count], layer, &checked);
            count += strips[count].count > 0;
        }
    }
    qsort(strips, count, sizeof *strips, by_place);
    for (size_t i = 1; i < count; i++) {
        const TileStrip *before = &strips[i - 1], *strip = &strips[i];
        if (before->row == strip->row && before->column + before->count > strip->column)
            reader_fail(reader, "two chunks overlap at column %d, row %d", strip->column,
                        strip->row);
    }
    layer->strips = strips;
    layer->strip_count = count;
}
