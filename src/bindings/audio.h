/* The C half of rt.audio: it loads sounds, and tells the mixer what should be playing.
 *
 * A voice is one playing of a sound. lua/audio.lua keeps each voice as a Lua table, so voices are
 * part of the game's state and are rewound with it. The mixer only follows those tables, and a
 * game can learn nothing from the mixer. Times and positions are in seconds. */
#pragma once

#include "audio/mixer.h"

#include <lua.h>

/* The size of the array for audio_voices. It is more than lua/audio.lua ever keeps. */
#define MOST_VOICES 256

/* Pushes the table rt.audio, to which lua/audio.lua adds the remaining functions. */
void open_audio(lua_State *L);

/* Adds `sound_meta` and `sound_facts` to the host table, which is on top of the stack. */
void open_host_audio(lua_State *L);

/* Fills `voices` with the game's voices, and returns how many there are.
 *
 * `since` is the game time up to which the mixer has already been told. A voice that began then or
 * later is to be played from its start. Of the older voices, only loops, music and paused voices
 * may be started part of the way through; the others are marked `silent`.
 *
 * It does not allocate or raise errors, so it may be called outside script_run. */
size_t audio_voices(lua_State *L, double since, Voice voices[static MOST_VOICES]);
