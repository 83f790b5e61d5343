/* Every input event of a run, in order, each with the tick that sees it.
 *
 * Devices and replays both write to the log, and ticks read input only from it. That is what lets
 * any tick be run again with the same result. A zeroed InputLog is empty. */
#pragma once

#include "core/input.h"

#include <stddef.h>

typedef struct LoggedEvent {
    int64_t tick;
    InputEvent event;
} LoggedEvent;

typedef struct InputLog {
    LoggedEvent *events;
    size_t count, capacity;
} InputLog;

/* Appends `event` for `tick`. To keep the log in order, an event for a tick before the last one
 * logged goes to that last tick instead. Returns false if malloc fails. */
bool input_log_add(InputLog *log, int64_t tick, InputEvent event);

/* Appends text of any length, as input_send_text cuts it. If malloc fails, it adds none of it. */
bool input_log_add_text(InputLog *log, int64_t tick, InputKind kind, const char *text);

/* Joins the text of the event at `index` and of those that continue it. The caller frees the
 * result, whose `data` is NULL if malloc fails. */
Bytes input_log_text(const InputLog *log, size_t index);

/* The index of the first event of `tick` or later, or `count` if there is none. */
size_t input_log_find(const InputLog *log, int64_t tick);

/* Advances `input`, which must be as the tick before `tick` saw it, to what `tick` sees. */
void input_log_play(const InputLog *log, int64_t tick, Input *input);

void input_log_free(InputLog *log);
