#include "script/source.h"

#include "script/libraries.h"
#include "script/reload/journal.h"
#include "script/watchdog.h"

#include <lauxlib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The registry's key for the table of each script's text by its name. */
static const char sources = 0;

const char *source_find(lua_State *L, const char *name, size_t name_length, size_t *size) {
    bool cut = name_length > 3 && strncmp(name, "...", 3) == 0;
    if (cut) {
        name += 3;
        name_length -= 3;
    }
    const char *text = NULL;
    int top = lua_gettop(L);
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &sources) == LUA_TTABLE) {
        for (lua_pushnil(L); !text && lua_next(L, -2); lua_pop(L, 1)) {
            size_t length;
            const char *key = lua_tolstring(L, -2, &length);
            if ((cut ? length > name_length : length == name_length) &&
                memcmp(key + length - name_length, name, name_length) == 0) {
                text = lua_tolstring(L, -1, size);
            }
        }
    }
    lua_settop(L, top);
    return text;
}

static int push_bytes_unprotected(lua_State *L) {
    const Bytes *bytes = lua_touserdata(L, 1);
    lua_pushlstring(L, bytes->data, bytes->size);
    return 1;
}

/* Frees `bytes`, even if Lua is out of memory. */
static void push_bytes(lua_State *L, Bytes *bytes) {
    lua_pushcfunction(L, push_bytes_unprotected);
    lua_pushlightuserdata(L, bytes);
    int status = lua_pcall(L, 1, 1, 0);
    watchdog_shield();
    bytes_free(bytes);
    watchdog_unshield();
    if (status != LUA_OK) lua_error(L);
}

static int push_failure(lua_State *L, const char *name, const Error *error, ReadResult result) {
    lua_pushnil(L);
    lua_pushfstring(L, "%s: %s", name, error->message);
    lua_pushboolean(L, result == READ_MISSING);
    return 3;
}

static bool is_whole_name(lua_State *L, Error *error) {
    return strlen(luaL_checkstring(L, 1)) == lua_rawlen(L, 1) ||
           error_set(error, "a path cannot hold a zero byte");
}

/* Pushes the content of the file that the first argument names. */
static ReadResult push_file(lua_State *L, bool as_text, Error *error) {
    if (!is_whole_name(L, error)) return READ_FAILED;
    journal_note_file(L);
    Bytes bytes;
    watchdog_shield();
    ReadResult result = folder_read(script_of(L)->folder, lua_tostring(L, 1), &bytes, error);
    if (result == READ_OK && as_text && !text_decode(&bytes, error)) {
        bytes_free(&bytes);
        result = READ_FAILED;
    }
    watchdog_unshield();
    if (result != READ_OK) return result;
    /* A "#!" line is blanked, not dropped, so that line numbers hold. */
    if (as_text && bytes.data[0] == '#') memset(bytes.data, ' ', strcspn(bytes.data, "\r\n"));
    push_bytes(L, &bytes);
    return READ_OK;
}

static int l_read(lua_State *L) {
    Error error;
    ReadResult result = push_file(L, false, &error);
    return result == READ_OK ? 1 : push_failure(L, lua_tostring(L, 1), &error, result);
}

static int l_list(lua_State *L) {
    Error error;
    Bytes names;
    if (!is_whole_name(L, &error)) return push_failure(L, lua_tostring(L, 1), &error, READ_FAILED);
    watchdog_shield();
    bool listed = folder_list(script_of(L)->folder, lua_tostring(L, 1), &names, &error);
    watchdog_unshield();
    if (!listed) return push_failure(L, lua_tostring(L, 1), &error, READ_FAILED);
    push_bytes(L, &names);
    return 1;
}

/* What a Chinese input method or a word processor types in place of ASCII, or 0. */
static char lookalike(uint32_t code) {
    if (code >= 0xff01 && code <= 0xff5e) return (char)(code - 0xff01 + '!');
    static const struct {
        uint32_t code;
        char meant;
    } others[] = {{0x201c, '"'}, {0x201d, '"'}, {0x2018, '\''}, {0x2019, '\''}, {0x3001, ','},
                  {0x3002, '.'}, {0x3010, '['}, {0x3011, ']'},  {0x2013, '-'},  {0x2014, '-'},
                  {0x2212, '-'}, {0xa0, ' '},   {0x3000, ' '},  {0xd7, '*'}};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        if (others[i].code == code) return others[i].meant;
    }
    return 0;
}

