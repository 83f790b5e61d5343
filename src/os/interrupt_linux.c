#include "os/interrupt.h"

#include "os/thread.h"

#include <errno.h>
#include <link.h>
#include <signal.h>
#include <stdint.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#define SIGNAL SIGVTALRM
#define RETRY_NANOSECONDS 100000

#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid /* glibc lacks the name that the manual gives. */
#endif

/* The linker defines these if some input has a section named "interruptible". */
// NOLINTBEGIN(bugprone-reserved-identifier)
extern const char __start_interruptible[] __attribute__((weak));
extern const char __stop_interruptible[] __attribute__((weak));
// NOLINTEND(bugprone-reserved-identifier)

enum { TIMER_PERIODIC, TIMER_RETRY, TIMER_COUNT };
enum { END_HANDLER, END_HELPER };

static struct {
    InterruptSetup setup;
    timer_t timers[TIMER_COUNT];
    int timer_count;
    uintptr_t code_start, code_end; /* The library's machine code. */
    Thread *helper;
    int channel[2]; /* A pair of sockets between the handler and the helper, if there is one. */
} state;

static uintptr_t interrupted_instruction(const ucontext_t *context) {
#if defined(__x86_64__)
    return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
#elif defined(__i386__)
    return (uintptr_t)context->uc_mcontext.gregs[REG_EIP];
#elif defined(__aarch64__)
    return (uintptr_t)context->uc_mcontext.pc;
#elif defined(__arm__)
    return (uintptr_t)context->uc_mcontext.arm_pc;
#else
    (void)context;
    return 0;
#endif
}

static void on_signal(int number, siginfo_t *info, void *context) {
    (void)number;
    int saved_errno = errno;
    uintptr_t at = interrupted_instruction(context);
    state.setup.handler(
        (Interruption){.is_retry = info->si_value.sival_int == TIMER_RETRY,
                       .in_library = at >= state.code_start && at < state.code_end});
    errno = saved_errno;
}

static bool module_holds(const struct dl_phdr_info *module, const void *address) {
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        uintptr_t offset = (uintptr_t)address - (module->dlpi_addr + segment->p_vaddr);
        if (segment->p_type == PT_LOAD && offset < segment->p_memsz) return true;
    }
    return false;
}

/* Called for the executable and each shared library, until it returns true. */
static int find_library_code(struct dl_phdr_info *module, size_t size, void *context) {
    (void)size;
    (void)context;
    if (!module_holds(module, state.setup.library)) return false;
    if (module_holds(module, &state)) {
        state.code_start = (uintptr_t)__start_interruptible;
        state.code_end = (uintptr_t)__stop_interruptible;
        return true;
    }
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X)) continue;
        state.code_start = module->dlpi_addr + segment->p_vaddr;
        state.code_end = state.code_start + segment->p_memsz;
    }
    return true;
}

/* False once the other end is closed. */
static bool receive(int end, bool *value) {
    ssize_t count;
    do {
        count = read(state.channel[end], value, sizeof *value);
    } while (count < 0 && errno == EINTR);
    return count > 0;
}

static bool transmit(int end, bool value) {
    return send(state.channel[end], &value, sizeof value, MSG_NOSIGNAL) > 0;
}

static void answer_questions(void *context) {
    (void)context;
    bool asked;
    while (receive(END_HELPER, &asked)) transmit(END_HELPER, state.setup.question());
}

static bool start_helper(void) {
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, state.channel) != 0) return false;
    state.helper = thread_start(answer_questions, NULL);
    if (state.helper) return true;
    close(state.channel[END_HANDLER]);
    close(state.channel[END_HELPER]);
    return false;
}

static void stop_helper(void) {
    if (!state.helper) return;
    close(state.channel[END_HANDLER]);
    thread_join(state.helper);
    close(state.channel[END_HELPER]);
    state.helper = NULL;
}

static bool add_timer(clockid_t clock) {
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = SIGNAL,
                             .sigev_value.sival_int = state.timer_count};
    event.sigev_notify_thread_id = (pid_t)syscall(SYS_gettid);
    if (timer_create(clock, &event, &state.timers[state.timer_count]) != 0) return false;
    state.timer_count++;
    return true;
}

static void unblock_signal(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGNAL);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
}

bool interrupt_start(InterruptSetup setup) {
    state.setup = setup;
    state.code_start = state.code_end = 0;
    dl_iterate_phdr(find_library_code, NULL);
    /* The signal is blocked while its handler runs. If handlers could nest, the inner one might
     * find the outer one inside the library, when the code under both is not. */
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
    time_t seconds = (time_t)setup.period;
    struct timespec period = {seconds, (long)((setup.period - (double)seconds) * 1e9)};
    /* Timers of processor time fire only at the kernel's tick, which is too seldom for retries. */
    bool started = sigaction(SIGNAL, &action, NULL) == 0 && add_timer(CLOCK_THREAD_CPUTIME_ID) &&
                   add_timer(CLOCK_MONOTONIC) && (!setup.question || start_helper()) &&
                   timer_settime(state.timers[TIMER_PERIODIC], 0,
                                 &(struct itimerspec){period, period}, NULL) == 0;
    if (started) {
        unblock_signal(); /* The parent process may have left it blocked. */
    } else {
        interrupt_stop();
    }
    return started;
}

void interrupt_stop(void) {
    while (state.timer_count > 0) timer_delete(state.timers[--state.timer_count]);
    stop_helper();
}

void interrupt_retry_soon(void) {
    struct itimerspec once = {.it_value.tv_nsec = RETRY_NANOSECONDS};
    timer_settime(state.timers[TIMER_RETRY], 0, &once, NULL);
}

bool interrupt_ask_helper(void) {
    bool answer = false;
    return state.helper && transmit(END_HANDLER, true) && receive(END_HANDLER, &answer) && answer;
}

void interrupt_jump(jmp_buf target, int value) {
    unblock_signal(); /* Returning from the handler would have done this. */
    longjmp(target, value);
}
