/* The page's Web Audio. Its source runs between frames on the only thread, so it needs no lock. */
#include "audio/device.h"

#include "audio/effects.h"
#include "os/page.h"

SoundDevice sound_device_open(SoundSource *source, void *context) {
    return page_start_sound(MIX_RATE, source, context);
}

void sound_device_close(SoundDevice device) {
    (void)device;
    page_stop_sound();
}

/* The browser moves to another device by itself. */
bool sound_device_is_lost(SoundDevice device) {
    (void)device;
    return false;
}

void sound_device_lock(SoundDevice device) {
    (void)device;
}

void sound_device_unlock(SoundDevice device) {
    (void)device;
}
