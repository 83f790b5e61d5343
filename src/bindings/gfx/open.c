#include "bindings/gfx/open.h"

#include "bindings/gfx/canvas.h"
#include "bindings/gfx/gradient.h"
#include "bindings/gfx/image.h"
#include "bindings/gfx/lights.h"
#include "bindings/gfx/mesh.h"
#include "bindings/gfx/nine_slice.h"
#include "bindings/gfx/particles.h"
#include "bindings/gfx/pixels.h"
#include "bindings/gfx/settings.h"
#include "bindings/gfx/shader.h"
#include "bindings/gfx/shapes.h"
#include "bindings/gfx/surface.h"
#include "bindings/gfx/text.h"

void open_gfx(lua_State *L) {
    lua_newtable(L);
    open_surfaces(L);
    open_gfx_canvas(L);
    open_gfx_gradient(L);
    open_gfx_images(L);
    open_gfx_lights(L);
    open_gfx_mesh(L);
    open_gfx_nine_slice(L);
    open_gfx_particles(L);
    open_gfx_pixels(L);
    open_gfx_settings(L);
    open_gfx_shader(L);
    open_gfx_shapes(L);
    open_gfx_text(L);
}

void open_host_gfx(lua_State *L) {
    open_host_images(L);
    open_host_settings(L);
}
