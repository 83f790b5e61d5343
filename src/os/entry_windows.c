/* Where the program starts on Windows. It calls `main` as other systems do: with arguments in
 * UTF-8, and with streams that change no byte. */
#include "os/console.h"
#include "os/wide.h"

#include <stdlib.h>
#include <string.h>

int main(int count, char **words);
int wmain(int count, wchar_t **wide_words);

static char *to_utf8(const wchar_t *wide) {
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *utf8 = malloc((size_t)size);
    if (utf8) WideCharToMultiByte(CP_UTF8, 0, wide, -1, utf8, size, NULL, NULL);
    return utf8;
}

int wmain(int count, wchar_t **wide_words) {
    static char **words; /* They last as long as the process. */
    words = calloc((size_t)count + 1, sizeof *words);
    bool is_headless = false; /* Nobody is then there to close a message box. */
    for (int i = 0; i < count; i++) {
        if (!words || !(words[i] = to_utf8(wide_words[i]))) return EXIT_FAILURE;
        is_headless |= strcmp(words[i], "--headless") == 0;
    }
    console_open();
    int status = main(count, words);
    console_close(status != 0 && !is_headless);
    return status;
}
