#include "render/gl/programs.h"

#include "render/gl/glsl.h"
#include "render/gl/shader_log.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PRECISION "precision highp float;\nprecision highp int;\nprecision highp sampler2D;\n"

/* It follows the game's code, so that `effect` needs no prototype whose precisions might differ. */
static const char EFFECT_MAIN[] = "\nvoid main() { rt_finish_effect(effect(rt_tint(), rt_image, "
                                  "rt_place(), rt_pixel * rt_target.x)); }\n";

typedef struct Defines {
    char text[512];
} Defines;

static Defines defines_for(unsigned features, bool has_effect) {
    bool textured = features & FEATURE_TEXTURE;
    const struct {
        const char *name;
        bool wanted;
    } all[] = {{"MESH", features & FEATURE_MESH},
               {"PARTICLES", features & FEATURE_PARTICLES},
               {"SHADOW", features & FEATURE_SHADOW},
               {"TEXTURE", textured},
               {"MIXED", textured && features & FEATURE_PLAIN && !has_effect},
               {"CLAMP", features & FEATURE_CLAMP},
               {"ROUND", features & FEATURE_ROUND},
               {"WEDGES", features & FEATURE_WEDGES},
               {"FLASH", features & FEATURE_FLASH},
               {"HARD", features & FEATURE_HARD},
               {"MASK", features & FEATURE_MASK},
               {"GRADIENT", features & FEATURE_GRADIENT},
               {"BACKDROP", features & FEATURE_BACKDROP},
               {"EFFECT", has_effect},
               {"NEEDS_SHAPE", features & (FEATURE_EDGES | FEATURE_ROUND | FEATURE_WEDGES)},
               {"NEEDS_PIXEL", has_effect || features & (FEATURE_MASK | FEATURE_GRADIENT)}};
    Defines defines = {""};
    for (size_t i = 0, used = 0; i < sizeof all / sizeof *all; i++) {
        if (!all[i].wanted) continue;
        used += (size_t)snprintf(defines.text + used, sizeof defines.text - used, "#define RT_%s\n",
                                 all[i].name);
    }
    return defines;
}

typedef struct Log {
    char text[2048];
} Log;

static bool attach_stage(const Gl *gl, GLuint program, GLenum kind, const char *const *parts,
                         int count, Log *log) {
    GLuint stage = gl->CreateShader(kind);
    GLint compiled = 0;
    gl->ShaderSource(stage, count, parts, NULL);
    gl->CompileShader(stage);
    gl->GetShaderiv(stage, GL_COMPILE_STATUS, &compiled);
    if (!compiled) gl->GetShaderInfoLog(stage, sizeof log->text, NULL, log->text);
    gl->AttachShader(program, stage);
    gl->DeleteShader(stage); /* It lasts as long as the program. */
    return compiled;
}

/* `shader` may be NULL. 0 on failure. */
static GLuint build(const Gl *gl, unsigned features, const char *file, const Shader *shader,
                    Error *error) {
    Defines defines = defines_for(features, shader != NULL);
    bool light = features & FEATURE_LIGHT;
    const char *vertex[] = {gl->glsl_version, PRECISION, defines.text,
                            light ? GLSL_LIGHT_VERT : GLSL_QUAD_VERT};
    const char *fragment[] = {gl->glsl_version, PRECISION,
                              defines.text,     light ? GLSL_LIGHT_FRAG : GLSL_QUAD_FRAG,
                              "#line 1\n",      shader ? shader->code.data : "",
                              EFFECT_MAIN};
    Log log = {""};
    GLuint program = gl->CreateProgram();
    GLint linked = 0;
    if (attach_stage(gl, program, GL_VERTEX_SHADER, vertex, 4, &log) &&
        attach_stage(gl, program, GL_FRAGMENT_SHADER, fragment, shader ? 7 : 4, &log)) {
        gl->LinkProgram(program);
        gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
        if (linked) return program;
        gl->GetProgramInfoLog(program, sizeof log.text, NULL, log.text);
    }
    gl->DeleteProgram(program);
    if (shader) {
        shader_log_explain(log.text, file, shader, error);
    } else {
        error_set(error, "the graphics driver cannot compile the runtime's shaders: %s", log.text);
    }
    return 0;
}

bool programs_check(const Programs *programs, const char *file, const Shader *shader,
                    Error *error) {
    GLuint program = build(programs->gl, FEATURE_TEXTURE, file, shader, error);
    programs->gl->DeleteProgram(program);
    return program != 0;
}

static void find_uniforms(const Gl *gl, Program *program, const Shader *shader) {
    GLuint name = program->name;
    gl->UseProgram(name);
    gl->Uniform1i(gl->GetUniformLocation(name, "rt_image"), UNIT_IMAGE);
    gl->Uniform1i(gl->GetUniformLocation(name, "rt_mask"), UNIT_MASK);
    gl->Uniform1i(gl->GetUniformLocation(name, "rt_backdrop"), UNIT_BACKDROP);
    program->view = gl->GetUniformLocation(name, "rt_view");
    program->texel = gl->GetUniformLocation(name, "rt_texel");
    program->details = gl->GetUniformLocation(name, "rt_details");
    program->target = gl->GetUniformLocation(name, "rt_target");
    program->gradient = gl->GetUniformLocation(name, "rt_gradient");
    for (int i = 0; shader && i < shader->uniform_count; i++)
        program->uniforms[i] = gl->GetUniformLocation(name, shader->uniforms[i].name);
}

static void release(const Gl *gl, Program *program) {
    gl->DeleteProgram(program->name);
    free(program->problem);
}

void programs_free(Programs *programs) {
    for (size_t i = 0; i < programs->count; i++) release(programs->gl, &programs->all[i]);
    free(programs->all);
}

/* Drops the variants of shaders that have been edited since. */
static void drop_outdated(Programs *programs) {
    size_t kept = 0;
    for (size_t i = 0; i < programs->count; i++) {
        Program *program = &programs->all[i];
        if (program->shader &&
            program->version != assets_at(programs->assets, program->shader)->version) {
            release(programs->gl, program);
        } else {
            programs->all[kept++] = *program;
        }
    }
    programs->count = kept;
}

static Program *add(Programs *programs, unsigned features, AssetId id) {
    drop_outdated(programs);
    Program *all = realloc(programs->all, (programs->count + 1) * sizeof *all);
    if (!all) return NULL;
    programs->all = all;
    const Asset *asset = id ? assets_at(programs->assets, id) : NULL;
    const Shader *shader = asset ? asset->data : NULL;
    Error error;
    Program *program = &all[programs->count++];
    *program = (Program){build(programs->gl, features, asset ? asset->name : "", shader, &error),
                         features, id, .version = asset ? asset->version : 0};
    if (program->name) {
        find_uniforms(programs->gl, program, shader);
    } else {
        program->problem = strdup(error.message);
    }
    return program;
}

const Program *programs_find(Programs *programs, unsigned features, AssetId shader, Error *error) {
    uint32_t version = shader ? assets_at(programs->assets, shader)->version : 0;
    const Program *found = NULL;
    for (size_t i = 0; i < programs->count && !found; i++) {
        const Program *each = &programs->all[i];
        if (each->features == features && each->shader == shader && each->version == version)
            found = each;
    }
    if (!found) found = add(programs, features, shader);
    if (found && found->name) return found;
    error_set(error, "%s", found && found->problem ? found->problem : "out of memory");
    return NULL;
}
