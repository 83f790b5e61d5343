/* What each Check suite gives to the shared main. */
#pragma once

#include <check.h>

/* Adds the file's tests to `tests`. */
void add_tests(TCase *tests);
