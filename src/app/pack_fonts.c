#include "app/pack_fonts.h"

#include "assets/file.h"

#include <stdlib.h>
#include <string.h>

static const char *const FONT_FILES[] = {".ttf", ".otf", ".ttc", ".woff", ".woff2", ".pfb",
                                         ".otb", ".bdf", ".pcf", ".fnt",  NULL};
static const char *const TEXT_FILES[] = {".lua", ".tmx", ".tmj", ".tx", ".tj", ".json",
                                         ".csv", ".tsv", ".txt", ".po", NULL};

static bool is_packed_as(const SelectionEntry *entry, const char *const *extensions) {
    if (entry->why_left_out || entry->is_folder) return false;
    while (*extensions && !file_has_extension(entry->name, *extensions)) extensions++;
    return *extensions != NULL;
}

/* If one of Lua's long brackets opens at `at`, as in [==[, returns the end of what closes it. */
static const char *skip_long_brackets(const char *at) {
    if (*at != '[') return NULL;
    size_t level = strspn(at + 1, "=");
    if (at[1 + level] != '[') return NULL;
    for (at += level + 2; *at; at++) {
        if (*at == ']' && strspn(at + 1, "=") == level && at[1 + level] == ']')
            return at + level + 2;
    }
    return at;
}

/* Reads a text a character at a time. In Lua, it skips comments and understands "\u{...}". */
typedef struct Scanner {
    const char *at, *end;
    bool is_lua;
    char quote;           /* That of the short string that it is in, or 0. */
    const char *verbatim; /* Up to here nothing is special, as in a long string. */
} Scanner;

/* 0 at the end. */
static uint32_t scan(Scanner *scanner) {
    const char *at = scanner->at, *past;
    if (!*at) return 0;
    if (!scanner->is_lua || at < scanner->verbatim) return utf8_next(&scanner->at, scanner->end);
    if (scanner->quote && strncmp(at, "\\u{", 3) == 0) {
        char *digits_end;
        unsigned long code = strtoul(at + 3, &digits_end, 16);
        scanner->at = digits_end;
        return code > 0 && code <= 0x10ffff ? (uint32_t)code : ' ';
    }
    if (scanner->quote) {
        if (*at == '\\' && at[1]) scanner->verbatim = at + 2;
        if (*at == scanner->quote) scanner->quote = 0;
    } else if (*at == '"' || *at == '\'') {
        scanner->quote = *at;
    } else if (strncmp(at, "--", 2) == 0) {
        past = skip_long_brackets(at + 2);
        scanner->at = past ? past : at + strcspn(at, "\r\n");
        return ' ';
    } else if ((past = skip_long_brackets(at))) {
        scanner->verbatim = past;
    }
    return utf8_next(&scanner->at, scanner->end);
}

static int line_of(const Bytes *text, const char *place) {
    int line = 1;
    for (const char *at = text->data; text_take_line(&at, text->data + text->size) < place;) line++;
    return line;
}

static void check_text(Fonts *fonts, const char *name, const Bytes *text) {
    Scanner scanner = {text->data, text->data + text->size, file_has_extension(name, ".lua"),
                       .verbatim = text->data};
    for (uint32_t code = scan(&scanner), next; code; code = next) {
        const char *past = scanner.at;
        next = scan(&scanner);
        if (!fonts_need_system(fonts, code, next)) continue;
        fprintf(stderr,
                "%s:%d: warning: no font of the game has the character U+%04X, so players may see "
                "something else or a box. Add a font that has it, and give it to rt.gfx.text\n",
                name, line_of(text, past), (unsigned)code);
        return;
    }
}

#define UNPORTABLE "the players cannot read this kind of font; convert it to .ttf, .otf or .woff"

static bool is_unportable(const Assets *assets, AssetId id) {
    const Asset *asset = assets_at(assets, id);
    return asset->type == &font_asset && asset->data && ((const Face *)asset->data)->unportable;
}

bool pack_check_fonts(Fonts *fonts, const Selection *selection, Error *error) {
    Assets *assets = fonts->assets;
    for (AssetId id = 1; id <= assets->count; id++) {
        if (is_unportable(assets, id))
            return error_set(error, "%s: " UNPORTABLE, assets_at(assets, id)->name);
    }
    const SelectionEntry *entries = selection->entries;
    Error ignored; /* A file that is at fault is the game's to report, if it uses it. */
    for (size_t i = 0; i < selection->count; i++) {
        if (!is_packed_as(&entries[i], FONT_FILES)) continue;
        AssetId id = assets_load(assets, &font_asset, entries[i].name, 0, &ignored);
        if (id && is_unportable(assets, id))
            fprintf(stderr, "%s: warning: " UNPORTABLE "\n", entries[i].name);
    }
    for (size_t i = 0; i < selection->count; i++) {
        if (!is_packed_as(&entries[i], TEXT_FILES)) continue;
        Bytes text;
        if (folder_read(assets->folder, entries[i].name, &text, &ignored) == READ_OK &&
            text_decode(&text, &ignored)) {
            check_text(fonts, entries[i].name, &text);
        }
        bytes_free(&text);
    }
    return true;
}
