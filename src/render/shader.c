/* Reads as much of GLSL as it takes to list the uniforms, and to explain the mistakes for which a
 * compiler's message would point into the renderer's own code. */
#include "render/shader.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIGNATURE "vec4 effect(vec4 color, sampler2D image, vec2 uv, vec2 position)"

static const UniformType TYPES[] = {
    {"float", UNIFORM_FLOAT, 1},  {"vec2", UNIFORM_FLOAT, 2},     {"vec3", UNIFORM_FLOAT, 3},
    {"vec4", UNIFORM_FLOAT, 4},   {"int", UNIFORM_INT, 1},        {"ivec2", UNIFORM_INT, 2},
    {"ivec3", UNIFORM_INT, 3},    {"ivec4", UNIFORM_INT, 4},      {"uint", UNIFORM_UINT, 1},
    {"uvec2", UNIFORM_UINT, 2},   {"uvec3", UNIFORM_UINT, 3},     {"uvec4", UNIFORM_UINT, 4},
    {"bool", UNIFORM_BOOL, 1},    {"mat2", UNIFORM_MATRIX, 4},    {"mat3", UNIFORM_MATRIX, 9},
    {"mat4", UNIFORM_MATRIX, 16}, {"sampler2D", UNIFORM_IMAGE, 2}};

typedef struct Token {
    const char *start;
    int length, line; /* The length is 0 at the end of the file. */
} Token;

typedef struct Parser {
    const char *file, *at;
    int line;
    Token token;
    bool with_directives; /* Otherwise lines that start with # are skipped. */
    int image_count;
    Shader *shader;
    Error *error;
} Parser;

static bool complain(const Parser *parser, const char *format, ...) PRINTF_LIKE(2, 3);

static bool complain(const Parser *parser, const char *format, ...) {
    Error cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    return error_set(parser->error, "%s:%d: %s", parser->file, parser->token.line, cause.message);
}

static bool is_word_byte(char byte) {
    return (byte & 0x80) == 0 && (isalnum(byte) || byte == '_');
}

static void advance(Parser *parser) {
    const char *at = parser->at;
    for (; *at == ' ' || *at == '\n' || (*at == '#' && !parser->with_directives); at++) {
        if (*at == '\n') parser->line++;
        if (*at != '#') continue;
        for (; at[1] && (at[1] != '\n' || *at == '\\'); at++) parser->line += at[1] == '\n';
    }
    const char *end = at + (*at != '\0');
    while (is_word_byte(*at) && is_word_byte(*end)) end++;
    parser->token = (Token){at, (int)(end - at), parser->line};
    parser->at = end;
}

static bool same(Token a, Token b) {
    return a.length == b.length && memcmp(a.start, b.start, (size_t)a.length) == 0;
}

static bool at_word(const Parser *parser, const char *word) {
    return same(parser->token, (Token){word, (int)strlen(word), 0});
}

static bool take(Parser *parser, const char *word) {
    if (!at_word(parser, word)) return false;
    advance(parser);
    return true;
}

static void skip_qualifiers(Parser *parser) {
    while (take(parser, "lowp") || take(parser, "mediump") || take(parser, "highp") ||
           take(parser, "const") || take(parser, "in")) {
    }
}

/* The value of a token that is a whole number, or the name of one in a #define or a const. 0 if it
 * is neither. */
static long constant_value(const Parser *parser, Token token) {
    Parser search = {.at = parser->shader->code.data, .with_directives = true};
    advance(&search);
    while (!isdigit((unsigned char)*token.start) && search.token.length) {
        bool declares = at_word(&search, "define") || at_word(&search, "int");
        advance(&search);
        if (!declares || !same(search.token, token)) continue;
        advance(&search);
        take(&search, "=");
        token = search.token;
        advance(&search);
        bool alone = at_word(&search, ";") || search.token.line > token.line;
        if (!alone) return 0;
    }
    return strtol(token.start, NULL, 0);
}

