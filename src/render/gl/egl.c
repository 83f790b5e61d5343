#include "render/gl/egl.h"

#define EGL_EGL_PROTOTYPES 0
#define EGL_NO_PLATFORM_SPECIFIC_TYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <SDL.h>
#include <stdlib.h>

#define LIBRARY "libEGL.so.1"

// clang-format off
#define EGL_FUNCTIONS(X) \
    X(BindAPI, BINDAPI) X(CreateContext, CREATECONTEXT) X(DestroyContext, DESTROYCONTEXT) \
    X(GetCurrentContext, GETCURRENTCONTEXT) X(GetCurrentDisplay, GETCURRENTDISPLAY) \
    X(GetCurrentSurface, GETCURRENTSURFACE) X(GetPlatformDisplayEXT, GETPLATFORMDISPLAYEXT) \
    X(Initialize, INITIALIZE) X(MakeCurrent, MAKECURRENT) X(Terminate, TERMINATE)
// clang-format on

struct Offscreen {
    PFNEGLGETPROCADDRESSPROC GetProcAddress;
#define DECLARE(name, NAME) PFNEGL##NAME##PROC name;
    EGL_FUNCTIONS(DECLARE)
#undef DECLARE
    EGLDisplay display, outer_display;
    EGLContext context, outer_context;
    EGLSurface outer_surface;
};

GlFunction *offscreen_lookup(void *context, const char *name) {
    return ((Offscreen *)context)->GetProcAddress(name);
}

/* The library is never unloaded: drivers leave threads and exit handlers behind. */
static bool load(Offscreen *egl) {
    void *library = SDL_LoadObject(LIBRARY);
    void *address = library ? SDL_LoadFunction(library, "eglGetProcAddress") : NULL;
    if (!address) return false;
    SDL_memcpy(&egl->GetProcAddress, &address, sizeof address);
    bool whole = true;
#define LOAD(name, NAME)                                                                           \
    egl->name = (PFNEGL##NAME##PROC)egl->GetProcAddress("egl" #name);                              \
    whole = whole && egl->name;
    EGL_FUNCTIONS(LOAD)
#undef LOAD
    return whole;
}

/* Takes over `display` if it can give a context. */
static bool try_display(Offscreen *egl, EGLDisplay display, bool prefer_es) {
    static const EGLint desktop[] = {EGL_CONTEXT_MAJOR_VERSION,
                                     3,
                                     EGL_CONTEXT_MINOR_VERSION,
                                     3,
                                     EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                     EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                     EGL_NONE};
    static const EGLint embedded[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    if (!display || !egl->Initialize(display, NULL, NULL)) return false;
    for (int es = prefer_es; es <= 1 && !egl->context; es++) {
        if (!egl->BindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API)) continue;
        egl->context =
            egl->CreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, es ? embedded : desktop);
    }
    if (egl->context) {
        egl->display = display;
    } else {
        egl->Terminate(display);
    }
    return egl->context != NULL;
}

/* Mesa's drivers have the "surfaceless" platform, and NVIDIA's list their devices instead. */
static bool connect(Offscreen *egl, bool prefer_es) {
    EGLDisplay display = egl->GetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    if (try_display(egl, display, prefer_es)) return true;
    PFNEGLQUERYDEVICESEXTPROC list =
        (PFNEGLQUERYDEVICESEXTPROC)egl->GetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT device;
    EGLint count = 0;
    return list && list(1, &device, &count) && count > 0 &&
           try_display(egl, egl->GetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, NULL),
                       prefer_es);
}

Offscreen *offscreen_create(bool prefer_es, Error *error) {
    Offscreen *egl = calloc(1, sizeof *egl);
    if (!egl) {
        error_set(error, "out of memory");
    } else if (!load(egl)) {
        error_set(error, "there is no working " LIBRARY);
    } else if (!connect(egl, prefer_es)) {
        error_set(error, "no driver offers it");
    } else {
        return egl;
    }
    free(egl);
    return NULL;
}

/* The display stays open, as its driver stays loaded. */
void offscreen_destroy(Offscreen *offscreen) {
    if (!offscreen) return;
    offscreen->DestroyContext(offscreen->display, offscreen->context);
    free(offscreen);
}

void offscreen_enter(Offscreen *offscreen) {
    offscreen->outer_context = offscreen->GetCurrentContext();
    offscreen->outer_surface = offscreen->GetCurrentSurface(EGL_DRAW);
    offscreen->outer_display =
        offscreen->outer_context ? offscreen->GetCurrentDisplay() : offscreen->display;
    offscreen->MakeCurrent(offscreen->display, EGL_NO_SURFACE, EGL_NO_SURFACE, offscreen->context);
}

void offscreen_leave(Offscreen *offscreen) {
    offscreen->MakeCurrent(offscreen->outer_display, offscreen->outer_surface,
                           offscreen->outer_surface, offscreen->outer_context);
}
