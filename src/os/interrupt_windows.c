/* Windows has no signals. A timer thread instead suspends the target thread, and calls the handler
 * while that is held still. To make the target jump or answer the question, it changes the
 * target's registers. */
#include "os/interrupt.h"

#include "os/thread.h"
#include "os/wide.h"

#include <stdatomic.h>
#include <string.h>

#define RETRY_SECONDS 0.0001
/* An executable keeps eight letters of the section's name. */
#define LIBRARY_SECTION "interrup"

static struct {
    InterruptSetup setup;
    Thread *timer;
    HANDLE target, stop;
    uintptr_t code_start, code_end; /* The library's machine code. */
    CONTEXT registers;              /* Of the target, as it was interrupted. */
    bool retry_wanted;
    jmp_buf handler_exit;
    jmp_buf *jump_target;
    int jump_value;
    bool answer;
    atomic_bool answered;
} state;

static void find_library_code(void) {
    const char *base = (const char *)GetModuleHandleW(NULL);
    const IMAGE_NT_HEADERS *headers =
        (const IMAGE_NT_HEADERS *)(base + ((const IMAGE_DOS_HEADER *)base)->e_lfanew);
    const IMAGE_SECTION_HEADER *section = IMAGE_FIRST_SECTION(headers);
    for (int i = 0; i < headers->FileHeader.NumberOfSections; i++, section++) {
        if (memcmp(section->Name, LIBRARY_SECTION, IMAGE_SIZEOF_SHORT_NAME) != 0) continue;
        state.code_start = (uintptr_t)base + section->VirtualAddress;
        state.code_end = state.code_start + section->Misc.VirtualSize;
    }
}

/* SuspendThread only asks. It is reading the registers that waits until the thread has stopped. */
static bool hold_target(CONTEXT *registers) {
    registers->ContextFlags = CONTEXT_FULL;
    return SuspendThread(state.target) != (DWORD)-1 && GetThreadContext(state.target, registers);
}

/* Makes the held target call a function that never returns. The stack is left as a call leaves it:
 * aligned, with room for four arguments and the return address. */
static bool divert_target(void (*function)(void)) {
    CONTEXT diverted = state.registers;
    diverted.Rip = (DWORD64)function;
    diverted.Rsp = (diverted.Rsp & ~(DWORD64)15) - 5 * sizeof(DWORD64);
    return SetThreadContext(state.target, &diverted);
}

static void interrupt_target(bool is_retry) {
    if (hold_target(&state.registers)) {
        if (setjmp(state.handler_exit) == 0) {
            uintptr_t at = state.registers.Rip;
            state.setup.handler(
                (Interruption){is_retry, at >= state.code_start && at < state.code_end});
        }
    }
    ResumeThread(state.target);
}

static void run_timer(void *context) {
    (void)context;
    double period = state.setup.period, due = wide_thread_time(state.target) + period;
    for (;;) {
        /* Processor time passes no faster than real time, so nothing can be due sooner. */
        double left = due - wide_thread_time(state.target);
        bool is_retry = left > 0 && state.retry_wanted;
        DWORD milliseconds = left > 0 && !is_retry ? (DWORD)(left * 1000) + 1 : 0;
        if (WaitForSingleObject(state.stop, milliseconds) != WAIT_TIMEOUT) return;
        if (milliseconds) continue;
        if (is_retry) {
            wide_sleep(RETRY_SECONDS, false);
        } else {
            due += left > -period ? period : period - left; /* Beats that were missed are lost. */
        }
        state.retry_wanted = false;
        interrupt_target(is_retry);
    }
}

bool interrupt_start(InterruptSetup setup) {
    state.setup = setup;
    state.retry_wanted = false;
    find_library_code();
    state.target = OpenThread(THREAD_ALL_ACCESS, FALSE, GetCurrentThreadId());
    state.stop = CreateEventW(NULL, TRUE, FALSE, NULL);
    state.timer = state.target && state.stop ? thread_start(run_timer, NULL) : NULL;
    if (!state.timer) interrupt_stop();
    return state.timer;
}

void interrupt_stop(void) {
    if (state.timer) SetEvent(state.stop);
    thread_join(state.timer);
    if (state.stop) CloseHandle(state.stop);
    if (state.target) CloseHandle(state.target);
    state.timer = NULL;
    state.stop = state.target = NULL;
}

void interrupt_retry_soon(void) {
    state.retry_wanted = true;
}

static void answer_and_wait(void) {
    state.answer = state.setup.question();
    state.answered = true;
    for (;;) thread_spin_hint();
}

/* The target answers for itself, since only the thread that made a window gets its messages. */
bool interrupt_ask_helper(void) {
    state.answered = false;
    if (!state.setup.question || !divert_target(answer_and_wait)) return false;
    ResumeThread(state.target);
    while (!state.answered) wide_sleep(RETRY_SECONDS, false);
    CONTEXT waiting;
    hold_target(&waiting);
    SetThreadContext(state.target, &state.registers);
    return state.answer;
}

/* The stack cannot be unwound from here, so setjmp must be the kind that does not ask for that.
 * players/windows/toolchain.cmake sees to it. */
static void jump(void) {
    longjmp(*state.jump_target, state.jump_value);
}

void interrupt_jump(jmp_buf target, int value) {
    state.jump_target = (jmp_buf *)target;
    state.jump_value = value;
    divert_target(jump);
    longjmp(state.handler_exit, 1);
}
