/* The renderer's own shaders. The build copies them from the .vert and .frag files in this folder,
 * and programs.c puts a version and some #defines before them. */
#pragma once

extern const char GLSL_QUAD_VERT[], GLSL_QUAD_FRAG[], GLSL_LIGHT_VERT[], GLSL_LIGHT_FRAG[];
