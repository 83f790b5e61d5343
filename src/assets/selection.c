#include "assets/selection.h"

#include "assets/file.h"
#include "assets/file_kinds.h"
#include "assets/ignore.h"
#include "core/list.h"

#include <stdio.h>
#include <string.h>

#define GIT_IGNORE ".gitignore"

typedef struct Walk {
    const Folder *folder;
    Selection *selection;
    /* The rules are matched against absolute paths, since those of git may come from any folder
     * above the game's. */
    IgnoreList own_rules, git_rules;
    Error *error;
} Walk;

/* A folder that is being walked, linked to the one that holds it. The chain reveals a link that
 * would make the walk go round for ever. */
typedef struct Ancestor {
    const struct Ancestor *outer;
    FileInfo info;
} Ancestor;

static const char *last_part(const char *path) {
    return path + file_folder_length(path);
}

/* `folder` is absolute, and ends in a slash. A missing file has no rules. */
static bool read_rules(const Walk *walk, IgnoreList *list, const char *folder, const char *name) {
    char path[2 * PATH_SIZE + NAME_SIZE];
    snprintf(path, sizeof path, "%s%s", folder, name);
    if (file_info(path).kind != FILE_REGULAR) return true;
    size_t root = strlen(walk->folder->root);
    const char *shown = strlen(folder) >= root ? path + root : path;
    Bytes text;
    Error cause = {"out of memory"};
    bool good = file_read(path, &text, &cause) && text_decode(&text, &cause) &&
                ignore_add(list, &text, folder, shown);
    bytes_free(&text);
    return good || error_set(walk->error, "%s: %s", shown, cause.message);
}

/* If the game is inside a repository, reads the .gitignore files from its top down to the game. */
static bool read_outer_rules(Walk *walk) {
    const char *root = walk->folder->root;
    char path[PATH_SIZE + 8];
    size_t length = strlen(root), top = length;
    for (size_t end = 1; end <= length; end++) {
        snprintf(path, sizeof path, "%.*s.git", (int)end, root);
        if (root[end - 1] == '/' && file_name_is_taken(path)) top = end;
    }
    for (size_t end = top; end < length; end++) {
        snprintf(path, sizeof path, "%.*s", (int)end, root);
        if (root[end - 1] == '/' && !read_rules(walk, &walk->git_rules, path, GIT_IGNORE))
            return false;
    }
    return true;
}

/* The reason that something cannot be packed whatever the rules say, or NULL. */
static const char *find_obstacle(const Walk *walk, const char *name, const char *path,
                                 const Ancestor *self) {
    if (self->info.kind == FILE_NONE) return "it is a link to nothing";
    if (!folder_holds(walk->folder, name)) return "it is a link that leaves the game's folder";
    for (const Ancestor *outer = self->outer; outer; outer = outer->outer) {
        if (outer->info.volume == self->info.volume && outer->info.index == self->info.index)
            return "it is a link to a folder that it is in";
    }
    if (strcmp(name, PACK_MANIFEST) == 0) return "the pack has its own";
    if (self->info.kind == FILE_DIRECTORY) return NULL;
    if (self->info.kind != FILE_REGULAR) return "it is not a file";
    return folder_is_packed_game(path) ? "it is a packed game" : NULL;
}

/* SSH and TLS keys often have names that give nothing away. */
static bool is_private_key(const char *path) {
    char line[64] = "";
    FILE *file = file_open_stream(path, "r");
    bool read = file && fgets(line, sizeof line, file);
    if (file) fclose(file);
    return read && strncmp(line, "-----BEGIN ", 11) == 0 && strstr(line, "PRIVATE KEY");
}

