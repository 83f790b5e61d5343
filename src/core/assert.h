/* Assertions of invariants: conditions that are false only if the runtime itself has a bug.
 *
 * They are checked in the sanitizer build (RUNTIME_SANITIZE) and cost nothing in any other. So a
 * condition must have no side effects, and what a game or a file can get wrong needs a real check
 * with a message. */
#pragma once

#ifdef RUNTIME_ASSERTIONS
#define ASSERTIONS_ON 1
#else
#define ASSERTIONS_ON 0
#endif

/* Prints the condition and its place, and aborts. */
_Noreturn void assert_failed(const char *condition, const char *file, int line);

/* The condition is compiled in every build, so that it cannot go out of date unnoticed. */
#define ASSERT(condition)                                                                          \
    ((void)(ASSERTIONS_ON && !(condition) && (assert_failed(#condition, __FILE__, __LINE__), 0)))
