#include "bindings/audio.h"

#include "bindings/asset.h"
#include "bindings/environment.h"
#include "bindings/host.h"

#include <lauxlib.h>
#include <string.h>

#define SOUND_META "rt.Sound"
#define SHORTEST_LOOP 0.01 /* In seconds, as in lua/audio.lua. */

/* The registry also holds the metatable under this variable's address. Looking it up by name could
 * allocate a string, which audio_voices must not do. */
static const char sound_meta = 0;

static int l_sound(lua_State *L) {
    push_asset(L, check_asset_path(L, 1, "rt.audio.sound", &sound_asset, SOUND_EFFECT), SOUND_META);
    return 1;
}

static int l_music(lua_State *L) {
    push_asset(L, check_asset_path(L, 1, "rt.audio.music", &sound_asset, SOUND_MUSIC), SOUND_META);
    return 1;
}

/* NULL unless the value is a sound. */
static const Asset *to_sound(lua_State *L, int index) {
    const AssetId *id = lua_touserdata(L, index);
    if (!id || !lua_getmetatable(L, index)) return NULL;
    lua_rawgetp(L, LUA_REGISTRYINDEX, &sound_meta);
    bool is_sound = lua_rawequal(L, -1, -2);
    lua_pop(L, 2);
    return is_sound ? assets_at(host_of(L)->assets, *id) : NULL;
}

static int l_sound_facts(lua_State *L) {
    const Asset *asset = to_sound(L, 1);
    if (!asset) return 0;
    lua_pushnumber(L, sound_duration(asset->data));
    lua_pushstring(L, asset->variant == SOUND_MUSIC ? "music" : "sound");
    return 2;
}

void open_audio(lua_State *L) {
    static const luaL_Reg functions[] = {{"sound", l_sound}, {"music", l_music}, {0}};
    luaL_newlib(L, functions);
}

void open_host_audio(lua_State *L) {
    luaL_newmetatable(L, SOUND_META);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &sound_meta);
    lua_setfield(L, -2, "sound_meta");
    lua_pushcfunction(L, l_sound_facts);
    lua_setfield(L, -2, "sound_facts");
}

/* Tests the current key of a lua_next loop. Tables are read that way here because lua_getfield
 * could allocate a string for the name. */
static bool key_is(lua_State *L, const char *name) {
    return lua_type(L, -2) == LUA_TSTRING && strcmp(lua_tostring(L, -2), name) == 0;
}

/* Clamps the value on top of the stack. A game can reach a voice's record with `next` and change
 * it, so no field of it is trusted. */
static double number_within(lua_State *L, double low, double high) {
    return fmin(fmax(lua_tonumber(L, -1), low), high);
}

/* Applies the group's record that is on top of the stack to the voice. */
static void read_group(lua_State *L, Voice *voice) {
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (key_is(L, "volume")) voice->volume *= number_within(L, 0, 16);
        if (key_is(L, "low_pass")) voice->low_pass = number_within(L, 20, LOW_PASS_OFF);
        if (key_is(L, "reverb")) voice->reverb = number_within(L, 0, 1);
    }
}

/* Applies the group that has this name to the voice. `state` is the index of the AudioState. */
static void apply_group(lua_State *L, int state, const char *name, Voice *voice) {
    for (lua_pushnil(L); lua_next(L, state); lua_pop(L, 1)) {
        if (!key_is(L, "groups") || !lua_istable(L, -1)) continue;
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
            if (key_is(L, name) && lua_istable(L, -1)) read_group(L, voice);
        }
    }
}

/* Fits the loop points to the sound, whose file may have been saved shorter, and brings the
 * position within them. `progress` in lua/audio.lua does the same. */
static void wrap_position(Voice *voice, double duration) {
    LoopPoints *loop = &voice->loop_points;
    loop->end = fmin(loop->end, duration);
    if (loop->end - loop->start < SHORTEST_LOOP) *loop = (LoopPoints){0, duration};
    if (voice->position >= loop->end)
        voice->position =
            loop->start + fmod(voice->position - loop->start, loop->end - loop->start);
}

/* Reads the voice's record that is on top of the stack. False if it names no sound. */
static bool read_voice(lua_State *L, int state, double since, Voice *voice) {
    *voice = (Voice){lua_topointer(L, -1), .pitch = 1, .low_pass = LOW_PASS_OFF,
                     .loop_points = {0, NUMBER_LIMIT}};
    const char *group = NULL;
    const Asset *asset = NULL;
    double now = script_of(L)->state->now.time, then = now;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (key_is(L, "sound")) asset = to_sound(L, -1);
        if (key_is(L, "began")) voice->began = number_within(L, 0, now);
        if (key_is(L, "since")) then = number_within(L, 0, now);
        if (key_is(L, "position")) voice->position = number_within(L, 0, NUMBER_LIMIT);
        if (key_is(L, "volume")) voice->volume = number_within(L, 0, 16);
        if (key_is(L, "pan")) voice->pan = number_within(L, -1, 1);
        if (key_is(L, "pitch")) voice->pitch = number_within(L, 1.0 / 16, 16);
        if (key_is(L, "loop")) voice->loop = lua_toboolean(L, -1);
        if (key_is(L, "loop_start")) voice->loop_points.start = number_within(L, 0, NUMBER_LIMIT);
        if (key_is(L, "loop_end")) voice->loop_points.end = number_within(L, 0, NUMBER_LIMIT);
        if (key_is(L, "group") && lua_type(L, -1) == LUA_TSTRING) group = lua_tostring(L, -1);
        if (key_is(L, "paused")) voice->paused = lua_toboolean(L, -1);
    }
    if (!asset) return false;
    voice->sound = asset->data;
    if (group) apply_group(L, state, group, voice);
    bool fresh = voice->began >= since;
    double duration = sound_duration(voice->sound);
    if (!fresh && !voice->paused) voice->position += (now - then) * voice->pitch;
    if (voice->loop) wrap_position(voice, duration);
    bool lasting = voice->loop || voice->paused || asset->variant == SOUND_MUSIC;
    voice->silent = voice->position >= duration || !(fresh || lasting);
    return true;
}

size_t audio_voices(lua_State *L, double since, Voice voices[static MOST_VOICES]) {
    size_t count = 0;
    double volume = 1;
    environment_push(L, ENVIRONMENT_AUDIO);
    int state = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (key_is(L, "volume")) volume = lua_tonumber(L, -1);
        if (!key_is(L, "voices")) continue;
        /* The records are this table's keys. */
        for (lua_pushnil(L); lua_next(L, -2);) {
            lua_pop(L, 1);
            if (count < MOST_VOICES && lua_istable(L, -1))
                count += read_voice(L, state, since, &voices[count]);
        }
    }
    lua_pop(L, 1);
    for (size_t i = 0; i < count; i++) voices[i].volume *= volume;
    return count;
}
