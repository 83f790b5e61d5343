#include "core/text.h"

#include "core/assert.h"
#include "core/vec2.h"
#include "os/unicode.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_NAME 40

void bytes_free(Bytes *bytes) {
    free(bytes->data);
    *bytes = (Bytes){0};
}

Bytes bytes_copy(const char *data, size_t size) {
    char *copy = malloc(size + 1);
    if (!copy) return (Bytes){0};
    memcpy(copy, data, size);
    copy[size] = '\0';
    return (Bytes){copy, size};
}

bool bytes_append(Bytes *bytes, const char *data, size_t size) {
    char *grown = realloc(bytes->data, bytes->size + size + 1);
    if (!grown) return false;
    memcpy(grown + bytes->size, data, size);
    *bytes = (Bytes){grown, bytes->size + size};
    grown[bytes->size] = '\0';
    return true;
}

/* Whether a 16-bit unit can be the first of a text file: a byte order mark, or a character with a
 * zero upper byte, which UTF-8 text never has. */
static bool starts_utf16(char upper, char lower) {
    return (upper == '\xfe' && lower == '\xff') || (!upper && lower);
}

bool text_decode(Bytes *text, Error *error) {
    const char *start = text->data;
    bool big_endian = text->size >= 2 && starts_utf16(start[0], start[1]);
    if (big_endian || (text->size >= 2 && starts_utf16(start[1], start[0]))) {
        Bytes utf8;
        utf8.data = unicode_from_utf16(text->data, text->size, big_endian, &utf8.size);
        if (!utf8.data)
            return error_set(error, "it is not text, or is damaged UTF-16; save it as UTF-8");
        bytes_free(text);
        *text = utf8;
    }
    if (text->size >= 3 && memcmp(text->data, "\xef\xbb\xbf", 3) == 0) {
        text->size -= 3;
        memmove(text->data, text->data + 3, text->size + 1);
    }
    return true;
}

uint32_t utf8_next(const char **cursor, const char *end) {
    ASSERT(*cursor < end);
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*cursor)++;
    if (bytes[0] < 0x80) return bytes[0];
    int extra = bytes[0] >= 0xf0 ? 3 : bytes[0] >= 0xe0 ? 2 : 1;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || end - *cursor < extra) return UTF8_INVALID;
    uint32_t code = bytes[0] & 0x3fU >> extra;
    for (int i = 1; i <= extra; i++) {
        if ((bytes[i] & 0xc0) != 0x80) return UTF8_INVALID;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    if (code < smallest[extra] || code > 0x10ffff || surrogate) return UTF8_INVALID;
    *cursor += extra;
    return code;
}

const char *text_take_line(const char **cursor, const char *end) {
    const char *stop = *cursor;
    while (stop < end && *stop != '\n' && *stop != '\r') stop++;
    bool crlf = end - stop >= 2 && stop[0] == '\r' && stop[1] == '\n';
    *cursor = stop == end ? end : stop + 1 + crlf;
    return stop;
}

int text_first_invalid_line(const char *text, size_t size) {
    const char *end = text + size;
    for (int number = 1; text < end; number++) {
        const char *at = text, *stop = text_take_line(&text, end);
        while (at < stop) {
            const char *start = at;
            if (utf8_next(&at, stop) == UTF8_INVALID && at - start == 1) return number;
        }
    }
    return 0;
}

const char *text_find_line(const char *text, size_t size, int number, size_t *length) {
    const char *end = text + size;
    while (text < end) {
        const char *start = text, *stop = text_take_line(&text, end);
        *length = (size_t)(stop - start);
        if (--number == 0) return start;
    }
    return NULL;
}

bool text_to_integer(const char *text, int64_t *value) {
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return end != text && !*end && errno == 0;
}

bool text_to_number(const char *text, double *value) {
    char *end;
    *value = strtod(text, &end);
    return end != text && !*end && fabs(*value) <= NUMBER_LIMIT;
}

static int smaller(int a, int b) {
    return a < b ? a : b;
}

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

bool text_equal_ignoring_case(const char *a, const char *b) {
    for (; *a && same_letter(*a, *b); a++) b++;
    return !*a && !*b;
}

/* Optimal string alignment: inserting, deleting, replacing and swapping letters each cost one. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
    int cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            int best = i + j;
            if (i && j) {
                best = smaller(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = smaller(best, cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                best = smaller(best, cost[i - 2][j - 2] + 1);
            }
            cost[i][j] = best;
        }
    }
    return cost[a_length][b_length];
}

void suggestion_offer(Suggestion *suggestion, const char *name) {
    const char *wrong = suggestion->wrong;
    int wrong_length = (int)strnlen(wrong, LONGEST_NAME), length = (int)strnlen(name, LONGEST_NAME);
    int distance = edit_distance(wrong, wrong_length, name, length);
    int cost = distance;
    if (distance > (wrong_length + 2) / 3 || distance >= wrong_length) {
        /* Too different to be a typing mistake, but one may abbreviate the other, as 'r' does
         * 'radius'. Such a match ranks below any typing mistake. */
        bool prefix = strncmp(wrong, name, (size_t)smaller(wrong_length, length)) == 0;
        bool part =
            smaller(wrong_length, length) > 2 && (strstr(name, wrong) || strstr(wrong, name));
        if (!wrong_length || !(prefix || part)) return;
        cost += LONGEST_NAME * (LONGEST_NAME + 1 - smaller(wrong_length, length));
    }
    if (!suggestion->best || cost < suggestion->cost ||
        (cost == suggestion->cost && strcmp(name, suggestion->best) < 0)) {
        suggestion->best = name;
        suggestion->cost = cost;
    }
}

bool suggestion_explain(const Suggestion *suggestion, const char *kind, Error *error) {
    if (!suggestion->best) return error_set(error, "unknown %s '%.60s'", kind, suggestion->wrong);
    return error_set(error, "unknown %s '%.60s' (did you mean '%s'?)", kind, suggestion->wrong,
                     suggestion->best);
}
