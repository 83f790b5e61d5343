#include "assets/file_kinds.h"

#include "assets/ignore.h"
#include "os/file.h"

#include <ctype.h>
#include <string.h>

#define NAMERS "*.lua|*.tmx|*.tmj|*.tsx|*.tsj|*.tx|*.tj|*.world|*.tiled-project|*.json|*.fnt"

static const UnwantedKind unwanted[] = {
    {"a file of keys or passwords", true,
     "*.env|*.pem|*.key|*.p8|*.p12|*.pfx|*.ppk|*.jks|*.keystore|*.kdbx|*.gpg|id_rsa*|id_dsa*|"
     "id_ecdsa*|id_ed25519*|credentials|credentials.json|client_secret*.json|butler_creds",
     ""},
    {"an editor's backup", false, "*~|#*#|*.bak|*.orig|*.rej|*.old|*.swp|*.swo|*.tmp", ""},
    {"another tool's file", false, "thumbs.db|desktop.ini|*.tiled-session|*.pyc|*.log", ""},
    {"another tool's folder", false, "", "node_modules|__pycache__|__macosx|venv"},
    {"a screenshot", false,
     "screenshot-*.png|screenshot_*.png|screenshot.png|screenshot *|screen shot *", ""},
    {"a folder of screenshots", false, "", "screenshots"},
    {"a replay or a save", false, "*.replay|*.replay.partial|*.save|*.save.kept-*", ""},
    {"a document", false, "*.pdf|*.doc|*.docx|*.xls|*.xlsx|*.ppt|*.pptx|*.odt|*.ods|*.odp", ""},
    {"an art or music program's own file", false,
     "*.psd|*.xcf|*.kra|*.ase|*.aseprite|*.blend|*.blend1|*.aup3|*.flp|*.mmpz", ""},
    {"an archive", false, "*.zip|*.7z|*.rar|*.tar|*.tgz|*.tar.*|*.deb|*.dmg|*.iso|*.love", ""},
    {"a program", false, "*.exe|*.dll|*.so|*.dylib|*.o|*.appimage|*.sh|*.bat|*.py", ""},
    {"a video", false, "*.mp4|*.mov|*.mkv|*.avi|*.webm", ""},
};

static bool matches_any(const char *patterns, const char *name) {
    char lower[NAME_SIZE] = {0};
    for (size_t i = 0; name[i] && i + 1 < sizeof lower; i++)
        lower[i] = (char)tolower((unsigned char)name[i]);
    while (*patterns) {
        char pattern[32];
        size_t length = strcspn(patterns, "|");
        snprintf(pattern, sizeof pattern, "%.*s", (int)length, patterns);
        if (glob_matches(pattern, lower)) return true;
        patterns += length + (patterns[length] == '|');
    }
    return false;
}

const UnwantedKind *file_kind_unwanted(const char *name, bool is_folder) {
    for (size_t i = 0; i < sizeof unwanted / sizeof *unwanted; i++) {
        if (matches_any(is_folder ? unwanted[i].folders : unwanted[i].files, name))
            return &unwanted[i];
    }
    return NULL;
}

bool file_kind_is_asset(const char *name) {
    return !matches_any("*.json", name) &&
           matches_any(NAMERS
                       "|*.png|*.jpg|*.jpeg|*.bmp|*.gif|*.webp|*.tga|*.qoi|*.wav|*.ogg|*.mp3|"
                       "*.flac|*.opus|*.ttf|*.otf|*.ttc|*.otb|*.glsl|*.frag|license*|licence*",
                       name);
}

bool file_kind_names_others(const char *name) {
    return matches_any(NAMERS, name);
}