/* Reads "[size]", if that comes next. */
static bool parse_array(Parser *parser, Uniform *uniform) {
    if (!take(parser, "[")) return true;
    long count = constant_value(parser, parser->token);
    advance(parser);
    if (count <= 0 || !take(parser, "]"))
        return complain(parser,
                        "a uniform array's size must be a whole number, or the name of one");
    uniform->count = (int)(count > SHADER_MOST_WORDS ? SHADER_MOST_WORDS + 1 : count);
    uniform->is_array = true;
    return true;
}

static bool add_uniform(Parser *parser, Uniform uniform) {
    Shader *shader = parser->shader;
    for (int i = 0; i < shader->uniform_count; i++) {
        /* It may be declared on both sides of an #if. */
        if (strcmp(shader->uniforms[i].name, uniform.name) == 0) return true;
    }
    if (!strcmp(uniform.name, "attach") || !strcmp(uniform.name, "detach") ||
        !strcmp(uniform.name, "uniforms") || !strncmp(uniform.name, "rt_", 3)) {
        return complain(parser, "the runtime uses the name '%s'; give the uniform another",
                        uniform.name);
    }
    if (uniform.type->kind == UNIFORM_IMAGE) parser->image_count += uniform.count;
    uniform.first_word = shader->word_count;
    shader->word_count += uniform.count * uniform.type->words;
    if (shader->uniform_count == SHADER_MOST_UNIFORMS || shader->word_count > SHADER_MOST_WORDS ||
        parser->image_count > SHADER_MOST_IMAGES) {
        return complain(parser,
                        "a shader may have %d uniforms, which hold %d numbers and %d images",
                        SHADER_MOST_UNIFORMS, SHADER_MOST_WORDS, SHADER_MOST_IMAGES);
    }
    shader->uniforms[shader->uniform_count++] = uniform;
    return true;
}

static bool parse_type(Parser *parser, Uniform *uniform) {
    char name[UNIFORM_NAME_SIZE];
    snprintf(name, sizeof name, "%.*s", parser->token.length, parser->token.start);
    Suggestion suggestion = {.wrong = name};
    for (size_t i = 0; i < sizeof TYPES / sizeof *TYPES; i++) {
        if (take(parser, TYPES[i].name)) {
            uniform->type = &TYPES[i];
            return true;
        }
        suggestion_offer(&suggestion, TYPES[i].name);
    }
    if (suggestion.best)
        return complain(parser, "unknown type '%s' (did you mean '%s'?)", name, suggestion.best);
    return complain(parser,
                    "a uniform must be a number, a bool, a vector, a square matrix, a sampler2D or "
                    "an array of one of those, not '%s'",
                    name);
}

/* Reads what follows the word "uniform". */
static bool parse_uniforms(Parser *parser) {
    Uniform common = {.count = 1};
    skip_qualifiers(parser);
    if (!parse_type(parser, &common) || !parse_array(parser, &common)) return false;
    Token name;
    do {
        Uniform uniform = common;
        name = parser->token;
        if (!is_word_byte(*name.start) || name.length >= UNIFORM_NAME_SIZE)
            return complain(parser, "a uniform needs a name, of under %d letters",
                            UNIFORM_NAME_SIZE);
        memcpy(uniform.name, name.start, (size_t)name.length);
        advance(parser);
        if (!parse_array(parser, &uniform) || !add_uniform(parser, uniform)) return false;
    } while (take(parser, ","));
    if (take(parser, ";")) return true;
    bool has_value = at_word(parser, "=");
    parser->token = name;
    if (has_value) {
        return complain(parser, "a uniform cannot have a value here; assign '%.*s' in Lua",
                        name.length, name.start);
    }
    return complain(parser, "';' is missing after '%.*s'", name.length, name.start);
}

/* Reads what follows "effect(". The parameters may have any names. */
static bool parse_parameters(Parser *parser, Token result) {
    static const char *const types[] = {"vec4", "sampler2D", "vec2", "vec2"};
    bool right = same(result, (Token){"vec4", 4, 0});
    for (int i = 0; right && i < 4; i++) {
        skip_qualifiers(parser);
        right = take(parser, types[i]);
        if (right && is_word_byte(*parser->token.start)) advance(parser);
        right = right && take(parser, i < 3 ? "," : ")");
    }
    return right || complain(parser, "it must be declared as " SIGNATURE);
}

