#include "core/random.h"

static uint64_t rotate_left(uint64_t bits, int count) {
    return bits << count | bits >> (64 - count);
}

Random random_seeded(uint64_t seed, uint64_t stream) {
    Random random = {{seed, 0xff, stream, 0}};
    for (int i = 0; i < 16; i++) random_bits(&random);
    return random;
}

uint64_t random_bits(Random *random) {
    uint64_t *s = random->state;
    uint64_t result = rotate_left(s[1] * 5, 7) * 9;
    uint64_t shifted = s[1] << 17;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = rotate_left(s[3], 45);
    return result;
}

double random_unit(Random *random) {
    return (double)(random_bits(random) >> 11) * 0x1p-53;
}

uint64_t random_up_to(Random *random, uint64_t most) {
    uint64_t mask = most ? UINT64_MAX >> __builtin_clzll(most) : 0;
    for (;;) {
        uint64_t draw = random_bits(random) & mask;
        if (draw <= most) return draw;
    }
}
