/* The clipboard as input.
 *
 * The system's clipboard may hold a password, so it is not logged as a matter of course. It is read
 * only when a tick that is played for the first time asks for it, and is then logged for that same
 * tick, if it has changed. Every other reading comes from the log, or from what the game has copied
 * since, and so gives what it gave the first time. */
#pragma once

#include "bindings/host.h"
#include "sim/input_log.h"

/* Set `log` and `log_tick`, and leave the rest zero. */
typedef struct Clipboard {
    InputLog *log;
    const int64_t *log_tick;

    /* The system's, or NULL if there is no window. `get` returns memory from malloc, or NULL. */
    char *(*get)(void);
    void (*set)(const char *text);

    bool may_get; /* A new tick is running, and has not yet used the clipboard. */
    bool may_set; /* The player is in control, and not a replay. */
    Bytes text;   /* The last result of reading. */
} Clipboard;

/* The functions through which the bindings use it. */
ClipboardAccess clipboard_access(Clipboard *clipboard);

void clipboard_free(Clipboard *clipboard);
