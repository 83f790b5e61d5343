/* Lua includes this after its own settings. It makes a player write numbers as the ordinary build
 * does with glibc on x86-64. */
#include "../../src/script/nan.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

/* glibc writes a subnormal number as 0x0.8p-1022, where others write 0x1p-1023. Adding the least
 * normal number gives the digits that glibc has, but for the first. */
static inline int write_hexadecimal(char *text, size_t size, const char *format, double number) {
    if (number == 0 || !(fabs(number) < DBL_MIN)) return snprintf(text, size, format, number);
    int length = snprintf(text, size, format, number + copysign(DBL_MIN, number));
    --*strpbrk(text, "12");
    return length;
}

#undef lua_number2strx
#define lua_number2strx(L, text, size, format, number) write_hexadecimal(text, size, format, number)

#undef lua_number2str
#define lua_number2str(text, size, number)                                                         \
    (isnan(number) ? snprintf(text, size, NAN_TEXT) : snprintf(text, size, LUA_NUMBER_FMT, number))
