/* Conversion of text by the system's own library. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Converts `size` bytes of UTF-16, with any byte order mark, to UTF-8. The result is from malloc,
 * and ends in a zero that `*utf8_size` does not count. NULL if the text is not valid UTF-16, or if
 * malloc fails. */
char *unicode_from_utf16(const char *utf16, size_t size, bool big_endian, size_t *utf8_size);
