/* Reads binary integers from the bytes of a file. */
#pragma once

#include <stdint.h>

/* Reads `count` bytes, from 1 to 4, of which the first is the most significant. */
static inline uint32_t big_endian(const unsigned char *bytes, int count) {
    uint32_t value = 0;
    while (count-- > 0) value = value << 8 | *bytes++;
    return value;
}

static inline uint32_t little_endian(const unsigned char *bytes, int count) {
    uint32_t value = 0;
    while (count-- > 0) value = value << 8 | bytes[count];
    return value;
}
