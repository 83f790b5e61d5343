#include "os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <unistd.h>

int process_id(void) {
    return (int)getpid();
}

bool process_is_running(int id) {
    return kill(id, 0) == 0 || errno != ESRCH;
}

static atomic_bool requested;

static void on_request(int signal) {
    (void)signal;
    requested = true;
}

void process_listen_for_requests(void) {
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_request, .sa_flags = SA_RESTART}, NULL);
}

bool process_take_request(void) {
    return atomic_exchange(&requested, false);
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
