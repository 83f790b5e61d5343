#include "os/unicode.h"

#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>

char *unicode_from_utf16(const char *utf16, size_t size, bool big_endian, size_t *utf8_size) {
    iconv_t converter = iconv_open("UTF-8", big_endian ? "UTF-16BE" : "UTF-16LE");
    if ((intptr_t)converter == -1) return NULL;
    size_t room = size / 2 * 3; /* Two bytes of UTF-16 become at most three of UTF-8. */
    char *in = (char *)utf16, *utf8 = malloc(room + 1), *out = utf8;
    bool converted = utf8 && iconv(converter, &in, &size, &out, &room) != (size_t)-1;
    iconv_close(converter);
    if (!converted) {
        free(utf8);
        return NULL;
    }
    *out = '\0';
    *utf8_size = (size_t)(out - utf8);
    return utf8;
}
