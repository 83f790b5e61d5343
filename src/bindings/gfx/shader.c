#include "bindings/gfx/shader.h"

#include "bindings/asset.h"
#include "bindings/gfx/texture.h"
#include "bindings/host.h"
#include "render/shader.h"

#include <float.h>
#include <string.h>

#define SHADER "shader"
#define SHADER_FILE "shader file"
#define UNIFORMS "uniforms"
#define FILE_SLOT 1 /* The asset is under a number, so that it takes no name from the uniforms. */

/* In the registry: the list of the shaders that are attached, from the outermost. */
static const char ATTACHED_KEY = 0;

void check_shader(lua_State *L, int index, const char *where, const char *name) {
    bool is_shader = lua_istable(L, index) && lua_getmetatable(L, index);
    if (is_shader) {
        luaL_getmetatable(L, SHADER);
        is_shader = lua_rawequal(L, -1, -2);
        lua_pop(L, 2);
    }
    if (is_shader) return;
    fail_value(L, index, where, name,
               strcmp(name, "self") == 0 ? "the shader (call it with a colon)"
                                         : "a shader from rt.gfx.shader");
}

/* Pushes the shader's table of uniforms, and returns its asset. */
static AssetId open_shader(lua_State *L, int index, const char *where) {
    lua_rawgeti(L, index, FILE_SLOT);
    AssetId id = check_asset(L, -1, where, "shader", SHADER_FILE, "a shader from rt.gfx.shader");
    lua_pop(L, 1);
    if (!push_option(L, index, UNIFORMS) || !lua_istable(L, -1))
        fail(L, where, "'" UNIFORMS "' must be a table");
    return id;
}

/* Where the numbers of one uniform's Lua value are being read to. */
typedef struct Reader {
    lua_State *L;
    const char *where;
    const Uniform *uniform;
    uint32_t *words;
    int count;
    bool drawing; /* Images are to be made ready, and not only checked. */
} Reader;

static _Noreturn void refuse(const Reader *reader, int index) {
    lua_State *L = reader->L;
    const Uniform *uniform = reader->uniform;
    const UniformType *type = uniform->type;
    const char *one = type->kind == UNIFORM_IMAGE  ? "an image, a canvas or pixels"
                      : type->kind == UNIFORM_BOOL ? "true or false"
                      : type->words == 1           ? "a number"
                                         : lua_pushfstring(L, "a list of %d numbers", type->words);
    const char *expected =
        uniform->is_array
            ? lua_pushfstring(L, "a list of up to %d %s, each %s", uniform->count, type->name, one)
            : lua_pushfstring(L, "%s (it is a %s)", one, type->name);
    if (lua_istable(L, index)) fail(L, reader->where, "'%s' must be %s", uniform->name, expected);
    fail_value(L, index, reader->where, uniform->name, expected);
}

static void add_float(Reader *reader, double value) {
    float narrow = (float)value;
    memcpy(&reader->words[reader->count++], &narrow, sizeof narrow);
}

static void read_scalar(Reader *reader, int index) {
    lua_State *L = reader->L;
    const char *where = reader->where, *name = reader->uniform->name;
    UniformKind kind = reader->uniform->type->kind;
    if (kind == UNIFORM_IMAGE) {
        check_texture(L, index, where, name);
        TextureRef ref = reader->drawing ? use_texture(L, index, where, name) : (TextureRef){0};
        reader->words[reader->count++] = ref.id;
        reader->words[reader->count++] = ref.flags;
    } else if (lua_type(L, index) != (kind == UNIFORM_BOOL ? LUA_TBOOLEAN : LUA_TNUMBER)) {
        refuse(reader, index);
    } else if (kind == UNIFORM_BOOL) {
        reader->words[reader->count++] = (uint32_t)lua_toboolean(L, index);
    } else if (kind == UNIFORM_INT || kind == UNIFORM_UINT) {
        int low = kind == UNIFORM_INT ? -INT32_MAX : 0;
        reader->words[reader->count++] =
            (uint32_t)check_whole(L, index, where, name, low, INT32_MAX);
    } else {
        add_float(reader, check_range(L, index, where, name, -FLT_MAX, FLT_MAX));
    }
}

/* Reads an rt.vec, or any table with an x and a y. */
static bool read_point(Reader *reader, int index) {
    lua_State *L = reader->L;
    if (!push_option(L, index, "x")) return false;
    if (!push_option(L, index, "y")) refuse(reader, index);
    read_scalar(reader, lua_gettop(L) - 1);
    read_scalar(reader, lua_gettop(L));
    lua_pop(L, 2);
    return true;
}

