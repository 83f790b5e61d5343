#include "sim/input_log.h"

#include "core/assert.h"

#include <stdlib.h>
#include <string.h>

bool input_log_add(InputLog *log, int64_t tick, InputEvent event) {
    ASSERT(tick >= 1 && log->count <= log->capacity);
    if (log->count && tick <= log->events[log->count - 1].tick) {
        LoggedEvent *last = &log->events[log->count - 1];
        tick = last->tick;
        /* A tick sees only the mouse's last position, so the earlier one can go. */
        if (event.kind == INPUT_MOUSE && last->event.kind == INPUT_MOUSE) log->count--;
    }
    if (log->count == log->capacity) {
        size_t capacity = log->capacity ? log->capacity * 2 : 256;
        LoggedEvent *events = realloc(log->events, capacity * sizeof *events);
        if (!events) return false;
        log->events = events;
        log->capacity = capacity;
    }
    log->events[log->count++] = (LoggedEvent){tick, event};
    return true;
}

typedef struct Addition {
    InputLog *log;
    int64_t tick;
    bool failed;
} Addition;

static void add_piece(void *context, InputEvent event) {
    Addition *addition = context;
    addition->failed |= !input_log_add(addition->log, addition->tick, event);
}

bool input_log_add_text(InputLog *log, int64_t tick, InputKind kind, const char *text) {
    size_t count = log->count;
    Addition addition = {log, tick, false};
    input_send_text(kind, text, add_piece, &addition);
    if (addition.failed) log->count = count;
    return !addition.failed;
}

Bytes input_log_text(const InputLog *log, size_t index) {
    size_t end = index + 1;
    while (end < log->count && log->events[end].event.continues) end++;
    Bytes text = {calloc(end - index, EVENT_TEXT_SIZE), 0};
    for (; text.data && index < end; index++) {
        const char *piece = log->events[index].event.text;
        size_t length = strlen(piece);
        memcpy(text.data + text.size, piece, length + 1);
        text.size += length;
    }
    return text;
}

size_t input_log_find(const InputLog *log, int64_t tick) {
    size_t low = 0, high = log->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (log->events[middle].tick < tick) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void input_log_play(const InputLog *log, int64_t tick, Input *input) {
    input_begin_tick(input);
    for (size_t i = input_log_find(log, tick); i < log->count && log->events[i].tick == tick; i++)
        input_apply(input, log->events[i].event);
}

void input_log_free(InputLog *log) {
    free(log->events);
    *log = (InputLog){0};
}
