/* What a game has playing, for the speaker. */
#pragma once

#include "audio/mixer.h"

#include <lua.h>

/* More than lua/audio.lua ever keeps. */
#define MOST_VOICES 256

/* Lists the voices, as they are now. It needs no run, and does not touch the arena's allocator.
 * Those that began at the time `since` or later are heard from their start; of the others only
 * loops and music are, from where they have got to. */
size_t audio_voices(lua_State *L, double since, Voice voices[static MOST_VOICES]);
