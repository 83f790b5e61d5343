#include "tools/toasts.h"

#include "os/clock.h"

#include <string.h>

#define GAP 8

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
            {failure->traceback, 14, INK_GREY}};
        paint_box(panel, room, EDGE_ALL, INK_SLATE, page, 4);
    } else if (notices->trouble == TROUBLE_BANNER) {
        const Paragraph banner[] = {{failure->message, 15, INK_WHITE},
                                    {failure->source, 14, INK_WHITE},
                                    {"The last good version is still running.", 13, INK_PINK}};
        paint_box(panel, room, EDGE_TOP, INK_MAROON, banner, 3);
    }
    if (clock_now() < notices->report_until) {
        Report report = notices->report;
        char *notes = report.text + strcspn(report.text, "\n");
        if (*notes) *notes++ = '\0';
        const Paragraph lines[] = {{report.text, 14, notices->is_warning ? INK_AMBER : INK_WHITE},
                                   {notes, 13, INK_AMBER}};
        paint_box(panel, room, EDGE_BOTTOM, INK_SLATE, lines, 2);
    }
}
