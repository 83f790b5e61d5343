#include "core/assert.h"

#include <stdio.h>
#include <stdlib.h>

void assert_failed(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: a bug in the runtime: this should be true: %s\n", file, line,
            condition);
    abort();
}
