#include "sim/audio_sync.h"

#include "bindings/audio.h"
#include "os/clock.h"

#define SECONDS_BETWEEN_TRIES 1.0

static bool has_sounds(const Assets *assets) {
    for (AssetId id = 1; id <= assets->count; id++) {
        if (assets_at(assets, id)->type == &sound_asset) return true;
    }
    return false;
}

/* A new mixer needs no telling: it takes up the loops and music at the next mixer_follow. */
static void keep_device_open(AudioSync *audio, const Assets *assets) {
    if (audio->mixer && mixer_is_lost(audio->mixer)) {
        mixer_close(audio->mixer);
        audio->mixer = NULL;
    }
    if (audio->mixer || clock_now() < audio->next_try || !has_sounds(assets)) return;
    audio->mixer = mixer_open();
    audio->next_try = clock_now() + SECONDS_BETWEEN_TRIES;
}

void audio_sync_follow(AudioSync *audio, const Game *game) {
    if (audio->paused && game->log_tick != audio->tick) audio_sync_jump(audio);
    audio->tick = game->log_tick;
    if (audio->paused) return;
    keep_device_open(audio, &game->assets);
    const ScriptState *state = game->host.script.state;
    if (state->now.time < audio->heard_to) audio_sync_jump(audio);
    if (audio->mixer) {
        Voice voices[MOST_VOICES];
        size_t count = audio_voices(state->thread, audio->heard_to, voices);
        (audio->jumped ? mixer_start_over : mixer_follow)(audio->mixer, voices, count);
    }
    audio->jumped = false;
    audio->heard_to = state->now.time;
}

void audio_sync_pause(AudioSync *audio, bool paused) {
    if (audio->mixer && paused != audio->paused) {
        /* Otherwise the voices from before a jump would sound until the next follow. */
        if (audio->jumped) mixer_start_over(audio->mixer, NULL, 0);
        mixer_pause(audio->mixer, paused);
    }
    audio->paused = paused;
}

void audio_sync_jump(AudioSync *audio) {
    audio->jumped = true;
    audio->heard_to = INFINITY;
}

void audio_sync_restart(AudioSync *audio) {
    audio->jumped = true;
    audio->heard_to = 0;
}

void audio_sync_close(AudioSync *audio) {
    mixer_close(audio->mixer);
    *audio = (AudioSync){0};
}
