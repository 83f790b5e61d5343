#include "render/text/bidi.h"

#include <stdlib.h>
#include <unicode/ubidi.h>
#include <unicode/uchar.h>
#include <unicode/utf16.h>

enum { FIRST_RIGHT_TO_LEFT = 0x590 };

static bool may_run_right_to_left(const uint32_t *codes, int count, Direction direction) {
    for (int i = 0; i < count; i++) {
        if (direction == DIRECTION_RTL || codes[i] >= FIRST_RIGHT_TO_LEFT) return true;
    }
    return false;
}

bool bidi_find_levels(const uint32_t *codes, int count, Direction direction, int8_t *levels,
                      bool *right_to_left) {
    *right_to_left = false;
    if (!may_run_right_to_left(codes, count, direction)) return true;
    UChar *utf16 = malloc((size_t)count * U16_MAX_LENGTH * sizeof *utf16);
    UBiDi *bidi = ubidi_open();
    UErrorCode status = U_MEMORY_ALLOCATION_ERROR;
    if (utf16 && bidi) {
        int32_t length = 0;
        for (int i = 0; i < count; i++) U16_APPEND_UNSAFE(utf16, length, codes[i]);
        UBiDiLevel base =
            direction == DIRECTION_AUTO ? UBIDI_DEFAULT_LTR : direction == DIRECTION_RTL;
        status = U_ZERO_ERROR;
        ubidi_setPara(bidi, utf16, length, base, NULL, &status);
    }
    if (U_SUCCESS(status)) {
        *right_to_left = ubidi_getParaLevel(bidi) % 2;
        for (int i = 0, at = 0; i < count; at += U16_LENGTH(codes[i]), i++) {
            /* The algorithm skips joiners, soft hyphens and the tags of flags. ICU puts them with
             * the next character, but they must be shaped with the one before. */
            bool skipped = i > 0 && u_charDirection((UChar32)codes[i]) == U_BOUNDARY_NEUTRAL;
            levels[i] = (int8_t)(skipped ? levels[i - 1] : ubidi_getLevelAt(bidi, at));
        }
    }
    ubidi_close(bidi);
    free(utf16);
    return U_SUCCESS(status);
}
