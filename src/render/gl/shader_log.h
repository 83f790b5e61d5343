/* Turns a driver's complaints about a game's shader into one message that names the file. */
#pragma once

#include "render/shader.h"

/* Fills `error` with "file:line: cause", from the first error in `log`. */
void shader_log_explain(const char *log, const char *file, const Shader *shader, Error *error);
