/* How a game sees NaN. Processors give it different signs, so its own sign must never show. It
 * shows as x86-64's 0/0 does, since `..` in the system's Lua library cannot be made to do
 * otherwise.
 *
 * The players compile Lua with this file as LUA_USER_H, which brings their `..` into line. */
#pragma once

#include <math.h>
#include <stdio.h>

#define NAN_TEXT "-nan"
#define NAN_VALUE copysign((double)NAN, -1)

#ifdef LUA_USER_H
#undef lua_number2str
#define lua_number2str(text, size, number)                                                         \
    (isnan(number) ? snprintf(text, size, NAN_TEXT) : snprintf(text, size, LUA_NUMBER_FMT, number))
#endif
