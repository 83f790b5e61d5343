#include "app/pack_windows.h"

#include "assets/pe_resources.h"
#include "render/icon.h"

#include <stdlib.h>

/* The sizes that Windows asks for most, at scales from 100% to 200%. */
static const int icon_sides[] = {16, 24, 32, 48, 64, 256};

enum {
    LARGEST_SIDE = 256,
    ICON_COUNT = sizeof icon_sides / sizeof *icon_sides,
    GROUP = ICON_COUNT,
    VERSION,
    MANIFEST,
    RESOURCE_COUNT
};

static bool make_icons(PeResource *resources, Game *game, Error *error) {
    Color *pixels = malloc(sizeof(Color) * LARGEST_SIDE * LARGEST_SIDE);
    bool good = pixels;
    for (int i = 0; good && i < ICON_COUNT; i++) {
        good = icon_paint(&game->assets, game->config.icon, icon_sides[i], pixels, error);
        resources[i] = (PeResource){.type = PE_ICON, .id = (uint16_t)(i + 1)};
        if (good) resources[i].content = pe_make_icon(pixels, icon_sides[i]);
        good = resources[i].content.data;
    }
    free(pixels);
    return good;
}

static bool make_resources(PeResource *resources, Game *game, Error *error) {
    error_set(error, "runtime: out of memory");
    if (!make_icons(resources, game, error)) return false;
    resources[GROUP] = (PeResource){PE_ICON_GROUP, 1, pe_make_icon_group(resources, ICON_COUNT)};
    resources[VERSION] = (PeResource){PE_VERSION, 1, pe_make_version(game->config.title)};
    return resources[GROUP].content.data && resources[VERSION].content.data;
}

bool pack_for_windows(Bytes *program, Game *game, Error *error) {
    PeResource resources[RESOURCE_COUNT] = {0};
    Error cause;
    bool good = make_resources(resources, game, error);
    if (good) {
        int count = MANIFEST + pe_find_resource(program, PE_MANIFEST, &resources[MANIFEST]);
        good =
            pe_replace_resources(program, resources, count, &cause) ||
            error_set(error, "runtime: the player for windows cannot be used: %s", cause.message);
    }
    if (good) pe_hide_console(program);
    for (int i = 0; i < MANIFEST; i++) bytes_free(&resources[i].content);
    return good;
}
