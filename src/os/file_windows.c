#include "os/file.h"

#include "os/wide.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <wchar.h>

/* Virus scanners, indexers and backup programs lock a file for a moment after it has changed. */
#define LOCKED_TRIES 25
#define LOCKED_WAIT_MILLISECONDS 10

/* Call it after a failure. If that may be due to such a lock, it waits and returns true. */
static bool may_try_again(int *tries, bool even_if_denied) {
    wide_fail();
    if (!(errno == EBUSY || (even_if_denied && errno == EACCES)) || ++*tries == LOCKED_TRIES)
        return false;
    Sleep(LOCKED_WAIT_MILLISECONDS);
    return true;
}

bool file_error_is_missing(void) {
    return errno == ENOENT || errno == EILSEQ;
}

bool file_error_is_not_a_directory(void) {
    return errno == ENOTDIR;
}

FileInfo file_info(const char *path) {
    WidePath wide;
    if (!wide_from_path(path, &wide)) return (FileInfo){.kind = FILE_NONE};
    if (wide.is_device) return (FileInfo){.kind = FILE_SPECIAL};
    /* Asking for no access works even on a locked file. */
    HANDLE file = wide_open(&wide, 0, SHARE_ALL, 0);
    BY_HANDLE_FILE_INFORMATION status;
    bool known = file && (GetFileInformationByHandle(file, &status) || wide_fail());
    if (file) CloseHandle(file);
    if (!known) return (FileInfo){.kind = FILE_NONE};
    bool is_directory = status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    return (FileInfo){.kind = is_directory ? FILE_DIRECTORY : FILE_REGULAR,
                      .size = (uint64_t)status.nFileSizeHigh << 32 | status.nFileSizeLow,
                      .modified = wide_time(status.ftLastWriteTime),
                      .volume = status.dwVolumeSerialNumber,
                      .index = (uint64_t)status.nFileIndexHigh << 32 | status.nFileIndexLow};
}

bool file_name_is_taken(const char *path) {
    WidePath wide;
    return wide_from_path(path, &wide) &&
           (wide.is_device || GetFileAttributesW(wide.text) != INVALID_FILE_ATTRIBUTES);
}

bool file_resolve_path(const char *path, char resolved[static PATH_SIZE]) {
    WidePath wide;
    if (!wide_from_path(path, &wide)) return false;
    if (wide.is_device) { /* As "aux.lua" is, in any directory. */
        errno = ENOENT;
        return false;
    }
    HANDLE file = wide_open(&wide, 0, SHARE_ALL, 0);
    if (!file) return false;
    wchar_t real[PATH_SIZE];
    DWORD length = GetFinalPathNameByHandleW(file, real, PATH_SIZE, 0);
    CloseHandle(file);
    /* The drivers of some virtual disks cannot answer. */
    return wide_to_path(length > 0 && length < PATH_SIZE ? real : wide.text, resolved);
}

static HANDLE open_file(const char *path, DWORD access, DWORD disposition) {
    WidePath wide;
    if (!wide_from_path(path, &wide)) return NULL;
    int tries = 0;
    do {
        HANDLE file = CreateFileW(wide.text, access, SHARE_ALL, NULL, disposition, 0, NULL);
        if (file != INVALID_HANDLE_VALUE) return file;
    } while (may_try_again(&tries, false));
    int cause = errno;
    errno = file_info(path).kind == FILE_DIRECTORY ? EISDIR : cause;
    return NULL;
}

static FILE *open_stream(const char *path, DWORD disposition) {
    bool reads = disposition == OPEN_EXISTING;
    HANDLE file = open_file(path, reads ? GENERIC_READ : GENERIC_WRITE, disposition);
    if (!file) return NULL;
    int descriptor = _open_osfhandle((intptr_t)file, _O_BINARY | (reads ? _O_RDONLY : _O_WRONLY));
    if (descriptor < 0) {
        CloseHandle(file);
        return NULL;
    }
    FILE *stream = _fdopen(descriptor, reads ? "rb" : "wb");
    if (!stream) _close(descriptor);
    return stream;
}

FILE *file_open_stream(const char *path, const char *mode) {
    return open_stream(path, mode[0] == 'w' ? CREATE_ALWAYS : OPEN_EXISTING);
}

