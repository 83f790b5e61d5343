#include "render/gl/api.h"

#include <string.h>

/* A desktop driver's own dialect allows more than GLSL ES, such as `float x = 1;`. Compiling as ES
 * wherever that can be done shows authors the mistakes that would stop their game on the web. */
static bool understands_glsl_es(const Gl *gl) {
    if (strstr((const char *)gl->GetString(GL_VERSION), "OpenGL ES")) return true;
    GLint count = 0;
    gl->GetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        if (!strcmp((const char *)gl->GetStringi(GL_EXTENSIONS, i), "GL_ARB_ES3_compatibility"))
            return true;
    }
    return false;
}

bool gl_load(Gl *gl, GlLookup *lookup, void *context, Error *error) {
    const char *missing = NULL;
#define LOAD(name, NAME)                                                                           \
    gl->name = (PFNGL##NAME##PROC)lookup(context, "gl" #name);                                     \
    if (!gl->name) missing = "gl" #name;
    GL_FUNCTIONS(LOAD)
#undef LOAD
    if (missing) return error_set(error, "the driver has no %s", missing);
    gl->glsl_version = understands_glsl_es(gl) ? "#version 300 es\n" : "#version 330 core\n";
    const char *name = (const char *)gl->GetString(GL_RENDERER);
    gl->emulated =
        strstr(name, "llvmpipe") || strstr(name, "softpipe") || strstr(name, "SwiftShader");
    gl->GetIntegerv(GL_MAX_TEXTURE_SIZE, &gl->largest_texture);
    return true;
}
