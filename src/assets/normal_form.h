/* Unicode's composed form, NFC, in which names that look the same have the same bytes. */
#pragma once

#include <stdbool.h>

/* Returns a copy from malloc, with its case folded too if `ignore_case`. NULL if malloc fails, and
 * perhaps if `text` is not UTF-8. */
char *normal_form_of(const char *text, bool ignore_case);
