#include "render/text/bmfont_file.h"

#include "core/bytes.h"
#include "core/list.h"

#include <expat.h>
#include <stdio.h>
#include <string.h>

#define MOST_ATTRIBUTES 32
#define LARGEST_MEASURE 65535
#define LAST_CODE 0x10ffff

typedef struct BmReader {
    BmFontFile *font;
    Error *error;
    bool failed;
    int line;
    XML_Parser xml;
} BmReader;

static void fail_for_memory(BmReader *reader) {
    reader->failed = !error_set(reader->error, "out of memory");
}

static void add_char(BmReader *reader, BmChar added) {
    BmFontFile *font = reader->font;
    added.order = (int)font->char_count;
    BmChar *chars = list_grown(font->chars, font->char_count, sizeof added);
    if (chars) (font->chars = chars)[font->char_count++] = added;
    if (!chars) fail_for_memory(reader);
}

static void add_kerning(BmReader *reader, BmKerning added) {
    BmFontFile *font = reader->font;
    added.order = (int)font->kerning_count;
    BmKerning *kernings = list_grown(font->kernings, font->kerning_count, sizeof added);
    if (kernings) (font->kernings = kernings)[font->kerning_count++] = added;
    if (!kernings) fail_for_memory(reader);
}

static void set_page(BmReader *reader, int page, const char *name, size_t length) {
    free(reader->font->pages[page]);
    reader->font->pages[page] = bytes_copy(name, length).data;
    if (!reader->font->pages[page]) fail_for_memory(reader);
}

/* `attributes` are names and values in turn, and end in NULL. */
static const char *find_value(const char **attributes, const char *name) {
    while (*attributes && strcmp(*attributes, name) != 0) attributes += 2;
    return *attributes ? attributes[1] : NULL;
}

static const char *need_value(BmReader *reader, const char **attributes, const char *name) {
    const char *value = find_value(attributes, name);
    if (!value && !reader->failed)
        reader->failed = !error_set(reader->error, "line %d: '%s' is missing", reader->line, name);
    return value ? value : "0";
}

/* Some programs write fractions, which are rounded. */
static int need_number(BmReader *reader, const char **attributes, const char *name, int low,
                       int high) {
    const char *text = need_value(reader, attributes, name);
    double value;
    if (text_to_number(text, &value) && value >= low && value <= high)
        return (int)(value + (value < 0 ? -0.5 : 0.5));
    if (!reader->failed) {
        error_set(reader->error, "line %d: '%s' must be a number from %d to %d, not '%.20s'",
                  reader->line, name, low, high, text);
    }
    reader->failed = true;
    return 0;
}

static int need_measure(BmReader *reader, const char **attributes, const char *name) {
    return need_number(reader, attributes, name, -LARGEST_MEASURE, LARGEST_MEASURE);
}

static int optional_number(BmReader *reader, const char **attributes, const char *name, int high) {
    return find_value(attributes, name) ? need_number(reader, attributes, name, 0, high) : 0;
}

static void read_char(BmReader *reader, const char **attributes) {
    BmChar added = {.code = need_number(reader, attributes, "id", -1, LAST_CODE)};
    added.x = need_measure(reader, attributes, "x");
    added.y = need_measure(reader, attributes, "y");
    added.width = need_measure(reader, attributes, "width");
    added.height = need_measure(reader, attributes, "height");
    added.x_offset = need_measure(reader, attributes, "xoffset");
    added.y_offset = need_measure(reader, attributes, "yoffset");
    added.advance = need_measure(reader, attributes, "xadvance");
    added.page = optional_number(reader, attributes, "page", BMFONT_MOST_PAGES - 1);
    added.channel = optional_number(reader, attributes, "chnl", 15);
    add_char(reader, added);
}

/* A line of the text form, or an element of the XML form. */
static void read_record(BmReader *reader, const char *tag, const char **attributes) {
    BmFontFile *font = reader->font;
    if (strcmp(tag, "char") == 0) {
        read_char(reader, attributes);
    } else if (strcmp(tag, "kerning") == 0) {
        BmKerning added = {.first = need_number(reader, attributes, "first", -1, LAST_CODE)};
        added.second = need_number(reader, attributes, "second", -1, LAST_CODE);
        added.amount = need_measure(reader, attributes, "amount");
        add_kerning(reader, added);
    } else if (strcmp(tag, "info") == 0) {
        const char *face = find_value(attributes, "face");
        if (face) snprintf(font->face, sizeof font->face, "%s", face);
        if (find_value(attributes, "size")) font->size = need_measure(reader, attributes, "size");
    } else if (strcmp(tag, "common") == 0) {
        font->line_height = need_measure(reader, attributes, "lineHeight");
        font->base = need_measure(reader, attributes, "base");
        font->packed = optional_number(reader, attributes, "packed", 1);
    } else if (strcmp(tag, "page") == 0) {
        int page = need_number(reader, attributes, "id", 0, BMFONT_MOST_PAGES - 1);
        const char *name = need_value(reader, attributes, "file");
        set_page(reader, page, name, strlen(name));
    }
}

/* Cuts the next word off the line at `*cursor`. It ends at one of `stops`, or if it is quoted, at a
 * quote before a blank: a quote within a value is not escaped. */
static char *take_word(char **cursor, const char *stops) {
    char *word = *cursor + strspn(*cursor, " \t"), *end;
    if (*word == '"') {
        end = ++word;
        while (*end && !(*end == '"' && strchr(" \t", end[1]))) end++;
    } else {
        end = word + strcspn(word, stops);
    }
    *cursor = end + (*end != '\0');
    *end = '\0';
    return word;
}

