/* A console takes bytes in a code page that it shares with other programs, and that is seldom
 * UTF-8. So output for it goes through a pipe to a relay thread, which writes it as UTF-16. */
#include "os/console.h"

#include "os/path.h"
#include "os/process.h"
#include "os/thread.h"
#include "os/wide.h"

#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <wchar.h>

#define CHUNK 2048

static struct {
    HANDLE console; /* NULL if there is none. */
    Thread *thread;
    int input; /* The pipe's end for reading. */
    bool has_output, has_errors;
    wchar_t latest[CHUNK + 1]; /* The end of all that it has been given. */
} relay;

/* How many of the bytes come before a last character that is cut short. */
static int whole_characters(const char *text, int size) {
    for (int back = 1; back <= 3 && back <= size; back++) {
        unsigned char byte = (unsigned char)text[size - back];
        int length = byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : byte >= 0xc0 ? 2 : 1;
        if ((byte & 0xc0) != 0x80) return length > back ? size - back : size;
    }
    return size;
}

static void remember(const wchar_t *text, size_t length) {
    size_t had = wcslen(relay.latest), kept = had + length > CHUNK ? CHUNK - length : had;
    wmemmove(relay.latest, relay.latest + had - kept, kept);
    wmemcpy(relay.latest + kept, text, length);
    relay.latest[kept + length] = L'\0';
}

static void run_relay(void *context) {
    (void)context;
    char bytes[CHUNK];
    int size = 0;
    for (int count; (count = _read(relay.input, bytes + size, (unsigned)(CHUNK - size))) > 0;) {
        size += count;
        int whole = whole_characters(bytes, size);
        wchar_t text[CHUNK];
        DWORD length = (DWORD)MultiByteToWideChar(CP_UTF8, 0, bytes, whole, text, CHUNK), written;
        if (relay.console) WriteConsoleW(relay.console, text, length, &written, NULL);
        remember(text, length);
        size -= whole;
        memmove(bytes, bytes + whole, (size_t)size);
    }
}

static bool is_redirected(DWORD standard_handle) {
    HANDLE handle = GetStdHandle(standard_handle);
    DWORD mode;
    return GetFileType(handle) != FILE_TYPE_UNKNOWN && !GetConsoleMode(handle, &mode);
}

/* The streams of a program that starts with no console have no descriptors. */
static void connect_to(FILE *stream, int descriptor) {
    if (_fileno(stream) < 0) {
        stream->_file = _dup(descriptor);
    } else {
        _dup2(descriptor, _fileno(stream));
    }
}

static void disconnect(FILE *stream) {
    int nowhere = _open("NUL", _O_WRONLY | _O_BINARY);
    connect_to(stream, nowhere);
    _close(nowhere);
}

static void start_relay(void) {
    int ends[2];
    if (_pipe(ends, CHUNK, _O_BINARY | _O_NOINHERIT) != 0) return;
    relay.input = ends[0];
    relay.thread = thread_start(run_relay, NULL);
    if (relay.thread && relay.has_output) connect_to(stdout, ends[1]);
    if (relay.thread && relay.has_errors) connect_to(stderr, ends[1]);
    _close(ends[1]);
}

void console_open(void) {
    bool output_is_ours = !is_redirected(STD_OUTPUT_HANDLE);
    relay.has_errors = !is_redirected(STD_ERROR_HANDLE);
    if (output_is_ours || relay.has_errors) {
        AttachConsole(ATTACH_PARENT_PROCESS);
        HANDLE console =
            CreateFileW(L"CONOUT$", GENERIC_READ | GENERIC_WRITE,
                        FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_EXISTING, 0, NULL);
        relay.console = console == INVALID_HANDLE_VALUE ? NULL : console;
        relay.has_output = output_is_ours && relay.console;
        if (output_is_ours) disconnect(stdout);
        if (relay.has_errors) disconnect(stderr);
        start_relay();
    }
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    if (relay.has_output) setvbuf(stdout, NULL, _IONBF, 0);
    setvbuf(stderr, NULL, _IONBF, 0);
}

void console_close(bool failed) {
    if (relay.has_output) disconnect(stdout);
    if (relay.has_errors) disconnect(stderr);
    thread_join(relay.thread);
    /* A console that holds no other process was made for this one, and closes with it. */
    DWORD process;
    if (!failed || !relay.has_errors || !relay.latest[0] || GetConsoleProcessList(&process, 1) > 1)
        return;
    const char *path = process_executable();
    wchar_t title[NAME_SIZE] = L"";
    MultiByteToWideChar(CP_UTF8, 0, path + path_folder_length(path), -1, title, NAME_SIZE);
    MessageBoxW(NULL, relay.latest, title, MB_OK | MB_SETFOREGROUND);
}
