#include "os/wide.h"

#include <errno.h>
#include <string.h>
#include <wchar.h>

#define LONG_PREFIX L"\\\\?\\"
#define LONG_UNC_PREFIX L"\\\\?\\UNC\\"
#define DEVICE_PREFIX L"\\\\.\\"

#define HIGH_RESOLUTION 2 /* CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, which mingw-w64 10 lacks. */

static bool starts_with(const wchar_t *text, const wchar_t *prefix) {
    return wcsncmp(text, prefix, wcslen(prefix)) == 0;
}

static bool fail_with(int cause) {
    errno = cause;
    return false;
}

bool wide_from_path(const char *path, WidePath *wide) {
    wchar_t given[PATH_SIZE], full[PATH_SIZE];
    if (!path[0]) return fail_with(ENOENT);
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, PATH_SIZE))
        return wide_fail();
    /* Windows takes a path with the long prefix literally, so it must be tidied first. */
    DWORD length = GetFullPathNameW(given, PATH_SIZE, full, NULL);
    if (length == 0) return wide_fail();
    if (length >= PATH_SIZE) return fail_with(ENAMETOOLONG);
    wide->is_device = starts_with(full, DEVICE_PREFIX);
    bool has_prefix = wide->is_device || starts_with(full, LONG_PREFIX);
    bool is_unc = !has_prefix && starts_with(full, L"\\\\");
    wcscpy(wide->text, has_prefix ? L"" : is_unc ? LONG_UNC_PREFIX : LONG_PREFIX);
    wcscat(wide->text, is_unc ? full + 2 : full);
    /* "12:30.png" would name a hidden stream of the file "12". */
    const wchar_t *below_drive = wcschr(wide->text + wcslen(LONG_PREFIX), L'\\');
    return !below_drive || !wcspbrk(below_drive, L"<>:\"|?*") || fail_with(EILSEQ);
}

bool wide_to_path(const wchar_t *wide, char path[static PATH_SIZE]) {
    int used = 0;
    if (starts_with(wide, LONG_UNC_PREFIX)) {
        wide += wcslen(LONG_UNC_PREFIX);
        used = sprintf(path, "//");
    } else if (starts_with(wide, LONG_PREFIX)) {
        wide += wcslen(LONG_PREFIX);
    }
    if (!WideCharToMultiByte(CP_UTF8, 0, wide, -1, path + used, PATH_SIZE - used, NULL, NULL))
        return wide_fail();
    for (char *at = path; (at = strchr(at, '\\'));) *at = '/';
    return true;
}

bool wide_fail(void) {
    static const struct {
        DWORD code;
        int cause;
    } causes[] = {{ERROR_FILE_NOT_FOUND, ENOENT},
                  {ERROR_PATH_NOT_FOUND, ENOENT},
                  {ERROR_INVALID_DRIVE, ENOENT},
                  {ERROR_NOT_READY, ENOENT},
                  {ERROR_BAD_NETPATH, ENOENT},
                  {ERROR_BAD_NET_NAME, ENOENT},
                  {ERROR_BAD_PATHNAME, ENOENT},
                  {ERROR_DELETE_PENDING, ENOENT},
                  {ERROR_DIRECTORY, ENOTDIR},
                  {ERROR_INVALID_NAME, EILSEQ},
                  {ERROR_NO_UNICODE_TRANSLATION, EILSEQ},
                  {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
                  {ERROR_INSUFFICIENT_BUFFER, ENAMETOOLONG},
                  {ERROR_FILE_EXISTS, EEXIST},
                  {ERROR_ALREADY_EXISTS, EEXIST},
                  {ERROR_ACCESS_DENIED, EACCES},
                  {ERROR_WRITE_PROTECT, EROFS},
                  {ERROR_SHARING_VIOLATION, EBUSY},
                  {ERROR_LOCK_VIOLATION, EBUSY},
                  {ERROR_USER_MAPPED_FILE, EBUSY},
                  {ERROR_DISK_FULL, ENOSPC},
                  {ERROR_HANDLE_DISK_FULL, ENOSPC},
                  {ERROR_NOT_SAME_DEVICE, EXDEV},
                  {ERROR_TOO_MANY_OPEN_FILES, EMFILE},
                  {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
                  {ERROR_OUTOFMEMORY, ENOMEM}};
    DWORD code = GetLastError();
    for (size_t i = 0; i < sizeof causes / sizeof *causes; i++) {
        if (causes[i].code == code) return fail_with(causes[i].cause);
    }
    return fail_with(EIO);
}

/* The linker sends every call of strerror here. The C library's words for these two causes are
 * "Resource device" and "Illegal byte sequence". */
// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
char *__real_strerror(int cause);
char *__wrap_strerror(int cause);
// NOLINTEND(bugprone-reserved-identifier)

char *__wrap_strerror(int cause) {
    if (cause == EBUSY) return "It is in use by another program";
    if (cause == EILSEQ) return "Windows does not allow such a name";
    return __real_strerror(cause);
}

HANDLE wide_open(const WidePath *path, DWORD access, DWORD share, DWORD flags) {
    HANDLE file = CreateFileW(path->text, access, share, NULL, OPEN_EXISTING,
                              flags | FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file != INVALID_HANDLE_VALUE) return file;
    wide_fail();
    return NULL;
}

void wide_sleep(double seconds, bool alertable) {
    if (seconds <= 0) return;
    /* Windows has had such timers since 2018. */
    HANDLE timer = CreateWaitableTimerExW(NULL, NULL, HIGH_RESOLUTION, TIMER_ALL_ACCESS);
    LARGE_INTEGER from_now = {.QuadPart = -1 - (LONGLONG)(seconds * 1e7)};
    if (timer && SetWaitableTimer(timer, &from_now, 0, NULL, NULL, FALSE)) {
        WaitForSingleObjectEx(timer, INFINITE, alertable);
    } else {
        SleepEx((DWORD)(seconds * 1000) + 1, alertable);
    }
    if (timer) CloseHandle(timer);
}
