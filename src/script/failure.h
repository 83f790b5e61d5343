/* The description of an error in a script, for the game's author. It lives outside the arena and is
 * filled in without allocating, so it can describe a game that is out of memory, and it survives
 * the restoring of a snapshot. */
#pragma once

#include <lua.h>

/* The name of every chunk of the runtime's own Lua starts with this. */
#define RUNTIME_CHUNK "=runtime/"

typedef struct Failure {
    char message[1024];   /* "file:line: what went wrong" */
    char source[256];     /* "12 | the line itself", or empty. */
    char traceback[2048]; /* The game's own frames, one a line, innermost first. */
} Failure;

/* Describes `message` as raised in `thread`, adding its frames to those already in the traceback.
 * `label` names the outermost function, and may be NULL. */
void failure_describe(Failure *failure, lua_State *thread, const char *message, const char *label);

/* Adds the frames of `thread` to the traceback. */
void failure_trace(Failure *failure, lua_State *thread, const char *label);

/* As source_find in source.h. */
typedef const char *SourceFinder(lua_State *L, const char *name, size_t name_length, size_t *size);

/* Fills in `source` with the line that the message names. `L` is any Lua thread with room on its
 * stack. */
void failure_quote_source(Failure *failure, lua_State *L, SourceFinder *find);
