#include "sim/audio_sync.h"

#include "bindings/audio.h"

static bool has_sounds(const Assets *assets) {
    for (AssetId id = 1; id <= assets->count; id++) {
        if (assets_at(assets, id)->type == &sound_asset) return true;
    }
    return false;
}

void audio_sync_follow(AudioSync *audio_sync, const Game *game) {
    if (audio_sync->paused && game->steps != audio_sync->steps) audio_sync_jump(audio_sync);
    audio_sync->steps = game->steps;
    if (audio_sync->paused) return;
    if (!audio_sync->tried && has_sounds(&game->assets)) {
        audio_sync->tried = true;
        audio_sync->mixer = mixer_open();
    }
    const ScriptState *state = game->host.script.state;
    if (state->now.time < audio_sync->heard_to) audio_sync_jump(audio_sync);
    if (audio_sync->mixer) {
        Voice voices[MOST_VOICES];
        if (audio_sync->jumped) mixer_follow(audio_sync->mixer, NULL, 0);
        mixer_follow(audio_sync->mixer, voices,
                     audio_voices(state->thread, audio_sync->heard_to, voices));
    }
    audio_sync->jumped = false;
    audio_sync->heard_to = state->now.time;
}

void audio_sync_pause(AudioSync *audio_sync, bool paused) {
    if (audio_sync->mixer && paused != audio_sync->paused) {
        /* What a jump has left behind must not sound again in the moment before it is followed. */
        if (audio_sync->jumped) mixer_follow(audio_sync->mixer, NULL, 0);
        mixer_pause(audio_sync->mixer, paused);
    }
    audio_sync->paused = paused;
}

void audio_sync_jump(AudioSync *audio_sync) {
    audio_sync->jumped = true;
    audio_sync->heard_to = INFINITY;
}

void audio_sync_restart(AudioSync *audio_sync) {
    audio_sync->jumped = true;
    audio_sync->heard_to = 0;
}

void audio_sync_close(AudioSync *audio_sync) {
    mixer_close(audio_sync->mixer);
    *audio_sync = (AudioSync){0};
}
