/* Paints particles in software. Private to src/render/sdl. */
#pragma once

#include "render/effects.h"
#include "render/sdl/sprites.h"

void paint_particles(const Target *target, Textures *textures, const ParticlesRecord *record);
