/* For a system that cannot interrupt a thread, such as a web page. */
#include "os/interrupt.h"

bool interrupt_start(InterruptSetup setup) {
    (void)setup;
    return false;
}

void interrupt_stop(void) {
}

void interrupt_retry_soon(void) {
}

bool interrupt_ask_helper(void) {
    return false;
}

void interrupt_jump(jmp_buf target, int value) {
    longjmp(target, value);
}
