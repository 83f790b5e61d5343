/* The sound device, which plays frames of two 16-bit samples at MIX_RATE. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef uint32_t SoundDevice;

/* Writes the next `size` bytes of sound. It may run on another thread, under the device's lock. */
typedef void SoundSource(void *context, uint8_t *bytes, int size);

/* Starts playing at once. 0 if there is no device. */
SoundDevice sound_device_open(SoundSource *source, void *context);
void sound_device_close(SoundDevice device);

/* Whether it has gone, as when it is unplugged. */
bool sound_device_is_lost(SoundDevice device);

void sound_device_lock(SoundDevice device);
void sound_device_unlock(SoundDevice device);