/* Returns true if the rules leave the entry out, having set `why` and `if_used`. */
static bool is_ruled_out(const Walk *walk, SelectionEntry *entry, const char *path, Error *why) {
    const char *name = last_part(entry->name), *main = walk->folder->game.main;
    if (strcmp(entry->name, main) == 0) return false;
    const IgnoreRule *rule = ignore_match(&walk->own_rules, path, entry->is_folder);
    if (rule) return !rule->negated && !error_set(why, "it is ignored by %s", rule->origin);
    if (name[0] == '.') return !error_set(why, "it is hidden");
    const UnwantedKind *kind = file_kind_unwanted(name, entry->is_folder);
    rule = ignore_match(&walk->git_rules, path, entry->is_folder);
    if (rule && !rule->negated) {
        entry->if_used = kind ? WARN_IF_NAMED : WARN_IF_LIKELY;
        return !error_set(why, "it is ignored by %s", rule->origin);
    }
    if (!entry->is_folder && is_private_key(path)) return !error_set(why, "it is a private key");
    if (kind) {
        entry->if_used = kind->is_secret || entry->is_folder ? WARN_IF_NAMED : TAKE_IF_NAMED;
        return !error_set(why, "it is %s", kind->description);
    }
    /* A script that is not a main.lua may be lying among files that have nothing to do with it. */
    if (entry->is_folder || strcmp(main, "main.lua") == 0 || file_kind_is_asset(name)) return false;
    entry->if_used = TAKE_IF_LIKELY;
    return !error_set(why, "it is no asset, and no script names it");
}

static bool add_entry(const Walk *walk, SelectionEntry entry, const char *why_left_out) {
    Selection *selection = walk->selection;
    SelectionEntry *entries = list_grown(selection->entries, selection->count, sizeof *entries);
    if (entries) {
        selection->entries = entries;
        entry.name = strdup(entry.name);
        entry.why_left_out = why_left_out ? strdup(why_left_out) : NULL;
        entries[selection->count++] = entry;
    }
    return (entries && entry.name && (entry.why_left_out || !why_left_out)) ||
           error_set(walk->error, "runtime: out of memory");
}

/* `folder` is empty for the top, and otherwise ends in a slash. */
static bool walk_folder(Walk *walk, const char *folder, const Ancestor *ancestor) {
    const char *root = walk->folder->root;
    char path[2 * PATH_SIZE];
    snprintf(path, sizeof path, "%s%s", root, folder);
    Bytes names;
    Error cause;
    if (!folder_list_all(path, &names, &cause))
        return error_set(walk->error, "%s: %s", folder[0] ? folder : root, cause.message);
    bool good = read_rules(walk, &walk->git_rules, path, GIT_IGNORE) &&
                read_rules(walk, &walk->own_rules, path, PACK_IGNORE);
    for (const char *each = names.data; good && *each; each += strlen(each) + 1) {
        char name[PATH_SIZE];
        snprintf(name, sizeof name, "%s%s", folder, each);
        snprintf(path, sizeof path, "%s%s", root, name);
        Ancestor self = {ancestor, file_info(path)};
        SelectionEntry entry = {name, self.info.size,
                                .is_folder = self.info.kind == FILE_DIRECTORY};
        const char *why = find_obstacle(walk, name, path, &self);
        entry.can_be_taken = !why;
        if (!why && is_ruled_out(walk, &entry, path, &cause)) why = cause.message;
        good = add_entry(walk, entry, why);
        snprintf(name, sizeof name, "%s%s/", folder, each);
        if (good && !why && entry.is_folder) good = walk_folder(walk, name, &self);
    }
    bytes_free(&names);
    return good;
}

/* Whether `text` has the first `length` bytes of `word`, between one of the characters of `before`
 * and one of `after`. */
static bool has_word(const char *text, const char *word, int length, const char *before,
                     const char *after) {
    char wanted[NAME_SIZE];
    snprintf(wanted, sizeof wanted, "%.*s", length, word);
    for (const char *at = text; length > 0 && (at = strstr(at, wanted)); at++) {
        char next = at[strlen(wanted)];
        if (at > text && strchr(before, at[-1]) && next && strchr(after, next)) return true;
    }
    return false;
}

