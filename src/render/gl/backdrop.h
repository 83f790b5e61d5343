/* For the blends that OpenGL has no setting for. What lies behind the quads is copied to a texture,
 * and quad.frag works out their colours from that. Quads of one batch do not blend with each other
 * in this way. */
#pragma once

#include "render/gl/batch.h"

/* Copies what the waiting quads cover to the same place in `batch->backdrop`. It changes what is
 * bound. False if the driver has no room for the texture. */
bool gl_copy_backdrop(GlBatch *batch);
