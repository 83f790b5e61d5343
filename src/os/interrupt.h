/* A timer that interrupts one thread wherever it is. It exists for script/watchdog.c.
 *
 * The handler runs as a signal handler does. It may touch only volatile variables, and call only
 * what is safe at any instruction, such as the functions below that are marked for it. There is
 * one timer for the process. A system need not have it at all: see interrupt_start. */
#pragma once

#include <setjmp.h>
#include <stdbool.h>

typedef struct Interruption {
    bool is_retry;   /* It comes from interrupt_retry_soon, and not from the period. */
    bool in_library; /* The thread was executing the chosen library's own machine code. */
} Interruption;

typedef struct InterruptSetup {
    /* Seconds of the thread's processor time between interruptions. */
    double period;
    void (*handler)(Interruption interruption);
    /* The address of any constant of the library that `in_library` is about. If that library is
     * linked statically, its code must be in a section named "interruptible", which
     * `objcopy --rename-section .text=interruptible` arranges. Otherwise `in_library` is false. */
    const void *library;
    /* What interrupt_ask_helper calls. It may be NULL. */
    bool (*question)(void);
} InterruptSetup;

/* Starts interrupting the calling thread. False if this system cannot. */
bool interrupt_start(InterruptSetup setup);

/* Call it from the same thread. It does nothing if the timer is not running. */
void interrupt_stop(void);

/* For the handler: asks for one more interruption in a small fraction of a millisecond. */
void interrupt_retry_soon(void);

/* For the handler: has a helper thread call `question`, and waits for its answer. The question may
 * do what a handler must not, provided that the interrupted thread holds no lock. */
bool interrupt_ask_helper(void);

/* For the handler: abandons the interrupted code, as longjmp does. */
_Noreturn void interrupt_jump(jmp_buf target, int value);
