/* Included before each file of Lua. On any Windows but CE, luaconf.h assumes a C library with only
 * what C89 has, and Lua then computes math.log(x, 2), "%a" and os.date in other ways. MinGW and
 * src/os/strftime_windows.c provide the rest of C99, so this has Lua configured as it is elsewhere.
 */
#include <limits.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

#define _WIN32_WCE
#define LUA_CORE /* As each file goes on to do, or else LUA_LIB, which means the same here. */
#include <luaconf.h>
#undef LUA_CORE
#undef _WIN32_WCE

/* The C library has no dates before 1970. The calendar repeats itself every 400 years, so such a
 * date is worked out as the one that much later. */
#define CYCLE_YEARS 400
#define CYCLE_SECONDS (146097LL * 86400)

static inline struct tm *split_any_time(struct tm *(*split)(const time_t *), time_t moment) {
    int cycles = moment < 0;
    struct tm *date = split(&(time_t){moment + cycles * CYCLE_SECONDS});
    if (date) date->tm_year -= cycles * CYCLE_YEARS;
    return date;
}

static inline time_t make_any_time(struct tm *date) {
    int cycles = date->tm_year < 100; /* The other fields may yet take it back past 1970. */
    date->tm_year += cycles * CYCLE_YEARS;
    time_t moment = mktime(date);
    date->tm_year -= cycles * CYCLE_YEARS;
    return moment == -1 ? moment : moment - cycles * CYCLE_SECONDS;
}

#define l_gmtime(moment, unused) ((void)(unused), split_any_time(gmtime, *(moment)))
#define l_localtime(moment, unused) ((void)(unused), split_any_time(localtime, *(moment)))
#define mktime make_any_time
