#include "timeline/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* No-break and ideographic spaces come with pasted text and input methods, and look the same. */
static bool is_blank(uint32_t code) {
    return code == ' ' || code == '\t' || code == 0xa0 || code == 0x3000 || code == 0xfeff;
}

bool words_remain(Words *words) {
    for (const char *next = words->at; next < words->end; words->at = next) {
        if (!is_blank(utf8_next(&next, words->end))) return *words->at != '#';
    }
    return false;
}

static bool check_character(uint32_t code, Error *error) {
    if (code < ' ' && code != '\t')
        return error_set(error, "it holds a control character (code %u)", code);
    return code != UTF8_INVALID || error_set(error, "this is not UTF-8 text");
}

bool words_next(Words *words, Word *word, Error *error) {
    *word = (Word){0};
    if (!words_remain(words)) return true;
    for (size_t length = 0; words->at < words->end && *words->at != '#';) {
        const char *start = words->at;
        uint32_t code = utf8_next(&words->at, words->end);
        if (is_blank(code)) break;
        if (!check_character(code, error)) return false;
        if (length + (size_t)(words->at - start) >= sizeof word->text)
            return error_set(error, "a word is too long");
        while (start < words->at) word->text[length++] = (char)tolower((unsigned char)*start++);
    }
    return true;
}

bool words_finish(Words *words, Error *error) {
    Word word;
    return words_next(words, &word, error) &&
           (!word.text[0] || error_set(error, "unexpected '%s' at the end", word.text));
}

static bool read_bare(Words *words, Bytes *string, Error *error) {
    const char *start = words->at, *last = start;
    while (words_remain(words)) {
        if (!check_character(utf8_next(&words->at, words->end), error)) return false;
        last = words->at;
    }
    string->size = (size_t)(last - start);
    memcpy(string->data, start, string->size);
    return true;
}

static bool read_escape(Words *words, char *byte, Error *error) {
    const char *at = words->at;
    if (at < words->end && (*at == '"' || *at == '\\' || *at == 'n')) {
        *byte = (char)(*at == 'n' ? '\n' : *at);
        words->at++;
        return true;
    }
    if (words->end - at < 3 || *at != 'x' || !isxdigit((unsigned char)at[1]) ||
        !isxdigit((unsigned char)at[2])) {
        return error_set(error, "a backslash must begin \\\", \\\\, \\n or \\x and two hex digits");
    }
    *byte = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
    words->at += 3;
    return true;
}

static bool read_quoted(Words *words, Bytes *string, Error *error) {
    for (words->at++; words->at < words->end; string->size++) {
        char byte = *words->at++;
        if (byte == '"') return true;
        if (byte == '\\' && !read_escape(words, &byte, error)) return false;
        string->data[string->size] = byte;
    }
    return error_set(error, "a quote is not closed");
}

bool words_string(Words *words, Bytes *string, Error *error) {
    bool quoted = words_remain(words) && *words->at == '"';
    *string = (Bytes){calloc((size_t)(words->end - words->at) + 1, 1), 0};
    if (!string->data) return error_set(error, "out of memory");
    if (quoted ? read_quoted(words, string, error) : read_bare(words, string, error)) return true;
    bytes_free(string);
    return false;
}

void words_put_string(FILE *file, const char *text, size_t size) {
    fputs(" \"", file);
    for (const char *end = text + size; text < end;) {
        const char *start = text;
        uint32_t code = utf8_next(&text, end);
        if (code == '"' || code == '\\' || code == '\n') {
            fprintf(file, "\\%c", code == '\n' ? 'n' : (char)code);
        } else if (code < ' ' || code == 0x7f || code == UTF8_INVALID) {
            while (start < text) fprintf(file, "\\x%02x", (unsigned char)*start++);
        } else {
            fwrite(start, 1, (size_t)(text - start), file);
        }
    }
    fputc('"', file);
}
