#include "audio/device.h"

#include "audio/playhead.h"
#include "os/process.h"

#include <SDL.h>

typedef struct Opening {
    SDL_AudioSpec wanted;
    SDL_AudioDeviceID device;
} Opening;

static void open_device(void *context) {
    Opening *opening = context;
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) return;
    opening->device = SDL_OpenAudioDevice(NULL, 0, &opening->wanted, NULL, 0);
    if (!opening->device) SDL_QuitSubSystem(SDL_INIT_AUDIO);
}

SoundDevice sound_device_open(SoundSource *source, void *context) {
    Opening opening = {.wanted = {MIX_RATE, AUDIO_S16SYS, 2, .samples = PLAYHEAD_BLOCK,
                                  .callback = source, .userdata = context}};
    /* Where there is no device, ALSA fills standard error with its complaints. */
    process_call_silently(open_device, &opening);
    if (opening.device) SDL_PauseAudioDevice(opening.device, false);
    return opening.device;
}

void sound_device_close(SoundDevice device) {
    SDL_CloseAudioDevice(device);
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
}

bool sound_device_is_lost(SoundDevice device) {
    return SDL_GetAudioDeviceStatus(device) == SDL_AUDIO_STOPPED;
}

void sound_device_lock(SoundDevice device) {
    SDL_LockAudioDevice(device);
}

void sound_device_unlock(SoundDevice device) {
    SDL_UnlockAudioDevice(device);
}
