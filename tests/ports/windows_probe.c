/* A Windows program that does for the tests what only Windows's own calls can. It shares no code
 * with the runtime.
 *
 *   wait                 opens the desktop, says "ready", and waits to be killed
 *   describe EXE         prints the program's name, and three pixels of its icon at three sizes
 *   console COMMAND      runs it from a console, and prints the first lines that the console shows
 *   click COMMAND        runs it as Explorer does, and prints and closes its message box
 *   edit HOW FILE TEXT   saves a file as an editor might: see `edit` */
#include <stdio.h>
#include <wchar.h>
#include <windows.h>

static HANDLE output;

static void say(const wchar_t *line) {
    char text[4096];
    int size = WideCharToMultiByte(CP_UTF8, 0, line, -1, text, sizeof text, NULL, NULL);
    text[size - 1] = '\n';
    WriteFile(output, text, size, &(DWORD){0}, NULL);
}

static int describe(const wchar_t *path) {
    static char version[8192];
    wchar_t *name, key[64], line[64];
    WORD *language;
    UINT size;
    if (!GetFileVersionInfoW(path, 0, sizeof version, version) ||
        !VerQueryValueW(version, L"\\VarFileInfo\\Translation", (void **)&language, &size)) {
        return 1;
    }
    wsprintfW(key, L"\\StringFileInfo\\%04x%04x\\FileDescription", language[0], language[1]);
    if (!VerQueryValueW(version, key, (void **)&name, &size)) return 1;
    say(name);
    for (int side = 16; side <= 256; side *= 4) {
        static UINT pixels[256 * 256];
        HICON icon;
        ICONINFO info;
        if (PrivateExtractIconsW(path, 0, side, side, &icon, NULL, 1, 0) != 1) return 1;
        GetIconInfo(icon, &info);
        GetBitmapBits(info.hbmColor, sizeof pixels, pixels);
        int near_edge = side * 3 / 16, far_edge = side - 1 - near_edge;
        wsprintfW(line, L"%08x %08x %08x", pixels[near_edge * side + near_edge],
                  pixels[near_edge * side + far_edge], pixels[(side - 1) * side]);
        say(line);
    }
    return 0;
}

/* It inherits no handles. */
static HANDLE start(wchar_t *command) {
    STARTUPINFOW startup = {.cb = sizeof startup};
    PROCESS_INFORMATION process;
    for (DWORD stream = STD_ERROR_HANDLE; stream <= STD_INPUT_HANDLE; stream++)
        SetStdHandle(stream, NULL);
    if (!CreateProcessW(NULL, command, NULL, NULL, FALSE, 0, NULL, NULL, &startup, &process))
        ExitProcess(99);
    return process.hProcess;
}

static int finish(HANDLE process) {
    DWORD status;
    WaitForSingleObject(process, INFINITE);
    GetExitCodeProcess(process, &status);
    return (int)status;
}

static int console(wchar_t *command) {
    FreeConsole();
    AllocConsole();
    int status = finish(start(command));
    HANDLE screen =
        CreateFileW(L"CONOUT$", GENERIC_READ, FILE_SHARE_WRITE, NULL, OPEN_EXISTING, 0, 0);
    for (SHORT row = 0; row < 3; row++) {
        wchar_t line[81] = L"";
        DWORD length = 0;
        ReadConsoleOutputCharacterW(screen, line, 80, (COORD){0, row}, &length);
        while (length > 0 && line[length - 1] == L' ') line[--length] = L'\0';
        say(line);
    }
    return status;
}

static int click(wchar_t *command) {
    FreeConsole();
    HANDLE process = start(command);
    while (WaitForSingleObject(process, 20) == WAIT_TIMEOUT) {
        HWND box = FindWindowW(L"#32770", NULL);
        if (!box || !IsWindowVisible(box)) continue;
        wchar_t text[1024];
        GetWindowTextW(box, text, 1024);
        say(text);
        GetDlgItemTextW(box, 0xffff, text, 1024);
        say(text);
        PostMessageW(box, WM_CLOSE, 0, 0);
        break;
    }
    return finish(process);
}

/* "rename" writes another file and renames it. "lock" lets nobody read the file, and waits half way
 * until standard input ends. "hold" lets others read, writes it all, and waits with it open. */
static int edit(const wchar_t *how, const wchar_t *path, const wchar_t *wide_text) {
    char text[4096];
    DWORD size = WideCharToMultiByte(CP_UTF8, 0, wide_text, -1, text, sizeof text, NULL, NULL) - 1;
    BOOL renames = wcscmp(how, L"rename") == 0, locks = wcscmp(how, L"lock") == 0;
    HANDLE file = CreateFileW(renames ? L"draft.tmp" : path, GENERIC_WRITE,
                              locks ? 0 : FILE_SHARE_READ, NULL, CREATE_ALWAYS, 0, NULL);
    DWORD first = locks ? size / 2 : size;
    if (!WriteFile(file, text, first, &(DWORD){0}, NULL)) return 1;
    if (!renames) getchar();
    WriteFile(file, text + first, size - first, &(DWORD){0}, NULL);
    CloseHandle(file);
    return renames && !MoveFileExW(L"draft.tmp", path, MOVEFILE_REPLACE_EXISTING);
}

int wmain(int count, wchar_t **words) {
    DuplicateHandle(GetCurrentProcess(), GetStdHandle(STD_OUTPUT_HANDLE), GetCurrentProcess(),
                    &output, 0, FALSE, DUPLICATE_SAME_ACCESS);
    if (count == 2 && wcscmp(words[1], L"wait") == 0 && GetDesktopWindow()) {
        say(L"ready");
        Sleep(INFINITE);
    }
    if (count == 3 && wcscmp(words[1], L"describe") == 0) return describe(words[2]);
    if (count == 3 && wcscmp(words[1], L"console") == 0) return console(words[2]);
    if (count == 3 && wcscmp(words[1], L"click") == 0) return click(words[2]);
    if (count == 5 && wcscmp(words[1], L"edit") == 0) return edit(words[2], words[3], words[4]);
    return 2;
}
