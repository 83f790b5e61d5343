/* How a game sees NaN. Processors give it different signs, so its own sign must never show. It
 * shows as x86-64's 0/0 does, since `..` in the system's Lua library cannot be made to do
 * otherwise. players/libraries/lua5.4_user.h brings the players' `..` into line. */
#pragma once

#include <math.h>

#define NAN_TEXT "-nan"
#define NAN_VALUE copysign((double)NAN, -1)
