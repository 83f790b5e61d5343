/* Reads a Scene and then Things, as numbers, and prints what game.lua does. */
#include "driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static int read_numbers(double *numbers, size_t size) {
    char word[64];
    for (size_t i = 0; i < size / sizeof *numbers; i++) {
        if (scanf("%63s", word) != 1) return 0;
        numbers[i] = strtod(word, NULL);
    }
    return 1;
}

int main(int argc, char **argv) {
    static Thing things[THING_LIMIT];
    Scene scene = {0};
    int count = 0;
    if (!read_numbers((double *)&scene, sizeof scene)) return EXIT_FAILURE;
    peer_begin(&scene, argc > 1 ? argv[1] : "");
    for (; count < THING_LIMIT && read_numbers((double *)&things[count], sizeof(Thing)); count++) {
        peer_add(&scene, &things[count], count);
    }
    for (int tick = 0; tick < scene.settle; tick++) peer_step(1.0 / 60);
    clock_t started = clock();
    for (int tick = 0; tick < scene.ticks; tick++) peer_step(1.0 / 60);
    printf("seconds %.9f\n", (double)(clock() - started) / CLOCKS_PER_SEC);
    for (int i = 0; i < count; i++) {
        Thing thing = things[i];
        if (thing.dynamic == 0) continue;
        peer_read(i, &thing);
        printf("%.9g %.9g %.9g %.9g %.9g\n", thing.x - thing.w / 2, thing.y - thing.h / 2, thing.vx,
               thing.vy, thing.angle);
    }
    return EXIT_SUCCESS;
}
