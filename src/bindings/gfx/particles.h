/* rt.gfx.particles: emitters, whose particles are simulated by render/particles.h. */
#pragma once

#include <lua.h>

/* Adds it to rt.gfx, which is on top of the stack. */
void open_gfx_particles(lua_State *L);
