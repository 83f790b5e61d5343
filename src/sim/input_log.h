/* Every input event of a run, by the tick that sees it. Devices and replays both write here, and
 * ticks read only from here, so that any tick can be run again. Zero is an empty log. */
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

/* Logs `event` for `tick`, or for the last logged tick if that is later. False if malloc fails. */
bool input_log_add(InputLog *log, int64_t tick, InputEvent event);

/* The position of the first event of `tick` or later. */
size_t input_log_find(const InputLog *log, int64_t tick);

/* Takes `input` from how the tick before saw it to how `tick` sees it. */
void input_log_play(const InputLog *log, int64_t tick, Input *input);

void input_log_free(InputLog *log);