/* Reads one value of the uniform's type. A vec3 or a vec4 may be given as a colour. */
static void read_value(Reader *reader, int index) {
    lua_State *L = reader->L;
    const UniformType *type = reader->uniform->type;
    bool takes_color = type->kind == UNIFORM_FLOAT && type->words >= 3;
    if (type->words == 1 || type->kind == UNIFORM_IMAGE) {
        read_scalar(reader, index);
    } else if (takes_color && lua_type(L, index) == LUA_TSTRING) {
        Color color = check_color(L, index, reader->where, reader->uniform->name);
        const uint8_t channels[] = {color.r, color.g, color.b, color.a};
        for (int i = 0; i < type->words; i++) add_float(reader, channels[i] / 255.0);
    } else if (!lua_istable(L, index)) {
        refuse(reader, index);
    } else if (type->words != 2 || !read_point(reader, index)) {
        lua_Unsigned length = lua_rawlen(L, index);
        bool lacks_alpha = takes_color && type->words == 4 && length == 3;
        if (length != (lua_Unsigned)type->words && !lacks_alpha) refuse(reader, index);
        for (int i = 1; i <= (int)length; i++) {
            lua_rawgeti(L, index, i);
            read_scalar(reader, lua_gettop(L));
            lua_pop(L, 1);
        }
        if (lacks_alpha) add_float(reader, 1);
    }
}

/* Reads the value on top of the stack. What an array is not given stays as it is. */
static void read_uniform(Reader reader) {
    lua_State *L = reader.L;
    int index = lua_gettop(L);
    if (!reader.uniform->is_array) {
        read_value(&reader, index);
        return;
    }
    if (!lua_istable(L, index) || lua_rawlen(L, index) > (lua_Unsigned)reader.uniform->count)
        refuse(&reader, index);
    for (int i = 1, length = (int)lua_rawlen(L, index); i <= length; i++) {
        lua_rawgeti(L, index, i);
        read_value(&reader, index + 1);
        lua_pop(L, 1);
    }
}

void shader_use(lua_State *L, int index, const char *where) {
    AssetId id = open_shader(L, lua_absindex(L, index), where);
    const Asset *asset = assets_at(host_of(L)->assets, id);
    const Shader *shader = asset->data;
    uint32_t words[SHADER_MOST_WORDS];
    memset(words, 0, (size_t)shader->word_count * sizeof *words);
    for (int i = 0; i < shader->uniform_count; i++) {
        const Uniform *uniform = &shader->uniforms[i];
        if (!push_option(L, -1, uniform->name)) continue;
        read_uniform((Reader){L, where, uniform, words + uniform->first_word, .drawing = true});
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    draw_list_shader(host_of(L)->draw_list, id, asset->version, words, (size_t)shader->word_count);
}

/* Pushes the innermost attached shader, or nil. */
static int push_attached(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &ATTACHED_KEY);
    int type = lua_rawgeti(L, -1, host_of(L)->gfx.shader_count);
    lua_remove(L, -2);
    return type;
}

void shader_restore(lua_State *L, const char *where) {
    if (push_attached(L) == LUA_TNIL) {
        draw_list_shader(host_of(L)->draw_list, 0, 0, NULL, 0);
    } else {
        shader_use(L, -1, where);
    }
    lua_pop(L, 1);
}

/* Pops a shader or nil into a place in the list of those that are attached. */
static void set_attached(lua_State *L, int place) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &ATTACHED_KEY);
    lua_insert(L, -2);
    lua_rawseti(L, -2, place);
    lua_pop(L, 1);
}

void shaders_begin_frame(lua_State *L) {
    host_of(L)->gfx.shader_count = 0;
    for (int place = 1; place <= MOST_NESTED_SHADERS; place++) {
        lua_pushnil(L);
        set_attached(L, place);
    }
}

static int l_attach(lua_State *L) {
    const char *where = "shader:attach";
    check_draw_list(L, where);
    check_shader(L, 1, where, "self");
    GfxState *gfx = &host_of(L)->gfx;
    if (gfx->shader_count == MOST_NESTED_SHADERS)
        fail(L, where, "%d shaders are attached already; is a detach missing?",
             MOST_NESTED_SHADERS);
    shader_use(L, 1, where);
    lua_settop(L, 1);
    set_attached(L, ++gfx->shader_count);
    return 0;
}

