/* Included before each file of Lua. On any Windows but CE, luaconf.h assumes a C library with only
 * what C89 has, and Lua then computes math.log(x, 2), "%a" and os.date in other ways. MinGW and
 * src/os/strftime_windows.c provide the rest of C99, so this has Lua configured as it is elsewhere.
 */
#include <limits.h>
#include <stddef.h>
#include <stdint.h>

#define _WIN32_WCE
#define LUA_CORE /* As each file goes on to do, or else LUA_LIB, which means the same here. */
#include <luaconf.h>
#undef LUA_CORE
#undef _WIN32_WCE