static void read_text(BmReader *reader, Bytes *file) {
    const char *next = file->data, *end = file->data + file->size;
    for (reader->line = 1; next < end && !reader->failed; reader->line++) {
        char *cursor = file->data + (next - file->data);
        file->data[text_take_line(&next, end) - file->data] = '\0';
        const char *tag = take_word(&cursor, " \t"), *attributes[2 * MOST_ATTRIBUTES + 1] = {0};
        for (int i = 0; *cursor && i < 2 * MOST_ATTRIBUTES; i += 2) {
            attributes[i] = take_word(&cursor, "=");
            attributes[i + 1] = take_word(&cursor, " \t");
        }
        read_record(reader, tag, attributes);
    }
}

static void on_element(void *context, const char *tag, const char **attributes) {
    BmReader *reader = context;
    reader->line = (int)XML_GetCurrentLineNumber(reader->xml);
    if (!reader->failed) read_record(reader, tag, attributes);
}

static void read_xml(BmReader *reader, const char *start, size_t size) {
    /* The name of the typeface may be in a code page of Windows. Latin-1 lets any bytes pass. */
    reader->xml = XML_ParserCreate(text_first_invalid_line(start, size) ? "ISO-8859-1" : "UTF-8");
    if (!reader->xml) {
        fail_for_memory(reader);
        return;
    }
    XML_SetUserData(reader->xml, reader);
    XML_SetStartElementHandler(reader->xml, on_element);
    if (!XML_Parse(reader->xml, start, (int)size, true) && !reader->failed) {
        reader->failed =
            !error_set(reader->error, "line %d: %s", (int)XML_GetCurrentLineNumber(reader->xml),
                       XML_ErrorString(XML_GetErrorCode(reader->xml)));
    }
    XML_ParserFree(reader->xml);
}

static int signed_16(const unsigned char *bytes) {
    return (int16_t)little_endian(bytes, 2);
}

static void read_block(BmReader *reader, int type, const unsigned char *at, size_t size) {
    enum {
        INFO = 1,
        COMMON,
        PAGES,
        CHARS,
        KERNINGS,
        FACE_AT = 14,
        CHAR_SIZE = 20,
        KERNING_SIZE = 10
    };
    BmFontFile *font = reader->font;
    const unsigned char *end = at + size;
    if (type == INFO && size >= 2) font->size = signed_16(at);
    if (type == INFO && size > FACE_AT)
        snprintf(font->face, sizeof font->face, "%.*s", (int)(size - FACE_AT),
                 (const char *)at + FACE_AT);
    if (type == COMMON && size >= 11) {
        font->line_height = signed_16(at);
        font->base = signed_16(at + 2);
        font->packed = at[10] != 0;
    }
    for (int page = 0; type == PAGES && at < end && page < BMFONT_MOST_PAGES; page++) {
        size_t length = strnlen((const char *)at, (size_t)(end - at));
        set_page(reader, page, (const char *)at, length);
        at += length + 1;
    }
    for (; type == CHARS && end - at >= CHAR_SIZE; at += CHAR_SIZE) {
        add_char(reader,
                 (BmChar){(int32_t)little_endian(at, 4), signed_16(at + 4), signed_16(at + 6),
                          signed_16(at + 8), signed_16(at + 10), signed_16(at + 12),
                          signed_16(at + 14), signed_16(at + 16), at[18], .channel = at[19]});
    }
    for (; type == KERNINGS && end - at >= KERNING_SIZE; at += KERNING_SIZE) {
        add_kerning(reader,
                    (BmKerning){(int32_t)little_endian(at, 4), (int32_t)little_endian(at + 4, 4),
                                .amount = signed_16(at + 8)});
    }
}

static bool read_binary(BmReader *reader, const Bytes *file) {
    enum { VERSION = 3, BLOCK_HEADER = 5 };
    const unsigned char *bytes = (const unsigned char *)file->data;
    if (bytes[3] != VERSION)
        return error_set(reader->error, "only version 3 of BMFont's binary form can be read");
    for (size_t at = 4; at < file->size;) {
        size_t left = file->size - at;
        size_t size = left >= BLOCK_HEADER ? little_endian(bytes + at + 1, 4) : 0;
        if (left < BLOCK_HEADER || size > left - BLOCK_HEADER)
            return error_set(reader->error, "it is cut short");
        read_block(reader, bytes[at], bytes + at + BLOCK_HEADER, size);
        at += BLOCK_HEADER + size;
    }
    return true;
}

bool bmfont_file_read(Bytes *file, BmFontFile *font, Error *error) {
    *font = (BmFontFile){0};
    BmReader reader = {font, .error = error};
    if (file->size == 0) return error_set(error, "it is empty");
    bool binary = strncmp(file->data, "BMF", 3) == 0;
    if (!(binary ? read_binary(&reader, file) : text_decode(file, error))) return false;
    size_t blanks = strspn(file->data, " \t\r\n");
    if (file->data[blanks] == '<') {
        read_xml(&reader, file->data + blanks, file->size - blanks);
    } else if (!binary) {
        read_text(&reader, file);
    }
    if (reader.failed) return false;
    if (font->line_height <= 0)
        return error_set(error, "it is not a BMFont description: it gives no 'lineHeight'");
    /* The size is negative if the generator was told to match the letters' height. */
    font->size = font->size ? abs(font->size) : font->line_height;
    return font->char_count > 0 || error_set(error, "it has no characters");
}

void bmfont_file_free(BmFontFile *font) {
    for (int i = 0; i < BMFONT_MOST_PAGES; i++) free(font->pages[i]);
    free(font->chars);
    free(font->kernings);
}