/* Lua names only the first byte of a character that it cannot read. Names the whole of the first
 * one on the line that is outside quotes, or else the first lookalike inside them. */
static void explain_character(const char *line, size_t length, char *hint, size_t size) {
    char quote = 0;
    for (const char *at = line, *end = line + length; at < end;) {
        const char *start = at;
        uint32_t code = utf8_next(&at, end);
        char meant = lookalike(code);
        if (quote && code == '\\' && at < end) {
            utf8_next(&at, end);
        } else if (code == '"' || code == '\'') {
            if (!quote || quote == (char)code) quote = (char)(quote ? 0 : code);
        } else if (!quote && code == '-' && at < end && *at == '-') {
            return;
        } else if (code >= 0x80 && (!quote || meant == quote)) {
            int width = (int)(at - start);
            if (meant) {
                snprintf(hint, size,
                         " (%.*s is U+%04X, a full-width or typographic character; "
                         "type a plain '%c')",
                         width, start, (unsigned)code, meant);
            } else {
                snprintf(hint, size,
                         " (%.*s is U+%04X; outside strings and comments, Lua takes "
                         "only ASCII)",
                         width, start, (unsigned)code);
            }
            if (!quote) return;
        }
    }
}

#define NOT_UTF8 "is not UTF-8 (GBK, or another local encoding?); save the file as UTF-8"

static void explain_syntax_error(lua_State *L, const char *text, size_t size) {
    const char *message = lua_tostring(L, -1), *colon = strchr(message, ':');
    char hint[200] = "";
    size_t length;
    int invalid = text_first_invalid_line(text, size);
    int number = colon ? (int)strtol(colon + 1, NULL, 10) : 0;
    const char *line = text_find_line(text, size, number, &length);
    if (invalid) {
        snprintf(hint, sizeof hint, " (line %d " NOT_UTF8 ")", invalid);
    } else if (line && (strstr(message, "near '<\\") || strstr(message, "unfinished string"))) {
        explain_character(line, length, hint, sizeof hint);
    }
    lua_pushstring(L, hint);
    lua_concat(L, 2);
}

static int l_compile(lua_State *L) {
    lua_settop(L, 1);
    Error error;
    char name[PATH_SIZE];
    ReadResult result = push_file(L, true, &error);
    if (result != READ_OK) return push_failure(L, lua_tostring(L, 1), &error, result);
    folder_clean_name(lua_tostring(L, 1), name, &error);
    size_t size;
    const char *text = lua_tolstring(L, 2, &size);
    if (text[0] == LUA_SIGNATURE[0]) {
        bool compiled = strncmp(text, LUA_SIGNATURE, strlen(LUA_SIGNATURE)) == 0;
        error_set(&error, compiled ? "it is compiled Lua, and only source can be loaded"
                                   : "it starts with a terminal's escape code, which is not Lua");
        return push_failure(L, name, &error, READ_FAILED);
    }
    lua_rawgetp(L, LUA_REGISTRYINDEX, &sources);
    lua_pushvalue(L, 2);
    lua_setfield(L, -2, name);

    int status = luaL_loadbufferx(L, text, size, lua_pushfstring(L, "@%s", name), "t");
    if (status == LUA_ERRMEM) return lua_error(L);
    if (status != LUA_OK) {
        explain_syntax_error(L, text, size);
        lua_pushnil(L);
        lua_insert(L, -2);
        return 2;
    }
    lua_pushstring(L, name);
    lua_pushvalue(L, 2);
    int invalid = text_first_invalid_line(text, size);
    if (invalid) lua_pushfstring(L, "%s:%d: warning: this line " NOT_UTF8, name, invalid);
    return invalid ? 4 : 3;
}

void open_host_source(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"read", l_read}, {"list", l_list}, {"compile", l_compile}, {0}};
    luaL_setfuncs(L, functions, 0);
    lua_newtable(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &sources);
    lua_pushstring(L, script_of(L)->folder->game.main);
    lua_setfield(L, -2, "main_file");
}
