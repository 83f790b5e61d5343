/* What the runtime does besides playing. Each returns the exit status. */
#pragma once

#include "app/options.h"

/* `runtime` alone: where to begin. */
int command_welcome(const Options *options);
int command_new(const Options *options);
int command_pack(const Options *options);
