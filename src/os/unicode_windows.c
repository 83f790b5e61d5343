#include "os/unicode.h"

#include "os/wide.h"

#include <limits.h>
#include <stdlib.h>

char *unicode_from_utf16(const char *utf16, size_t size, bool big_endian, size_t *utf8_size) {
    if (size % 2 || size > INT_MAX / 2) return NULL;
    int count = (int)(size / 2), room = 3 * count + 1, written = 0;
    wchar_t *units = calloc((size_t)count + 1, sizeof *units);
    char *utf8 = malloc((size_t)room);
    if (units && utf8) {
        const unsigned char *pair = (const unsigned char *)utf16;
        for (int i = 0; i < count; i++, pair += 2)
            units[i] = (wchar_t)(pair[!big_endian] << 8 | pair[big_endian]);
        written = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, units, count + 1, utf8, room,
                                      NULL, NULL);
    }
    free(units);
    if (written == 0) {
        free(utf8);
        return NULL;
    }
    *utf8_size = (size_t)written - 1;
    return utf8;
}
