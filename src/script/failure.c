#include "script/failure.h"

#include "core/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define INNER_LEVELS 14
#define OUTER_LEVELS 8

PRINTF_LIKE(2, 3) static void append(Failure *failure, const char *format, ...) {
    size_t used = strlen(failure->traceback);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->traceback + used, sizeof failure->traceback - used, format, arguments);
    va_end(arguments);
}

static bool find_game_frame(lua_State *thread, int level, lua_Debug *frame) {
    return lua_getstack(thread, level, frame) && lua_getinfo(thread, "Sln", frame) &&
           frame->currentline > 0 &&
           strncmp(frame->source, RUNTIME_CHUNK, strlen(RUNTIME_CHUNK)) != 0;
}

/* The name of the frame's file. Lua's `short_src` would shorten a long one. */
static const char *file_of(const lua_Debug *frame) {
    return frame->source[0] == '@' ? frame->source + 1 : frame->short_src;
}

/* A binary search, because lua_getstack takes time in proportion to the level, and runaway
 * recursion leaves very many levels. */
static int stack_depth(lua_State *thread) {
    lua_Debug frame;
    int low = 0, high = 1;
    while (lua_getstack(thread, high, &frame)) high *= 2;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (lua_getstack(thread, middle, &frame)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void failure_trace(Failure *failure, lua_State *thread, const char *label) {
    int depth = stack_depth(thread);
    for (int level = 0; level < depth; level++) {
        if (level == INNER_LEVELS && depth - OUTER_LEVELS > level) {
            append(failure, "... %d more calls\n", depth - OUTER_LEVELS - level);
            level = depth - OUTER_LEVELS;
        }
        lua_Debug frame;
        if (!find_game_frame(thread, level, &frame)) continue;
        append(failure, "%s:%d: ", file_of(&frame), frame.currentline);
        lua_getinfo(thread, "t", &frame);
        /* The outermost Lua function was called from C, so Lua knows no name for it. */
        const char *name = label && level == depth - 2 && !frame.istailcall ? label : frame.name;
        if (frame.linedefined == 0) {
            append(failure, "at the top level\n");
        } else if (name) {
            append(failure, "in %s\n", name);
        } else {
            append(failure, "in the function at line %d\n", frame.linedefined);
        }
    }
}

/* If `message` starts with "file:line:", the colon after the file. */
static const char *find_location(const char *message) {
    const char *colon = message + strcspn(message, ":\n");
    if (*colon != ':' || !isdigit((unsigned char)colon[1])) return NULL;
    return colon[1 + strspn(colon + 1, "0123456789")] == ':' ? colon : NULL;
}

void failure_describe(Failure *failure, lua_State *thread, const char *message, const char *label) {
    failure_trace(failure, thread, label);
    const char *location = find_location(message);
    if (location && strncmp(message, &RUNTIME_CHUNK[1], strlen(RUNTIME_CHUNK) - 1) == 0 &&
        failure->traceback[0]) {
        /* The game misused a function that happens to be written in Lua: blame its call. */
        message = strchr(location + 1, ':') + 1;
        message += *message == ' ';
        location = NULL;
    }
    const char *frame = location ? NULL : find_location(failure->traceback);
    int length = frame ? (int)(strchr(frame + 1, ':') + 2 - failure->traceback) : 0;
    snprintf(failure->message, sizeof failure->message, "%.*s%s", length, failure->traceback,
             message);
}

void failure_quote_source(Failure *failure, lua_State *L, SourceFinder *find) {
    const char *colon = find_location(failure->message);
    if (!colon) return;
    int number = (int)strtol(colon + 1, NULL, 10);
    size_t size, length;
    const char *text = find(L, failure->message, (size_t)(colon - failure->message), &size);
    const char *line = text ? text_find_line(text, size, number, &length) : NULL;
    if (!line) return;
    for (; length > 0 && (*line == ' ' || *line == '\t'); length--) line++;
    size_t kept = length < 200 ? length : 200;
    while (kept > 0 && kept < length && (line[kept] & 0xc0) == 0x80)
        kept--; /* Do not cut a UTF-8 character in two. */
    snprintf(failure->source, sizeof failure->source, "%d | %.*s%s", number, (int)kept, line,
             kept < length ? "..." : "");
}
