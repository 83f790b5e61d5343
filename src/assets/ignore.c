#include "assets/ignore.h"

#include "core/list.h"

#include <stdio.h>
#include <string.h>

/* Reads one character of a pattern, which a backslash may precede. */
static uint32_t next_literal(const char **pattern, const char *end) {
    if (**pattern == '\\' && *pattern + 1 < end) ++*pattern;
    return utf8_next(pattern, end);
}

/* `*pattern` is just past the "[", and is moved past the "]". */
static bool class_matches(const char **pattern, const char *end, uint32_t code) {
    const char *at = *pattern;
    bool negated = at < end && (*at == '!' || *at == '^'), found = false;
    at += negated;
    for (const char *first = at; at < end && (*at != ']' || at == first);) {
        uint32_t low = next_literal(&at, end), high = low;
        if (end - at >= 2 && at[0] == '-' && at[1] != ']') {
            at++;
            high = next_literal(&at, end);
        }
        found |= code >= low && code <= high;
    }
    if (at == end) return false;
    *pattern = at + 1;
    return found != negated;
}

/* Matches the item at `*pattern`, which is not a star, and moves past it. */
static bool item_matches(const char **pattern, const char *end, uint32_t code) {
    char first = **pattern;
    if (first != '?' && first != '[') return next_literal(pattern, end) == code;
    ++*pattern;
    return first == '?' || class_matches(pattern, end, code);
}

/* Matches the first part of a pattern against the first part of a path. After a mismatch only the
 * latest star needs to take more, so the time is at most the product of the two lengths. */
static bool part_matches(const char *pattern, const char *name) {
    const char *pattern_end = pattern + strcspn(pattern, "/"), *end = name + strcspn(name, "/");
    const char *after_star = NULL, *retry = NULL;
    while (name < end) {
        if (pattern < pattern_end && *pattern == '*') {
            after_star = ++pattern;
            retry = name;
        } else if (pattern == pattern_end ||
                   !item_matches(&pattern, pattern_end, utf8_next(&name, end))) {
            if (!after_star) return false;
            utf8_next(&retry, end);
            pattern = after_star;
            name = retry;
        }
    }
    return pattern + strspn(pattern, "*") == pattern_end;
}

/* NULL after the last part. */
static const char *next_part(const char *path) {
    const char *slash = strchr(path, '/');
    return slash ? slash + 1 : NULL;
}

/* The method of part_matches again, with whole parts for characters and `**` for the star. */
bool glob_matches(const char *pattern, const char *path) {
    const char *after_stars = NULL, *retry = NULL;
    while (path) {
        if (pattern && strcmp(pattern, "**") == 0) return true;
        if (pattern && strncmp(pattern, "**/", 3) == 0) {
            pattern = after_stars = next_part(pattern);
            retry = path;
        } else if (pattern && part_matches(pattern, path)) {
            pattern = next_part(pattern);
            path = next_part(path);
        } else if (after_stars) {
            pattern = after_stars;
            path = retry = next_part(retry);
        } else {
            return false;
        }
    }
    return !pattern;
}

static void free_rule(IgnoreRule *rule) {
    free(rule->pattern);
    free(rule->base);
    free(rule->origin);
}

static bool add_line(IgnoreList *list, const char *line, const char *end, const char *base,
                     const char *origin) {
    while (end > line && end[-1] == ' ' && !(end - line >= 2 && end[-2] == '\\')) end--;
    if (line == end || *line == '#') return true;
    IgnoreRule rule = {.negated = *line == '!'};
    line += rule.negated;
    rule.folders_only = end > line && end[-1] == '/';
    end -= rule.folders_only;
    if (line >= end) return true;
    rule.anchored = memchr(line, '/', (size_t)(end - line));
    line += *line == '/';
    IgnoreRule *rules = list_grown(list->rules, list->count, sizeof *rules);
    if (!rules) return false;
    list->rules = rules;
    rule.pattern = bytes_copy(line, (size_t)(end - line)).data;
    rule.base = strdup(base);
    rule.origin = strdup(origin);
    bool whole = rule.pattern && rule.base && rule.origin;
    if (whole) rules[list->count++] = rule;
    if (!whole) free_rule(&rule);
    return whole;
}

bool ignore_add(IgnoreList *list, const Bytes *text, const char *base, const char *file) {
    const char *next = text->data, *end = next + text->size;
    for (int number = 1; next < end; number++) {
        char origin[512];
        snprintf(origin, sizeof origin, "%s:%d", file, number);
        const char *line = next;
        if (!add_line(list, line, text_take_line(&next, end), base, origin)) return false;
    }
    return true;
}

const IgnoreRule *ignore_match(const IgnoreList *list, const char *path, bool is_folder) {
    const char *slash = strrchr(path, '/'), *last_part = slash ? slash + 1 : path;
    for (size_t i = list->count; i-- > 0;) {
        const IgnoreRule *rule = &list->rules[i];
        size_t skipped = strlen(rule->base);
        if ((rule->folders_only && !is_folder) || strncmp(path, rule->base, skipped) != 0) continue;
        if (glob_matches(rule->pattern, rule->anchored ? path + skipped : last_part)) return rule;
    }
    return NULL;
}

void ignore_free(IgnoreList *list) {
    for (size_t i = 0; i < list->count; i++) free_rule(&list->rules[i]);
    free(list->rules);
    *list = (IgnoreList){0};
}
