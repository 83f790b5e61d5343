/* F2: a line of Lua at a time, in the game's scope. Zero is a closed console.
 * Each line and its answer are also written to standard error. */
#pragma once

#include "sim/session.h"
#include "tools/panel.h"

#include <SDL_keyboard.h>

#define CONSOLE_LINE_SIZE 1024
#define CONSOLE_MEMORY 64

/* A line that was entered. */
typedef struct Exchange {
    char line[CONSOLE_LINE_SIZE];
    Report answer;
    bool failed;
} Exchange;

typedef struct Console {
    bool open;
    char line[CONSOLE_LINE_SIZE], composing[EVENT_TEXT_SIZE];
    size_t caret; /* In bytes. */
    Exchange past[CONSOLE_MEMORY];
    unsigned count, recalled; /* Of all exchanges; and how far back the line is from, or 0. */
    double scroll;            /* In points, back from the newest. */
} Console;

void console_type(Console *console, const char *text);
void console_key(Console *console, Session *session, SDL_Keysym key);
void console_scroll(Console *console, double points);

double console_height(const Panel *panel);

/* Returns where the caret is. */
Vec2 console_paint(Console *console, const Panel *panel);
