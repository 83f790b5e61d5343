/* The running process: its executable, its identity and its standard error. */
#pragma once

/* A path at which the running executable can be read. It may be a link. The string is static. */
const char *process_executable(void);

/* A number that no other running process has, for naming temporary files. */
int process_id(void);

/* Calls `action(context)`, and throws away whatever any thread writes to standard error meanwhile.
 * It is for libraries that print complaints which mean nothing to the user. */
void process_call_silently(void (*action)(void *context), void *context);
