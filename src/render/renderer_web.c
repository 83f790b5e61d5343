/* The web player's renderer. It always paints with WebGL 2, on the page's canvas. */
#include "render/renderer.h"

#include "assets/cache.h"
#include "os/page.h"
#include "render/gl/backend.h"

#include <stdlib.h>
#include <string.h>

struct Renderer {
    Assets *assets;
    GlBackend *gl;
};

/* WebGL gives every graphics card the same name. */
static const GLubyte *get_string(GLenum name) {
    return name == GL_RENDERER ? (const GLubyte *)page_graphics_card() : glGetString(name);
}

/* Emscripten's own lookup would add every function of WebGL to the download. */
static GlFunction *lookup(void *context, const char *wanted) {
    (void)context;
    if (strcmp(wanted, "glGetString") == 0) return (GlFunction *)get_string;
#define FIND(name, NAME)                                                                           \
    if (strcmp(wanted, "gl" #name) == 0) return (GlFunction *)gl##name;
    GL_FUNCTIONS(FIND)
#undef FIND
    return NULL;
}

Renderer *renderer_create(RenderWindow window, Fonts *fonts, Error *error) {
    (void)window;
    Renderer *renderer = malloc(sizeof *renderer);
    error_set(error, "cannot set up drawing: out of memory");
    if (renderer)
        *renderer = (Renderer){fonts->assets, gl_backend_create(lookup, NULL, fonts, error)};
    if (renderer && renderer->gl) return renderer;
    free(renderer);
    return NULL;
}

void renderer_destroy(Renderer *renderer) {
    if (renderer) gl_backend_destroy(renderer->gl);
    free(renderer);
}

/* Losing the context is no fault of the game's, which goes on once the browser has restored it. */
bool renderer_draw(Renderer *renderer, const DrawList *draw_list, Viewport viewport, bool pixel_art,
                   Error *error) {
    Viewport canvas;
    page_canvas_size(&canvas.width, &canvas.height, &canvas.scale);
    assets_begin_frame(renderer->assets);
    return gl_backend_draw(renderer->gl, draw_list, viewport, canvas.height, pixel_art, error) ||
           page_context_is_lost();
}

/* The browser shows the canvas when the frame returns. */
void renderer_present(Renderer *renderer) {
    (void)renderer;
}

bool renderer_skip(Renderer *renderer, const DrawList *draw_list, bool pixel_art, Error *error) {
    assets_begin_frame(renderer->assets);
    return gl_backend_update_surfaces(renderer->gl, draw_list, pixel_art, error);
}

bool renderer_screenshot(Renderer *renderer, const char *path, const DrawList *draw_list,
                         bool pixel_art, PaintMore *more, void *context, Error *error) {
    (void)renderer, (void)draw_list, (void)pixel_art, (void)more, (void)context;
    return error_set(error, "%s: the web player cannot write screenshots", path);
}

bool renderer_check_shaders(Renderer *renderer, Error *error) {
    for (AssetId id = 1; id <= renderer->assets->count; id++) {
        const Asset *asset = assets_at(renderer->assets, id);
        if (asset->type == &shader_asset &&
            !gl_backend_check_shader(renderer->gl, asset->name, asset->data, error))
            return false;
    }
    return true;
}
