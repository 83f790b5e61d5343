#include "app/speaker.h"

#include "bindings/audio.h"

static bool has_sounds(const Assets *assets) {
    for (AssetId id = 1; id <= assets->count; id++) {
        if (assets_at(assets, id)->type == &sound_asset) return true;
    }
    return false;
}

void speaker_follow(Speaker *speaker, const Game *game) {
    if (speaker->paused && game->steps != speaker->steps) speaker_jump(speaker);
    speaker->steps = game->steps;
    if (speaker->paused) return;
    if (!speaker->tried && has_sounds(&game->assets)) {
        speaker->tried = true;
        speaker->mixer = mixer_open();
    }
    const ScriptState *state = game->host.script.state;
    if (state->now.time < speaker->heard_to) speaker_jump(speaker);
    if (speaker->mixer) {
        Voice voices[MOST_VOICES];
        if (speaker->jumped) mixer_follow(speaker->mixer, NULL, 0);
        mixer_follow(speaker->mixer, voices,
                     audio_voices(state->thread, speaker->heard_to, voices));
    }
    speaker->jumped = false;
    speaker->heard_to = state->now.time;
}

void speaker_pause(Speaker *speaker, bool paused) {
    if (speaker->mixer && paused != speaker->paused) {
        /* What a jump has left behind must not sound again in the moment before it is followed. */
        if (speaker->jumped) mixer_follow(speaker->mixer, NULL, 0);
        mixer_pause(speaker->mixer, paused);
    }
    speaker->paused = paused;
}

void speaker_jump(Speaker *speaker) {
    speaker->jumped = true;
    speaker->heard_to = INFINITY;
}

void speaker_restart(Speaker *speaker) {
    speaker->jumped = true;
    speaker->heard_to = 0;
}

void speaker_close(Speaker *speaker) {
    mixer_close(speaker->mixer);
    *speaker = (Speaker){0};
}
