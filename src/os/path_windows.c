#include "os/path.h"

#include "os/wide.h"

#include <ctype.h>
#include <string.h>

int path_folder_length(const char *path) {
    int length = isalpha((unsigned char)path[0]) && path[1] == ':' ? 2 : 0;
    for (int i = 0; path[i]; i++) {
        if (path[i] == '/' || path[i] == '\\') length = i + 1;
    }
    return length;
}

/* Whether the directory lists the file at `path` as `name`. */
static bool is_listed_as(const char *path, const char *name) {
    WidePath wide;
    WIN32_FIND_DATAW entry;
    if (!wide_from_path(path, &wide)) return false;
    HANDLE search =
        FindFirstFileExW(wide.text, FindExInfoBasic, &entry, FindExSearchNameMatch, NULL, 0);
    if (search == INVALID_HANDLE_VALUE) return false;
    FindClose(search);
    char listed[PATH_SIZE];
    return wide_to_path(entry.cFileName, listed) && strcmp(listed, name) == 0;
}

bool path_is_exact(const char *root, const char *name) {
    for (const char *part = name; *part;) {
        const char *end = part + strcspn(part, "/");
        char path[2 * PATH_SIZE];
        snprintf(path, sizeof path, "%s%.*s", root, (int)(end - name), name);
        if (!is_listed_as(path, path + strlen(path) - (end - part))) return false;
        part = end + (*end == '/');
    }
    return true;
}

/* Any extension is ignored, and so are spaces before it. */
static bool is_reserved(const char *name) {
    size_t length = strcspn(name, ".");
    while (length > 0 && name[length - 1] == ' ') length--;
    char word[16];
    if (length + 3 > sizeof word) return false;
    snprintf(word, sizeof word, "|%.*s|", (int)length, name);
    for (char *at = word; *at; at++) *at = (char)tolower((unsigned char)*at);
    bool is_port = strncmp(word, "|com", 4) == 0 || strncmp(word, "|lpt", 4) == 0;
    if (!is_port) return strstr("|con|prn|aux|nul|conin$|conout$|", word);
    word[3] = '|';
    return strstr("|0|1|2|3|4|5|6|7|8|9|¹|²|³|", word + 3);
}

bool path_allows_name(const char *name) {
    for (const char *at = name; *at; at++) {
        if ((unsigned char)*at < ' ' || strchr("<>:\"\\|?*", *at)) return false;
        if (!at[1] && (*at == '.' || *at == ' ')) return false;
    }
    bool is_utf8 = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, name, -1, NULL, 0) > 0;
    return is_utf8 && !is_reserved(name);
}
