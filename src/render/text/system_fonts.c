#include "render/text/system_fonts.h"

#include "os/installed_fonts.h"
#include "render/text/freetype.h"

#include <stdlib.h>

typedef struct Candidate {
    bool tried;
    Face *face; /* NULL if it has not been tried, or cannot be opened. */
} Candidate;

struct SystemFonts {
    InstalledFonts *installed;
    int count;
    Candidate candidates[];
};

SystemFonts *system_fonts_open(void) {
    int count;
    InstalledFonts *installed = installed_fonts_open(&count);
    SystemFonts *system = calloc(1, sizeof *system + (size_t)count * sizeof(Candidate));
    if (!system) {
        installed_fonts_close(installed);
        return NULL;
    }
    system->installed = installed;
    system->count = count;
    return system;
}

void system_fonts_close(SystemFonts *system) {
    if (!system) return;
    for (int i = 0; i < system->count; i++) face_close(system->candidates[i].face);
    installed_fonts_close(system->installed);
    free(system);
}

static Face *open_candidate(SystemFonts *system, int font) {
    Candidate *candidate = &system->candidates[font];
    char path[PATH_SIZE];
    int index;
    if (!candidate->tried && installed_font_locate(system->installed, font, path, &index))
        candidate->face = freetype_open_path(path, index);
    candidate->tried = true;
    return candidate->face;
}

Face *system_fonts_find(SystemFonts *system, uint32_t code, bool emoji) {
    for (int font = 0; system && font < system->count; font++) {
        if (!installed_font_has(system->installed, font, code)) continue;
        Face *face = open_candidate(system, font);
        if (face && (face->emoji || !emoji)) return face;
    }
    return NULL;
}