static bool is_named(const char *text, const SelectionEntry *entry) {
    const char *name = last_part(entry->name);
    int length = (int)strlen(name);
    /* `require` takes a script's name with no extension, and with dots for slashes. */
    if (entry->is_folder) return has_word(text, name, length, "\"'/.", "\"'/.");
    return has_word(text, name, length, "\"'/[", "\"']") ||
           (file_has_extension(name, ".lua") && has_word(text, name, length - 4, "\"'/.", "\"'"));
}

/* Whether some string is only the file's extension, or ends in a format such as "%d.txt", or is the
 * name of the file's folder. */
static bool is_likely(const char *text, const SelectionEntry *entry) {
    if (entry->is_folder) return false;
    const char *name = last_part(entry->name), *dot = strrchr(name, '.');
    char word[NAME_SIZE + 2];
    for (const char *letter = "ds"; dot && *letter; letter++) {
        int length = snprintf(word, sizeof word, "%c%s", *letter, dot);
        if (has_word(text, word, length, "%0123456789", "\"'")) return true;
    }
    if (dot && has_word(text, dot, (int)strlen(dot), "\"'%", "\"'$")) return true;
    int folder = file_folder_length(entry->name);
    return has_word(text, entry->name, folder, "\"'", "\"'%") ||
           has_word(text, entry->name, folder - 1, "\"'", "\"'");
}

static void look_for_uses(Selection *selection, const char *user, const char *text) {
    for (size_t i = 0; i < selection->count; i++) {
        SelectionEntry *entry = &selection->entries[i];
        if (!entry->why_left_out || entry->wanted_by) continue;
        IfUsed rule = entry->if_used;
        bool guesses = rule == WARN_IF_LIKELY || rule == TAKE_IF_LIKELY;
        if (!is_named(text, entry) && !(guesses && is_likely(text, entry))) continue;
        if (rule == TAKE_IF_NAMED || rule == TAKE_IF_LIKELY) {
            free(entry->why_left_out);
            entry->why_left_out = NULL;
        } else {
            entry->wanted_by = user;
        }
    }
}

/* A file that cannot be read is skipped here. Packing it will report the cause. */
static void find_uses(Selection *selection, const Folder *folder) {
    /* Scripts go first, since they may take in data files that name others in their turn. */
    for (int scripts = 1; scripts >= 0; scripts--) {
        for (size_t i = 0; i < selection->count; i++) {
            const SelectionEntry *entry = &selection->entries[i];
            if (entry->why_left_out || !file_kind_names_others(last_part(entry->name)) ||
                file_has_extension(entry->name, ".lua") != scripts) {
                continue;
            }
            Bytes text;
            Error ignored;
            if (folder_read(folder, entry->name, &text, &ignored) == READ_OK &&
                text_decode(&text, &ignored)) {
                look_for_uses(selection, entry->name, text.data);
            }
            bytes_free(&text);
        }
    }
}

bool selection_make(Selection *selection, const Folder *folder, Error *error) {
    *selection = (Selection){0};
    Walk walk = {folder, selection, .error = error};
    bool good = read_outer_rules(&walk) &&
                walk_folder(&walk, "", &(Ancestor){.info = file_info(folder->root)});
    ignore_free(&walk.own_rules);
    ignore_free(&walk.git_rules);
    if (good) find_uses(selection, folder);
    return good;
}

void selection_free(Selection *selection) {
    for (size_t i = 0; i < selection->count; i++) {
        free(selection->entries[i].name);
        free(selection->entries[i].why_left_out);
    }
    free(selection->entries);
    *selection = (Selection){0};
}

SelectionEntry *selection_find_left_out(const Selection *selection, const char *name) {
    for (size_t i = 0; i < selection->count; i++) {
        SelectionEntry *entry = &selection->entries[i];
        size_t length = strlen(entry->name);
        if (entry->why_left_out && strncmp(name, entry->name, length) == 0 &&
            (!name[length] || name[length] == '/')) {
            return entry;
        }
    }
    return NULL;
}
