/* A game's shader file, as an asset: its GLSL, and the uniforms that it declares.
 *
 * The uniforms are found by reading the text, and not by asking OpenGL. So the fields that a shader
 * has in Lua are the same on every machine, with any renderer or none. Only a renderer can tell
 * whether the rest compiles. */
#pragma once

#include "assets/assets.h"

#define SHADER_LARGEST_FILE 1000000
#define SHADER_MOST_UNIFORMS 64
#define SHADER_MOST_WORDS 800 /* OpenGL ES promises 896 numbers, and the renderer needs a few. */
#define SHADER_MOST_IMAGES 8
#define UNIFORM_NAME_SIZE 64

typedef enum UniformKind {
    UNIFORM_FLOAT,
    UNIFORM_INT,
    UNIFORM_UINT,
    UNIFORM_BOOL,
    UNIFORM_MATRIX,
    UNIFORM_IMAGE /* Its two words are a TextureRef. */
} UniformKind;

typedef struct UniformType {
    const char *name; /* As in GLSL. */
    UniformKind kind;
    int words; /* The 32-bit numbers in one value. */
} UniformType;

typedef struct Uniform {
    char name[UNIFORM_NAME_SIZE];
    const UniformType *type;
    int count; /* Of values. */
    bool is_array;
    int first_word; /* Where its values start among those of the whole shader. */
} Uniform;

typedef struct Shader Shader;

/* Decides whether an edited shader may replace the asset's present one. */
typedef bool ShaderVet(void *context, const Asset *asset, const Shader *edited, Error *error);

struct Shader {
    /* The file, with its comments and any #version blanked out. Lines keep their numbers. */
    Bytes code;
    int line_count;
    Uniform uniforms[SHADER_MOST_UNIFORMS];
    int uniform_count, word_count;

    /* A renderer sets these, so that an edit which does not compile fails to decode, and the last
     * good version stays. Each version passes them on to the next. */
    ShaderVet *vet;
    void *vet_context;
};

/* Its data is a Shader. Errors start with the file's name and line. */
extern const AssetType shader_asset;

static inline const Shader *shader_of(const Assets *assets, AssetId id) {
    return assets_at(assets, id)->data;
}
