#include "bindings/save_text.h"

#include "script/nan.h"
#include "script/watchdog.h"

#include <ctype.h>
#include <lauxlib.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* The text that is still to be read. It is a Lua string, so a zero follows it. */
typedef struct Decoder {
    lua_State *L;
    const char *at, *end;
} Decoder;

static bool is_separator(char byte) {
    return byte == ' ' || byte == '\n';
}

static bool push_string(Decoder *decoder) {
    const char *at = decoder->at + 1, *end = memchr(at, '"', (size_t)(decoder->end - at));
    if (!end || !is_separator(end[1])) return false;
    decoder->at = end + 2;
    if (!memchr(at, '\\', (size_t)(end - at))) {
        lua_pushlstring(decoder->L, at, (size_t)(end - at));
        return true;
    }
    luaL_Buffer buffer;
    char *start = luaL_buffinitsize(decoder->L, &buffer, (size_t)(end - at)), *out = start;
    while (at < end) {
        bool escaped = at[0] == '\\' && at[1] == 'x' && isxdigit((unsigned char)at[2]) &&
                       isxdigit((unsigned char)at[3]);
        *out++ = (char)(escaped ? strtol((char[]){at[2], at[3], '\0'}, NULL, 16) : *at);
        at += escaped ? 4 : 1;
    }
    luaL_pushresultsize(&buffer, (size_t)(out - start));
    return true;
}

static bool push_word(lua_State *L, const char *word) {
    if (strcmp(word, "true") == 0 || strcmp(word, "false") == 0) {
        lua_pushboolean(L, word[0] == 't');
    } else if (strcmp(word, "inf") == 0 || strcmp(word, "-inf") == 0) {
        lua_pushnumber(L, word[0] == '-' ? -HUGE_VAL : HUGE_VAL);
    } else if (strcmp(word, "nan") == 0) {
        lua_pushnumber(L, NAN_VALUE);
    } else {
        return false;
    }
    return true;
}

static bool push_value(Decoder *decoder, int depth);

static bool push_table(Decoder *decoder, int depth) {
    lua_State *L = decoder->L;
    if (depth == SAVE_DEEPEST) return false;
    luaL_checkstack(L, 6, NULL);
    lua_newtable(L);
    while (decoder->at[0] != '}' || decoder->at[1] != '\n') {
        if (!push_value(decoder, depth + 1)) return false;
        bool is_key = !lua_istable(L, -1) && lua_rawequal(L, -1, -1); /* NaN is not. */
        if (!is_key || !push_value(decoder, depth + 1)) return false;
        lua_rawset(L, -3);
    }
    decoder->at += 2;
    return true;
}

/* If it fails, it may leave anything on the stack. */
static bool push_value(Decoder *decoder, int depth) {
    if (*decoder->at == '"') return push_string(decoder);
    char word[64];
    size_t length = 0;
    for (; !is_separator(*decoder->at); decoder->at++) {
        if (!*decoder->at || length + 1 == sizeof word) return false;
        word[length++] = *decoder->at;
    }
    decoder->at++;
    word[length] = '\0';
    if (length == 1 && word[0] == '{') return push_table(decoder, depth);
    return lua_stringtonumber(decoder->L, word) || push_word(decoder->L, word);
}

static int decode(lua_State *L) {
    size_t size;
    const char *text = luaL_checklstring(L, 1, &size);
    Decoder decoder = {L, text, text + size};
    if (!push_value(&decoder, 0) || decoder.at != decoder.end) lua_pushnil(L);
    return 1;
}

int l_decode_save(lua_State *L) {
    return watchdog_excuse(L, decode);
}
