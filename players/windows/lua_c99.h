/* Included before each file of Lua. On Windows, Lua assumes a C library with only what C89 has.
 * MinGW's printf and strtod, and src/os/strftime_windows.c, provide the rest. */
#define lua_strx2number(text, end) strtod(text, end)
#define lua_number2strx(L, text, size, format, number) snprintf(text, size, format, number)
#define LUA_STRFTIMEOPTIONS                                                                        \
    "aAbBcCdDeFgGhHIjmMnprRStTuUVwWxXyYzZ%||EcECExEXEyEYOdOeOHOIOmOMOSOuOUOVOwOWOy"
