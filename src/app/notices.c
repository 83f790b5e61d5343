#include "app/notices.h"

#include "gfx/typeset.h"
#include "platform/clock.h"

#include <stdio.h>
#include <string.h>

#define NEWS_SECONDS 3
#define WARNING_SECONDS 12
#define MARGIN 14
#define GAP 8

static const Color white = {248, 250, 252, 255}, grey = {174, 186, 202, 255};
static const Color amber = {253, 211, 100, 255}, pink = {254, 178, 178, 255};
static const Color slate = {15, 23, 42, 235}, maroon = {127, 29, 29, 240};

void notices_fail(Notices *notices, const Game *game, Trouble trouble) {
    game_print_failure(game);
    notices->failure = game->host.script.failure;
    notices->trouble = trouble;
    notices->report_until = 0;
}

void notices_say(Notices *notices, const char *text, bool warns) {
    fflush(stdout);
    fprintf(stderr, "%s\n", text);
    snprintf(notices->report.text, sizeof notices->report.text, "%s", text);
    notices->warns = warns;
    notices->report_until =
        clock_now() + (warns || strchr(text, '\n') ? WARNING_SECONDS : NEWS_SECONDS);
}

typedef struct Paragraph {
    const char *text;
    float size;
    Color color;
} Paragraph;

typedef enum Edge { EDGE_TOP, EDGE_BOTTOM, EDGE_ALL } Edge;

static void add_panel(Canvas *canvas, Fonts *fonts, Edge edge, Color background,
                      const Paragraph *paragraphs, int count) {
    float margin = edge == EDGE_ALL ? 2 * MARGIN : MARGIN, gap = edge == EDGE_ALL ? 2 * GAP : GAP;
    /* The first pass only measures. */
    float top = 0, height = 0;
    for (int pass = 0; pass < 2; pass++) {
        float y = top + margin;
        for (const Paragraph *each = paragraphs; each < paragraphs + count; each++) {
            if (!each->text[0]) continue;
            TextStyle style = {.size = each->size,
                               .width = fmaxf((float)canvas->width - 2 * margin, 1)};
            if (pass)
                canvas_text(canvas, each->text, strlen(each->text), (Vec2){margin, y}, style,
                            each->color);
            y += (float)typeset_measure(fonts, style, each->text, strlen(each->text)).y + gap;
        }
        if (pass) return;
        height = edge == EDGE_ALL ? (float)canvas->height : y - gap + margin;
        top = edge == EDGE_BOTTOM ? fmaxf((float)canvas->height - height, 0) : 0;
        canvas_rect(canvas, 0, top, canvas->width, height, background);
    }
}

void notices_paint(void *context, Painter *painter, Viewport area) {
    Notices *notices = context;
    Canvas *canvas = &notices->canvas;
    const Failure *failure = &notices->failure;
    canvas_begin(canvas, (int)ceilf((float)area.width / area.scale),
                 (int)ceilf((float)area.height / area.scale));
    if (notices->trouble == TROUBLE_PAUSED) {
        const Paragraph page[] = {
            {"Paused. Fix this and save to play on, or press F5 to restart.", 14, grey},
            {failure->message, 19, pink},
            {failure->source, 16, white},
            {failure->traceback, 14, grey}};
        add_panel(canvas, notices->fonts, EDGE_ALL, slate, page, 4);
    } else if (notices->trouble == TROUBLE_BANNER) {
        const Paragraph banner[] = {{failure->message, 15, white},
                                    {failure->source, 14, white},
                                    {"The last good version is still running.", 13, pink}};
        add_panel(canvas, notices->fonts, EDGE_TOP, maroon, banner, 3);
    }
    if (clock_now() < notices->report_until) {
        Report report = notices->report;
        char *notes = report.text + strcspn(report.text, "\n");
        if (*notes) *notes++ = '\0';
        const Paragraph lines[] = {{report.text, 14, notices->warns ? amber : white},
                                   {notes, 13, amber}};
        add_panel(canvas, notices->fonts, EDGE_BOTTOM, slate, lines, 2);
    }
    painter_overlay(painter, canvas, area);
}
