/* Dates for Lua's os library in the web player. Emscripten's own end in 2038, and differ from
 * other systems' in small ways that a game would see.
 *
 * It is included before the source of that library, whose calls of <time.h> it redirects. */
#pragma once

#include <stdint.h>
#include <time.h>

/* Each does what its namesake does in the "C" locale, but with 64 bits of seconds. */
struct tm *calendar_gmtime(const int64_t *seconds);
struct tm *calendar_localtime(const int64_t *seconds);
int64_t calendar_mktime(struct tm *date);
size_t calendar_strftime(char *text, size_t size, const char *format, const struct tm *date);

#define time_t int64_t
#define gmtime calendar_gmtime
#define localtime calendar_localtime
#define mktime calendar_mktime
#define strftime calendar_strftime
#define difftime(later, earlier) ((double)(later) - (double)(earlier))
