#include "tools/toasts.h"

#include "os/clock.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define GAP 8
#define REDO_HEIGHT 62
#define NOTICE_LINES 3
#define NOTICE_SIZE 13.0F
#define NOTICE_BYTES 2048 /* More than fits in those lines, in any window. */
#define CUT_MARK "… (more in the terminal)"

typedef struct Paragraph {
    const char *text;
    float size;
    Color color;
} Paragraph;

typedef enum Edge { EDGE_TOP, EDGE_BOTTOM, EDGE_ALL } Edge;

/* Paints paragraphs on a background that lies along one edge of `room`, or fills it. */
static void paint_box(const Panel *panel, Area room, Edge edge, Color background,
                      const Paragraph *paragraphs, int count) {
    double margin = edge == EDGE_ALL ? 2 * PANEL_MARGIN : PANEL_MARGIN;
    double gap = edge == EDGE_ALL ? 2 * GAP : GAP;
    /* The first pass measures the text and paints the background. The second writes the text. */
    for (int pass = 0; pass < 2; pass++) {
        Vec2 at = {margin, room.top + margin};
        for (const Paragraph *each = paragraphs; each < paragraphs + count; each++) {
            if (!each->text[0]) continue;
            TextStyle style = {.size = each->size,
                               .width = (float)fmax(room.right - 2 * margin, 1)};
            if (pass) panel_write(panel, each->text, at, style, each->color);
            at.y += panel_measure(panel, each->text, style).y + gap;
        }
        if (pass) return;
        double height = edge == EDGE_ALL ? room.bottom - room.top : at.y - room.top - gap + margin;
        if (edge == EDGE_BOTTOM) room.top = fmax(room.bottom - height, room.top);
        draw_list_rect(panel->draw_list, 0, room.top, room.right, height, background);
    }
}

static int count_lines(const Panel *panel, const char *text, double width) {
    TextStyle style = {.size = NOTICE_SIZE, .width = (float)width};
    if (!text[0]) return 0;
    return (int)lround(panel_measure(panel, text, style).y / panel_measure(panel, "x", style).y);
}

typedef struct Excerpt {
    char text[NOTICE_BYTES + sizeof CUT_MARK];
} Excerpt;

/* The whole characters among the first `size` bytes of `text`, marked if that is not all of it. */
static Excerpt excerpt_of(const char *text, size_t size) {
    Excerpt excerpt;
    while (size > 0 && (text[size] & 0xc0) == 0x80) size--;
    snprintf(excerpt.text, sizeof excerpt.text, "%.*s%s", (int)size, text,
             text[size] ? CUT_MARK : "");
    return excerpt;
}

/* As much of `text` as fits in `lines`, found by bisection. */
static Excerpt fit(const Panel *panel, const char *text, double width, int lines) {
    if (lines <= 0) return (Excerpt){""};
    size_t fits = 0, too_long = strnlen(text, NOTICE_BYTES);
    if (count_lines(panel, excerpt_of(text, too_long).text, width) <= lines) fits = too_long;
    while (fits + 1 < too_long) {
        size_t middle = (fits + too_long) / 2;
        bool short_enough = count_lines(panel, excerpt_of(text, middle).text, width) <= lines;
        *(short_enough ? &fits : &too_long) = middle;
    }
    return excerpt_of(text, fits);
}

/* A notice is a headline and any number of notes, which share NOTICE_LINES. Notes ask the author to
 * act, so they may take every line unless the headline is itself a warning. */
static void paint_notice(const Notices *notices, const Panel *panel, Area room) {
    Report report = notices->report;
    char *rest = report.text + strcspn(report.text, "\n");
    if (*rest) *rest++ = '\0';
    double width = fmax(room.right - 2 * PANEL_MARGIN, 1);
    Excerpt notes = fit(panel, rest, width, NOTICE_LINES - notices->is_warning);
    Excerpt headline =
        fit(panel, report.text, width, NOTICE_LINES - count_lines(panel, notes.text, width));
    const Paragraph lines[] = {
        {headline.text, NOTICE_SIZE, notices->is_warning ? INK_AMBER : INK_WHITE},
        {notes.text, NOTICE_SIZE, INK_AMBER}};
    paint_box(panel, room, EDGE_BOTTOM, INK_SLATE, lines, 2);
}

void toasts_paint(const Notices *notices, const Panel *panel, Area room) {
    const Failure *failure = &notices->failure;
    if (notices->trouble == TROUBLE_STOPPED) {
        const Paragraph page[] = {{"The game has stopped because of an error.", 19, INK_WHITE},
                                  {failure->message, 14, INK_GREY}};
        paint_box(panel, room, EDGE_ALL, faded(INK_SLATE, 255), page, 2);
    } else if (notices->trouble == TROUBLE_PAUSED) {
        const Paragraph page[] = {
            {"Paused. Fix this and save to play on. F2 opens the console, F5 restarts, F6 rewinds.",
             14, INK_GREY},
            {failure->message, 19, INK_PINK},
            {failure->source, 16, INK_WHITE},
            {notices->offers_redo ? REDO_OFFER : "", 14, INK_AMBER},
            {failure->traceback, 14, INK_GREY}};
        paint_box(panel, room, EDGE_ALL, INK_SLATE, page, 5);
    } else if (notices->trouble == TROUBLE_BANNER) {
        const Paragraph banner[] = {{failure->message, 15, INK_WHITE},
                                    {failure->source, 14, INK_WHITE},
                                    {"The last good version is still running.", 13, INK_PINK}};
        paint_box(panel, room, EDGE_TOP, INK_MAROON, banner, 3);
    }
    if (clock_now() < notices->report_until) paint_notice(notices, panel, room);
}

void toasts_paint_redo(const Redo *redo, const Panel *panel) {
    DrawList *list = panel->draw_list;
    double top = list->height - REDO_HEIGHT, width = fmax(list->width - 2 * PANEL_MARGIN, 1);
    double done = (double)redo->reached / fmax((double)redo->goal, 1);
    draw_list_rect(list, 0, top, list->width, REDO_HEIGHT, faded(INK_SLATE, 255));
    draw_list_rect(list, PANEL_MARGIN, top + 14, width, 8, INK_DIM);
    draw_list_rect(list, PANEL_MARGIN, top + 14, width * done, 8, INK_GREEN);
    char text[120];
    snprintf(text, sizeof text, "Redoing: tick %" PRId64 " of %" PRId64 ". Escape cancels.",
             redo->reached, redo->goal);
    panel_write(panel, text, (Vec2){PANEL_MARGIN, top + 32}, (TextStyle){.size = PANEL_TEXT},
                INK_WHITE);
}
