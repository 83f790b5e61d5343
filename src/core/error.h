/* The message that fallible work leaves for its caller. */
#pragma once

#include <stdbool.h>

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

typedef struct Error {
    char message[1024];
} Error;

/* Fills `error`, cutting a long message short. Returns false, for `return error_set(...)`. */
bool error_set(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);
