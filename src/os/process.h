/* The running process: its executable, its identity and its standard error. */
#pragma once

#include <stdbool.h>

/* A path at which the running executable can be read. It may be a link. The string is static. */
const char *process_executable(void);

/* A number that no other running process has, for naming temporary files. */
int process_id(void);

/* Whether some process has this id now. When in doubt it says yes. */
bool process_is_running(int id);

/* A way for another program to ask this one for something: on POSIX, SIGUSR1. After
 * process_listen_for_requests, process_take_request returns true once for each burst of requests.
 * On a system that has no such thing it always returns false. */
void process_listen_for_requests(void);
bool process_take_request(void);

/* Calls `action(context)`, and throws away whatever any thread writes to standard error meanwhile.
 * It is for libraries that print complaints which mean nothing to the user. */
void process_call_silently(void (*action)(void *context), void *context);
