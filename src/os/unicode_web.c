/* The C library's iconv would add its tables of every other encoding to the download. */
#include "os/unicode.h"

#include <emscripten.h>

// clang-format off
EM_JS(char *, decode_utf16, (const char *utf16, size_t size, bool big_endian, size_t *utf8_size), {
    try {
        const decoder = new TextDecoder(big_endian ? "utf-16be" : "utf-16le",
                                        { fatal: true, ignoreBOM: true });
        const text = decoder.decode(HEAPU8.subarray(utf16, utf16 + size));
        HEAPU32[utf8_size / 4] = lengthBytesUTF8(text);
        return allocateUTF8(text);
    } catch (notUtf16) {
        return 0;
    }
})
// clang-format on

char *unicode_from_utf16(const char *utf16, size_t size, bool big_endian, size_t *utf8_size) {
    return decode_utf16(utf16, size, big_endian, utf8_size);
}
