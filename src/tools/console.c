#include "tools/console.h"

#include "core/assert.h"

#include <SDL_clipboard.h>
#include <stdio.h>
#include <string.h>

#define TEXT_SIZE 14.0F
#define PROMPT_WIDTH 16
#define PAGE_POINTS 120
#define GAP 4

/* Whether the byte at `at` is in the middle of a UTF-8 character. */
static bool is_continuation_byte(const Console *console, size_t at) {
    return (console->line[at] & 0xc0) == 0x80;
}

static size_t before_caret(const Console *console) {
    size_t at = console->caret;
    while (at > 0 && is_continuation_byte(console, --at)) continue;
    return at;
}

static size_t after_caret(const Console *console) {
    size_t at = console->caret;
    while (console->line[at] && is_continuation_byte(console, ++at)) continue;
    return at;
}

void console_type(Console *console, const char *text) {
    ASSERT(console->caret <= strlen(console->line));
    size_t length = strlen(text);
    char *at = console->line + console->caret;
    console->composing[0] = '\0';
    if (strlen(console->line) + length >= CONSOLE_LINE_SIZE) return;
    memmove(at + length, at, strlen(at) + 1);
    for (size_t i = 0; i < length; i++)
        at[i] = (char)((unsigned char)text[i] < ' ' ? ' ' : text[i]);
    console->caret += length;
}

static void erase(Console *console, size_t from, size_t to) {
    ASSERT(from <= to && to <= strlen(console->line));
    memmove(console->line + from, console->line + to, strlen(console->line + to) + 1);
    console->caret = from;
}

static unsigned history_length(const Console *console) {
    return console->count < CONSOLE_HISTORY_SIZE ? console->count : CONSOLE_HISTORY_SIZE;
}

/* `back` counts from 1, the newest entry. */
static const ConsoleEntry *entry_at(const Console *console, unsigned back) {
    ASSERT(back >= 1 && back <= history_length(console));
    return &console->history[(console->count - back) % CONSOLE_HISTORY_SIZE];
}

/* Replaces the line with an earlier one, or clears it if `back` is 0. */
static void recall(Console *console, unsigned back) {
    if (back > history_length(console)) return;
    console->recalled = back;
    erase(console, 0, strlen(console->line));
    if (back) console_type(console, entry_at(console, back)->line);
}

static void enter(Console *console, Session *session) {
    if (!console->line[0]) return;
    ConsoleEntry *entry = &console->history[console->count++ % CONSOLE_HISTORY_SIZE];
    memcpy(entry->line, console->line, sizeof entry->line);
    fprintf(stderr, "> %s\n", entry->line);
    entry->failed = !session_evaluate(session, entry->line, &entry->answer);
    if (entry->answer.text[0]) fprintf(stderr, "%s\n", entry->answer.text);
    console->scroll = 0;
    recall(console, 0);
}

static void paste(Console *console) {
    char *text = SDL_GetClipboardText();
    if (text) console_type(console, text);
    SDL_free(text);
}

void console_key(Console *console, Session *session, SDL_Keysym key) {
    if (key.sym == SDLK_RETURN || key.sym == SDLK_KP_ENTER) enter(console, session);
    if (key.sym == SDLK_ESCAPE) console->open = false;
    if (key.sym == SDLK_LEFT) console->caret = before_caret(console);
    if (key.sym == SDLK_RIGHT) console->caret = after_caret(console);
    if (key.sym == SDLK_HOME) console->caret = 0;
    if (key.sym == SDLK_END) console->caret = strlen(console->line);
    if (key.sym == SDLK_BACKSPACE) erase(console, before_caret(console), console->caret);
    if (key.sym == SDLK_DELETE) erase(console, console->caret, after_caret(console));
    if (key.sym == SDLK_UP) recall(console, console->recalled + 1);
    if (key.sym == SDLK_DOWN && console->recalled) recall(console, console->recalled - 1);
    if (key.sym == SDLK_PAGEUP) console_scroll(console, PAGE_POINTS);
    if (key.sym == SDLK_PAGEDOWN) console_scroll(console, -PAGE_POINTS);
    /* A layout with no Latin letters keeps its shortcuts where a US keyboard has them. */
    bool is_v = key.sym == SDLK_v || (key.sym > SDLK_DELETE && key.scancode == SDL_SCANCODE_V);
    if (is_v && key.mod & KMOD_CTRL) paste(console);
}

void console_scroll(Console *console, double points) {
    console->scroll = fmax(console->scroll + points, 0);
}

/* Writes wrapped text whose last line ends at `bottom`, and returns the y of its top. */
static double write_above(const Panel *panel, const char *text, double x, double bottom,
                          Color color) {
    TextStyle style = {.size = TEXT_SIZE,
                       .width = (float)fmax(panel->draw_list->width - x - PANEL_MARGIN, 1)};
    double top = bottom - panel_measure(panel, text, style).y;
    panel_write(panel, text, (Vec2){x, top}, style, color);
    return top;
}

static void paint_history(Console *console, const Panel *panel, double bottom) {
    double y = bottom + console->scroll;
    draw_list_clip(panel->draw_list, (Area){0, 0, panel->draw_list->width, bottom});
    unsigned back = 1;
    for (; back <= history_length(console) && y > 0; back++) {
        const ConsoleEntry *entry = entry_at(console, back);
        y = write_above(panel, entry->answer.text, PANEL_MARGIN + PROMPT_WIDTH, y,
                        entry->failed ? INK_PINK : INK_WHITE);
        y = write_above(panel, entry->line, PANEL_MARGIN, y, INK_GREY) - GAP;
    }
    if (console->count == 0) {
        write_above(panel, "Type Lua: a variable's name, an expression or an assignment.",
                    PANEL_MARGIN, bottom, INK_GREY);
    }
    /* Do not scroll past the oldest entry. */
    if (back > history_length(console) && y > GAP) console_scroll(console, GAP - y);
}

double console_height(const Panel *panel) {
    return floor(panel->draw_list->height * 0.45);
}

Vec2 console_paint(Console *console, const Panel *panel) {
    DrawList *draw_list = panel->draw_list;
    double height = console_height(panel), row = 2.0 * TEXT_SIZE;
    draw_list_rect(draw_list, 0, 0, draw_list->width, height, faded(INK_SLATE, 248));
    draw_list_rect(draw_list, 0, height - row, draw_list->width, 1, INK_DIM);
    paint_history(console, panel, height - row - GAP);

    /* A line too long for the window slides left, to keep the caret in view. */
    char shown[CONSOLE_LINE_SIZE + TICK_TEXT_SIZE];
    TextStyle style = {.size = TEXT_SIZE};
    snprintf(shown, sizeof shown, "%.*s%s", (int)console->caret, console->line, console->composing);
    double left = PANEL_MARGIN + PROMPT_WIDTH, reach = panel_measure(panel, shown, style).x;
    Vec2 at = {fmin(left, draw_list->width - PANEL_MARGIN - reach), height - row + 5};
    draw_list_clip(draw_list, (Area){left, 0, draw_list->width, height});
    panel_write(panel, shown, at, style, INK_WHITE);
    at.x += reach;
    panel_write(panel, console->line + console->caret, at, style, INK_WHITE);
    draw_list_rect(draw_list, at.x, at.y, 1, 1.25 * TEXT_SIZE, INK_AMBER);
    draw_list_clip(draw_list, (Area){0, 0, draw_list->width, draw_list->height});
    panel_write(panel, ">", (Vec2){PANEL_MARGIN, at.y}, style, INK_AMBER);
    return (Vec2){at.x, height};
}
