/* The console (F2): a prompt that runs one line of Lua at a time in the game's scope.
 *
 * This module edits the line and shows the history; sim/session.h runs the code. Each line and its
 * answer are also written to standard error. Text is UTF-8. A zeroed Console is closed and empty.
 */
#pragma once

#include "sim/session.h"
#include "tools/panel.h"

#include <SDL_keyboard.h>

#define CONSOLE_LINE_SIZE 1024  /* In bytes, with the terminating zero. */
#define CONSOLE_HISTORY_SIZE 64 /* How many entries are remembered. */

/* A line that was entered, with its result or its error. */
typedef struct ConsoleEntry {
    char line[CONSOLE_LINE_SIZE];
    Report answer;
    bool failed;
} ConsoleEntry;

typedef struct Console {
    bool open;
    char line[CONSOLE_LINE_SIZE];
    char composing[TICK_TEXT_SIZE];             /* What an input method has not yet committed. */
    size_t caret;                               /* A byte offset in `line`. */
    ConsoleEntry history[CONSOLE_HISTORY_SIZE]; /* A ring buffer. */
    unsigned count;                             /* How many lines have ever been entered. */
    unsigned recalled; /* How many entries back the Up key has gone; 0 for a new line. */
    double scroll;     /* In points, back from the newest entry. */
} Console;

/* Inserts text at the caret, with spaces for control characters. If the text would not fit in the
 * line, none of it is inserted. */
void console_type(Console *console, const char *text);

/* Handles an editing key. Enter runs the line. */
void console_key(Console *console, Session *session, SDL_Keysym key);

/* A positive distance scrolls towards older entries. */
void console_scroll(Console *console, double points);

/* How far down from the top of the window the open console reaches, in points. */
double console_height(const Panel *panel);

/* Returns the point below the caret, where an input method should offer its choices. */
Vec2 console_paint(Console *console, const Panel *panel);
