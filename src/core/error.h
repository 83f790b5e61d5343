/* How functions report failure: they return false or NULL, and write a message for the user into an
 * Error that the caller provides. An Error owns no memory. */
#pragma once

#include <stdbool.h>

/* To MinGW's GCC, "printf" would mean Microsoft's formats, which we do not use. */
#if defined __MINGW32__ && !defined __clang__
#define PRINTF_LIKE(string, first) __attribute__((format(gnu_printf, string, first)))
#else
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#endif

typedef struct Error {
    char message[1024];
} Error;

/* Fills `error`, cutting a long message short. Returns false, for `return error_set(...)`. */
bool error_set(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);
