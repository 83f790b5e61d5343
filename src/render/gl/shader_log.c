/* Each maker words its log differently:
 *
 *     0:12(5): error: `colr' undeclared                 Mesa
 *     0(12) : error C1008: undefined variable "colr"    NVIDIA
 *     ERROR: 0:12: 'colr' : undeclared identifier       AMD, Intel, Apple and browsers */
#include "render/gl/shader_log.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

/* Names that LÖVE's shaders have and GLSL lacks. */
static const char *const HABITS[][2] = {
    {"Texel", "texture"}, {"texture2D", "texture"}, {"number", "float"}, {"Image", "sampler2D"}};

/* Copies the first line that is not a warning. */
static void first_error(const char *log, char *line, size_t size) {
    do {
        size_t length = strcspn(log, "\n");
        snprintf(line, size, "%.*s", (int)length, log);
        log += length + (log[length] == '\n');
    } while (*log && !strstr(line, "error") && !strstr(line, "ERROR"));
}

/* Steps past the place at the start of a line of the log. Returns its line number, or 0. */
static long take_place(const char **cursor) {
    const char *at = *cursor + (strncmp(*cursor, "ERROR: ", 7) == 0 ? 7 : 0);
    size_t source = strspn(at, DIGITS);
    long line = 0;
    if (source && (at[source] == ':' || at[source] == '(')) {
        line = strtol(at + source + 1, NULL, 10);
        at += strspn(at, DIGITS ":() ");
    }
    if (strncmp(at, "error", 5) == 0 && strstr(at, ": ")) at = strstr(at, ": ") + 2;
    *cursor = at;
    return line;
}

/* What the author may have meant by the first name that `cause` quotes; or NULL. */
static const char *meant(const char *cause, const Shader *shader) {
    const char *quote = strpbrk(cause, "`'\"");
    char name[UNIFORM_NAME_SIZE];
    if (!quote) return NULL;
    snprintf(name, sizeof name, "%.*s", (int)strcspn(quote + 1, "'\""), quote + 1);
    for (size_t i = 0; i < sizeof HABITS / sizeof *HABITS; i++) {
        if (strcmp(name, HABITS[i][0]) == 0) return HABITS[i][1];
    }
    if (!strstr(cause, "undeclared") && !strstr(cause, "undefined")) return NULL;
    Suggestion suggestion = {.wrong = name};
    for (int i = 0; i < shader->uniform_count; i++)
        suggestion_offer(&suggestion, shader->uniforms[i].name);
    return suggestion.best && strcmp(suggestion.best, name) != 0 ? suggestion.best : NULL;
}

void shader_log_explain(const char *log, const char *file, const Shader *shader, Error *error) {
    char text[512], place[32] = "";
    first_error(log, text, sizeof text);
    const char *cause = text;
    long line = take_place(&cause);
    /* A mistake in the last declaration may only be noticed in the code that is added after it. */
    if (line)
        snprintf(place, sizeof place, ":%ld",
                 line < shader->line_count ? line : shader->line_count);
    const char *better = meant(cause, shader);
    if (better) {
        error_set(error, "%s%s: %s (did you mean '%s'?)", file, place, cause, better);
    } else {
        error_set(error, "%s%s: %s", file, place, *cause ? cause : "it does not compile");
    }
}
