/* Where a line may end, by Unicode's rules (UAX #14), through libunibreak.
 *
 * A game can measure wrapped text, so the answer must not depend on the library's version, and a
 * player's version is not the system's. The library is therefore shown only characters on which
 * versions 1.1 to 6.1 agree, and the rules that changed between them are applied here. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Sets `breaks[i]` to whether a line may end after character i. `language` is a BCP 47 tag, or
 * empty. False if malloc fails. */
bool line_breaks_find(const uint32_t *codes, int count, const char *language, bool *breaks);
