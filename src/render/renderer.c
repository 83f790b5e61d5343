#include "render/renderer.h"

#include "assets/cache.h"
#include "render/gl/backend.h"
#include "render/gl/egl.h"
#include "render/sdl/software.h"

#include <stdlib.h>
#include <string.h>

struct Renderer {
    RenderWindow window;
    Fonts *fonts;
    Software *software; /* For the window; or, while one is being made, for a screenshot. */
    GlBackend *gl;      /* NULL until it is needed, unless the window has a context. */
    Offscreen *offscreen;
    AssetId assets_seen;
    Error no_gl;  /* Why OpenGL could not be started. Empty if that has not been tried. */
    bool uses_gl; /* A game that has needed it keeps it, so that its look does not flicker. */
};

static bool window_has_gl(const Renderer *renderer) {
    return renderer->window.handle && !renderer->window.software;
}

static GlFunction *window_lookup(void *context, const char *name) {
    (void)context;
    void *address = SDL_GL_GetProcAddress(name);
    GlFunction *function;
    memcpy(&function, &address, sizeof function);
    return function;
}

/* "opengl", "opengles2", "software" or NULL. */
static const char *chosen_driver(void) {
    return SDL_getenv("SDL_RENDER_DRIVER");
}

static void leave_gl(const Renderer *renderer) {
    if (renderer->offscreen) offscreen_leave(renderer->offscreen);
}

/* Starts OpenGL if need be. After true, call leave_gl. */
static bool enter_gl(Renderer *renderer) {
    if (!renderer->gl && !renderer->no_gl.message[0]) {
        bool es = chosen_driver() && strncmp(chosen_driver(), "opengles", 8) == 0;
        renderer->offscreen = offscreen_create(es, &renderer->no_gl);
        if (!renderer->offscreen) return false;
        offscreen_enter(renderer->offscreen);
        renderer->gl = gl_backend_create(offscreen_lookup, renderer->offscreen, renderer->fonts,
                                         &renderer->no_gl);
        leave_gl(renderer);
    }
    if (renderer->gl && renderer->offscreen) offscreen_enter(renderer->offscreen);
    return renderer->gl != NULL;
}

static bool explain_no_gl(const Renderer *renderer, const DrawList *draw_list, Error *error) {
    return error_set(error,
                     "%s need OpenGL 3.3 or OpenGL ES 3.0, and %s. Install your graphics card's "
                     "driver, or Mesa, which needs no card; on Debian and Ubuntu: sudo apt install "
                     "libegl1 libegl-mesa0 libgl1-mesa-dri",
                     draw_list->needs_gl ? draw_list->needs_gl : "SDL_RENDER_DRIVER's choices",
                     renderer->no_gl.message);
}

/* A ShaderVet. If the old version does not compile either, there is no good one to keep. */
static bool vet_shader(void *context, const Asset *asset, const Shader *edited, Error *error) {
    Renderer *renderer = context;
    if (!enter_gl(renderer)) return true;
    Error ignored;
    bool accepted = gl_backend_check_shader(renderer->gl, asset->name, edited, error) ||
                    !gl_backend_check_shader(renderer->gl, asset->name, asset->data, &ignored);
    leave_gl(renderer);
    return accepted;
}

/* Gives `vet` to the shaders that have been loaded since the last call. */
static void set_vets(Renderer *renderer, ShaderVet *vet) {
    const Assets *assets = renderer->fonts->assets;
    while (renderer->assets_seen < assets->count) {
        const Asset *asset = assets_at(assets, ++renderer->assets_seen);
        if (asset->type != &shader_asset) continue;
        Shader *shader = asset->data;
        shader->vet = vet;
        shader->vet_context = renderer;
    }
}

Renderer *renderer_create(RenderWindow window, Fonts *fonts, Error *error) {
    Renderer *renderer = calloc(1, sizeof *renderer);
    if (!renderer) {
        error_set(error, "cannot set up drawing: out of memory");
        return NULL;
    }
    *renderer = (Renderer){window, .fonts = fonts};
    if (window_has_gl(renderer))
        renderer->gl = gl_backend_create(window_lookup, NULL, fonts, error);
    if (window.software) renderer->software = software_create(window.software, fonts, error);
    if (window.handle && !renderer->gl && !renderer->software) {
        free(renderer);
        return NULL;
    }
    renderer->uses_gl =
        !window.handle && chosen_driver() && strncmp(chosen_driver(), "opengl", 6) == 0;
    return renderer;
}

void renderer_destroy(Renderer *renderer) {
    if (!renderer) return;
    renderer->assets_seen = 0;
    set_vets(renderer, NULL);
    if (renderer->gl && enter_gl(renderer)) {
        gl_backend_destroy(renderer->gl);
        leave_gl(renderer);
    }
    offscreen_destroy(renderer->offscreen);
    software_destroy(renderer->software);
    free(renderer);
}

