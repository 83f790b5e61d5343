#include "os/process.h"

#include <fcntl.h>
#include <unistd.h>

/* This link stays readable even if the executable has been moved or replaced since it started. */
const char *process_executable(void) {
    return "/proc/self/exe";
}

int process_id(void) {
    return (int)getpid();
}

void process_call_silently(void (*action)(void *context), void *context) {
    int errors = dup(STDERR_FILENO), nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (errors >= 0 && nowhere >= 0) dup2(nowhere, STDERR_FILENO);
    action(context);
    if (errors >= 0) {
        dup2(errors, STDERR_FILENO);
        close(errors);
    }
    if (nowhere >= 0) close(nowhere);
}
