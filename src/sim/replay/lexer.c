#include "sim/replay/lexer.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* No-break and ideographic spaces come with pasted text and input methods, and look the same. */
static bool is_blank(uint32_t code) {
    return code == ' ' || code == '\t' || code == 0xa0 || code == 0x3000 || code == 0xfeff;
}

bool lexer_has_more(Lexer *lexer) {
    for (const char *next = lexer->at; next < lexer->end; lexer->at = next) {
        if (!is_blank(utf8_next(&next, lexer->end))) return *lexer->at != '#';
    }
    return false;
}

static bool check_character(uint32_t code, Error *error) {
    if (code < ' ' && code != '\t')
        return error_set(error, "it holds a control character (code %u)", code);
    return code != UTF8_INVALID || error_set(error, "this is not UTF-8 text");
}

bool lexer_next_token(Lexer *lexer, Token *token, Error *error) {
    *token = (Token){0};
    if (!lexer_has_more(lexer)) return true;
    for (size_t length = 0; lexer->at < lexer->end && *lexer->at != '#';) {
        const char *start = lexer->at;
        uint32_t code = utf8_next(&lexer->at, lexer->end);
        if (is_blank(code)) break;
        if (!check_character(code, error)) return false;
        if (length + (size_t)(lexer->at - start) >= sizeof token->text)
            return error_set(error, "a word is too long");
        while (start < lexer->at) token->text[length++] = (char)tolower((unsigned char)*start++);
    }
    return true;
}

bool lexer_expect_end(Lexer *lexer, Error *error) {
    Token token;
    return lexer_next_token(lexer, &token, error) &&
           (!token.text[0] || error_set(error, "unexpected '%s' at the end", token.text));
}

static bool read_bare(Lexer *lexer, Bytes *string, Error *error) {
    const char *start = lexer->at, *last = start;
    while (lexer_has_more(lexer)) {
        if (!check_character(utf8_next(&lexer->at, lexer->end), error)) return false;
        last = lexer->at;
    }
    string->size = (size_t)(last - start);
    memcpy(string->data, start, string->size);
    return true;
}

static bool read_escape(Lexer *lexer, char *byte, Error *error) {
    const char *at = lexer->at;
    if (at < lexer->end && (*at == '"' || *at == '\\' || *at == 'n')) {
        *byte = (char)(*at == 'n' ? '\n' : *at);
        lexer->at++;
        return true;
    }
    if (lexer->end - at < 3 || *at != 'x' || !isxdigit((unsigned char)at[1]) ||
        !isxdigit((unsigned char)at[2])) {
        return error_set(error, "a backslash must begin \\\", \\\\, \\n or \\x and two hex digits");
    }
    *byte = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
    lexer->at += 3;
    return true;
}

static bool read_quoted(Lexer *lexer, Bytes *string, Error *error) {
    for (lexer->at++; lexer->at < lexer->end; string->size++) {
        char byte = *lexer->at++;
        if (byte == '"') return true;
        if (byte == '\\' && !read_escape(lexer, &byte, error)) return false;
        string->data[string->size] = byte;
    }
    return error_set(error, "a quote is not closed");
}

bool lexer_read_string(Lexer *lexer, Bytes *string, Error *error) {
    bool quoted = lexer_has_more(lexer) && *lexer->at == '"';
    *string = (Bytes){calloc((size_t)(lexer->end - lexer->at) + 1, 1), 0};
    if (!string->data) return error_set(error, "out of memory");
    if (quoted ? read_quoted(lexer, string, error) : read_bare(lexer, string, error)) return true;
    bytes_free(string);
    return false;
}

/* An escaped byte takes up to four characters. Then come the space, the quotes and a zero. */
#define QUOTED_SIZE(size) (4 * (size) + 4)

/* Returns the length of what it wrote. */
static size_t quote(const char *text, size_t size, char *quoted) {
    char *out = quoted + sprintf(quoted, " \"");
    for (const char *end = text + size; text < end;) {
        const char *start = text;
        uint32_t code = utf8_next(&text, end);
        if (code == '"' || code == '\\' || code == '\n') {
            out += sprintf(out, "\\%c", code == '\n' ? 'n' : (char)code);
        } else if (code < ' ' || code == 0x7f || code == UTF8_INVALID) {
            while (start < text) out += sprintf(out, "\\x%02x", (unsigned char)*start++);
        } else {
            while (start < text) *out++ = *start++;
        }
    }
    return (size_t)(out + sprintf(out, "\"") - quoted);
}

Bytes lexer_quote_string(const char *text, size_t size) {
    char *quoted = malloc(QUOTED_SIZE(size));
    return (Bytes){quoted, quoted ? quote(text, size, quoted) : 0};
}
