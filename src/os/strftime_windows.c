/* The strftime of Windows's C library knows only the conversions of C89, and words some of those in
 * its own way. The linker sends every call here, so that os.date works as on other systems. */
#include <stdio.h>
#include <string.h>
#include <time.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
size_t __real_strftime(char *text, size_t size, const char *format, const struct tm *date);
size_t __wrap_strftime(char *text, size_t size, const char *format, const struct tm *date);
// NOLINTEND(bugprone-reserved-identifier)

/* The conversions that stand for several others, in the "C" locale. */
static const char *const shorthands[128] = {['c'] = "%a %b %e %T %Y",
                                            ['D'] = "%m/%d/%y",
                                            ['F'] = "%Y-%m-%d",
                                            ['h'] = "%b",
                                            ['n'] = "\n",
                                            ['r'] = "%I:%M:%S %p",
                                            ['R'] = "%H:%M",
                                            ['t'] = "\t",
                                            ['T'] = "%H:%M:%S",
                                            ['x'] = "%D",
                                            ['X'] = "%T"};

/* In ISO 8601 a week belongs to the year of its Thursday. */
static struct tm thursday_of_week(struct tm date) {
    date.tm_mday += 3 - (date.tm_wday + 6) % 7;
    date.tm_year += 400; /* The calendar is the same then, and the date is after 1970. */
    time_t moment = _mkgmtime(&date);
    gmtime_s(&date, &moment);
    date.tm_year -= 400;
    return date;
}

/* A date from gmtime cannot be told from a local one, so it too gets the local zone. */
static int minutes_from_utc(const struct tm *date) {
    struct tm as_utc = *date, as_local = *date;
    return (int)((_mkgmtime(&as_utc) - mktime(&as_local)) / 60);
}

static size_t convert(char text[static 128], char letter, const struct tm *date) {
    struct tm thursday = strchr("gGV", letter) ? thursday_of_week(*date) : *date;
    int minutes = letter == 'z' ? minutes_from_utc(date) : 0;
    switch (letter) {
    case 'C':
        return sprintf(text, "%02d", date->tm_year / 100 + 19);
    case 'e':
        return sprintf(text, "%2d", date->tm_mday);
    case 'g':
        return sprintf(text, "%02d", thursday.tm_year % 100);
    case 'G':
        return sprintf(text, "%d", thursday.tm_year + 1900);
    case 'u':
        return sprintf(text, "%d", date->tm_wday ? date->tm_wday : 7);
    case 'V':
        return sprintf(text, "%02d", thursday.tm_yday / 7 + 1);
    case 'z':
        return sprintf(text, "%+05d", minutes / 60 * 100 + minutes % 60);
    default:
        break;
    }
    const char *shorthand = shorthands[letter & 127];
    return shorthand ? __wrap_strftime(text, 128, shorthand, date)
                     : __real_strftime(text, 128, (char[]){'%', letter, '\0'}, date);
}

size_t __wrap_strftime(char *text, size_t size, const char *format, const struct tm *date) {
    size_t used = 0;
    for (; *format; format++) {
        char piece[128] = {*format};
        size_t length = 1;
        if (format[0] == '%' && format[1]) {
            format += format[2] && strchr("EO", format[1]) ? 2 : 1; /* These change nothing. */
            length = convert(piece, *format, date);
        }
        if (length >= size - used) return 0;
        memcpy(text + used, piece, length);
        used += length;
    }
    if (used < size) text[used] = '\0';
    return used;
}
