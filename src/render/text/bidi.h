/* Unicode's bidirectional algorithm (UAX #9), through ICU. */
#pragma once

#include "render/text/text.h"

/* Gives each character of one paragraph its embedding level, and says which way the paragraph runs.
 * `levels` must start as zeros. False if malloc fails. */
bool bidi_find_levels(const uint32_t *codes, int count, Direction direction, int8_t *levels,
                      bool *right_to_left);
