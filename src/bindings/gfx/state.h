/* What rt.gfx remembers outside the arena. It is part of the Host, and starts as zero.
 *
 * None of it is game state. It only lets the bindings tell which of the textures that the renderer
 * holds still belong to the game as it is now. */
#pragma once

#include "render/draw_list.h"

#define MOST_NESTED_SHADERS 16

/* A line of the game's source. */
typedef struct SourcePlace {
    char file[64];
    int line;
} SourcePlace;

typedef struct GfxState {
    /* Counts the calls of rt.draw. The arena holds a copy, so the two differ after a snapshot has
     * been restored. */
    uint32_t frame;
    uint32_t edits;         /* The version of the source, which the frame loop sets. */
    uint32_t last_surface;  /* Surfaces are numbered from 1, and no number is used twice. */
    uint32_t lost_surfaces; /* Those up to this one were made before the last restore. */
    bool recording;         /* The last frame went into a draw list that records. */

    /* Within a frame: where each push and each attach was called, in case it is never undone. */
    SourcePlace pushes[MOST_PUSHES], targets[MOST_NESTED_TARGETS];
    int shader_count; /* Those that are attached. */
} GfxState;
