/* The OpenGL functions that the renderer calls, as a table that is filled at run time. So the
 * program links no OpenGL library, and starts on a machine that has none.
 *
 * All of them are in OpenGL 3.3, OpenGL ES 3.0 and WebGL 2 alike. */
#pragma once

#include "core/error.h"

#ifndef __EMSCRIPTEN__ /* There the table is filled with functions that are linked in. */
#define GL_GLES_PROTOTYPES 0
#endif
#include <GLES3/gl3.h>

// clang-format off
#define GL_FUNCTIONS(X) \
    X(ActiveTexture, ACTIVETEXTURE) X(AttachShader, ATTACHSHADER) X(BindBuffer, BINDBUFFER) \
    X(BindFramebuffer, BINDFRAMEBUFFER) X(BindSampler, BINDSAMPLER) X(BindTexture, BINDTEXTURE) \
    X(BindVertexArray, BINDVERTEXARRAY) X(BlendFuncSeparate, BLENDFUNCSEPARATE) \
    X(BlitFramebuffer, BLITFRAMEBUFFER) X(BufferData, BUFFERDATA) \
    X(CheckFramebufferStatus, CHECKFRAMEBUFFERSTATUS) X(Clear, CLEAR) X(ClearColor, CLEARCOLOR) \
    X(ColorMask, COLORMASK) X(CompileShader, COMPILESHADER) X(CreateProgram, CREATEPROGRAM) \
    X(CreateShader, CREATESHADER) X(DeleteBuffers, DELETEBUFFERS) \
    X(DeleteFramebuffers, DELETEFRAMEBUFFERS) X(DeleteProgram, DELETEPROGRAM) \
    X(DeleteSamplers, DELETESAMPLERS) X(DeleteShader, DELETESHADER) \
    X(DeleteTextures, DELETETEXTURES) X(DeleteVertexArrays, DELETEVERTEXARRAYS) \
    X(Disable, DISABLE) X(DrawArrays, DRAWARRAYS) X(DrawArraysInstanced, DRAWARRAYSINSTANCED) \
    X(Enable, ENABLE) X(EnableVertexAttribArray, ENABLEVERTEXATTRIBARRAY) X(Flush, FLUSH) \
    X(FramebufferTexture2D, FRAMEBUFFERTEXTURE2D) X(GenBuffers, GENBUFFERS) \
    X(GenFramebuffers, GENFRAMEBUFFERS) X(GenSamplers, GENSAMPLERS) X(GenTextures, GENTEXTURES) \
    X(GenVertexArrays, GENVERTEXARRAYS) X(GetError, GETERROR) X(GetIntegerv, GETINTEGERV) \
    X(GetProgramInfoLog, GETPROGRAMINFOLOG) X(GetProgramiv, GETPROGRAMIV) \
    X(GetShaderInfoLog, GETSHADERINFOLOG) X(GetShaderiv, GETSHADERIV) X(GetString, GETSTRING) \
    X(GetStringi, GETSTRINGI) X(GetUniformLocation, GETUNIFORMLOCATION) \
    X(LinkProgram, LINKPROGRAM) X(ReadPixels, READPIXELS) X(SamplerParameteri, SAMPLERPARAMETERI) \
    X(Scissor, SCISSOR) X(ShaderSource, SHADERSOURCE) X(TexImage2D, TEXIMAGE2D) \
    X(TexParameteri, TEXPARAMETERI) X(TexSubImage2D, TEXSUBIMAGE2D) X(Uniform1fv, UNIFORM1FV) \
    X(Uniform1i, UNIFORM1I) X(Uniform1iv, UNIFORM1IV) X(Uniform1uiv, UNIFORM1UIV) \
    X(Uniform2fv, UNIFORM2FV) X(Uniform2iv, UNIFORM2IV) X(Uniform2uiv, UNIFORM2UIV) \
    X(Uniform3fv, UNIFORM3FV) X(Uniform3iv, UNIFORM3IV) X(Uniform3uiv, UNIFORM3UIV) \
    X(Uniform4f, UNIFORM4F) X(Uniform4fv, UNIFORM4FV) X(Uniform4iv, UNIFORM4IV) \
    X(Uniform4uiv, UNIFORM4UIV) X(UniformMatrix2fv, UNIFORMMATRIX2FV) \
    X(UniformMatrix3fv, UNIFORMMATRIX3FV) X(UniformMatrix4fv, UNIFORMMATRIX4FV) \
    X(UseProgram, USEPROGRAM) X(VertexAttribDivisor, VERTEXATTRIBDIVISOR) \
    X(VertexAttribPointer, VERTEXATTRIBPOINTER) X(Viewport, VIEWPORT)
// clang-format on

/* glClear is `gl->Clear`, and so on. */
typedef struct Gl {
#define DECLARE(name, NAME) PFNGL##NAME##PROC name;
    GL_FUNCTIONS(DECLARE)
#undef DECLARE
    const char *glsl_version; /* The first line of every shader. */
    bool emulated;            /* The processor does the work of the graphics card. */
    int largest_texture;      /* In pixels, on a side. */
} Gl;

typedef void GlFunction(void);

/* Finds a function of the current context. NULL if there is none of that name. */
typedef GlFunction *GlLookup(void *context, const char *name);

/* Needs a current context. False if that lacks a function. */
bool gl_load(Gl *gl, GlLookup *lookup, void *context, Error *error);
