/* rt.gfx.shader: a game's own GLSL, whose uniforms are fields.
 *
 * A shader is a plain table that holds its file's asset, and the values of its uniforms in a plain
 * table under "uniforms". So a reload merges them, and each call of rt.gfx.shader has its own. What
 * is drawn uses the values that they have at that moment. */
#pragma once

#include <lua.h>

/* Adds it to rt.gfx, which is on top of the stack. */
void open_gfx_shader(lua_State *L);

/* Raises an error unless the value at `index` is a shader. */
void check_shader(lua_State *L, int index, const char *where, const char *name);

/* Within rt.draw: uses the shader at `index` for what is drawn next. */
void shader_use(lua_State *L, int index, const char *where);

/* Within rt.draw: goes back to the shader that is attached, or to none. */
void shader_restore(lua_State *L, const char *where);

/* Detaches any that the last frame left attached. */
void shaders_begin_frame(lua_State *L);
