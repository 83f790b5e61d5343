/* What the files for Windows share: its header, its UTF-16 strings and its error codes. Only they
 * include this. */
#pragma once

#include "os/path_size.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* The runtime locks no file, so that an editor can always save. */
#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

/* An absolute path that starts with \\?\, which lifts the limit of 260 characters. */
typedef struct WidePath {
    wchar_t text[PATH_SIZE + 16];
    bool is_device; /* Such as NUL or a named pipe. It then starts with \\.\ instead. */
} WidePath;

/* These two set errno if they fail. The second writes "C:/a/b" or "//server/share/a". */
bool wide_from_path(const char *path, WidePath *wide);
bool wide_to_path(const wchar_t *wide, char path[static PATH_SIZE]);

/* Sets errno from GetLastError, and returns false. */
bool wide_fail(void);

/* Opens a file or a directory that exists. NULL, with errno set, on failure. */
HANDLE wide_open(const WidePath *path, DWORD access, DWORD share, DWORD flags);

/* Sleeps to within about half a millisecond, where Sleep may be 15 ms late. If `alertable`, it
 * returns early once the thread has run an I/O completion routine. */
void wide_sleep(double seconds, bool alertable);

/* A FILETIME as one number, which counts tenths of a microsecond. */
static inline uint64_t wide_time(FILETIME time) {
    return (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
}

/* The processor time that a thread has used, in seconds. It grows in steps of about 16 ms. */
static inline double wide_thread_time(HANDLE thread) {
    FILETIME created, ended, kernel = {0}, user = {0};
    GetThreadTimes(thread, &created, &ended, &kernel, &user);
    return (double)(wide_time(kernel) + wide_time(user)) * 1e-7;
}
