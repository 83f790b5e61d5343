#include "assets/save_names.h"

#include "core/text.h"
#include "os/path.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define TAG_LENGTH 10 /* Of "%1234abcd-". */

void save_name_escape(const char *name, char escaped[static ESCAPED_SIZE]) {
    size_t length = strnlen(name, NAME_SIZE - 1);
    escaped += sprintf(escaped, "%%%08lx-", crc32_z(0, (const Bytef *)name, length));
    for (const char *next = name, *end = name + length; next < end;) {
        const char *start = next;
        uint32_t code = utf8_next(&next, end);
        bool awkward = next - start == 1 &&
                       (code < ' ' || code == UTF8_INVALID || strchr("%<>:\"\\|?*", *start) ||
                        (next == end && strchr(". ", *start)));
        escaped += awkward ? sprintf(escaped, "%%%02X", (unsigned char)*start)
                           : sprintf(escaped, "%.*s", (int)(next - start), start);
    }
}

/* False unless `escaped` is exactly what save_name_escape makes of some name. */
static bool unescape(const char *escaped, char name[static NAME_SIZE]) {
    if (escaped[0] != '%' || strlen(escaped) <= TAG_LENGTH) return false;
    size_t length = 0;
    for (const char *at = escaped + TAG_LENGTH; *at && length < NAME_SIZE - 1; length++) {
        bool coded = at[0] == '%' && isxdigit((unsigned char)at[1]) && at[2];
        name[length] = (char)(coded ? strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : *at);
        at += coded ? 3 : 1;
    }
    name[length] = '\0';
    char again[ESCAPED_SIZE];
    save_name_escape(name, again);
    return strcmp(again, escaped) == 0;
}

static bool is_taken(const char *folder, const char *file) {
    char path[2 * PATH_SIZE];
    snprintf(path, sizeof path, "%s%s", folder, file);
    return file_name_is_taken(path);
}

void save_name_to_file(const char *folder, const char *name, char file[static ESCAPED_SIZE]) {
    char plain[ESCAPED_SIZE], other[NAME_SIZE];
    snprintf(plain, sizeof plain, "%s" SAVE_EXTENSION, name);
    save_name_escape(name, file);
    memcpy(file + strlen(file), SAVE_EXTENSION, sizeof SAVE_EXTENSION);
    /* An escaped file stays in use even when the file that it clashed with has gone. */
    if (is_taken(folder, file) || !path_allows_name(plain) || unescape(name, other)) return;
    if (!is_taken(folder, plain) || path_is_exact(folder, plain)) memcpy(file, plain, sizeof plain);
}

bool save_name_from_file(const char *file, char name[static NAME_SIZE]) {
    const char *dot = strrchr(file, '.');
    if (!dot || file[0] == '.' || strcmp(dot, SAVE_EXTENSION) != 0) return false;
    char stem[NAME_SIZE];
    snprintf(stem, sizeof stem, "%.*s", (int)(dot - file), file);
    if (!unescape(stem, name)) memcpy(name, stem, sizeof stem);
    return true;
}
