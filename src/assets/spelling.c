#include "assets/spelling.h"

#include "assets/normal_form.h"
#include "core/text.h"

#include <stdlib.h>
#include <string.h>

/* Returns a copy from malloc with slashes for backslashes, and composed. A name that is not UTF-8
 * keeps its other bytes. */
static char *normal_form(const char *name, bool ignore_case) {
    char *form = normal_form_of(name, ignore_case);
    if (!form) form = strdup(name);
    for (char *at = form; at && (at = strchr(at, '\\'));) *at = '/';
    return form;
}

static bool same_form(const char *a, const char *b, bool ignore_case) {
    char *first = normal_form(a, ignore_case), *second = normal_form(b, ignore_case);
    bool same = first && second && strcmp(first, second) == 0;
    free(first);
    free(second);
    return same;
}

static bool is_ascii(const char *text) {
    while (*text && (unsigned char)*text < 0x80) text++;
    return !*text;
}

bool spelling_is_alike(const char *a, const char *b) {
    /* `require` asks for missing files as a matter of course, so the usual case must be quick. */
    if (is_ascii(a) && is_ascii(b) && !strchr(a, '\\') && !strchr(b, '\\'))
        return text_equal_ignoring_case(a, b);
    return same_form(a, b, true);
}

/* One part of a path, which is being looked for in its directory. */
typedef struct Search {
    char wanted[NAME_SIZE], found[NAME_SIZE];
} Search;

/* Prefers the exact name, and otherwise the first by its bytes, whatever the directory's order. */
static void consider(void *context, const char *name) {
    Search *search = context;
    bool better = !search->found[0] || strcmp(name, search->wanted) == 0 ||
                  (strcmp(search->found, search->wanted) != 0 && strcmp(name, search->found) < 0);
    if (better && spelling_is_alike(name, search->wanted))
        snprintf(search->found, sizeof search->found, "%s", name);
}

bool spelling_find_on_disk(const char *root, const char *name, char real[static PATH_SIZE]) {
    size_t used = 0;
    real[0] = '\0';
    for (const char *part = name; *part;) {
        size_t length = strcspn(part, "/\\");
        if (length >= NAME_SIZE || used + NAME_SIZE >= PATH_SIZE) return false;
        Search search = {0};
        memcpy(search.wanted, part, length);
        part += length + (part[length] != '\0');
        if (length == 0 || strcmp(search.wanted, ".") == 0) continue;
        char parent[2 * PATH_SIZE];
        snprintf(parent, sizeof parent, "%s./%s", root, real);
        if (!directory_visit(parent, consider, &search) || !search.found[0]) return false;
        used +=
            (size_t)snprintf(real + used, PATH_SIZE - used, "%s%s", used ? "/" : "", search.found);
    }
    return used && strcmp(real, name) != 0;
}

bool spelling_explain(const char *asked, const char *real, Error *error) {
    const char *difference = "letter case matters";
    if (strchr(asked, '\\') || strchr(real, '\\')) {
        difference = "a path has '/' between its parts, not '\\'";
    } else if (same_form(asked, real, false)) {
        difference = "it looks the same, but its accents are in another Unicode form; rename it";
    }
    return error_set(error, "there is no such file, but there is '%.800s': %s", real, difference);
}