static bool parse(Parser *parser) {
    bool has_effect = false;
    int depth = 0;
    Token last = {"", 0, 1}, opening = last;
    for (advance(parser); parser->token.length;) {
        Token token = parser->token;
        if (*token.start & 0x80)
            return complain(parser, "only comments may hold characters that are not ASCII");
        if (at_word(parser, "extern")) return complain(parser, "write 'uniform' for 'extern'");
        if (at_word(parser, "{") && depth++ == 0) opening = token;
        if (at_word(parser, "}") && depth-- == 0)
            return complain(parser, "this '}' closes nothing");
        if (depth == 0 && take(parser, "uniform")) {
            if (!parse_uniforms(parser)) return false;
        } else if (depth == 0 && take(parser, "main")) {
            if (at_word(parser, "("))
                return complain(parser, "in place of main, define " SIGNATURE);
        } else if (depth == 0 && take(parser, "effect")) {
            if (!take(parser, "(")) continue;
            if (!parse_parameters(parser, last)) return false;
            has_effect = true;
        } else {
            advance(parser);
        }
        last = token;
    }
    parser->token = opening;
    if (depth > 0) return complain(parser, "this '{' is never closed");
    parser->token.line = 1;
    return has_effect || complain(parser, "the file must define " SIGNATURE);
}

/* Leaves only line feeds and spaces between tokens, and blanks out comments and the version, which
 * the renderer sets. Some drivers refuse bytes that are not ASCII even in a comment. */
static bool simplify(Parser *parser) {
    Bytes *code = &parser->shader->code;
    enum { CODE, TO_END_OF_LINE, IN_BLOCK } state = CODE;
    char *out = code->data;
    int line = 1;
    for (const char *in = code->data; in < code->data + code->size; in++) {
        char byte = *in;
        if (byte == '\r' && in[1] == '\n') continue;
        if (byte == '\r' || byte == '\n') {
            byte = '\n';
            line++;
            if (state == TO_END_OF_LINE) state = CODE;
        } else if (state == CODE && (!strncmp(in, "//", 2) || !strncmp(in, "#version", 8))) {
            state = TO_END_OF_LINE;
        } else if (state == CODE && !strncmp(in, "/*", 2)) {
            state = IN_BLOCK;
            parser->token.line = line;
            in++;
        } else if (state == IN_BLOCK && !strncmp(in, "*/", 2)) {
            state = CODE;
            byte = ' ';
            in++;
        } else if (!strncmp(in, "\xc2\xa0", 2)) { /* The no-break space of code from a web page. */
            byte = ' ';
            in++;
        }
        bool blank = byte != '\n' && (state != CODE || (unsigned char)byte < ' ');
        *out++ = (char)(blank ? ' ' : byte);
    }
    *out = '\0';
    code->size = (size_t)(out - code->data);
    parser->shader->line_count = line - (code->size && out[-1] == '\n');
    return state != IN_BLOCK || complain(parser, "this comment is never closed");
}

static bool may_replace(const Asset *asset, Shader *shader, Error *error) {
    const Shader *old = asset->data;
    if (!old || !old->vet) return true;
    shader->vet = old->vet;
    shader->vet_context = old->vet_context;
    return old->vet(old->vet_context, asset, shader, error);
}

static void destroy(void *data) {
    bytes_free(&((Shader *)data)->code);
    free(data);
}

static void *decode(Assets *assets, Asset *asset, Error *error) {
    Shader *shader = calloc(1, sizeof *shader);
    if (!shader) {
        error_set(error, "%s: out of memory", asset->name);
        return NULL;
    }
    Parser parser = {asset->name, .line = 1, .token.line = 1, .shader = shader, .error = error};
    Error cause = {"a shader may have at most a million bytes"};
    bool good = asset_read(assets, asset, asset->name, &shader->code, error);
    if (good && (shader->code.size > SHADER_LARGEST_FILE || !text_decode(&shader->code, &cause)))
        good = error_set(error, "%s: %s", asset->name, cause.message);
    parser.at = shader->code.data;
    if (good && simplify(&parser) && parse(&parser) && may_replace(asset, shader, error))
        return shader;
    destroy(shader);
    return NULL;
}

const AssetType shader_asset = {.decode = decode, .destroy = destroy};
