/* A page is alone in its world: it has no executable file, and no other process to hear from. */
#include "os/process.h"

#define OWN_ID 1

const char *process_executable(void) {
    return "";
}

int process_id(void) {
    return OWN_ID;
}

bool process_is_running(int id) {
    return id == OWN_ID;
}

void process_listen_for_requests(void) {
}

bool process_take_request(void) {
    return false;
}

/* The libraries that complain are not in the web player. */
void process_call_silently(void (*action)(void *context), void *context) {
    action(context);
}
