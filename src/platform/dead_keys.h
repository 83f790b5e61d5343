/* Dead keys, which add an accent to the next letter. Under X11, SDL gives them no character, so the
 * X server is asked what they are. */
#pragma once

#include "core/keys.h"

/* Sets `accents[key]` to the accent that is printed on each dead key, as a Unicode character, and
 * leaves the rest. It does nothing under other window systems. */
void dead_keys_find(int accents[static LAYOUT_KEY_COUNT]);
