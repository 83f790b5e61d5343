#include "assets/pe_resources.h"

#include <stdlib.h>
#include <string.h>

#define BITMAP_HEADER_SIZE 40
#define LONGEST_TITLE 1024 /* In bytes. The rest is dropped. */

/* `out` has room, which is all zeros. */
static void add(Bytes *out, int size, size_t value) {
    pe_put(out->data + out->size, size, value);
    out->size += (size_t)size;
}

/* A BITMAPINFOHEADER, the colours, and a mask of the clear pixels. Rows go from the bottom. */
Bytes pe_make_icon(const Color *pixels, int side) {
    size_t width = (size_t)side, mask_row = (width + 31) / 32 * 4;
    Bytes out = {calloc(BITMAP_HEADER_SIZE + width * (4 * width + mask_row), 1), 0};
    if (!out.data) return out;
    add(&out, 4, BITMAP_HEADER_SIZE);
    add(&out, 4, width);
    add(&out, 4, 2 * width); /* The height counts the mask too. */
    add(&out, 2, 1);         /* Planes. */
    add(&out, 2, 32);        /* Bits in a pixel. */
    out.size = BITMAP_HEADER_SIZE;
    unsigned char *mask = (unsigned char *)out.data + out.size + 4 * width * width;
    for (size_t y = width; y-- > 0; mask += mask_row) {
        for (size_t x = 0; x < width; x++) {
            Color color = pixels[y * width + x];
            add(&out, 4, (size_t)color.a << 24 | color.r << 16 | color.g << 8 | color.b);
            if (color.a == 0) mask[x / 8] |= 0x80 >> x % 8;
        }
    }
    out.size += width * mask_row;
    return out;
}

/* A GRPICONDIR. */
Bytes pe_make_icon_group(const PeResource *icons, int count) {
    Bytes out = {calloc(6 + 14 * (size_t)count, 1), 0};
    if (!out.data) return out;
    add(&out, 2, 0);
    add(&out, 2, 1); /* It is not a cursor. */
    add(&out, 2, (size_t)count);
    for (const PeResource *icon = icons; icon < icons + count; icon++) {
        size_t side = (unsigned char)icon->content.data[4]; /* 0 stands for 256. */
        add(&out, 1, side);
        add(&out, 1, side);
        add(&out, 2, 0); /* There is no palette. */
        add(&out, 2, 1);
        add(&out, 2, 32);
        add(&out, 4, icon->content.size);
        add(&out, 2, icon->id);
    }
    return out;
}

/* Adds the text as UTF-16 with a zero at its end, and returns how many units that took. */
static size_t add_text(Bytes *out, const char *text) {
    size_t start = out->size;
    for (const char *end = text + strnlen(text, LONGEST_TITLE); text < end;) {
        uint32_t code = utf8_next(&text, end);
        if (code > 0xffff) add(out, 2, 0xd800 | (code - 0x10000) >> 10);
        add(out, 2, code > 0xffff ? 0xdc00 | (code & 0x3ff) : code);
    }
    add(out, 2, 0);
    return (out->size - start) / 2;
}

/* Version information is a tree of blocks. Each has its own length, the length of its value, its
 * type, its key, its value and its children. This writes up to the value, and returns the start. */
static size_t begin_block(Bytes *out, const char *key, size_t value_length, bool is_text) {
    size_t start = out->size += -out->size % 4;
    add(out, 2, 0);
    add(out, 2, value_length);
    add(out, 2, is_text);
    add_text(out, key);
    out->size += -out->size % 4;
    return start;
}

static void end_block(const Bytes *out, size_t start) {
    pe_put(out->data + start, 2, out->size - start);
}

static void add_string(Bytes *out, const char *key, const char *value) {
    size_t block = begin_block(out, key, 0, true);
    pe_put(out->data + block + 2, 2, add_text(out, value));
    end_block(out, block);
}

/* A VS_VERSIONINFO. A game has no version number, so those fields are zero. */
Bytes pe_make_version(const char *title) {
    /* VS_FIXEDFILEINFO: its signature and format, and later "for Windows NT" and "a program". */
    static const uint32_t fixed[13] = {0xfeef04bd, 0x10000, [8] = 0x40004, [9] = 1};
    Bytes out = {calloc(4 * LONGEST_TITLE + 512, 1), 0};
    if (!out.data) return out;
    size_t root = begin_block(&out, "VS_VERSION_INFO", sizeof fixed, false);
    for (size_t i = 0; i < sizeof fixed / sizeof *fixed; i++) add(&out, 4, fixed[i]);

    size_t strings = begin_block(&out, "StringFileInfo", 0, true);
    size_t table = begin_block(&out, "040904B0", 0, true); /* English, in UTF-16. */
    add_string(&out, "FileDescription", title);
    add_string(&out, "ProductName", title);
    end_block(&out, table);
    end_block(&out, strings);

    size_t variables = begin_block(&out, "VarFileInfo", 0, true);
    size_t translation = begin_block(&out, "Translation", 4, false);
    add(&out, 2, 0x0409);
    add(&out, 2, 0x04b0);
    end_block(&out, translation);
    end_block(&out, variables);
    end_block(&out, root);
    return out;
}
