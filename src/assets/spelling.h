/* Recognises two spellings of one file name.
 *
 * Windows and macOS overlook letter case, Windows takes a backslash for a slash, and macOS treats
 * the composed and decomposed forms of a letter such as "é" alike. A game that relied on any of
 * that would not load elsewhere. So a name must be exact, and this module finds and describes the
 * file that an inexact one meant. */
#pragma once

#include "core/error.h"
#include "os/file.h"

/* Whether two paths differ, if at all, only in those ways. */
bool spelling_is_alike(const char *a, const char *b);

/* Looks under `root`, which is empty or ends in a slash, for something that is spelt like `name`,
 * and writes its path from there. False if there is none, or if that is `name` itself. */
bool spelling_find_on_disk(const char *root, const char *name, char real[static PATH_SIZE]);

/* Writes "there is no such file, but there is 'REAL'" and how the two differ. Returns false. */
bool spelling_explain(const char *asked, const char *real, Error *error);
