/* Lists of patterns in the syntax of .gitignore, as gitignore(5) describes it.
 *
 * Paths have "/" between their parts, and none at either end. A zeroed IgnoreList is empty. */
#pragma once

#include "core/text.h"

typedef struct IgnoreRule {
    char *pattern; /* Without a leading "!" or "/", or a trailing "/". */
    char *base;    /* The folder that it applies under, with a slash at its end; or empty. */
    char *origin;  /* Where it was written, such as "art/.gitignore:3". */
    bool negated, folders_only;
    bool anchored; /* It is matched against the path from `base`, not against the last part. */
} IgnoreRule;

typedef struct IgnoreList {
    IgnoreRule *rules;
    size_t count;
} IgnoreList;

/* Adds the lines of a file, which take precedence over those added before. `file` is its name for
 * messages. False if malloc fails. */
bool ignore_add(IgnoreList *list, const Bytes *text, const char *base, const char *file);

/* The last rule that matches, or NULL. The path is ignored if that rule is not negated. The folders
 * above the path are not examined, so the caller must not enter one that is ignored. */
const IgnoreRule *ignore_match(const IgnoreList *list, const char *path, bool is_folder);

void ignore_free(IgnoreList *list);

/* Whether a pattern with `*`, `?`, `[]` and `**` matches the whole of `path`. */
bool glob_matches(const char *pattern, const char *path);