/* Starts a frame in `renderer->software`. */
static bool draw_in_software(Renderer *renderer, const DrawList *draw_list, Viewport viewport,
                             bool pixel_art, Error *error) {
    if (!draw_list->needs_gl && !renderer->uses_gl) {
        software_draw(renderer->software, draw_list, viewport, pixel_art);
        return true;
    }
    if (!enter_gl(renderer)) {
        software_show(renderer->software, (Bitmap){0}, viewport, pixel_art);
        return explain_no_gl(renderer, draw_list, error);
    }
    if (renderer->offscreen) renderer->uses_gl = true;
    bool good = gl_backend_draw_offscreen(renderer->gl, draw_list, viewport, pixel_art, error);
    Bitmap picture = gl_backend_read(renderer->gl);
    leave_gl(renderer);
    software_show(renderer->software, picture, viewport, pixel_art);
    return good;
}

static int window_height(const Renderer *renderer) {
    int height;
    SDL_GL_GetDrawableSize(renderer->window.handle, NULL, &height);
    return height;
}

bool renderer_draw(Renderer *renderer, const DrawList *draw_list, Viewport viewport, bool pixel_art,
                   Error *error) {
    assets_begin_frame(renderer->fonts->assets);
    set_vets(renderer, vet_shader);
    if (window_has_gl(renderer)) {
        return gl_backend_draw(renderer->gl, draw_list, viewport, window_height(renderer),
                               pixel_art, error);
    }
    bool good = draw_in_software(renderer, draw_list, viewport, pixel_art, error);
    SDL_RenderFlush(renderer->window.software); /* So that the time is counted here. */
    return good;
}

void renderer_overlay(Renderer *renderer, const DrawList *draw_list, Viewport viewport) {
    if (renderer->software) {
        software_overlay(renderer->software, draw_list, viewport);
    } else {
        gl_backend_overlay(renderer->gl, draw_list, viewport, window_height(renderer));
    }
}

void renderer_present(Renderer *renderer) {
    if (window_has_gl(renderer)) {
        SDL_GL_SwapWindow(renderer->window.handle);
    } else {
        SDL_RenderPresent(renderer->window.software);
    }
}

bool renderer_skip(Renderer *renderer, const DrawList *draw_list, bool pixel_art, Error *error) {
    if (!draw_list->paints_surfaces) return true;
    if (!enter_gl(renderer)) return explain_no_gl(renderer, draw_list, error);
    assets_begin_frame(renderer->fonts->assets);
    bool good = gl_backend_update_surfaces(renderer->gl, draw_list, pixel_art, error);
    leave_gl(renderer);
    return good;
}

static bool write_png(const char *path, SDL_Surface *picture, Error *error) {
    SDL_Surface *rgba = SDL_ConvertSurfaceFormat(picture, SDL_PIXELFORMAT_RGBA32, 0);
    bool written = rgba ? image_write_png(path, rgba->pixels, rgba->w, rgba->h, error)
                        : error_set(error, "%s: %s", path, SDL_GetError());
    SDL_FreeSurface(rgba);
    return written;
}

bool renderer_screenshot(Renderer *renderer, const char *path, const DrawList *draw_list,
                         bool pixel_art, PaintMore *more, void *context, Error *error) {
    Viewport area = {0, 0, draw_list->width, draw_list->height, 1};
    SDL_Surface *picture =
        SDL_CreateRGBSurfaceWithFormat(0, area.width, area.height, 32, SDL_PIXELFORMAT_RGB888);
    SDL_Renderer *sdl = picture ? SDL_CreateSoftwareRenderer(picture) : NULL;
    if (!sdl) error_set(error, "%s: %s", path, SDL_GetError());
    Software *for_window = renderer->software;
    renderer->software = sdl ? software_create(sdl, renderer->fonts, error) : NULL;
    bool saved = false;
    if (renderer->software) {
        assets_begin_frame(renderer->fonts->assets);
        bool painted = draw_in_software(renderer, draw_list, area, pixel_art, error);
        /* In a window, the error is already among what `more` paints. */
        if (more) more(context, renderer, area);
        SDL_RenderFlush(sdl);
        saved = (painted || more) && write_png(path, picture, error);
    }
    software_destroy(renderer->software);
    renderer->software = for_window;
    if (sdl) SDL_DestroyRenderer(sdl);
    SDL_FreeSurface(picture);
    return saved;
}

bool renderer_check_shaders(Renderer *renderer, Error *error) {
    const Assets *assets = renderer->fonts->assets;
    bool good = true;
    for (AssetId id = 1; good && id <= assets->count; id++) {
        const Asset *asset = assets_at(assets, id);
        if (asset->type != &shader_asset || !enter_gl(renderer)) continue;
        good = gl_backend_check_shader(renderer->gl, asset->name, asset->data, error);
        leave_gl(renderer);
    }
    return good;
}
