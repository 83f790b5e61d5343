#include "os/process.h"

#include "os/wide.h"

const char *process_executable(void) {
    static char path[PATH_SIZE];
    wchar_t wide[PATH_SIZE];
    if (!path[0] && GetModuleFileNameW(NULL, wide, PATH_SIZE)) wide_to_path(wide, path);
    return path;
}

int process_id(void) {
    return (int)GetCurrentProcessId();
}

bool process_is_running(int id) {
    HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, (DWORD)id);
    if (!process) return GetLastError() != ERROR_INVALID_PARAMETER;
    bool has_ended = WaitForSingleObject(process, 0) == WAIT_OBJECT_0;
    CloseHandle(process);
    return !has_ended;
}

void process_listen_for_requests(void) {
}

bool process_take_request(void) {
    return false;
}

/* No library complains here. */
void process_call_silently(void (*action)(void *context), void *context) {
    action(context);
}
