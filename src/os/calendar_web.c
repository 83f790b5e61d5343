#include "os/calendar_web.h"

#include <emscripten.h>
#include <stdbool.h>
#include <stdio.h>

#define HOUR 3600

// clang-format off
/* Fills the first ten fields of `fields`, which are all of 32 bits. False if it is out of range. */
EM_JS(bool, split_time, (double seconds, bool local, struct tm *fields), {
    const offset = (when) => local ? Math.round(-60 * new Date(when).getTimezoneOffset()) : 0;
    const date = new Date((seconds + offset(seconds * 1000)) * 1000);
    const inMonth = (month) => new Date(0).setUTCFullYear(date.getUTCFullYear(), month);
    const standard = Math.min(offset(inMonth(0)), offset(inMonth(6)));
    HEAP32.set([date.getUTCSeconds(), date.getUTCMinutes(), date.getUTCHours(), date.getUTCDate(),
                date.getUTCMonth(), date.getUTCFullYear() - 1900, date.getUTCDay(),
                (date - inMonth(0)) / 86400000, offset(seconds * 1000) > standard,
                offset(seconds * 1000)], fields / 4);
    return !isNaN(date);
})

/* The time of a local date, whose fields may be out of their ranges. */
EM_JS(double, join_time, (const struct tm *fields), {
    const [second, minute, hour, day, month, year] = HEAP32.subarray(fields / 4);
    const date = new Date(2000, 0, 1, 12);
    date.setFullYear(year + 1900, month, day);
    return date.setHours(hour, minute, second) / 1000;
})
// clang-format on

static struct tm *split(int64_t seconds, bool local) {
    static struct tm date;
    date.tm_zone = local ? NULL : "GMT";
    return split_time((double)seconds, local, &date) ? &date : NULL;
}

struct tm *calendar_gmtime(const int64_t *seconds) {
    return split(*seconds, false);
}

struct tm *calendar_localtime(const int64_t *seconds) {
    return split(*seconds, true);
}

int64_t calendar_mktime(struct tm *date) {
    double seconds = join_time(date);
    struct tm found;
    if (!split_time(seconds, true, &found)) return -1;
    /* A date that says whether it is in summer time is taken at its word. */
    if (date->tm_isdst >= 0) seconds += HOUR * (found.tm_isdst - (date->tm_isdst > 0));
    return split_time(seconds, true, date) ? (int64_t)seconds : -1;
}

static int days_in(int year) {
    return 365 + (year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
}

/* In ISO 8601, a week belongs to the year of its Thursday. Returns the week's number. */
static int iso_week(const struct tm *date, int *year) {
    int thursday = date->tm_yday - (date->tm_wday + 6) % 7 + 3;
    *year = date->tm_year + 1900;
    if (thursday < 0) thursday += days_in(--*year);
    if (thursday >= days_in(*year)) thursday -= days_in((*year)++);
    return thursday / 7 + 1;
}

/* The format that a conversion stands for, or NULL if it is not short for one. */
static const char *spelt_out(char conversion) {
    static const char *const formats[] = {"c%a %b %e %H:%M:%S %Y",
                                          "D%m/%d/%y",
                                          "x%m/%d/%y",
                                          "F%Y-%m-%d",
                                          "r%I:%M:%S %p",
                                          "R%H:%M",
                                          "T%H:%M:%S",
                                          "X%H:%M:%S",
                                          "h%b",
                                          "n\n",
                                          "t\t"};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        if (formats[i][0] == conversion) return formats[i] + 1;
    }
    return NULL;
}

/* Writes one conversion, and returns what snprintf does. */
static int convert(char *text, size_t size, char conversion, const struct tm *date) {
    static const char *const days[] = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                       "Thursday", "Friday", "Saturday"};
    static const char *const months[] = {"January",   "February", "March",    "April",
                                         "May",       "June",     "July",     "August",
                                         "September", "October",  "November", "December"};
    int iso_year, week = iso_week(date, &iso_year), year = date->tm_year + 1900;
    int since_monday = (date->tm_wday + 6) % 7, minutes = (int)date->tm_gmtoff / 60;
    const struct {
        char conversion;
        const char *format;
        int value;
    } numbers[] = {{'C', "%02d", year / 100},
                   {'d', "%02d", date->tm_mday},
                   {'e', "%2d", date->tm_mday},
                   {'g', "%02d", iso_year % 100},
                   {'G', "%d", iso_year},
                   {'H', "%02d", date->tm_hour},
                   {'I', "%02d", (date->tm_hour + 11) % 12 + 1},
                   {'j', "%03d", date->tm_yday + 1},
                   {'m', "%02d", date->tm_mon + 1},
                   {'M', "%02d", date->tm_min},
                   {'S', "%02d", date->tm_sec},
                   {'u', "%d", since_monday + 1},
                   {'U', "%02d", (date->tm_yday + 7 - date->tm_wday) / 7},
                   {'V', "%02d", week},
                   {'w', "%d", date->tm_wday},
                   {'W', "%02d", (date->tm_yday + 7 - since_monday) / 7},
                   {'y', "%02d", year % 100},
                   {'Y', "%d", year},
                   {'z', "%+05d", minutes / 60 * 100 + minutes % 60}};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        if (numbers[i].conversion == conversion)
            return snprintf(text, size, numbers[i].format, numbers[i].value);
    }
    if (spelt_out(conversion)) return (int)strftime(text, size, spelt_out(conversion), date);
    switch (conversion) {
    case 'a':
    case 'A':
        return snprintf(text, size, conversion == 'a' ? "%.3s" : "%s", days[date->tm_wday]);
    case 'b':
    case 'B':
        return snprintf(text, size, conversion == 'b' ? "%.3s" : "%s", months[date->tm_mon]);
    case 'p':
        return snprintf(text, size, date->tm_hour < 12 ? "AM" : "PM");
    case 'Z': /* A browser has no short names for its zones, so others are told by their offsets. */
        if (date->tm_gmtoff) return convert(text, size, 'z', date);
        return snprintf(text, size, "%s", date->tm_zone ? date->tm_zone : "UTC");
    default:
        return snprintf(text, size, "%c", conversion);
    }
}

/* Lua has checked the format. The modifiers E and O change nothing in the "C" locale. */
size_t calendar_strftime(char *text, size_t size, const char *format, const struct tm *date) {
    size_t length = 0;
    for (const char *at = format; *at && length < size; at++) {
        if (*at != '%') {
            text[length++] = *at;
            continue;
        }
        at += 1 + (at[1] == 'E' || at[1] == 'O');
        length += (size_t)convert(text + length, size - length, *at, date);
    }
    return length < size ? length : 0;
}