FILE *file_create_stream(const char *path, bool executable) {
    (void)executable; /* Here that depends on the name alone. */
    return open_stream(path, CREATE_NEW);
}

static HANDLE handle_of(FILE *stream) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives handles as numbers
    return (HANDLE)_get_osfhandle(_fileno(stream));
}

bool file_sync(FILE *stream) {
    return fflush(stream) == 0 && (FlushFileBuffers(handle_of(stream)) || wide_fail());
}

bool file_truncate(FILE *stream, long size) {
    return fseek(stream, size, SEEK_SET) == 0 && (SetEndOfFile(handle_of(stream)) || wide_fail());
}

bool file_rename(const char *from, const char *to) {
    WidePath source, target;
    if (!wide_from_path(from, &source) || !wide_from_path(to, &target)) return false;
    int tries = 0;
    while (!MoveFileExW(source.text, target.text,
                        MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) {
        if (may_try_again(&tries, true)) continue;
        /* A running program, or any open file, cannot be replaced. The cause is given as "access
         * denied", and only an attempt to open the file tells it from a lack of permission. */
        int cause = errno;
        HANDLE file = cause == EACCES ? wide_open(&target, GENERIC_WRITE, 0, 0) : NULL;
        if (file) CloseHandle(file);
        if (errno != EBUSY) errno = cause;
        return false;
    }
    return true;
}

bool file_remove(const char *path) {
    WidePath wide;
    if (!wide_from_path(path, &wide)) return false;
    int tries = 0;
    while (!DeleteFileW(wide.text)) {
        if (!may_try_again(&tries, false)) return false;
    }
    return true;
}

bool file_map(const char *path, MappedFile *file) {
    *file = (MappedFile){0};
    HANDLE opened = open_file(path, GENERIC_READ, OPEN_EXISTING);
    if (!opened) return false;
    LARGE_INTEGER size;
    HANDLE mapping = GetFileSizeEx(opened, &size)
                         ? CreateFileMappingW(opened, NULL, PAGE_READONLY, 0, 0, NULL)
                         : NULL;
    const char *data = mapping ? MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0) : NULL;
    if (data) *file = (MappedFile){data, (size_t)size.QuadPart};
    if (!data) wide_fail();
    if (mapping) CloseHandle(mapping);
    CloseHandle(opened);
    return data;
}

void file_unmap(MappedFile *file) {
    if (file->data) UnmapViewOfFile(file->data);
    *file = (MappedFile){0};
}

DirectoryResult directory_create(const char *path) {
    WidePath wide;
    if (!wide_from_path(path, &wide)) return DIRECTORY_FAILED;
    if (wide.is_device) {
        errno = EILSEQ;
        return DIRECTORY_FAILED;
    }
    if (CreateDirectoryW(wide.text, NULL)) return DIRECTORY_CREATED;
    wide_fail();
    return errno == EEXIST ? DIRECTORY_EXISTED : DIRECTORY_FAILED;
}

/* NTFS keeps a journal of names, and file_rename waits for the disk. */
void directory_sync(const char *path) {
    (void)path;
}

bool directory_visit(const char *path, DirectoryVisitor *visit, void *context) {
    WidePath wide;
    if (!wide_from_path(path, &wide)) return false;
    wcscat(wide.text, wide.text[wcslen(wide.text) - 1] == L'\\' ? L"*" : L"\\*");
    WIN32_FIND_DATAW entry;
    HANDLE search =
        FindFirstFileExW(wide.text, FindExInfoBasic, &entry, FindExSearchNameMatch, NULL, 0);
    /* The top of an empty drive has not even "." in it. */
    if (search == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_FILE_NOT_FOUND || wide_fail();
    do {
        char name[PATH_SIZE];
        bool is_dots = wcscmp(entry.cFileName, L".") == 0 || wcscmp(entry.cFileName, L"..") == 0;
        if (!is_dots && wide_to_path(entry.cFileName, name)) visit(context, name);
    } while (FindNextFileW(search, &entry));
    bool whole = GetLastError() == ERROR_NO_MORE_FILES || wide_fail();
    FindClose(search);
    return whole;
}