static int l_detach(lua_State *L) {
    const char *where = "shader:detach";
    check_draw_list(L, where);
    check_shader(L, 1, where, "self");
    if (push_attached(L) == LUA_TNIL) fail(L, where, "it is not attached");
    if (!lua_rawequal(L, 1, -1)) fail(L, where, "it is not the shader that was attached last");
    lua_pushnil(L);
    set_attached(L, host_of(L)->gfx.shader_count--);
    shader_restore(L, where);
    return 0;
}

/* The uniform that the key at index 2 names. Pushes the table of uniforms. */
static const Uniform *check_uniform(lua_State *L, const char *key, const char **file) {
    const Asset *asset = assets_at(host_of(L)->assets, open_shader(L, 1, SHADER));
    const Shader *shader = asset->data;
    const char *names[SHADER_MOST_UNIFORMS + 3] = {"attach", "detach"};
    *file = asset->name;
    for (int i = 0; i < shader->uniform_count; i++) {
        if (strcmp(shader->uniforms[i].name, key) == 0) return &shader->uniforms[i];
        names[2 + i] = shader->uniforms[i].name;
    }
    fail_unknown(L, 2, asset->name, "uniform", names);
}

static lua_CFunction method_of(const char *key) {
    return strcmp(key, "attach") == 0 ? l_attach : strcmp(key, "detach") == 0 ? l_detach : NULL;
}

static int l_index(lua_State *L) {
    const char *key = lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : "", *file;
    if (method_of(key)) {
        lua_pushcfunction(L, method_of(key));
        return 1;
    }
    const Uniform *uniform = check_uniform(L, key, &file);
    if (push_option(L, -1, key)) return 1;
    /* A number that has not been set reads as the 0 that the shader sees, so it can be added to. */
    if (uniform->is_array || uniform->type->words > 1) return 0;
    if (uniform->type->kind == UNIFORM_BOOL) {
        lua_pushboolean(L, false);
    } else {
        lua_pushinteger(L, 0);
    }
    return 1;
}

static int l_newindex(lua_State *L) {
    const char *key = lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : "", *file;
    if (method_of(key)) fail(L, SHADER, "'%s' can only be read", key);
    const Uniform *uniform = check_uniform(L, key, &file);
    uint32_t unused[SHADER_MOST_WORDS];
    lua_pushvalue(L, 2);
    lua_pushvalue(L, 3);
    if (!lua_isnil(L, 3)) read_uniform((Reader){L, file, uniform, unused, .drawing = false});
    lua_rawset(L, -3);
    if (host_of(L)->draw_list && push_attached(L) != LUA_TNIL && lua_rawequal(L, 1, -1))
        shader_use(L, 1, file);
    return 0;
}

static int l_shader(lua_State *L) {
    const char *where = "rt.gfx.shader";
    AssetId id = check_asset_path(L, 1, where, &shader_asset, 0);
    bool has_values = !lua_isnoneornil(L, 2);
    if (has_values && !lua_istable(L, 2)) fail_value(L, 2, where, UNIFORMS, "a table");
    lua_settop(L, 2);
    lua_createtable(L, 1, 1);
    push_asset(L, id, SHADER_FILE);
    lua_rawseti(L, 3, FILE_SLOT);
    lua_newtable(L);
    lua_setfield(L, 3, UNIFORMS);
    luaL_setmetatable(L, SHADER);
    for (lua_pushnil(L); has_values && lua_next(L, 2); lua_settop(L, 4)) {
        /* Not lua_settable: a key that the table has already would not be checked. */
        lua_pushcfunction(L, l_newindex);
        for (int i = 3; i <= 5; i++) lua_pushvalue(L, i);
        lua_call(L, 3, 0);
    }
    lua_settop(L, 3);
    return 1;
}

void open_gfx_shader(lua_State *L) {
    static const luaL_Reg metamethods[] = {{"__index", l_index}, {"__newindex", l_newindex}, {0}};
    push_drawing_metatable(L, SHADER, metamethods);
    push_drawing_metatable(L, SHADER_FILE, (const luaL_Reg[]){{0}});
    lua_pop(L, 2);
    lua_createtable(L, MOST_NESTED_SHADERS, 0);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &ATTACHED_KEY);
    lua_pushcfunction(L, l_shader);
    lua_setfield(L, -2, "shader");
}
