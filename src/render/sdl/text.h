/* Paints text in software, from a glyph atlas. Private to src/render/sdl. */
#pragma once

#include "render/sdl/target.h"
#include "render/text/fonts.h"

typedef struct TextPainter TextPainter;

/* `fonts` and `batch` must outlive it. NULL if malloc fails. */
TextPainter *text_painter_create(Fonts *fonts, Batch *batch);
void text_painter_destroy(TextPainter *painter);

/* `record` is the command's data. */
void paint_text(const Target *target, TextPainter *painter, const DrawCommand *command,
                const void *record);
